"""A trace made ready for the detectors, and the noise of its tracker."""

import attrs
import numpy as np
from numpy.typing import NDArray
from scipy import fft

from nystkit.recording import Floats
from nystkit.signal.noise import MAD_TO_SD, noise_sd, resolution

COARSEST_ROUNDING_DEG = 0.45
FLICKER_S = 0.08
"""Larger steps that are held for longer are the saccades of an exact trace, and no rounding."""
_BLOCK_SAMPLES = 32
_MAX_BLOCKS = 256


def robust_sd(deviations: Floats) -> float:
    """The SD of Gaussian deviations about zero, unmoved by outliers."""
    return MAD_TO_SD * median(np.abs(deviations))


def median(values: Floats) -> float:
    """The median, or NaN of nothing. On short arrays it is many times faster than numpy's."""
    if not len(values):
        return np.nan
    middle = [(len(values) - 1) // 2, len(values) // 2]
    low, high = np.partition(values, middle)[middle]
    return float(low + high) / 2


def white_noise(x: Floats) -> float:
    """The SD of the white noise in a trace, which may hold NaN.

    Differences ignore saccades but not an oscillation near the Nyquist frequency; the floor of the
    spectrum does the opposite. Each errs upward, so the lower one is taken.
    """
    of_differences = noise_sd(x)
    blocks = x[: len(x) - len(x) % _BLOCK_SAMPLES].reshape(-1, _BLOCK_SAMPLES)
    blocks = np.diff(blocks[:: 1 + len(blocks) // _MAX_BLOCKS], 2)
    blocks = blocks[~np.isnan(blocks).any(axis=1)]
    if not len(blocks):
        return of_differences
    taper = np.hanning(_BLOCK_SAMPLES)[1:-1]
    upper = np.arange(_BLOCK_SAMPLES // 4, _BLOCK_SAMPLES // 2 - 1)
    gain = 4 * np.sin(np.pi * upper / len(taper)) ** 2
    heights = np.abs(fft.rfft(blocks * taper)[:, upper]) / gain
    return float(min(of_differences, median(heights.ravel()) / np.sqrt(np.log(2) * taper @ taper)))


@attrs.frozen(eq=False)
class Samples:
    """Positions with straight lines across the gaps, so that filters can run.

    Nothing is measured on those lines: `missing` marks them.
    """

    x: Floats
    missing: NDArray[np.bool_]
    rate_hz: float
    noise: float
    resolution: float

    @classmethod
    def of(cls, x: Floats, sampling_rate_hz: float, *, degrees: bool = False) -> "Samples":
        """From a trace with at least one valid sample."""
        missing = np.isnan(x)
        valid = np.flatnonzero(~missing)
        centred = x - x[valid[0]]
        noise, step = white_noise(centred), resolution(centred)
        if degrees and step > COARSEST_ROUNDING_DEG:
            holds = np.diff(np.flatnonzero(np.diff(centred[valid]))).astype(np.float64)
            if not median(holds) < FLICKER_S * sampling_rate_hz:
                noise = step = 0.0
        if len(valid) < len(x):
            centred[missing] = np.interp(np.flatnonzero(missing), valid, centred[valid])
        return cls(centred, missing, sampling_rate_hz, noise, step)

    def noise_left(self, sd_samples: float) -> float:
        """The SD of the noise after Gaussian smoothing."""
        return self.noise / float(np.sqrt(max(1.0, 2 * np.sqrt(np.pi) * sd_samples)))

    def smoothing_for(self, noise_left: float) -> float:
        """The SD in samples of the Gaussian that leaves that much noise."""
        return float((self.noise / noise_left) ** 2 / (2 * np.sqrt(np.pi)))


def share_within(marked: NDArray[np.bool_], starts: Floats, ends: Floats) -> Floats:
    """The share of marked samples in each span. Spans are in samples, and hold both ends."""
    total = np.concatenate([[0], np.cumsum(marked)])
    first = np.floor(starts).clip(0, len(marked) - 1).astype(np.intp)
    last = np.ceil(ends).clip(first, len(marked) - 1).astype(np.intp) + 1
    share: Floats = (total[last] - total[first]) / (last - first)
    return share
