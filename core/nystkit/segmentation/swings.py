"""Cuts a trace into swings, the movements from one turning point to the next, and rates them.

Every waveform alternates a swing one way and a swing back, so swings need no velocity threshold.
Times here are in samples.
"""

import attrs
import numpy as np
from numpy.typing import NDArray

from nystkit.recording import Floats
from nystkit.segmentation.samples import median
from nystkit.signal.kernel import kernel

LEVELS = (0.1, 0.25, 0.75, 0.9)
"""The shares of a swing at which its progress is timed."""
LENGTH_TOLERANCE = 0.4
SIZE_TOLERANCE = 0.7
"""Log ratios between neighbouring cycles' lengths, and swings' sizes, that cut likeness to 1/e."""
BEAT_SPEED_RATIO = 2.5
BEAT_SIZE_RATIO = 3.5
BEAT_LIKENESS = 0.8
"""Two beats in a row that return that many times faster than they left, and by as much to within
that factor, are this alike whatever their lengths. Optokinetic and vestibular beats vary a lot."""
DIRECT_PATH = 1.4
"""A swing whose path is longer than this many times its size holds smaller swings, and counts for
less. Otherwise every third cycle of a chaotic oscillation could pass for a regular one."""
MAX_MISSING_SHARE = 0.12
"""Two cycles with more missing than this could hide a third, and are not compared."""
CHANCE_LIKENESS = 0.55
"""Noise and drift stay above this for a few swings at most."""
CONVINCING_RUN = 12.0
"""Likeness above chance, summed over one run, that takes about fifteen regular cycles."""
_RUN_WEIGHT = 0.3
_FEW_SWINGS_PENALTY = 0.5


@kernel
def _turning_points(y: Floats, least: float) -> NDArray[np.int64]:
    turns = np.empty(len(y), np.int64)
    count = low = high = heading = 0
    for i in range(1, len(y)):
        if y[i] > y[high]:
            high = i
        if y[i] < y[low]:
            low = i
        if heading >= 0 and y[high] - y[i] >= least:
            # The first extreme is only where the trace happens to start.
            turns[count] = high
            count += heading != 0
            heading, low = -1, i
        elif heading <= 0 and y[i] - y[low] >= least:
            turns[count] = low
            count += heading != 0
            heading, high = 1, i
    return turns[:count]


@kernel
def passages(y: Floats, turns: NDArray[np.int64]) -> tuple[Floats, Floats]:
    """Each swing's times (see `Swings`), and the length of its path over its size."""
    times = np.zeros((max(len(turns) - 1, 0), len(LEVELS) + 2))
    paths = np.zeros(len(times))
    for k in range(len(turns) - 1):
        start = turns[k]
        scale = 1 / (y[turns[k + 1]] - y[start])
        weight = moment = 0.0
        for i in range(start, turns[k + 1]):
            a, b = (y[i] - y[start]) * scale, (y[i + 1] - y[start]) * scale
            low, high = min(a, b), max(a, b)
            paths[k] += high - low
            # The time spent short of a level is steadier in noise than the first crossing.
            for j in range(len(LEVELS)):
                if high <= LEVELS[j]:
                    times[k, j] += 1
                elif low < LEVELS[j]:
                    times[k, j] += (LEVELS[j] - low) / (high - low)
            if b > a:
                cube = (b - a) * (b - a) * (b - a)
                weight += cube
                moment += cube * (i + 0.5)
        for j in range(len(LEVELS)):
            times[k, j] += start
        # The half-way level would not do: a bidirectional jerk rests there.
        times[k, 4] = (times[k, 1] + times[k, 2]) / 2
        times[k, 5] = moment / weight
    return times, paths


