"""Figures as plain data. An analyser says what to draw; the report styles, thins and draws it."""

from collections.abc import Iterable
from typing import Literal, TypeAlias

import attrs
import numpy as np
from numpy.typing import ArrayLike, NDArray

Role: TypeAlias = Literal["data", "main", "second", "third", "reference"]
"""What a layer is to the reader, which sets its look: faint ``data``, an emphasised ``main``,
``second`` or ``third`` result, or a dashed ``reference``."""

Values: TypeAlias = NDArray[np.float32]


def _values(values: ArrayLike) -> Values:
    return np.asarray(values, dtype=np.float32)


def _optional_values(values: ArrayLike | None) -> Values | None:
    return None if values is None else _values(values)


@attrs.frozen(eq=False)
class Series:
    """Evenly spaced samples against time. Long ones are thinned for display, keeping the peaks."""

    y: Values = attrs.field(converter=_values)
    sampling_rate_hz: float = attrs.field(converter=float)
    start_s: float = attrs.field(default=0.0, converter=float)
    name: str = ""
    role: Role = "main"


@attrs.frozen(eq=False)
class Line:
    """A curve, in three dimensions if `z` is given. NaN breaks it, so one line can hold many."""

    x: Values = attrs.field(converter=_values)
    y: Values = attrs.field(converter=_values)
    z: Values | None = attrs.field(default=None, converter=_optional_values)
    name: str = ""
    role: Role = "main"


@attrs.frozen(eq=False)
class Points:
    """Markers, with error bars from `low` to `high` if given."""

    x: Values = attrs.field(converter=_values)
    y: Values = attrs.field(converter=_values)
    low: Values | None = attrs.field(default=None, converter=_optional_values)
    high: Values | None = attrs.field(default=None, converter=_optional_values)
    name: str = ""
    role: Role = "main"


@attrs.frozen(eq=False)
class Bars:
    """A histogram: bin centres and heights."""

    x: Values = attrs.field(converter=_values)
    y: Values = attrs.field(converter=_values)
    name: str = ""
    role: Role = "main"


@attrs.frozen(eq=False)
class Band:
    """The area between `low` and `high` along `x`. With two points it is a rectangle."""

    x: Values = attrs.field(converter=_values)
    low: Values = attrs.field(converter=_values)
    high: Values = attrs.field(converter=_values)
    name: str = ""
    role: Role = "reference"


@attrs.frozen(eq=False)
class Heatmap:
    """Values `z` of shape ``(len(y), len(x))``. The name labels the colour scale."""

    x: Values = attrs.field(converter=_values)
    y: Values = attrs.field(converter=_values)
    z: Values = attrs.field(converter=_values)
    name: str = ""


Layer: TypeAlias = Series | Line | Points | Bars | Band | Heatmap


def _layers(layers: Iterable[Layer]) -> tuple[Layer, ...]:
    return tuple(layers)


@attrs.frozen(eq=False)
class Figure:
    """One plot. All of its text is shown as text, never as markup.

    Parameters
    ----------
    name
        A short key, unique within the analyser for one trace.
    caption
        One or two sentences on what to look for.
    eye, axis
        Filled in by the core for a figure of one trace.
    """

    name: str
    title: str
    layers: tuple[Layer, ...] = attrs.field(converter=_layers)
    x_label: str = ""
    y_label: str = ""
    z_label: str = ""
    caption: str = ""
    eye: str | None = None
    axis: str | None = None


DIRECTIONS = {
    "x": ("left", "right"),
    "y": ("down", "up"),
    "torsion": ("upper pole left", "upper pole right"),
}
"""The negative and positive direction of each axis, from the participant's side."""


def position_label(axis: str, unit: str) -> str:
    """The label of a plot's position axis, with its directions: ``← left · right → (deg)``."""
    negative, positive = DIRECTIONS[axis]
    return f"← {negative} · {positive} → ({unit})"
