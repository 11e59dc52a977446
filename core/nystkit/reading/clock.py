"""What timestamps show of a tracker's clock: its period, its resolution and where it stopped."""

from collections.abc import Iterable

import attrs
import numpy as np
from numpy.typing import NDArray

from nystkit.recording import Floats
from nystkit.units import SECONDS_PER_UNIT

GAP_STEPS = 1.75
"""A step this many times the usual one has lost a frame: nearer to two steps than jitter comes."""
SLOWEST_PERIODS = 2.0
"""A tracker that slows under load is followed down to half its rate. Slower rows stand alone."""
MIN_ROUNDED_SHARE = 0.1
"""Steps of two ticks that are rarer than this are lost frames, not a slower rate, rounded."""
STRAIGHT_PERIODS = 0.3
"""Times that scatter less than this about a line may belong to samples at one even rate."""
EXACT_PERIODS = 1e-4
"""Times this close to a line are that line, but for the rounding of floats."""
CROWDED_STEPS = 0.7
"""Straight after a gap, a step this much shorter than the next ones is a queue emptying."""
QUEUEING_SHARE = 0.2
"""More stalls that end in a queue than this are no chance of jitter."""
_LOCAL_STEPS = 15
_WINDOW_STEPS = 64


@attrs.frozen(eq=False)
class Runs:
    """Stretches of rows without a gap, and the straight line through the times of each.

    Parameters
    ----------
    starts, lengths
        Each run's first row, and its number of rows.
    middles, slopes
        Each line's value at the run's middle row, and its rise for one row.
    scatter
        The root mean square distance of each run's times from its line.
    """

    starts: NDArray[np.intp]
    lengths: NDArray[np.intp]
    middles: Floats
    slopes: Floats
    scatter: Floats

    @classmethod
    def fit(cls, times: Floats, gaps: NDArray[np.bool_]) -> "Runs":
        """Split the times at the steps that are `gaps`, and fit each part."""
        starts = np.concatenate([[0], np.flatnonzero(gaps) + 1])
        lengths = np.diff(starts, append=len(times))
        middles = np.add.reduceat(times, starts) / lengths
        rows = np.arange(len(times), dtype=np.float64)
        rows -= np.repeat(starts + (lengths - 1) / 2, lengths)
        centred = times - np.repeat(middles, lengths)
        slopes = np.add.reduceat(rows * centred, starts) / np.maximum(_row_squares(lengths), 0.5)
        rows *= np.repeat(slopes, lengths)
        centred -= rows
        scatter = np.sqrt(np.add.reduceat(np.square(centred, out=centred), starts) / lengths)
        return cls(starts, lengths, middles, slopes, scatter)

    @property
    def slope(self) -> float:
        """The one slope that fits all runs best."""
        weights = _row_squares(self.lengths)
        return float(self.slopes @ weights / weights.sum())

    def scatter_about(self, slope: float) -> Floats:
        """The root mean square distance of each run's times from a line of this slope."""
        tilt = (self.slopes - slope) ** 2 * _row_squares(self.lengths) / self.lengths
        return np.sqrt(self.scatter**2 + tilt)


def _row_squares(lengths: NDArray[np.intp]) -> Floats:
    count = lengths.astype(np.float64)
    return count * (count**2 - 1) / 12


def deduced_time_unit(stamps: Floats, sampling_rate_hz: float) -> str | None:
    """These units lie a thousandfold apart, so a known rate leaves only one of them possible."""
    steps = np.diff(stamps[np.isfinite(stamps)])
    periods = np.median(steps[steps > 0]) * sampling_rate_hz if (steps > 0).any() else 0
    units = ("s", "ms", "us", "ns")
    return next((unit for unit in units if 1 / 30 < periods * SECONDS_PER_UNIT[unit] < 30), None)


def even_period(times: Floats) -> float | None:
    """The step of times from 0 that lie on one straight line, or None if they do not."""
    period = float(times[-1]) / (len(times) - 1)
    line = np.arange(len(times), dtype=np.float64)
    line *= period
    line -= times
    return period if np.ptp(line) < EXACT_PERIODS * period else None


