"""OpenIris data files: the pupil's place in each camera's image, and torsion."""

from collections import ChainMap
from pathlib import Path
from typing import Any

import numpy as np

from nystkit.reading import Source, read_columns
from nystkit_plugins.readers.text import OPENIRIS_TITLE

_PARTS = {"x": "PupilX", "y": "PupilY", "torsion": "Torsion", "pupil": "PupilWidth"}


def read(path: Path, parameters: object) -> Source:
    """The eyes that were tracked. An eye that is absent or lost is written as zeros."""
    table = read_columns(path, title=OPENIRIS_TITLE)
    columns: dict[str, Any] = {}
    channels, units, clocks = {"time": "time"}, {"time": "s"}, []
    for eye in ("left", "right"):
        titles = [table.title(f"{eye}{title}") for title in _PARTS.values()]
        seconds, *values = table.load([f"{eye}Seconds", *titles])
        clocks.append(seconds)
        lost = (values[0] == 0) & (values[1] == 0)
        for part, title, x in zip(_PARTS, titles, values, strict=True):
            # Under its own title, so that whoever names the column gets no zeros either.
            columns[title] = np.where(lost, np.nan, x)
            units[title] = "deg" if part == "torsion" else "px"
            if x[~lost].any():
                channels[f"{eye}_{part}"] = title
    # The two cameras need not share a clock, so one of them times every row.
    seconds = max(clocks, key=np.count_nonzero)
    unstamped = (seconds == 0) & (np.arange(len(seconds)) > 0)
    unstamped[0] = seconds[0] == 0 and not any(np.isfinite(x[0]) for x in columns.values())
    columns["time"] = np.where(unstamped, np.nan, seconds)
    return Source(
        ChainMap(columns, table),  # type: ignore[arg-type]
        channels=channels,
        column_units=units,
        signs_known=False,
        metadata={"ManufacturersModelName": "OpenIris"},
        notes=["Positions are camera pixels, whose direction depends on the cameras and mirrors."],
    )
