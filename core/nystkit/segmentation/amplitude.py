"""The size of each swing, neither inflated by noise nor shrunk by smoothing."""

import math

import attrs
import numpy as np
from numpy.typing import NDArray

from nystkit.recording import Floats
from nystkit.segmentation.average import mean_swing
from nystkit.segmentation.oscillation import Oscillation
from nystkit.segmentation.samples import Samples
from nystkit.signal.filters import gaussian

PEAK_NOISE_SHARE = 1 / 200
"""Turning points are read in a trace smoothed until its noise is this share of a swing."""
MOST_INFLATION_SD = 3.0
MANY_CYCLE_SAMPLES = 40
"""Picking the extremes of noise adds at most that many of its SD to a swing, and less where a cycle
has fewer samples than this to pick from."""
CORNER_FIT_SD = 12.0
CORNER_FIT_CYCLES = 1 / 8
"""The line into a corner spans that many SD of the smoothing that the noise calls for, but no more
of a cycle than this, over which a slow phase is nearly straight."""
CORNER_SAMPLES = 0.4
"""How far past its lowest sample a corner lies, on average."""
NOISE_ERROR_SD = 1.8
"""Two turning points, each picked for being extreme."""
CORNER_ERROR_SAMPLES = 0.6
"""Where between two samples a quick phase starts is not known."""
LEAST_ERROR_SHARE = 0.006
"""Cycles differ in shape, so their average corrects each only roughly."""
COARSE_CYCLE_SAMPLES = 25
"""With fewer samples to a cycle, the peaks of a sinusoid fall noticeably between them."""


def _peak_between_samples(y: Floats, places: NDArray[np.intp], length: float) -> Floats:
    """The peak of the sinusoid of that cycle length through three samples."""
    angle = 2 * np.pi / max(length, 3)
    before, at, after = (y.take(places + step, mode="clip") for step in (-1, 0, 1))
    cosine = (2 * at - before - after) / (2 - 2 * np.cos(angle))
    sine = (after - before) / (2 * np.sin(angle))
    peak: Floats = at - cosine + np.sign(cosine) * np.hypot(cosine, sine)
    return peak


def _corner(path: Floats, first: int, width: int) -> float:
    """The height at which a slow phase ends, at the lowest sample of `path` from `first` on.

    A line through the slow phase alone averages its noise without rounding the corner. It is
    followed a little past the last sample, as the quick phase starts between two.
    """
    last = first + int(np.argmin(path[first:]))
    slow = path[max(last + 1 - width, 0) : last + 1]
    lags = np.arange(len(slow)) - (len(slow) - 1) / 2
    slope = min(lags @ slow / (lags @ lags), 0) if len(slow) > 1 else 0
    return float(slow.mean() + slope * (lags[-1] + CORNER_SAMPLES))


def _turning_heights(found: Oscillation) -> Floats:
    """Where the average swing starts and ends."""
    mean = found.quick
    if found.family == "pendular":
        return mean.curve[[mean.start, mean.end]]
    width = max(2, round(min(CORNER_FIT_SD * mean.sd, CORNER_FIT_CYCLES * found.length)))
    start = _corner(mean.raw[: mean.lead + 1], mean.start, width)
    end = _corner(-mean.raw[mean.lead :][::-1], len(mean.raw) - 1 - mean.end, width)
    return np.array([start, -end])


def shared_error(found: Oscillation, samples: Samples) -> float:
    """The standard error of the correction in `swing_sizes`, which every swing has in common."""
    mean = found.quick
    noise = NOISE_ERROR_SD * samples.noise_left(mean.sd) / np.sqrt(len(found.averaged))
    between_samples = found.size / found.length * (found.family != "pendular")
    return math.hypot(noise, CORNER_ERROR_SAMPLES * between_samples, LEAST_ERROR_SHARE * found.size)


def swing_sizes(found: Oscillation, samples: Samples) -> Floats:
    """The size of each swing, without its sign.

    Single swings are read in a smoothed trace. The average swing is almost free of noise without
    smoothing, so it shows how much the smoothing took and how much the noise added.
    """
    swings = found.swings
    sd = min(samples.smoothing_for(PEAK_NOISE_SHARE * found.size), found.sd)
    y = gaussian(found.level, sd)
    # A turning point is the extreme between the centres of the swings on either side.
    reach = np.array([-2.0, 2.0]) * found.sd + swings.turns[[0, -1]]
    edges = np.concatenate([reach[:1], swings.centres, reach[1:] + 1])
    edges = np.ceil(edges).clip(0, len(y) - 1).astype(np.intp)
    falling = np.append(swings.sizes, -swings.sizes[-1]) < 0
    heights = np.where(
        falling, np.maximum.reduceat(y, edges)[:-1], np.minimum.reduceat(y, edges)[:-1]
    )
    sizes = np.abs(np.diff(heights))
    if found.family == "pendular" and found.length < COARSE_CYCLE_SAMPLES:
        sizes = np.abs(np.diff(_peak_between_samples(y, swings.turns, found.length)))
    blurred = mean_swing(y, attrs.evolve(samples, noise=0.0), swings, found.averaged, found.length)
    if blurred is None:
        return sizes
    # Each swing of a bidirectional jerk starts with a quick phase, which fixes that end alone.
    ends = np.array([2, 0] if found.family == "bidirectional_jerk" else [1, 1]) * (-1, 1)
    ways = np.sign(swings.sizes[found.averaged])
    single = ends @ [np.mean(ways * heights[found.averaged + side]) for side in (0, 1)]
    smoothed = ends @ blurred.curve[[blurred.start, blurred.end]]
    sharp = ends @ _turning_heights(found)
    most = MOST_INFLATION_SD * samples.noise_left(sd) * min(1, found.length / MANY_CYCLE_SAMPLES)
    inflation = np.clip(single - smoothed, 0, most)
    gain = 1 + (sharp - smoothed) / blurred.size
    corrected: Floats = (sizes - inflation).clip(sizes / 2) * gain
    return corrected