def resolution(steps: Floats) -> float:
    """The power of ten to which the times were rounded, or 0 if it is finer than a microsecond."""
    some = steps[:: len(steps) // 4096 + 1]
    for tick in 10.0 ** -np.arange(7):
        ticks = some / tick
        if np.abs(ticks - np.rint(ticks)).max() < 0.01 and ticks.max() > 0.5:
            return float(tick)
    return 0.0


def rounded_runs(times: Floats, tick: float, stated_period: float | None) -> Runs | None:
    """The runs of a steady tracker whose timestamps are about as coarse as its period, or None.

    Whole milliseconds step by 0 and 1 at 2000 Hz, and by 1 and 2 at 750 Hz, with no row repeated
    or lost. What tells this from repeats and losses is that the times keep to a straight line.
    """
    steps = np.diff(times)
    if not tick or np.median(steps) > 2.5 * tick:
        return None
    ticks = np.rint(steps / tick)
    share = {count: float(np.mean(ticks == count)) for count in (0, 1, 2)}
    if share[0] and share[1]:
        longest = 1
    elif min(share[1], share[2]) > (MIN_ROUNDED_SHARE if stated_period is None else 0):
        longest = 2
    else:
        return None
    if stated_period is not None and abs(stated_period / tick - 1) < 1e-3:
        return None
    runs = Runs.fit(times, ticks > longest)
    if np.count_nonzero(ticks == 2 * (longest - 1)) < 8:
        return None  # A few odd steps fit a line whatever their cause.
    # Rounding alone scatters by 0.29 ticks.
    scatter = np.sqrt(np.average(runs.scatter_about(runs.slope) ** 2, weights=runs.lengths))
    return runs if scatter < 0.35 * tick else None


def find_gaps(steps: Floats) -> NDArray[np.bool_]:
    """The steps in which frames were lost, judged against the steps around them."""
    usual = float(np.quantile(steps, 0.5, method="lower"))
    gaps: NDArray[np.bool_] = steps > GAP_STEPS * usual
    doubtful = np.flatnonzero(gaps & (steps <= GAP_STEPS * SLOWEST_PERIODS * usual))
    around = np.arange(_LOCAL_STEPS) - _LOCAL_STEPS // 2
    nearby = steps[(doubtful[:, None] + around).clip(0, len(steps) - 1)]
    # Where some steps nearby still have the usual length, the long ones are losses.
    gaps[doubtful] = steps[doubtful] > GAP_STEPS * np.quantile(nearby, 0.25, axis=1).clip(usual)
    return gaps


def late_rows(steps: Floats, gaps: NDArray[np.bool_], tick: float) -> NDArray[np.bool_]:
    """The rows that were stamped all at once after a stall.

    When they were taken is unknown, and their spacing would pass for a very fast movement.
    """
    usual = np.median(steps[~gaps])
    after = np.flatnonzero(gaps)[:, None] + 1 + np.arange(_LOCAL_STEPS)
    inside = after < len(steps)
    after = after.clip(max=len(steps) - 1)
    following = np.where(gaps[after] | ~inside, usual, steps[after])
    expected = np.median(following, axis=1, keepdims=True).clip(usual)
    crowded = (steps[after] + tick < CROWDED_STEPS * expected) & inside & ~gaps[after]
    # A tracker that queues frames in many of its stalls does so in all, seen or not.
    stalls = steps[gaps] > GAP_STEPS * SLOWEST_PERIODS * usual
    if crowded[stalls, 0].sum() > QUEUEING_SHARE * stalls.sum():
        crowded[:, 0] |= stalls & inside[:, 0]
    late = np.zeros(len(steps) + 1, np.bool_)
    late[after[np.logical_and.accumulate(crowded, axis=1)]] = True
    return late


def jitter_is_in_signals(
    periods: Floats, rows: NDArray[np.bool_], signals: Iterable[Floats]
) -> bool:
    """Whether samples were really taken at their uneven times, or only stamped unevenly.

    A sample that is taken late lies further along the movement, by its delay times the velocity.
    So the bends of the signals follow the bends of the times with a slope of 1 if the jitter is
    real, and of 0 if a busy computer added it to the stamps of an even camera.

    Parameters
    ----------
    periods
        The time of each row, in periods.
    rows
        The rows to judge by.
    """
    bends = np.where(rows[:-2] & rows[1:-1] & rows[2:], np.diff(periods, 2), np.nan)
    bends[np.abs(bends) > 1] = np.nan  # At a gap.
    agreement = total = 0.0
    for x in signals:
        expected = bends * (x[2:] - x[:-2]) / 2
        products = expected * np.diff(x, 2)
        usable = np.isfinite(products)
        agreement += products[usable].sum()
        total += np.square(expected[usable]).sum()
    return bool(agreement >= total / 2)


def measure_period(times: Floats, gaps: NDArray[np.bool_], runs: Runs) -> float:
    """The time from one sample to the next while the tracker ran at its usual rate."""
    span = int(min(_WINDOW_STEPS, np.quantile(runs.lengths[runs.lengths > 1], 0.9) - 1))
    firsts = np.arange(0, len(times) - span, len(times) // 4096 + 1)
    lost = np.flatnonzero(gaps)
    firsts = firsts[np.searchsorted(lost, firsts) == np.searchsorted(lost, firsts + span)]
    if not len(firsts):
        return runs.slope
    typical = float(np.median(times[firsts + span] - times[firsts])) / span
    # Lines through whole runs are the more exact, but for runs in which the rate changed.
    straight = (runs.scatter < STRAIGHT_PERIODS * typical) & (runs.lengths > 1)
    straight &= np.abs(runs.slopes / typical - 1) < 0.5 / span
    if not straight.any():
        return typical
    weights = _row_squares(runs.lengths[straight])
    return float(np.average(runs.slopes[straight], weights=weights))
