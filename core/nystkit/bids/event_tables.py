"""Events: the tracker's own in ``physioevents.tsv.gz``, and the task's in ``events.tsv``."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import attrs
import polars as pl

from nystkit.bids.eye_file import EyeFile
from nystkit.bids.layout import EyeFiles
from nystkit.bids.packed import pack, unpack
from nystkit.bids.sidecars import TARGET_COLUMNS, Sidecar
from nystkit.errors import InputError
from nystkit.events import Event
from nystkit.recording import EYES
from nystkit.storage.tsv import format_tsv, parse_tsv, read_tsv
from nystkit.units import POSITION_UNITS
from nystkit.versions import BIDS_VERSION_KEY, FORMAT_VERSION

MAX_EVENT_BYTES = 64 * 2**20
"""Unpacked. An hour with a message for every frame of a display takes under half of that."""
_OF_ONE_EYE = ("blink", "fixation", "saccade")
_SLACK_S = 0.05
"""Trackers count an event's last sample in, so it may reach a little into the next."""
_COLUMNS: Mapping[str, Mapping[str, str]] = {
    "onset": {"Description": "Time since the first sample", "Units": "s"},
    "duration": {"Description": "Length; 0 for an instant", "Units": "s"},
    "trial_type": {"Description": "The kind of event, such as blink, message, pause or target"},
    "eye": {"Description": "The eye that the event concerns; n/a for all"},
    "message": {"Description": "Free text, such as the tracker's message"},
    "target_x": {"Description": "Target position; positive to the right", "Units": "deg"},
    "target_y": {"Description": "Target position; positive up", "Units": "deg"},
}


def format_events(events: Iterable[Event]) -> bytes:
    """The gzipped table of a ``physioevents`` file."""
    rows = [(e.onset_s, e.duration_s, e.kind, e.eye, e.text, e.x_deg, e.y_deg) for e in events]
    schema = {name: pl.Float64 if "Units" in c else pl.String for name, c in _COLUMNS.items()}
    return pack([format_tsv(pl.DataFrame(rows, schema=schema, orient="row"), header=False)])


def describe_events(task: str) -> dict[str, Any]:
    """The sidecar of a ``physioevents`` file."""
    return {
        "TaskName": task,
        "Description": "Events during the eye-tracking recording",
        "OnsetSource": "timestamp",
        "Columns": list(_COLUMNS),
        **_COLUMNS,
        BIDS_VERSION_KEY: FORMAT_VERSION,
    }


def _numbers(table: pl.DataFrame, column: str, file: Path) -> list[float | None]:
    if column not in table.columns:
        return [None] * table.height
    numbers = table[column].cast(pl.Float64, strict=False)
    wrong = table[column].filter(
        table[column].is_not_null() & ~numbers.is_finite().fill_null(False)
    )
    if len(wrong):
        raise InputError(
            f"it has {wrong[0]!r:.40} for {column}, which is not a number",
            "Write numbers with a decimal point, and n/a for an unknown value.",
            file,
        )
    return numbers.to_list()


def _events(table: pl.DataFrame, sidecar: Sidecar, file: Path) -> list[Event]:
    """A table's rows with their times as they stand. A row without an onset is no event."""
    if table.height and "onset" not in table.columns:
        raise InputError("it has no onset column", "Name its columns as BIDS does.", file)
    onsets, durations = (_numbers(table, name, file) for name in ("onset", "duration"))
    xs, ys = (
        _numbers(table, name, file) if _is_in_degrees(sidecar, name) else [None] * table.height
        for name in TARGET_COLUMNS
    )
    kinds, eyes, texts = (
        table[name].to_list() if name in table.columns else [None] * table.height
        for name in ("trial_type", "eye", "message")
    )
    events = []
    for onset, duration, kind, eye, text, x, y in zip(
        onsets, durations, kinds, eyes, texts, xs, ys, strict=True
    ):
        if not sidecar.is_ours:
            kind, eye = kind or ("message" if text else "event"), eye if eye in EYES else None
            kind = kind.lower() if kind.lower() in (*_OF_ONE_EYE, "target") else kind
        if duration and duration < 0:
            raise InputError(f"an event has the duration {duration:g}", "Give 0 or more.", file)
        if onset is not None:
            events.append(Event(onset, duration or 0, kind or "", eye, text or "", x, y))
    return events


