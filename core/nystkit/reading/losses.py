"""Samples that hold a number and no measurement: lost, or at the end of the recorder's range."""

from collections.abc import Iterator

import numpy as np

from nystkit.events import Event
from nystkit.reading.profile import Profile
from nystkit.reading.source import Source
from nystkit.recording import EYES, Floats
from nystkit.signal.gaps import true_runs

MIN_CLIPPED_SAMPLES = 3
"""A peak may touch its extreme value twice in a row by chance, but hardly more."""
CLIPPED_PILE_UP = 4.0
"""How much commoner than the next value a clipped extreme is. A rounded sine wave reaches 2.4."""


def blank_lost(values: dict[str, Floats], source: Source, profile: Profile) -> None:
    """Put NaN in place of the codes for a lost sample."""
    codes = [*source.missing, *profile.missing]
    for channel, x in values.items():
        lost = np.isinf(x) | np.isin(x, codes) if codes else np.isinf(x)
        if lost.any():
            values[channel] = np.where(lost, np.nan, x)
    for eye in EYES if profile.missing_at_origin else ():
        pair = [channel for channel in (f"{eye}_x", f"{eye}_y") if channel in values]
        lost = np.all([values[channel] == 0 for channel in pair], axis=0)
        for channel in values if pair else ():
            if channel.startswith(eye):
                values[channel] = np.where(lost, np.nan, values[channel])


def _ceiling(x: Floats) -> float:
    """The value at which a trace is clipped from above, or infinity."""
    top = float(np.fmax.reduce(x))
    at_top = x == top
    if np.diff(true_runs(at_top)).max(initial=0) < MIN_CLIPPED_SAMPLES:
        return np.inf
    next_count = np.count_nonzero(x == np.fmax.reduce(x, where=~at_top, initial=-np.inf))
    return top if 0 < CLIPPED_PILE_UP * next_count < np.count_nonzero(at_top) else np.inf


def blank_saturated(
    values: dict[str, Floats], source: Source, profile: Profile, times_s: Floats, rate_hz: float
) -> Iterator[Event]:
    """Put NaN in place of saturated eye positions, and yield an event for each stretch."""
    for channel, x in values.items():
        eye, _, axis = channel.partition("_")
        if eye not in EYES or axis not in "xy" or not (profile.saturation or source.may_clip):
            continue
        lowest, highest = profile.saturation or (-_ceiling(-x), _ceiling(x))
        saturated = ((x <= lowest) | (x >= highest)) & np.isfinite(times_s)
        values[channel] = np.where(saturated, np.nan, x)
        for start, stop in true_runs(saturated).tolist():
            duration_s = times_s[stop - 1] - times_s[start] + 1 / rate_hz
            yield Event(times_s[start], duration_s, "saturation", eye, axis)
