"""What an analyser returns."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypeAlias

import attrs
import polars as pl
from numpy.typing import NDArray

from nystkit.figures import Figure

Status: TypeAlias = Literal["ok", "not_assessable", "failed"]


def _interval(bounds: Iterable[float] | None) -> tuple[float, float] | None:
    if bounds is None:
        return None
    low, high = bounds
    return float(low), float(high)


@attrs.frozen
class Measure:
    """One number or category: ``Measure("frequency", 3.6, ci=(3.5, 3.7))``.

    Parameters
    ----------
    name
        One of the measures that the analyser declares, which also gives the unit.
    value, label
        A number or a category. A value that is not finite becomes ``not_assessable``.
    ci
        The 95% interval.
    eye, axis
        Filled in by the core for a measure of one trace.
    """

    name: str
    value: float | None = attrs.field(default=None, converter=attrs.converters.optional(float))
    label: str | None = None
    ci: tuple[float, float] | None = attrs.field(default=None, converter=_interval)
    status: Status = "ok"
    reason: str | None = None
    eye: str | None = None
    axis: str | None = None

    @classmethod
    def not_assessable(
        cls, name: str, reason: str, eye: str | None = None, axis: str | None = None
    ) -> "Measure":
        """The data cannot support this measure, for the reason given."""
        return cls(name, status="not_assessable", reason=reason, eye=eye, axis=axis)


def _measures(measures: Iterable[Measure]) -> tuple[Measure, ...]:
    return tuple(measures)


def _figures(figures: Iterable[Figure]) -> tuple[Figure, ...]:
    return tuple(figures)


@attrs.frozen(eq=False)
class Output:
    """Measures, tables, arrays and figures. The core stores and shows them.

    Parameters
    ----------
    tables
        Named with letters and digits. One with ``onset`` and ``duration`` in seconds is stored as
        BIDS events. The tables of several traces are stacked, with ``eye`` and ``axis`` columns.
    arrays
        Those of one trace get its name in front: ``left_x_waveform``.
    reason
        Why any declared measure that is left out was not assessable.
    """

    measures: tuple[Measure, ...] = attrs.field(default=(), converter=_measures)
    tables: Mapping[str, pl.DataFrame] = attrs.field(factory=dict)
    arrays: Mapping[str, NDArray[Any]] = attrs.field(factory=dict)
    figures: tuple[Figure, ...] = attrs.field(default=(), converter=_figures)
    reason: str = "does not apply to this recording"

    def measure(self, name: str, eye: str | None = None, axis: str | None = None) -> Measure:
        """The first measure of that name, for that eye and axis if given."""
        for found in self.measures:
            if found.name == name and eye in (None, found.eye) and axis in (None, found.axis):
                return found
        raise KeyError((name, eye, axis))
