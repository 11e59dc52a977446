"""Events: the tracker's own in ``physioevents.tsv.gz``, and the task's in ``events.tsv``."""

import math
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from nystkit.bids.layout import EyeFiles
from nystkit.bids.packed import pack, unpack
from nystkit.bids.sidecars import Sidecar
from nystkit.errors import InputError
from nystkit.events import Event
from nystkit.limits import MAX_TABLE_BYTES
from nystkit.storage.tsv import format_tsv, parse_tsv
from nystkit.versions import BIDS_VERSION_KEY, FORMAT_VERSION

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


def read_own_events(eye: EyeFiles) -> list[Event]:
    if eye.events is None:
        return []
    sidecar = Sidecar.required(eye.event_sidecars, eye.events)
    table = parse_tsv(b"".join(unpack(eye.events, MAX_TABLE_BYTES)), eye.events, sidecar.columns)
    return [
        Event(o, d, k or "", e, t or "", x and float(x), y and float(y))
        for o, d, k, e, t, x, y in table.rows()
    ]