@kernel
def _likeness(
    sizes: Floats, times: Floats, paths: Floats, missing: Floats, shortest: float, longest: float
) -> Floats:
    """For each four swings in a row, how alike their two cycles are: 0 to 1, or NaN if unseen."""
    likeness = np.zeros(max(len(sizes) - 3, 0))
    for k in range(len(likeness)):
        first, last = int(times[k, 0]), int(times[k + 3, 3])
        one, two = times[k + 2, 4] - times[k, 4], times[k + 3, 4] - times[k + 1, 4]
        if missing[last] - missing[first] > MAX_MISSING_SHARE * (last - first):
            likeness[k] = np.nan
        elif shortest <= (one + two) / 2 <= longest:
            # Overlapping cycles share a swing, so each swing is compared with its like as well.
            gone = (times[k + 1, 4] - times[k, 4]) - (times[k + 3, 4] - times[k + 2, 4])
            lengths = 4 * gone / (one + two) / LENGTH_TOLERANCE
            unlike, least_ratio, most_ratio = lengths * lengths, np.inf, 0.0
            for j in range(k, k + 3):
                growth = abs(sizes[j + 1] / sizes[j])
                unlike += (np.log(growth) / SIZE_TOLERANCE) ** 2 * 2 / 3
                ratio = growth * (times[j, 2] - times[j, 1]) / (times[j + 1, 2] - times[j + 1, 1])
                if max(growth, 1 / growth) > BEAT_SIZE_RATIO:
                    ratio = 1.0
                ratio = 1 / ratio if j == k + 1 else ratio
                least_ratio, most_ratio = min(least_ratio, ratio), max(most_ratio, ratio)
            likeness[k] = np.exp(-unlike)
            if least_ratio > BEAT_SPEED_RATIO or most_ratio < 1 / BEAT_SPEED_RATIO:
                likeness[k] = BEAT_LIKENESS + (1 - BEAT_LIKENESS) * likeness[k]
            path = (paths[k] + paths[k + 1] + paths[k + 2] + paths[k + 3]) / 4
            likeness[k] *= min(1.0, DIRECT_PATH / path)
    return likeness


@kernel
def _rhythm(likeness: Floats, times: Floats, seen: float) -> tuple[float, float, int]:
    """The mean likeness over time, that of the best run above chance, and the number compared."""
    total = covered = unseen = run = best_run = 0.0
    count = 0
    for k in range(len(likeness)):
        duration = (times[k + 3, 4] - times[k, 4]) / 3
        if np.isnan(likeness[k]):
            unseen += duration
            continue
        count += 1
        total += duration * likeness[k]
        covered += duration
        run = max(0.0, run + likeness[k] - CHANCE_LIKENESS)
        best_run = max(best_run, run)
    if count == 0:
        return 0.0, 0.0, 0
    # Six swings at the ends go unrated even in a perfect oscillation.
    idle = max(0.0, seen - covered - unseen - 6 * covered / count)
    return total / (covered + idle), best_run, count


@attrs.frozen(eq=False)
class Swings:
    """The n swings of a smoothed trace.

    Parameters
    ----------
    turns
        The n + 1 turning points.
    sizes
        Signed.
    times
        Shape (n, 6): when each passes the `LEVELS`; its middle; the centre of its fastest part.
    likeness
        For each four swings in a row, how alike their two cycles are, from 0 to 1.
    regularity, best_run, compared
        The mean likeness over time; its sum above chance over the best run; how many were rated.
    """

    turns: NDArray[np.int64]
    sizes: Floats
    times: Floats
    likeness: Floats
    regularity: float
    best_run: float
    compared: int

    @property
    def merit(self) -> float:
        """How well these swings describe an oscillation, to choose between ways of cutting."""
        if not self.compared:
            return -np.inf
        run = _RUN_WEIGHT * min(self.best_run / CONVINCING_RUN, 1)
        return float(self.regularity + run - _FEW_SWINGS_PENALTY / np.sqrt(self.compared))

    @property
    def middles(self) -> Floats:
        """The middle of each swing."""
        return self.times[:, 4]

    @property
    def centres(self) -> Floats:
        """The centre of each swing's fastest part."""
        return self.times[:, -1]

    @property
    def transits(self) -> Floats:
        """How long each swing takes over its middle half."""
        return self.times[:, 2] - self.times[:, 1]

    def regular(self) -> NDArray[np.intp]:
        """The first of each four swings that are more alike than chance, or than most."""
        rated = self.likeness[self.likeness > 0]
        return np.flatnonzero(self.likeness >= min(CHANCE_LIKENESS, median(rated)))

    def in_regular_cycles(self) -> NDArray[np.intp]:
        """Every swing of those fours."""
        return np.unique(self.regular()[:, None] + np.arange(4))

    def typical(self) -> tuple[float, float]:
        """The length and size of a cycle, taken from the more regular ones."""
        rated = self.regular()
        lengths = self.middles[rated + 2] - self.middles[rated]
        return median(lengths), median(np.abs(self.sizes[rated + 1]))


def find_swings(y: Floats, least: float, missing: Floats, lengths: tuple[float, float]) -> Swings:
    """The swings of at least `least`.

    Parameters
    ----------
    missing
        The running total of missing samples.
    lengths
        The shortest and longest cycle of interest.
    """
    turns = _turning_points(y, least)
    heights = y[turns]
    sizes, (times, paths) = heights[1:] - heights[:-1], passages(y, turns)
    likeness = _likeness(sizes, times, paths, missing, *lengths)
    return Swings(turns, sizes, times, likeness, *_rhythm(likeness, times, len(y) - missing[-1]))
