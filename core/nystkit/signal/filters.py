"""Zero-phase filters. None reaches across a gap."""

import numpy as np
from scipy import ndimage, signal

from nystkit.recording import Floats
from nystkit.signal.gaps import map_runs
from nystkit.signal.kernel import kernel

_NARROWEST_SD_SAMPLES = 0.3
"""A narrower Gaussian gives its neighbours no weight."""
_BOXES_FROM_SD_SAMPLES = 3.0
"""From this width on, three moving averages are as good as a Gaussian, and faster."""


def lowpass(x: Floats, sampling_rate_hz: float, cutoff_hz: float, order: int = 4) -> Floats:
    """A Butterworth low-pass, forward and backward. At or past Nyquist it changes nothing."""
    if cutoff_hz >= sampling_rate_hz / 2:
        return x.copy()
    sections = signal.butter(order, cutoff_hz, fs=sampling_rate_hz, output="sos")
    # The filter settles within three periods of its cut-off, at any sampling rate.
    padding = round(3 * sampling_rate_hz / cutoff_hz)
    return map_runs(
        x, lambda run: signal.sosfiltfilt(sections, run, padlen=min(padding, len(run) - 1))
    )


def moving_average(x: Floats, sampling_rate_hz: float, window_s: float) -> Floats:
    """The centred mean of the valid samples within a window. NaN stays NaN."""
    size = min(2 * round(window_s * sampling_rate_hz / 2), 2 * len(x)) + 1
    valid = ~np.isnan(x)
    total = ndimage.uniform_filter1d(np.where(valid, x, 0.0), size, mode="constant")
    share = ndimage.uniform_filter1d(valid.astype(np.float64), size, mode="constant")
    mean: Floats = np.divide(total, share, out=np.full(len(x), np.nan), where=valid)
    return mean


def running_median(x: Floats, size: int) -> Floats:
    """The median of an odd number of values around each, mirrored at the ends. `x` has no NaN."""
    if not len(x):
        return x.copy()
    # scipy's own mirroring reads outside an array that is shorter than the window.
    half = size // 2
    median: Floats = ndimage.median_filter(np.pad(x, half, "reflect"), size, mode="nearest")
    return median[half : half + len(x)]


@kernel
def _convolved(x: Floats, weights: Floats) -> Floats:
    half, last = len(weights) // 2, len(x) - 1
    smooth = np.empty(len(x))
    for i in range(len(x)):
        total = 0.0
        for j in range(len(weights)):
            total += weights[j] * x[min(max(i + j - half, 0), last)]
        smooth[i] = total
    return smooth


@kernel
def _boxed(x: Floats, half: int) -> Floats:
    last = len(x) - 1
    smooth = np.empty(len(x))
    total, scale = 0.0, 1 / (2 * half + 1)
    for j in range(-half, half + 1):
        total += x[min(max(j, 0), last)]
    for i in range(len(x)):
        smooth[i] = total * scale
        total += x[min(i + half + 1, last)] - x[max(i - half, 0)]
    return smooth


def gaussian(x: Floats, sd_samples: float) -> Floats:
    """Smooth a trace without gaps, in a time that does not depend on the width.

    Unlike a low-pass, this never overshoots a step, so it makes no turning point of its own.
    """
    if sd_samples < _NARROWEST_SD_SAMPLES or not len(x):
        return x
    x = np.require(x, np.float64, ["C", "W"])
    if sd_samples < _BOXES_FROM_SD_SAMPLES:
        half = int(3.5 * sd_samples + 0.5)
        weights = np.exp(np.arange(-half, half + 1) ** 2 / (-2 * sd_samples**2))
        return _convolved(x, weights / weights.sum())
    variance = sd_samples**2
    for boxes_left in (3, 2, 1):
        half = round(((12 * variance / boxes_left + 1) ** 0.5 - 1) / 2)
        variance -= half * (half + 1) / 3
        x = _boxed(x, half)
    return x
