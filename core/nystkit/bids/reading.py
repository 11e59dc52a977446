"""Reads a stored recording: joins its eyes, and applies what is stored beside the samples."""

import functools
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from nystkit.bids.event_tables import read_eye_events, read_task_events
from nystkit.bids.eye_file import EyeFile, read_eye_file
from nystkit.bids.layout import StoredRecording
from nystkit.bids.linear_map import calibrated
from nystkit.bids.review import curated
from nystkit.bids.samples import read_samples
from nystkit.bids.screen import NO_DIRECTION, converted, lacks_direction
from nystkit.bids.sidecars import (
    CALIBRATION_KEY,
    CURATION_KEY,
    EYE_COLUMNS,
    TARGET_COLUMNS,
    Sidecar,
    sidecars_of,
)
from nystkit.bids.withholding import withheld
from nystkit.errors import InputError
from nystkit.events import Event
from nystkit.limits import require_grid
from nystkit.recording import Floats, Recording
from nystkit.units import POSITION_UNITS


@attrs.frozen(eq=False)
class Contents:
    """A recording before its calibration and curation, and the sidecars that hold those.

    Parameters
    ----------
    unconverted
        Its samples in their stored units. Unlike angles, they are the same on every platform.
    """

    recording: Recording
    unconverted: Recording
    sidecars: Sequence[Sidecar]

    @functools.cached_property
    def digest(self) -> str:
        """What ties a calibration or a curation to these samples."""
        return self.unconverted.digest()


def _offsets(eyes: Sequence[EyeFile]) -> list[int]:
    """The sample of the common grid at which each eye's file starts."""
    first = eyes[0]
    if any(eye.sampling_rate_hz != first.sampling_rate_hz for eye in eyes):
        raise InputError("the eyes differ in SamplingFrequency", "Store each as a run of its own.")
    starts_s = [eye.task_start_s for eye in eyes]
    if len(set(starts_s)) == 1:
        # Timestamps that overlap are on one clock; others say nothing about each other.
        apart_s = np.ptp([eye.start_s for eye in eyes])
        if apart_s * first.sampling_rate_hz < min(eye.sample_count for eye in eyes):
            starts_s = [eye.start_s for eye in eyes]
    offsets = [(start_s - min(starts_s)) * first.sampling_rate_hz for start_s in starts_s]
    for offset, eye in zip(offsets, eyes, strict=True):
        require_grid(offset + eye.sample_count, first.sampling_rate_hz)
    return [round(offset) for offset in offsets]


def _in_degrees(samples: Floats, column: str, sidecar: Sidecar, task: Sidecar) -> Floats | None:
    """Torsion or a target. BIDS has no such columns, so one in other units is not ours to read."""
    units = POSITION_UNITS.get((sidecar.units(column) or "").strip().casefold(), "")
    samples, units = converted(samples, column.removeprefix("target_"), units, sidecar, task)
    return samples if units == "deg" else None


def _stimulus(stored: StoredRecording, times_s: Floats, task: Sidecar) -> dict[str, Floats]:
    """The target from a ``stim`` file: its nearest sample at each time on the task's clock."""
    if stored.stimulus is None:
        return {}
    sidecar = Sidecar.required(stored.stimulus_sidecars, stored.stimulus)
    if not set(TARGET_COLUMNS).intersection(sidecar.columns):
        return {}
    start_s = sidecar.number("StartTime", "a time in seconds", 0)
    rows = np.rint((times_s - start_s) * sidecar.number("SamplingFrequency", "the rate in Hz"))
    targets = {}
    for name, samples in read_samples(stored.stimulus, sidecar.columns, TARGET_COLUMNS).items():
        if (degrees := _in_degrees(samples, name, sidecar, task)) is not None:
            padded = np.pad(degrees, 1, constant_values=np.nan)
            targets[name] = padded[rows.clip(-1, len(degrees)).astype(np.intp) + 1]
    return targets


def _metadata(eyes: Sequence[EyeFile]) -> dict[str, Any]:
    """What the eyes share, and under ``PerEye`` what they do not, such as a calibration error."""
    each = {eye.sidecar.eye: eye.sidecar.metadata for eye in eyes}
    first = each[eyes[0].sidecar.eye]
    shared = {k: v for k, v in first.items() if all((k, v) in own.items() for own in each.values())}
    rest = {eye: {k: v for k, v in own.items() if k not in shared} for eye, own in each.items()}
    if any(rest.values()):
        shared["PerEye"] = rest
    if eyes[0].grid:
        shared["MeasuredSamplingFrequency"] = eyes[0].grid.measured_rate_hz
    return shared


