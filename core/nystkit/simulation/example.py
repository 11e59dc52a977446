"""The example data set: five simulated participants on the trackers of the papers."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path

import attrs
import polars as pl

from nystkit import bids
from nystkit.entities import Entities
from nystkit.errors import InputError
from nystkit.simulation.settings import Behaviour, Oscillation
from nystkit.simulation.simulate import Truth, simulate
from nystkit.simulation.tracker import CHRONOS, EYEFANT, IRIS_6500, Tracker
from nystkit.storage.atomic import write_text
from nystkit.storage.documents import write_json
from nystkit.storage.tsv import write_tsv

NAME = "nystkit example: simulated eye movements"
MARK = {"Simulated": True}
"""In the metadata of each recording, so that none is ever taken for a real one."""

README = """\
Simulated eye movements, made by `nystkit simulate`. No person was recorded.

Each recording has the rate and resolution of the tracker that it names (EyeFant, IRIS 6500 or
Chronos), with an assumed level of noise. None of those devices made these files.

In task-fixation the target is straight ahead. In task-gaze it steps from 25 degrees left to 25
degrees right, which shows the null zone of sub-01 at 8 degrees right.

participants.tsv says what was simulated, with the true frequency and amplitude in task-fixation.
Positive is the participant's right and up. A missing sample is n/a.
"""
COLUMNS = {
    "group": {"Description": "nystagmus or control."},
    "simulated": {"Description": "What was simulated."},
    "true_frequency": {"Description": "One over the median cycle length.", "Units": "Hz"},
    "true_amplitude": {"Description": "The median cycle, peak to peak.", "Units": "deg"},
}


@attrs.frozen
class Example:
    """One recording of the data set."""

    entities: Entities
    description: str
    oscillation: Oscillation
    tracker: Tracker
    duration_s: float
    behaviour: Behaviour = Behaviour(drift_deg=0.3, gaze_shifts_per_min=3, blinks_per_min=10)


_INFANTILE = Oscillation(
    "jerk", 3.2, 5, shape="accelerating", foveation_share=0.35, foveation_sd_deg=0.15
)
EXAMPLES = (
    Example(Entities("01"), "infantile jerk, beating right", _INFANTILE, EYEFANT, 30),
    Example(
        Entities("01", task="gaze"),
        "its null zone",
        attrs.evolve(_INFANTILE, amplitude_deg=6, null_deg=8, null_width_deg=16, null_gain=0.3),
        IRIS_6500,
        55,
        Behaviour(blinks_per_min=6, targets_deg=tuple((x, 0) for x in range(-25, 26, 5))),
    ),
    Example(
        Entities("02"),
        "horizontal pendular, right eye only",
        Oscillation("pendular", 6, 2.5, left_gain=0),
        EYEFANT,
        20,
    ),
    Example(
        Entities("03"),
        "slow vertical pendular, left eye only",
        Oscillation("pendular", 0.7, 3, angle_deg=90, right_gain=0, period_cv=0.1),
        IRIS_6500,
        60,
        Behaviour(drift_deg=0.3, blinks_per_min=6),
    ),
    Example(
        Entities("04"),
        "healthy fixation with square-wave jerks",
        Oscillation("none"),
        CHRONOS,
        30,
        Behaviour(
            drift_deg=0.1, microsaccades_per_min=50, square_wave_jerks_per_min=10, blinks_per_min=12
        ),
    ),
    Example(
        Entities("05"),
        "jerk with linear slow phases, beating down",
        Oscillation("jerk", 2, 3, direction=-1, angle_deg=90, period_cv=0.12, amplitude_cv=0.12),
        CHRONOS,
        30,
    ),
)


def _require_nothing_to_lose(root: Path) -> None:
    """Refuse any folder but an empty one or an earlier example that holds no one's work."""
    if not root.is_dir() or all(entry.name.startswith(".") for entry in root.iterdir()):
        return
    remedy = "Give a new or empty folder."
    described = (root / "dataset_description.json").is_file()
    if not described or bids.read_description(root).get("Name") != NAME:
        raise InputError("the folder is not empty, and is not the example data set", remedy, root)
    own = {example.entities for example in EXAMPLES}
    for stored in bids.find_recordings(root):
        recording = bids.read_recording(stored)
        simulated = stored.entities in own and MARK.items() <= recording.metadata.items()
        if not simulated or recording.review:
            cause = f"{stored.entities.stem} was added to the example data set or curated in it"
            raise InputError(cause, remedy, root)


def _participant(example: Example, truth: Truth) -> tuple[str, str, str, float, float]:
    return (
        example.entities.participant_id,
        "nystagmus" if truth.family else "control",
        example.description,
        round(truth.frequency_hz, 2),
        round(truth.amplitude_deg, 2),
    )


def write_example(
    bids_dir: str | PathLike[str], progress: Callable[[int, int], None] | None = None
) -> int:
    """Write the example data set, the same bytes each time, and return its count of recordings.

    The folder must be new, empty or an earlier copy of the example.
    """
    root, participants = Path(bids_dir), []
    _require_nothing_to_lose(root)
    bids.ensure_dataset(root, NAME, readme=README)
    bids.write_description(root, NAME, extra={"License": "CC0"})
    write_text(root / "README", README)
    for number, e in enumerate(EXAMPLES, 1):
        made = simulate(
            e.oscillation, e.tracker, duration_s=e.duration_s, seed=number, behaviour=e.behaviour
        )
        recording = attrs.evolve(made.recording, metadata={**made.recording.metadata, **MARK})
        bids.write_recording(recording, root, e.entities, overwrite=True)
        if e.entities.task == "fixation":
            participants.append(_participant(e, made.truth))
        if progress:
            progress(number, len(EXAMPLES))
    table = pl.DataFrame(participants, schema=["participant_id", *COLUMNS], orient="row")
    write_tsv(root / "participants.tsv", table)
    write_json(root / "participants.json", COLUMNS)
    return len(EXAMPLES)
