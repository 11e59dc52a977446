"""Follows a candidate oscillation through the trace at full resolution. Times are in samples."""

import attrs
import numpy as np
from numpy.typing import NDArray

from nystkit.recording import Floats
from nystkit.segmentation.average import MeanSwing, mean_swing, quicker_way, retimed
from nystkit.segmentation.family import Outline, family_of
from nystkit.segmentation.levels import with_hidden_shifts
from nystkit.segmentation.model import Family
from nystkit.segmentation.saccades import Saccades
from nystkit.segmentation.samples import Samples, median, robust_sd, share_within
from nystkit.segmentation.search import NOISE_SWING_SD, Candidate, trend, trials
from nystkit.segmentation.shifts import find_gaze_shifts
from nystkit.segmentation.swings import BEAT_SPEED_RATIO, Swings
from nystkit.signal.filters import gaussian

SMOOTH_NOISE_SHARE = 1 / 60
SMOOTH_SD_CYCLES = (1 / 26, 1 / 12)
"""Swings are cut in a trace smoothed until its noise is that share of them, within these bounds."""
LEAST_SWING_SHARES = (0.025, 0.5)
"""The range, against the typical swing, in which the size that counts as a swing is chosen."""
MERIT_SLACK = (0.02, 0.12)
"""A smaller size that does nearly as well is preferred, to keep the small cycles of a null zone or
of an irregular oscillation. The slack runs from a regular oscillation to a wholly irregular one."""
FINER_RATIO = 1.7
"""Cycles this much shorter than the candidate's are followed afresh, at their own scale."""
TREND_PASSES = 4
"""These leave under 1% of a swing that is five times slower. More would eat into uneven cycles."""
UNEVEN_SPREAD = 0.2
SMALL_BEAT_SHARE = 0.08
SMALL_BEAT_NOISE_SD = 7.0
MOST_SMALL_BEATS = 0.4
"""Where the lengths of beats vary by the first share, likeness cannot tell how small a beat may be.
Swings of the second share, and that many SD of the noise, then count if they are quick and few."""
MAX_AVERAGED = 400
"""More swings than this make their average no better."""
MAX_LENGTH_RATIO = 4.0
"""A cycle is no longer or shorter than the typical one by this factor."""


@attrs.frozen(eq=False)
class Oscillation:
    """The swings of a trace once its gaze shifts are out.

    Parameters
    ----------
    level, smooth, sd
        The trace without gaze shifts, and without its trend if the oscillation is `riding` on one;
        the same after smoothing; the SD of that Gaussian.
    hidden
        The samples that are missing or within a gaze shift.
    length, size
        Of a typical cycle.
    is_quick
        Whether each swing goes the way that is faster at that time.
    averaged
        The swings of the faster way that are in the average `quick`.
    """

    level: Floats
    smooth: Floats
    sd: float
    hidden: NDArray[np.bool_]
    gaze_shifts: Saccades
    swings: Swings
    length: float
    size: float
    is_quick: NDArray[np.bool_]
    averaged: NDArray[np.intp]
    quick: MeanSwing
    slow: MeanSwing
    family: Family
    riding: bool


def _adds_beats(coarse: Swings, fine: Swings, noise: float) -> bool:
    """Whether all that a finer cut adds to an uneven jerk is some small quick phases."""
    new = ~np.isin(fine.turns, coarse.turns)
    added = np.flatnonzero(new[:-1] & new[1:])
    logs = np.log(coarse.middles[2:] - coarse.middles[:-2])
    if not fine.regularity or robust_sd(logs - median(logs)) < UNEVEN_SPREAD:
        return False
    if not len(added):
        return True
    speeds = coarse.sizes / coarse.transits
    slow, quick = sorted((median(speeds[speeds > 0]), median(speeds[speeds < 0])), key=abs)
    least = max(SMALL_BEAT_SHARE * coarse.typical()[1], SMALL_BEAT_NOISE_SD * noise)
    return bool(
        abs(quick / slow) > BEAT_SPEED_RATIO
        and 2 * len(added) <= MOST_SMALL_BEATS * len(speeds)
        and median(np.abs(fine.sizes[added])) > least
        and median(fine.sizes[added] / fine.transits[added]) / -slow > 1
    )


