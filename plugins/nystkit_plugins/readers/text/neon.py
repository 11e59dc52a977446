"""Pupil Labs Neon's gaze.csv: one gaze direction for both eyes, relative to the head."""

from collections import ChainMap
from pathlib import Path
from typing import Any

import numpy as np

from nystkit import Event
from nystkit.reading import Screen, Source, read_columns
from nystkit.signal.gaps import valid_runs
from nystkit_plugins.readers.text import NEON_TITLE

_TIME = "timestamp [ns]"
_ANGLES = {"cyclopean_x": "azimuth [deg]", "cyclopean_y": "elevation [deg]"}


def read(path: Path, parameters: object) -> Source:
    """Azimuth and elevation, missing while the glasses were off, and the blinks."""
    table = read_columns(path, title=NEON_TITLE)
    times_ns, *angles = table.load([_TIME, *_ANGLES.values()])
    off: Any = False
    if "worn" in table:
        off = table.words("worn").str.contains(r"(?i)^(?:0(?:[.,]0*)?|false)$").fill_null(False)
    channels = {channel: table.title(name) for channel, name in _ANGLES.items()}
    columns = {c: np.where(off, np.nan, x) for c, x in zip(channels.values(), angles, strict=True)}
    blinks = []
    if "blink id" in table:
        times_s = times_ns * 1e-9
        for start, stop in valid_runs(table["blink id"] + times_s).tolist():
            end_s = np.fmax.reduce(times_s[start : stop + 1])
            blinks.append(Event(times_s[start], end_s - times_s[start], "blink"))
    return Source(
        ChainMap(columns, table),  # type: ignore[arg-type]
        channels={"time": _TIME, **channels},
        column_units=dict.fromkeys(columns, "deg"),
        screen=Screen(origin="top-left"),  # Of the scene camera's pixels.
        events=blinks,
        metadata={"Manufacturer": "Pupil Labs", "ManufacturersModelName": "Neon"},
    )
