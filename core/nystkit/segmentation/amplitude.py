"""The size of each swing, neither inflated by noise nor shrunk by smoothing."""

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
"""Picking the extremes of noise adds at most this many of its SD to a swing."""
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
    smoothed, sharp = (ends @ m.curve[[m.start, m.end]] for m in (blurred, found.quick))
    inflation = np.clip(single - smoothed, 0, MOST_INFLATION_SD * samples.noise_left(sd))
    gain = 1 + (sharp - smoothed) / blurred.size
    corrected: Floats = (sizes - inflation).clip(sizes / 2) * gain
    return corrected