def _all_events(
    stored: StoredRecording, eyes: Sequence[EyeFile], offsets: Sequence[int], task: Sidecar
) -> list[Event]:
    events: list[Event] = []
    for files, eye, offset in zip(stored.eyes, eyes, offsets, strict=True):
        own = read_eye_events(files, eye) + (eye.grid.pauses() if eye.grid else [])
        if eye is eyes[0]:
            own += read_task_events(stored.task_events, task, eye)
        if shift_s := offset / eye.sampling_rate_hz:
            own = [attrs.evolve(e, onset_s=round(e.onset_s + shift_s, 9)) for e in own]
        # Other programs repeat the tracker's messages in each eye's file.
        seen = set(events)
        events += [event for event in own if event not in seen]
    return events


def _joined(stored: StoredRecording, sidecars: Sequence[Sidecar]) -> Contents:
    sides = Counter(sidecar.eye for sidecar in sidecars)
    if len(sides) < len(sidecars):
        side = sides.most_common(1)[0][0]
        raise InputError(f"two of its files hold the {side} eye", "Correct RecordedEye in one.")
    eyes = [read_eye_file(*pair) for pair in zip(stored.eyes, sidecars, strict=True)]
    task = Sidecar.merged(stored.task_sidecars, stored.physio[0])
    offsets = _offsets(eyes)
    count = max(offset + eye.sample_count for offset, eye in zip(offsets, eyes, strict=True))
    rate_hz = eyes[0].sampling_rate_hz

    parts = {column: part for part, column in EYE_COLUMNS.items()}
    raw: dict[str, Floats] = {}
    channels: dict[str, Floats] = {}
    units = []
    for eye, offset in zip(eyes, offsets, strict=True):
        for column, samples in eye.columns.items():
            if len(samples) < count:
                margins = (offset, count - offset - len(samples))
                samples = np.pad(samples, margins, constant_values=np.nan)
            part = parts.get(column)
            ours: Floats | None = samples
            if part in ("x", "y"):
                stated = eye.sidecar.position_units(column)
                ours, final = converted(samples, part, stated, eye.sidecar, task)
                units.append((stated, final))
            elif part != "pupil":
                ours = _in_degrees(samples, column, eye.sidecar, task)
            name = f"{eye.sidecar.eye}_{part}" if part else column
            if ours is not None and name not in channels:
                raw[name], channels[name] = samples, ours
    if len(finals := {final for _, final in units}) > 1:
        mixed = " and ".join(sorted(finals))
        raise InputError(f"its eye positions mix {mixed}", "Store them all in one unit.")
    stated, final = units[0] if units else 2 * (sidecars[0].position_units("x_coordinate"),)
    unconverted = Recording(rate_hz, stated, raw)
    if stored.stimulus:
        times_s = unconverted.times_s + eyes[0].task_start_s - offsets[0] / rate_hz
        channels = _stimulus(stored, times_s, task) | channels
    events = _all_events(stored, eyes, offsets, task)
    recording = Recording(rate_hz, final, channels, events, _metadata(eyes), sidecars[0].history)
    unsigned = {s.eye for s in sidecars if lacks_direction(stated, s, task)}
    vertical = [(eye, axis) for eye, axis in recording.traces if axis == "y" and eye in unsigned]
    return Contents(withheld(recording, vertical, NO_DIRECTION), unconverted, sidecars)


def _require_whole(stored: StoredRecording, file: Path) -> None:
    if stored.misnamed:
        raise InputError(
            "its name is not a valid BIDS name for its folder",
            "Use sub-LABEL_task-LABEL_recording-eye1_physio, with letters and digits in labels.",
            file,
        )
    if stored.marker:
        raise InputError(
            "its writing was interrupted, so its files may not belong together",
            "Import or write the recording again.",
            file,
        )


def read_contents(stored: StoredRecording) -> Contents:
    """Read a recording without applying its calibration and curation."""
    file = stored.physio[0]
    _require_whole(stored, file)
    try:
        # Absurd values overflow to infinity, which is a missing sample.
        with np.errstate(all="ignore"):
            return _joined(stored, sidecars_of(stored))
    except InputError as error:
        if error.file is None:
            raise InputError(error.cause, error.remedy, file) from error
        raise
    except OSError as error:
        raise InputError(
            f"it could not be read ({error.strerror or error})",
            "Check that you may read it.",
            error.filename or file,
        ) from error


def read_recording(stored: StoredRecording) -> Recording:
    """Read a recording of a BIDS data set, whichever program wrote it.

    Positions are in degrees wherever the sidecars or a stored calibration allow. Its curation
    comes as ``exclusion`` events and as `Recording.review`.

    Raises
    ------
    InputError
        With the file, the cause and the remedy, if it cannot be read as it is.
    """
    contents = read_contents(stored)
    recording, sidecars = contents.recording, contents.sidecars
    for key, apply in ((CALIBRATION_KEY, calibrated), (CURATION_KEY, curated)):
        if any(key in sidecar.keys for sidecar in sidecars):
            recording = apply(recording, sidecars, contents.digest)
    return recording
