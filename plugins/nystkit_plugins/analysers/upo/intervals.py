"""Cycle lengths from threshold crossings, with a threshold that needs no choosing."""

from typing import Literal

import attrs
import numpy as np
from scipy import ndimage

from nystkit import Floats
from nystkit.signal.cycle_scale import cycle_points, smooth

POINTS_PER_CYCLE = 50
CUTOFFS = {"position": 3.0, "velocity": 5.0}
"""Of the oscillation's frequency: a quick phase needs more harmonics than a swing does."""
PEAK_VELOCITY_SHARE = 0.5
"""The velocity threshold, over the typical peak velocity of a cycle."""
MAX_SYMMETRIC_LEAN = 0.15
"""A waveform has no faster direction if its mean of v|v| is below this share of its mean of v²."""
HYSTERESIS = {"position": 0.2, "velocity": 0.25}
"""A crossing counts once the signal has gone from this far below the threshold to this far above
(position) or up to it (velocity), as a share of its typical peak."""


@attrs.frozen(eq=False)
class Crossings:
    """Successive crossings of a threshold in one direction.

    Parameters
    ----------
    times_s
        Shape (n,), interpolated between samples.
    intervals_s
        Shape (n - 1,); NaN where a gap lies between two crossings.
    threshold
        In the trace's units, or those a second.
    """

    times_s: Floats
    intervals_s: Floats
    threshold: float


def find_crossings(
    x: Floats,
    sampling_rate_hz: float,
    frequency_hz: float,
    signal: Literal["position", "velocity"] = "position",
    threshold: float | None = None,
) -> Crossings:
    """Time the crossings of a threshold, in the direction in which the eye moves faster, if any.

    Parameters
    ----------
    x
        Shape (n,), without drift or gaze shifts, NaN where missing.
    frequency_hz
        The oscillation's rough frequency, which sets the smoothing.
    signal
        Velocity suits a jerk, whose quick phases need not start from the same place.
    threshold
        A position, or a speed in the faster direction. By default, the mean position or half the
        typical peak velocity.
    """
    rate_hz = POINTS_PER_CYCLE * frequency_hz
    points = cycle_points(x, sampling_rate_hz, frequency_hz, POINTS_PER_CYCLE)
    position = smooth(points, CUTOFFS[signal] / POINTS_PER_CYCLE)
    velocity = np.diff(position) * rate_hz
    if np.isnan(velocity).all():
        return Crossings(np.empty(0), np.empty(0), np.nan)
    lean = np.nansum(velocity * np.abs(velocity))
    directions = (-1.0, 1.0) if lean < 0 else (1.0, -1.0)
    if signal == "velocity":
        speed = directions[0] * velocity
        peak = _typical_peak(speed)
        level = PEAK_VELOCITY_SHARE * peak if threshold is None else threshold
        places, lengths = _rises(speed, level - HYSTERESIS[signal] * peak, level, level)
        places += 0.5
    else:
        mean = float(np.nanmean(position))
        level = mean if threshold is None else threshold
        margin = HYSTERESIS[signal] * _typical_peak(np.abs(position - mean))
        symmetric = abs(lean) < MAX_SYMMETRIC_LEAN * np.nansum(velocity**2)
        found = [
            _rises(sign * position, sign * level - margin, sign * level, sign * level + margin)
            for sign in directions[: 1 + int(symmetric)]
        ]
        # A crossing in mid-cycle averages neighbouring cycles, which the test would take for
        # order. It shows in intervals that vary less.
        places, lengths = max(found, key=lambda rises: _scatter(rises[1]))
    return Crossings((places + 0.5) / rate_hz - 0.5 / sampling_rate_hz, lengths / rate_hz, level)


def _rises(y: Floats, low: float, level: float, high: float) -> tuple[Floats, Floats]:
    """Where `y` passes `level` on its way from `low` to `high`, and the distances in between."""
    missing = np.isnan(y)
    outside = np.flatnonzero((y < low) | (y >= high) | missing)
    arrivals = outside[1:][(y[outside[:-1]] < low) & (y[outside[1:]] >= high)]
    rises = np.flatnonzero((y[:-1] < level) & (y[1:] >= level))
    before = rises[np.searchsorted(rises, arrivals) - 1]
    places = before + (level - y[before]) / (y[before + 1] - y[before])
    broken = np.diff(np.cumsum(missing)[before]) > 0
    return places, np.where(broken, np.nan, np.diff(places))


def _scatter(lengths: Floats) -> float:
    known = lengths[~np.isnan(lengths)]
    return float(np.abs(known - np.median(known)).mean()) if len(known) else 0.0


def _typical_peak(y: Floats) -> float:
    """The median of the greatest value within a cycle's length."""
    peaks = ndimage.maximum_filter1d(y[~np.isnan(y)], POINTS_PER_CYCLE)
    return float(np.median(peaks))
