"""The ETdata struct, in which Lund University's labelled recordings are published."""

from typing import Any

import attrs
import numpy as np

from nystkit.reading import Screen, Source

_TIME, _X, _Y = "ETdata.pos:1", "ETdata.pos:4", "ETdata.pos:5"
_GEOMETRY = ("ETdata.viewDist", "ETdata.screenDim", "ETdata.screenRes")


def described(source: Source, variables: dict[str, Any]) -> Source:
    """The source with what that layout says of its columns, if the file has that layout."""
    if _Y not in source.columns or [np.size(variables.get(n, ())) for n in _GEOMETRY] != [1, 2, 2]:
        return source
    distance, size, pixels = (variables[name].tolist() for name in _GEOMETRY)
    lost = np.equal(source.columns[_X], 0) & np.equal(source.columns[_Y], 0)
    gaze = {name: np.where(lost, np.nan, source.columns[name]) for name in (_X, _Y)}
    return attrs.evolve(
        source,
        columns={**source.columns, **gaze},
        channels={"time": _TIME},
        column_units={_X: "px", _Y: "px", _TIME: "us"},
        units="px",
        screen=Screen(
            distance_m=distance,
            width_m=size[0],
            height_m=size[1],
            width_px=pixels[0],
            height_px=pixels[1],
            origin="top-left",
        ),
        notes=[f"{_X} is x and {_Y} is y. The file does not say of which eye."],
    )
