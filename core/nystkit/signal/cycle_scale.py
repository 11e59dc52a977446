"""A trace on a time scale of cycles, so that a measure of its dynamics ignores rate and tempo."""

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from nystkit.errors import NotAssessable
from nystkit.recording import Floats
from nystkit.signal.filters import moving_average

MIN_SAMPLES_PER_CYCLE = 5.5
"""With fewer, the beat between the sampling and the oscillation looks like a second rhythm."""
RESTING_CYCLES, RESTING_SHARE = 3, 0.15
"""The eye rests where that many cycles are below this share of the oscillation's size. Modulation
and the lulls of a random oscillation seldom go so low for so long."""
_ORDER = 3
"""The differences that `smooth` penalises. Higher ones cut more sharply but swing more at a gap."""


def bin_means(x: Floats, sampling_rate_hz: float, new_rate_hz: float) -> Floats:
    """The mean of `x` over each period of the new rate; NaN if any of that period is missing.

    Unlike filtering, this uses every sample once, so white noise stays white and keeps its
    spectral density right up to a gap. Bin k is centred on ``(k + 0.5) / new_rate_hz``, less half
    a sample.
    """
    step = sampling_rate_hz / new_rate_hz
    edges = np.arange(int(len(x) / step + 1e-9) + 1) * step
    whole = np.minimum(edges.astype(np.intp), len(x) - 1)
    part = edges - whole

    def integrals(values: Floats) -> Floats:
        return np.diff(np.cumsum(values)[whole] - (1 - part) * values[whole])

    missing = np.isnan(x)
    means = integrals(np.where(missing, 0.0, x)) / step
    if missing.any():
        means[integrals(missing.astype(np.float64)) > 1e-6] = np.nan
    return means


def cycle_points(
    x: Floats, sampling_rate_hz: float, frequency_hz: float, points_per_cycle: int
) -> Floats:
    """`bin_means` at a fixed number a cycle, and NaN where the oscillation has stopped.

    Raises `NotAssessable` if the sampling rate is too low for the oscillation.
    """
    if sampling_rate_hz < MIN_SAMPLES_PER_CYCLE * frequency_hz:
        raise NotAssessable(
            f"sampling at {sampling_rate_hz:g} Hz is too slow for a waveform of "
            f"{frequency_hz:.2g} Hz; it takes {MIN_SAMPLES_PER_CYCLE} samples a cycle"
        )
    points = bin_means(x, sampling_rate_hz, points_per_cycle * frequency_hz)
    points[_resting(points, points_per_cycle)] = np.nan
    return points


def _resting(points: Floats, points_per_cycle: int) -> NDArray[np.bool_]:
    # Movement over half a cycle is twice the oscillation's size, and nearly free of drift.
    half = points_per_cycle // 2
    smoothed = smooth(points, 2 / points_per_cycle)
    smoothed = np.pad(smoothed, (half // 2, half - half // 2), constant_values=np.nan)
    squares = (smoothed[half:] - smoothed[:-half]) ** 2
    known = np.flatnonzero(~np.isnan(squares))
    if not len(known):
        return np.zeros(len(points), np.bool_)
    power = moving_average(squares, points_per_cycle, RESTING_CYCLES)[known]
    power = np.interp(np.arange(len(points)), known, power)
    # Weighting by the power itself gives its level where the eye oscillates, however seldom.
    resting: NDArray[np.bool_] = power * power.sum() < RESTING_SHARE**2 * (power @ power)
    return resting


def smooth(x: Floats, cutoff: float) -> Floats:
    """Low-pass each valid stretch alone, by penalised least squares (Whittaker).

    Away from gaps this equals a Butterworth filter run both ways. At a gap it fits the last
    samples, where a padded filter would pivot on the very last one and pass all of its noise.

    Parameters
    ----------
    x
        Shape (n,), or (n, traces) for traces that share their gaps.
    cutoff
        The frequency whose amplitude is halved, in cycles a sample.
    """
    missing = np.isnan(x if x.ndim == 1 else x[:, 0])
    if len(x) <= _ORDER:
        return x.copy()
    stencil = np.diff(np.eye(_ORDER + 1), _ORDER)[:, 0]
    unbroken = np.convolve(missing, np.ones(_ORDER + 1), "valid") == 0
    penalty = unbroken / (2 * np.sin(np.pi * min(cutoff, 0.5))) ** (2 * _ORDER)
    bands = np.zeros((_ORDER + 1, len(x)), order="F")
    for offset in range(_ORDER + 1):
        products = stencil[offset:] * stencil[: len(stencil) - offset]
        bands[offset, : len(x) - offset] = np.convolve(penalty, products)
    bands[0] += 1
    known = np.where(np.isnan(x), 0.0, x)
    smoothed: Floats = linalg.solveh_banded(bands, known, lower=True, check_finite=False)
    smoothed[missing] = np.nan
    return smoothed


def passed_noise(density: float, cutoff_hz: float) -> float:
    """The variance that `smooth` leaves of white noise of a density ``SD**2 / rate``."""
    # The integral of the squared response 1 / (1 + (f / cutoff)**(2 * order))**2.
    angle = np.pi / (2 * _ORDER)
    return float(density * 2 * cutoff_hz * (1 - 1 / (2 * _ORDER)) * angle / np.sin(angle))
