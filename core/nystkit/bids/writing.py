"""Writes a recording into a data set."""

import contextlib
import datetime
import os
from os import PathLike
from pathlib import Path

import numpy as np

from nystkit.bids.dataset import ensure_dataset, writers_lock
from nystkit.bids.event_tables import describe_events, format_events
from nystkit.bids.layout import StoredRecording, recording_at
from nystkit.bids.listings import updated_listings
from nystkit.bids.names import TABLE, parse_name, unfinished_marker
from nystkit.bids.review import curation_entry
from nystkit.bids.samples import format_samples
from nystkit.bids.sidecars import CURATION_KEY, EYE_COLUMNS, TARGET_COLUMNS, describe_eye
from nystkit.bids.swap import swap_in
from nystkit.entities import Entities
from nystkit.errors import InputError
from nystkit.recording import EYES, Floats, Recording
from nystkit.storage.documents import format_json

DATATYPE = "beh"
_TIME_DECIMALS = 7


def _columns(recording: Recording, eye: str, with_target: bool) -> dict[str, Floats]:
    columns = {"timestamp": recording.times_s.round(_TIME_DECIMALS)}
    for part, column in EYE_COLUMNS.items():
        if f"{eye}_{part}" in recording.channels:
            columns[column] = recording.trace(eye, part)
        elif part in ("x", "y"):  # BIDS wants both.
            columns[column] = np.full(recording.sample_count, np.nan)
    targets = TARGET_COLUMNS if with_target else ()
    return columns | {c: recording.channels[c] for c in targets if c in recording.channels}


def _contents(recording: Recording, entities: Entities) -> dict[str, bytes]:
    """Each file of the recording, by name. What concerns all eyes goes with the first."""
    eyes = [e for e in EYES if any(name.startswith(e) for name in recording.channels)]
    events = [event for event in recording.events if event.kind != "exclusion"]
    curation = {}
    if recording.review or len(events) < len(recording.events):
        entry = curation_entry(recording.review, recording.events, recording.digest())
        curation[CURATION_KEY] = [entry]
    contents = {}
    for number, eye in enumerate(eyes, 1):
        name = f"{entities.stem}_recording-eye{number}_physio"
        columns = _columns(recording, eye, with_target=number == 1)
        try:
            sidecar = format_json(describe_eye(recording, entities.task, eye, columns) | curation)
            contents[f"{name}.json"] = sidecar.encode()
        except (TypeError, ValueError) as error:
            raise InputError(
                f"the recording's metadata cannot be written as JSON ({error})",
                "Keep to text, finite numbers, lists and dictionaries.",
            ) from error
        contents[name + TABLE] = format_samples(columns)
        if own := [e for e in events if (e.eye if e.eye in eyes else eyes[0]) == eye]:
            contents[f"{name}events.json"] = format_json(describe_events(entities.task)).encode()
            contents[f"{name}events{TABLE}"] = format_events(own)
    return contents


def files_in_the_way(root: Path, entities: Entities) -> list[Path]:
    """The files of any recording that is stored under `entities`, whole or not."""
    folder = root / entities.folder / DATATYPE
    files = set(folder.glob(f"{entities.stem}_recording-eye[0-9]*_physio*"))
    for file in set(folder.glob(f"{entities.stem}_*physio{TABLE}")) - files:
        name = parse_name(file.name)
        with contextlib.suppress(InputError):  # It holds another signal, such as the pulse.
            if name.stem == entities.stem and recording_at(file, root):
                files.update(folder.glob(file.name.removesuffix(TABLE) + "*"))
    return sorted(files)


def require_free(root: Path, entities: Entities, overwrite: bool) -> None:
    """Refuse a name that is taken, or that differs from another only in letter case."""
    folder = root
    for part in (*entities.folder.split("/"), DATATYPE, f"{entities.stem}_recording-"):
        cut = len(part) if part.endswith("-") else None
        names = {name[:cut] for name in os.listdir(folder)} if folder.is_dir() else ()  # noqa: PTH208
        if twins := [name for name in names if name != part and name.lower() == part.lower()]:
            twin = twins[0].removesuffix("_recording-")
            raise InputError(
                f"{entities.stem} differs from the stored {twin} only in letter case",
                "Spell the labels as they are stored, or choose others.",
                root,
            )
        folder /= part
    unfinished = (folder.parent / unfinished_marker(entities.stem)).exists()
    if not (overwrite or unfinished) and files_in_the_way(root, entities):
        raise InputError(
            f"the data set already has a recording {entities.stem}",
            "Give this one another session or run, or replace the old one with --overwrite.",
            root,
        )


def write_recording(
    recording: Recording,
    root: str | PathLike[str],
    entities: Entities,
    *,
    overwrite: bool = False,
    acq_time: datetime.datetime | None = None,
) -> StoredRecording:
    """Store a recording in a BIDS data set, which is made if need be. It reads back equal.

    The same recording always gives the same bytes. Its review and ``exclusion`` events are stored
    as its curation, and its participant is added to ``participants.tsv``.

    Parameters
    ----------
    overwrite
        Replace a recording of the same name, along with its curation, calibration and date.
    acq_time
        When it was recorded, for ``scans.tsv``.
    """
    root = Path(root)
    folder = root / entities.folder / DATATYPE
    files = {folder / name: content for name, content in _contents(recording, entities).items()}
    physio = [file for file in files if file.name.endswith("_physio" + TABLE)]
    marker = folder / unfinished_marker(entities.stem)
    ensure_dataset(root)
    with writers_lock():
        require_free(root, entities, overwrite)
        removed = [file for file in files_in_the_way(root, entities) if file not in files]
        when = acq_time.isoformat() if acq_time else None
        swap_in(files | updated_listings(root, entities, physio, removed, when), removed, marker)
    return recording_at(physio[0], root)
