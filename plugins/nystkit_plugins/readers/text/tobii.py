"""Tobii Pro Lab exports. Their axes point right and down."""

import re
from collections import ChainMap
from pathlib import Path
from typing import Any

import numpy as np

from nystkit import Floats, InputError
from nystkit.reading import Screen, Source, TextTable, column_meaning, read_columns
from nystkit_plugins.readers.text import TOBII_TITLE

_LONGEST_STEP_MS = 200
"""Tobii's trackers step by 0.8 to 33 ms, which is 833 us or more: no step fits both units."""


def _find(table: TextTable, pattern: str) -> str | None:
    """The first column whose letters alone, in lower case, fit a pattern."""
    return next((n for n in table if re.fullmatch(pattern, re.sub(r"[\W_]", "", n.lower()))), None)


def _says(table: TextTable, column: str, word: str) -> Any:
    return (table.words(column).str.to_lowercase() == word).fill_null(False).to_numpy()


def _gaze(table: TextTable, eye: str) -> tuple[dict[str, Floats], str] | None:
    """An eye's horizontal and vertical position, in the best form that was exported."""
    side = "" if eye == "cyclopean" else eye
    found_axes = (_find(table, f"gazedirection{side}{axis}([dh][au]csnorm)?") for axis in "xyz")
    if len(direction := list(filter(None, found_axes))) == 3:
        x, y, z = table.load(direction)
        # Glasses count z away from the wearer, and x and y to the left and up.
        sign = 1 if np.count_nonzero(z < 0) >= np.count_nonzero(z > 0) else -1
        azimuth, elevation = np.arctan2(x, np.abs(z)), np.arctan2(-y, np.hypot(x, z))
        return {"x": sign * np.degrees(azimuth), "y": sign * np.degrees(elevation)}, "deg"
    for suffix, unit in (("(dacs)?(px)?", "px"), ("(dacs)?mm", "mm")):
        names = {axis: _find(table, f"gazepoint{side}{axis}{suffix}") for axis in "xy"}
        if found := {axis: table[name] for axis, name in names.items() if name}:
            return found, unit
    return None


def _times(table: TextTable) -> tuple[Floats, str]:
    """The time of each row that is a sample of gaze, NaN for the others, and its unit."""
    name = _find(table, r"recordingtimestamp\w{0,2}") or "Recording timestamp"
    times = table[name]
    for column in ("Participant name", "Recording name"):
        if column in table and table.words(column).replace("", None).drop_nulls().n_unique() > 1:
            raise InputError("it holds several recordings", "Export one file for each recording.")
    if "Sensor" in table:
        times = np.where(_says(table, "Sensor", "eye tracker"), times, np.nan)
    elif "Event" in table:
        times = np.where(_says(table, "Event", ""), times, np.nan)
    steps = np.diff(times[np.isfinite(times)])
    in_us = len(steps) and np.median(steps) > _LONGEST_STEP_MS
    return times, column_meaning(name).unit or ("us" if in_us else "ms")


def read(path: Path, parameters: object) -> Source:
    """Each eye's angles from its gaze direction or, without that, its gaze point on the screen."""
    table = read_columns(path, title=TOBII_TITLE)
    times, time_unit = _times(table)
    columns: dict[str, Any] = {"time": times}
    units: dict[str, str] = {}
    gazes = {eye: gaze for eye in ("left", "right") if (gaze := _gaze(table, eye))}
    if not gazes and (gaze := _gaze(table, "cyclopean")):
        gazes = {"cyclopean": gaze}
    for eye, (parts, unit) in gazes.items():
        units |= {f"{eye}_{axis}": unit for axis in parts}
        if pupil := _find(table, f"pupildiameter{eye}(mm)?"):
            parts["pupil"] = table[pupil]
        lost = f"Validity {eye}" in table and _says(table, f"Validity {eye}", "invalid")
        columns |= {f"{eye}_{part}": np.where(lost, np.nan, x) for part, x in parts.items()}
    return Source(
        ChainMap(columns, table),  # type: ignore[arg-type]
        channels={name: name for name in columns},
        column_units=units | {"time": time_unit},
        screen=Screen(origin="top-left"),
        metadata={"Manufacturer": "Tobii"},
    )
