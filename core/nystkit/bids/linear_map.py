"""A recording's calibration as its sidecars hold it: a linear map for each trace."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

import attrs
import numpy as np

from nystkit.bids.sidecars import CALIBRATION_KEY, Sidecar, holder_of
from nystkit.bids.withholding import withheld
from nystkit.errors import InputError
from nystkit.provenance import Step
from nystkit.recording import Eye, Floats, Recording
from nystkit.storage.settings import structure
from nystkit.versions import FORMAT_VERSION, __version__, require_readable

_NO_MAP = (
    "the calibration has no map for this trace; calibrate with targets along its axis, or "
    "analyse it in {units} after 'nystkit calibrate --undo'"
)


@attrs.frozen
class TraceMap:
    """Degrees for one eye and axis: ``gain_x * x + gain_y * y + offset_deg``.

    Parameters
    ----------
    error_deg
        The SD of the calibrated points about their targets.
    points
        How many points the fit rests on: one for each fixed target shown, more for a moving one.
    missed
        How many more were left out, as targets that the eye was not on.
    source
        The name of the recording that it was fitted to.
    """

    eye: Eye
    axis: Literal["x", "y"]
    gain_x: float
    gain_y: float
    offset_deg: float
    error_deg: float
    points: int
    missed: int = 0
    source: str = ""

    @property
    def terms(self) -> dict[str, float]:
        """The channels that it draws on, and the gain of each."""
        gains = {f"{self.eye}_x": self.gain_x, f"{self.eye}_y": self.gain_y}
        return {channel: gain for channel, gain in gains.items() if gain}


@attrs.frozen
class _Entry:
    FormatVersion: int
    SamplesSHA256: str
    InputUnits: str
    Maps: tuple[TraceMap, ...]


def apply_maps(recording: Recording, maps: Sequence[TraceMap]) -> Recording:
    """The recording in degrees. An x or y trace with neither a map nor degrees is withheld."""
    channels: dict[str, Floats] = {}
    for one in maps:
        degrees = np.full(recording.sample_count, one.offset_deg)
        for channel, gain in one.terms.items():
            degrees += gain * recording.trace(*channel.split("_"))
        channels[f"{one.eye}_{one.axis}"] = degrees
    parameters = {f"{m.eye}_{m.axis}_error_deg": round(m.error_deg, 3) for m in maps}
    step = Step("calibration", f"nystkit {__version__}", parameters, "A linear map to degrees.")
    if recording.units != "deg":
        bare = [
            (e, a) for e, a in recording.traces if a != "torsion" and f"{e}_{a}" not in channels
        ]
        reason = _NO_MAP.format(units=recording.units)
        recording = withheld(recording, bare, reason)
    return attrs.evolve(
        recording,
        units="deg",
        channels={**recording.channels, **channels},
        history=(*recording.history, step),
    )


def calibration_entry(maps: Sequence[TraceMap], units: str, digest: str) -> Mapping[str, Any]:
    """The entry for maps from `units`, of the stored samples with `digest`."""
    entry = attrs.asdict(_Entry(FORMAT_VERSION, digest, units, tuple(maps)))
    return entry | {"Maps": list(entry["Maps"])}


def calibrated(recording: Recording, sidecars: Sequence[Sidecar], digest: str) -> Recording:
    """The recording with its stored maps applied. `digest` is of the stored samples."""
    sidecar = holder_of(CALIBRATION_KEY, sidecars)
    stored = sidecar.keys.get(CALIBRATION_KEY)
    if not stored:
        return recording
    if isinstance(stored, dict):
        require_readable(stored.get("FormatVersion"), sidecar.file)
    entry = structure(_Entry, stored, CALIBRATION_KEY, sidecar.file, InputError)
    if (entry.SamplesSHA256, entry.InputUnits) != (digest, recording.units):
        raise InputError(
            "the samples, their rate or their units have changed since they were calibrated",
            "Run 'nystkit calibrate' again, or remove the map with its option --undo.",
            sidecar.file,
        )
    return apply_maps(recording, entry.Maps)
