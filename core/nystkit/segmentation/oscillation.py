"""Follows a candidate oscillation through the trace at full resolution. Times are in samples."""

import attrs
import numpy as np
from numpy.typing import NDArray

from nystkit.recording import Floats
from nystkit.segmentation.average import MeanSwing, family_of, mean_swing, quicker_way, retimed
from nystkit.segmentation.levels import with_hidden_shifts
from nystkit.segmentation.model import Family
from nystkit.segmentation.saccades import Saccades
from nystkit.segmentation.samples import Samples, median, share_within
from nystkit.segmentation.search import NOISE_SWING_SD, Candidate, trend, trials
from nystkit.segmentation.shifts import find_gaze_shifts
from nystkit.segmentation.swings import Swings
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


def _best_swings(y: Floats, samples: Samples, sd: float, candidate: Candidate) -> Swings | None:
    least, most = (share * candidate.size for share in LEAST_SWING_SHARES)
    least = max(least, min(NOISE_SWING_SD * samples.noise_left(sd), most))
    lengths = candidate.length / MAX_LENGTH_RATIO, candidate.length * MAX_LENGTH_RATIO
    found = trials(y, least, most, np.cumsum(samples.missing, dtype=np.float64), lengths)
    best = max(found, key=lambda swings: swings.merit)
    if not best.regularity:
        return None
    enough = best.merit - np.interp(best.regularity, [0, 1], MERIT_SLACK[::-1])
    chosen = next(swings for swings in found if swings.merit >= enough and swings.regularity)
    return attrs.evolve(
        chosen, regularity=best.regularity, best_run=best.best_run, compared=best.compared
    )


def follow(candidate: Candidate, samples: Samples, saccades: Saccades) -> Oscillation | None:
    """Cut the trace into the candidate's swings, or None if they do not hold up."""
    low, high = (share * candidate.length for share in SMOOTH_SD_CYCLES)
    sd = min(max(samples.smoothing_for(SMOOTH_NOISE_SHARE * candidate.size), low), high)

    def cut(x: Floats) -> tuple[Floats, Floats, Swings | None]:
        level = x - trend(x, candidate.length) if candidate.riding else x
        smooth = gaussian(level, sd)
        return level, smooth, _best_swings(smooth, samples, sd, candidate)

    level, smooth, swings = cut(candidate.x)
    if swings is None:
        return None
    length, size = swings.typical()
    if length < candidate.length / FINER_RATIO:
        # The search saw only every second or third cycle.
        return follow(attrs.evolve(candidate, length=length, size=size), samples, saccades)
    shifts = find_gaze_shifts(samples, candidate.x, swings, saccades)
    shifts = with_hidden_shifts(shifts, samples, candidate.length, candidate.size)
    if len(shifts) or candidate.x is not samples.x:
        level, smooth, swings = cut(shifts.taken_from(samples.x))
        if swings is None:
            return None
    hidden = samples.missing | shifts.mask(len(level))
    length, size = swings.typical()
    is_quick = np.sign(swings.sizes) == quicker_way(swings)

    regular = swings.in_regular_cycles()
    unseen = share_within(hidden, swings.turns[regular] - sd, swings.turns[regular + 1] + sd)
    means, chosen = [], []
    for kind in (is_quick[regular], ~is_quick[regular]):
        if not kind.any():
            return None
        # Those in full view, or failing that the better seen half.
        seen = regular[kind][unseen[kind] <= median(unseen[kind])]
        chosen.append(seen[:: 1 + len(seen) // MAX_AVERAGED])
        means.append(mean_swing(level, samples, swings, chosen[-1], length))
    quick, slow = means
    if quick is None or slow is None:
        return None
    family = family_of(quick, slow, length, samples.rate_hz)
    if family == "pendular" and quick.brakes(length) != slow.brakes(length):
        # In a pseudo-cycloid the swing with the quick phase need not be the faster one.
        family = "jerk"
        if slow.brakes(length):
            quick, slow, is_quick, chosen = slow, quick, ~is_quick, chosen[::-1]
    sharp_sd = max(samples.smoothing_for(SMOOTH_NOISE_SHARE * size), quick.transit / 2)
    if family == "jerk" and sharp_sd < sd / 2:
        # A quick phase far briefer than the smoothing is better timed without it.
        times = swings.times.copy()
        times[is_quick, -1] = retimed(
            gaussian(level, sharp_sd), swings.centres[is_quick], swings.sizes[is_quick], sd
        )
        swings = attrs.evolve(swings, times=times)
        quick = mean_swing(level, samples, swings, chosen[0], length) or quick
    return Oscillation(
        level,
        smooth,
        sd,
        hidden,
        shifts,
        swings,
        length,
        size,
        is_quick,
        chosen[0],
        quick,
        slow,
        family,
        candidate.riding,
    )
