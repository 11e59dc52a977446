"""A permutation entropy that describes the eye and not the tracker."""

import attrs
import numpy as np
from numpy.typing import NDArray

from nystkit import Floats, NotAssessable
from nystkit.signal.cycle_scale import cycle_points, passed_noise, smooth
from nystkit.signal.filters import moving_average
from nystkit_plugins.analysers.entropy.ordinal import (
    ordinal_patterns,
    pattern_entropy,
    sliding_entropy,
)

ORDER = 7
POINTS_PER_CYCLE = 50
LAG = 6
"""A pattern then spans 0.72 cycles. A shorter one hardly tells a torus from noise. A longer one
holds more of the small saccades that only a quiet tracker shows, and fits less between blinks."""
CUTOFF = 2.0
"""Of the oscillation's frequency. A higher one keeps foveation periods level, so that noise and
microsaccades order them and a perfectly regular jerk scores like an irregular one."""
BASELINE_CYCLES = 6
"""A moving average this long is subtracted, so that drift counts alike at every tempo."""
STANDARD_NOISE = 0.06
"""The noise that every trace is brought to, as a share of the oscillation's RMS after smoothing.
No filter alone can do this job: where two samples are nearly equal, any noise sets their ranks."""
MAX_NOISE = 0.2
"""Beyond this share, the way back to the standard noise is too long to extrapolate."""
MAX_CORRECTION = 0.04
"""The same limit for waveforms whose entropy is very sensitive to noise."""
MIN_CYCLES = 4.0
"""Patterns worth this many cycles are the fewest in which cycles can be seen to differ."""
DITHERED_CYCLES = 200
"""Draws of noise are averaged until they cover this many cycles, so that chance hardly counts."""
WINDOW_CYCLES = 20


@attrs.frozen(eq=False)
class StandardEntropy:
    """The entropy of a whole trace and its course.

    Parameters
    ----------
    times_s, over_time
        The middle and the entropy of windows that hold `WINDOW_CYCLES` cycles' worth of patterns.
        Empty for a shorter trace.
    """

    value: float
    times_s: Floats
    over_time: Floats


def standardised_entropy(
    x: Floats, sampling_rate_hz: float, frequency_hz: float, noise: float, seed: int = 0
) -> StandardEntropy:
    """Permutation entropy at a fixed number of points a cycle, bandwidth and level of noise.

    A trace quieter than the standard has noise added. For a noisier one, the effect of its excess
    is measured by adding as much again, and taken off (simulation and extrapolation).

    Parameters
    ----------
    x
        Shape (n,), without gaze shifts, NaN where missing.
    frequency_hz
        The oscillation's typical frequency.
    noise
        The SD of the tracker's noise, taken to be white, in the units of `x`.
    """
    rate_hz = POINTS_PER_CYCLE * frequency_hz
    points = cycle_points(x, sampling_rate_hz, frequency_hz, POINTS_PER_CYCLE)
    points -= moving_average(points, POINTS_PER_CYCLE, BASELINE_CYCLES)
    usable = np.flatnonzero(ordinal_patterns(points, ORDER, LAG) >= 0)
    cycles = len(usable) / POINTS_PER_CYCLE
    if cycles < MIN_CYCLES:
        raise NotAssessable(
            f"only {cycles:.1f} cycles' worth of patterns lie between the gaps; "
            f"it takes {MIN_CYCLES:g} or more"
        )
    draws = -(-DITHERED_CYCLES // int(cycles))
    white = np.random.default_rng(seed).standard_normal((draws, len(points)))
    trace, *dithers = smooth(np.vstack([points, white]).T, CUTOFF / POINTS_PER_CYCLE).T

    noise_variance = passed_noise(noise**2 / sampling_rate_hz, CUTOFF * frequency_hz)
    rms = np.sqrt(max(np.nanvar(trace) - noise_variance, 0.0))
    if not np.sqrt(noise_variance) < MAX_NOISE * rms:
        raise NotAssessable("the tracker's noise hides the waveform")
    share = float(np.sqrt(noise_variance) / rms)

    def patterns_at(level: float) -> list[NDArray[np.int32]]:
        gain = rms * np.sqrt((level**2 - share**2) / passed_noise(1 / POINTS_PER_CYCLE, CUTOFF))
        # Each draw is both added and subtracted, which gives a mirrored trace the same entropy.
        traces = [trace + sign * gain * d for d in dithers for sign in (1, -1)] if gain else [trace]
        return [ordinal_patterns(dithered, ORDER, LAG)[usable] for dithered in traces]

    patterns = patterns_at(max(share, STANDARD_NOISE))
    value, correction = _mean_entropy(patterns), 0.0
    if share > STANDARD_NOISE:
        correction = _mean_entropy(patterns_at(2 * share - STANDARD_NOISE)) - value
        if correction > MAX_CORRECTION:
            raise NotAssessable("the tracker's noise hides the waveform")

    window = WINDOW_CYCLES * POINTS_PER_CYCLE
    course = np.mean([sliding_entropy(p, ORDER, window) for p in patterns[:2]], axis=0)
    middles = usable[window // 2 :][: len(course)] + (ORDER - 1) * LAG / 2
    return StandardEntropy(value - correction, middles / rate_hz, course - correction)


def _mean_entropy(versions: list[NDArray[np.int32]]) -> float:
    """A short trace misses rare patterns. Its halves show by how much (Quenouille's jackknife)."""
    entropies = [
        2 * pattern_entropy(patterns, ORDER)
        - sum(pattern_entropy(half, ORDER) for half in np.array_split(patterns, 2)) / 2
        for patterns in versions
    ]
    return min(float(np.mean(entropies)), 1.0)
