"""Tells gaze shifts from quick phases: a gaze shift outruns what each cycle does."""

import numpy as np
from numpy.typing import NDArray

from nystkit.recording import Floats
from nystkit.segmentation.average import MeanSwing
from nystkit.segmentation.saccades import COARSE_SD_S, LONGEST_S, Saccades
from nystkit.segmentation.samples import Samples, median, robust_sd
from nystkit.segmentation.swings import Swings
from nystkit.signal.filters import gaussian, running_median
from nystkit.signal.gaps import runs_to_mask, true_runs

NEIGHBOURS = 11
"""Cycles that set the local peak velocity, which changes with gaze angle and over time."""
LEAST_EXCESS = 1.4
EXCESS_SD = 3.0
"""A gaze shift exceeds that peak by this factor, and by this many SD of its variation."""
NOISE_SD = 2.5
"""A further allowance for the noise of the velocity."""
REACH_CYCLES = 3.0
"""Further than this from any regular cycle, the nystagmus has paused and has no quick phases."""
FLANK_S = 0.07
FLANK_SHARE = 0.3
OBVIOUS_RATIO = 5.0
"""That long before and after its middle, a saccade has under this share of its speed. The steep
side of a smooth swing has more. Only a saccade this much faster than the swings is exempt."""
OVERSHOOT_SHARE = 0.5
OVERSHOOT_SD = 5.0
"""A swing that outgrows the one before by this share of the usual size, and by this many SD of
their differences, holds a gaze shift even if that is no faster than a quick phase."""
QUICK_WAY_RATIO = 1.5
RETURN_RATIO = 1.4
"""Where one way is that much faster, a saccade that way is a quick phase however large, unless it
goes this much further than the slow phase before it."""


def _ends_a_beat(runs: NDArray[np.intp], y: Floats, swings: Swings, way: int) -> NDArray[np.bool_]:
    """Whether each fast run only undoes the slow swing before it."""
    within = (np.searchsorted(swings.turns, runs.mean(axis=1)) - 1).clip(1, len(swings.sizes) - 1)
    start, turn, end = (swings.turns[within + step] for step in (-1, 0, 1))
    away, back = way * (y[start] - y[turn]), way * (y[end] - y[turn])
    inside = (turn <= runs[:, 1]) & (runs[:, 0] <= end) & (way * swings.sizes[within] > 0)
    ends: NDArray[np.bool_] = inside & (back > 0) & (back < RETURN_RATIO * away)
    return ends & ~np.isin(within - 1, within)


def least_shift(quick: MeanSwing, rate_hz: float) -> float:
    """The size of the smallest gaze shift that outruns this swing."""
    width = np.sqrt(2 * np.pi) * COARSE_SD_S * rate_hz
    return float(LEAST_EXCESS * quick.size * min(1, width / (2 * quick.transit)))


def _outrunning(
    y: Floats, own: Floats, swings: Swings, used: NDArray[np.intp], noise: float
) -> NDArray[np.intp]:
    """The runs in which `y` is faster than the oscillation, whose `own` velocity is given."""
    velocity = np.diff(y)
    outrunning = np.zeros(len(velocity), dtype=np.bool_)
    usual = {}
    for way in (-1, 1):
        ones = used[swings.sizes[used] * way > 0]
        peaks = np.maximum.reduceat(way * own, swings.turns)[ones]
        usual[way] = median(peaks)
        logs = np.log(np.maximum(peaks, np.abs(swings.sizes[ones]) / len(own)))
        local = running_median(logs, NEIGHBOURS)
        excess = max(np.log(LEAST_EXCESS), EXCESS_SD * robust_sd(logs - local))
        limits = np.exp(local + excess) + noise
        fast = np.flatnonzero(way * velocity > limits.min())
        outrunning[fast] |= way * velocity[fast] > np.interp(fast, swings.centres[ones], limits)
    runs = true_runs(outrunning)
    for way in (-1, 1):
        if usual[way] > QUICK_WAY_RATIO * usual[-way]:
            runs = runs[~_ends_a_beat(runs, y, swings, way)]
    return runs


def _overshooting(saccades: Saccades, swings: Swings, used: NDArray[np.intp]) -> NDArray[np.bool_]:
    """Whether each saccade carries a swing far beyond where the swing before it began."""
    sizes = np.abs(swings.sizes)
    excess = sizes - np.append(np.inf, sizes[:-1])
    spread = robust_sd(np.diff(sizes)[used[:-1]])
    least = max(OVERSHOOT_SHARE * median(sizes[used]), OVERSHOOT_SD * spread)
    # A gaze shift splits a slow phase, so the quick phase after it outgrows the second part.
    split = np.flatnonzero(excess[1:-2] > least) + 1
    excess[split + 2] -= sizes[split - 1]
    within = np.searchsorted(swings.turns, (saccades.starts + saccades.ends) / 2) - 1
    inside = (within >= 0) & (within < len(sizes))
    within = within.clip(0, len(sizes) - 1)
    along = saccades.steps * np.sign(swings.sizes[within])
    overshooting: NDArray[np.bool_] = (
        inside & (excess[within] > least) & (along > excess[within] / 2)
    )
    return overshooting


def find_gaze_shifts(
    samples: Samples, reading: Floats, swings: Swings, saccades: Saccades
) -> Saccades:
    """The gaze shifts of a trace, given the `swings` that one `reading` of it showed."""
    sd = max(COARSE_SD_S * samples.rate_hz, 0.5)
    y = gaussian(samples.x, sd)
    velocity = np.diff(y)
    own = velocity if reading is samples.x else np.diff(gaussian(reading, sd))
    used = swings.in_regular_cycles()
    runs = _outrunning(y, own, swings, used, NOISE_SD * samples.noise_left(sd) / (np.sqrt(2) * sd))
    middles = runs.sum(axis=1) // 2
    flank = round(FLANK_S * samples.rate_hz)
    flanks = velocity.take(middles[:, None] + np.array([-flank, flank]), mode="clip").mean(axis=1)
    brief = (flanks / velocity[middles] < FLANK_SHARE) | (
        np.abs(velocity[middles])
        > OBVIOUS_RATIO * median(np.abs(swings.sizes / swings.transits)[used])
    )
    brief &= runs[:, 1] - runs[:, 0] <= LONGEST_S * samples.rate_hz
    runs, middles = runs[brief], middles[brief]

    # A run may be a saccade already timed. Its middle tells, as smoothing spreads its edges.
    cores = Saccades(middles, middles, velocity[middles])
    shifting = _overshooting(saccades, swings, used)
    for way in (-1, 1):
        shifting |= (saccades.steps * way > 0) & saccades.overlaps(cores[cores.steps * way > 0])
    reach = round(REACH_CYCLES * swings.typical()[0])
    active = Saccades(
        swings.turns[used] - reach, swings.turns[used + 1] + reach, np.zeros(len(used))
    )
    shifts = saccades[shifting | ~saccades.overlaps(active)]

    margin = round(1.5 * sd)
    others = runs[~cores.overlaps(shifts)] + np.array([-margin, margin])
    return shifts.joined(Saccades.across(runs_to_mask(others, len(velocity)), samples.x))
