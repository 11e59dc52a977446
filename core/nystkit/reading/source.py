"""What a reader returns."""

from collections.abc import Mapping, Sequence
from typing import Any

import attrs
from numpy.typing import ArrayLike

from nystkit.events import Event
from nystkit.reading.screen import Screen


@attrs.frozen(eq=False)
class Source:
    """A file's columns, and what the file or its format says of them. Leave out what is unknown.

    Parameters
    ----------
    columns
        Numbers by name, one for each row, NaN where missing. Only those in use are looked up, so
        the mapping may be lazy. A name such as ``left_x_deg`` or ``Time [ms]`` states its channel
        and unit.
    channels
        The column for ``time``, ``left_x`` and so on, where the format fixes it. ``-`` before a
        column's name turns its sign.
    units
        Of horizontal and vertical eye position.
    column_units
        The unit of single columns, where they differ.
    time_unit
        Of the time column: ``s``, ``ms``, ``us``, ``100ns``, ``ns``, ``min``, or ``samples`` for
        a counter.
    sampling_rate_hz
        As stated. It is checked against the time column.
    column_rates_hz
        The rate of single columns, where they differ.
    screen
        As much of the screen's geometry as the file gives.
    signs_known
        False if the direction of the columns depends on the set-up, so that the user must state it.
    missing
        Values that stand for a lost sample.
    may_clip
        True for a digitiser's values, which stop at the ends of its range. Unless the profile
        gives those, an extreme value at which a trace piles up is taken as saturation.
    events
        Timed in seconds on the clock of the time column, or from the first row if there is none.
    metadata
        JSON values under their BIDS sidecar keys. Never a person's name, or the file's.
    notes
        What a user who writes a profile for this file should know.
    """

    columns: Mapping[str, ArrayLike]
    channels: Mapping[str, str] = attrs.field(factory=dict, kw_only=True)
    units: str | None = attrs.field(default=None, kw_only=True)
    column_units: Mapping[str, str] = attrs.field(factory=dict, kw_only=True)
    time_unit: str | None = attrs.field(default=None, kw_only=True)
    sampling_rate_hz: float | None = attrs.field(default=None, kw_only=True)
    column_rates_hz: Mapping[str, float] = attrs.field(factory=dict, kw_only=True)
    screen: Screen = attrs.field(factory=Screen, kw_only=True)
    signs_known: bool = attrs.field(default=True, kw_only=True)
    missing: Sequence[float] = attrs.field(default=(), kw_only=True)
    may_clip: bool = attrs.field(default=False, kw_only=True)
    events: Sequence[Event] = attrs.field(default=(), kw_only=True)
    metadata: Mapping[str, Any] = attrs.field(factory=dict, kw_only=True)
    notes: Sequence[str] = attrs.field(default=(), kw_only=True)