def _is_in_degrees(sidecar: Sidecar, column: str) -> bool:
    return POSITION_UNITS.get((sidecar.units(column) or "").strip().casefold()) == "deg"


def _misfits(events: Sequence[Event], unit_s: float, end_s: float) -> int:
    """How many blinks, fixations or saccades would reach the next of their kind, or the end."""
    count = 0
    for kind in _OF_ONE_EYE:
        spans = sorted((e.onset_s, e.duration_s * unit_s) for e in events if e.kind == kind)
        limits_s = [*(onset_s for onset_s, _ in spans[1:]), end_s]
        pairs = zip(spans, limits_s, strict=False)
        count += sum(
            onset_s + length_s > limit_s + _SLACK_S for (onset_s, length_s), limit_s in pairs
        )
    return count


def read_eye_events(files: EyeFiles, eye: EyeFile) -> list[Event]:
    """The tracker's events for one eye, in seconds from its first sample."""
    if files.events is None:
        return []
    content = b"".join(unpack(files.events, MAX_EVENT_BYTES))
    if not content.strip():
        return []
    sidecar = Sidecar.required(files.event_sidecars, files.events)
    table = parse_tsv(content, files.events, sidecar.columns)
    source = sidecar.keys.get("OnsetSource", sidecar.keys.get("ForeignIndexColumn", "n/a"))
    if source not in ("timestamp", "n/a"):
        raise sidecar.fault("OnsetSource", "timestamp, or n/a if onsets are row numbers")
    # Onsets that name no source but have a unit of time count from the first sample.
    named = sidecar.keys.keys() & {"OnsetSource", "ForeignIndexColumn"}
    own_unit_s = None if named else sidecar.seconds_per_unit("onset")

    def placed(event: Event) -> Event:
        time_s = event.onset_s * eye.unit_s
        if own_unit_s:
            time_s = eye.start_s + event.onset_s * own_unit_s
        elif source == "n/a":  # Rows count from 0, and may lie before the first or past the last.
            row = min(max(round(event.onset_s), 0), len(eye.stamps_s) - 1)
            time_s = float(eye.stamps_s[row]) + (event.onset_s - row) / eye.sampling_rate_hz
        side = eye.sidecar.eye if event.kind in _OF_ONE_EYE and "eye" not in table else event.eye
        return attrs.evolve(event, onset_s=eye.seconds(time_s), eye=side)

    events = [placed(event) for event in _events(table, sidecar, files.events)]
    unit_s = sidecar.seconds_per_unit("duration")
    if not sidecar.is_ours and unit_s in (None, 1):
        # BIDS wants seconds, but its own example has the timestamps' milliseconds.
        end_s = eye.sample_count / eye.sampling_rate_hz
        excess = _misfits(events, 1, end_s) - _misfits(events, eye.unit_s, end_s)
        whole = all(e.duration_s.is_integer() for e in events if e.kind in _OF_ONE_EYE)
        many = 2 * excess > sum(event.kind in _OF_ONE_EYE for event in events)
        unit_s = eye.unit_s if many or (excess > 0 and whole) else 1
    if unit_s in (None, 1):
        return events
    return [attrs.evolve(e, duration_s=round(e.duration_s * unit_s, 9)) for e in events]


def read_task_events(file: Path | None, sidecar: Sidecar, eye: EyeFile) -> list[Event]:
    """The events of an ``events.tsv``, in seconds from the eye's first sample."""
    if file is None:
        return []
    events = _events(read_tsv(file), sidecar, file)
    duration_s = eye.sample_count / eye.sampling_rate_hz

    def within(start_s: float) -> int:
        return sum(0 <= event.onset_s - start_s <= duration_s for event in events)

    # Some converters leave the onsets on the tracker's clock, whatever StartTime says.
    start_s = eye.task_start_s
    if not within(start_s) and within(eye.start_s):
        start_s = eye.start_s
    return [attrs.evolve(e, onset_s=round(e.onset_s - start_s, 9)) for e in events]