def _best_swings(
    y: Floats, hidden: NDArray[np.bool_], noise: float, candidate: Candidate
) -> Swings | None:
    least, most = (share * candidate.size for share in LEAST_SWING_SHARES)
    least = max(least, min(NOISE_SWING_SD * noise, most))
    lengths = candidate.length / MAX_LENGTH_RATIO, candidate.length * MAX_LENGTH_RATIO
    found = trials(y, least, most, np.cumsum(hidden, dtype=np.float64), lengths)
    best = max(found, key=lambda swings: swings.merit)
    if not best.regularity:
        return None
    enough = best.merit - np.interp(best.regularity, [0, 1], MERIT_SLACK[::-1])
    rung = next(k for k, swings in enumerate(found) if swings.merit >= enough and swings.regularity)
    while rung and _adds_beats(found[rung], found[rung - 1], noise):
        rung -= 1
    return attrs.evolve(
        found[rung], regularity=best.regularity, best_run=best.best_run, compared=best.compared
    )


def _averaged(
    swings: Swings, kind: NDArray[np.bool_], hidden: NDArray[np.bool_], sd: float
) -> NDArray[np.intp]:
    """The regular swings of a kind that are in full view, or failing that the better seen half."""
    regular = swings.in_regular_cycles()
    regular, turns = regular[kind[regular]], swings.turns.astype(np.float64)
    unseen = share_within(hidden, turns[regular] - sd, turns[regular + 1] + sd)
    seen = regular[unseen <= median(unseen)]
    return seen[:: 1 + len(seen) // MAX_AVERAGED]


def _sharply_timed(found: Oscillation, samples: Samples) -> Oscillation:
    """A quick phase far briefer than the smoothing is better timed without it."""
    swings, quick = found.swings, found.is_quick
    sd = max(samples.smoothing_for(SMOOTH_NOISE_SHARE * found.size), found.quick.transit / 2)
    if found.family != "jerk" or sd >= found.sd / 2:
        return found
    times, sharp = swings.times.copy(), gaussian(found.level, sd)
    times[quick, -1] = retimed(sharp, swings.centres[quick], swings.sizes[quick], found.sd)
    swings = attrs.evolve(swings, times=times)
    mean = mean_swing(found.level, samples, swings, found.averaged, found.length)
    return attrs.evolve(found, swings=swings, quick=mean or found.quick)


def follow(candidate: Candidate, samples: Samples, saccades: Saccades) -> Oscillation | None:
    """Cut the trace into the candidate's swings, or None if they do not hold up."""
    low, high = (share * candidate.length for share in SMOOTH_SD_CYCLES)
    sd = min(max(samples.smoothing_for(SMOOTH_NOISE_SHARE * candidate.size), low), high)

    def cut(x: Floats, hidden: NDArray[np.bool_]) -> tuple[Floats, Floats, Swings | None]:
        level = x - trend(x, candidate.length, TREND_PASSES) if candidate.riding else x
        smooth = gaussian(level, sd)
        return level, smooth, _best_swings(smooth, hidden, samples.noise_left(sd), candidate)

    level, smooth, swings = cut(candidate.x, samples.missing)
    if swings is None:
        return None
    length, size = swings.typical()
    if length < candidate.length / FINER_RATIO:
        # The search saw only every second or third cycle.
        return follow(attrs.evolve(candidate, length=length, size=size), samples, saccades)
    shifts = find_gaze_shifts(samples, candidate.x, swings, saccades)
    shifts = with_hidden_shifts(shifts, samples, candidate.length, candidate.size)
    hidden = samples.missing | shifts.mask(len(level))
    if len(shifts) or candidate.x is not samples.x:
        level, smooth, swings = cut(shifts.taken_from(samples.x), hidden)
        if swings is None:
            return None
    length, size = swings.typical()
    is_quick = np.sign(swings.sizes) == quicker_way(swings)
    chosen = [_averaged(swings, kind, hidden, sd) for kind in (is_quick, ~is_quick)]
    quick, slow = (mean_swing(level, samples, swings, ones, length) for ones in chosen)
    if quick is None or slow is None:
        return None
    outline = Outline.of(level, swings, chosen[0], length)
    family, swapped = family_of(quick, slow, outline, length, samples.rate_hz)
    if swapped:
        quick, slow, is_quick, chosen = slow, quick, ~is_quick, chosen[::-1]
    found = Oscillation(
        level=level,
        smooth=smooth,
        sd=sd,
        hidden=hidden,
        gaze_shifts=shifts,
        swings=swings,
        length=length,
        size=size,
        is_quick=is_quick,
        averaged=chosen[0],
        quick=quick,
        slow=slow,
        family=family,
        riding=candidate.riding,
    )
    return _sharply_timed(found, samples)
