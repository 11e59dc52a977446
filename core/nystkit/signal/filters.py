"""Zero-phase filters. None reaches across a gap."""

import numpy as np
from scipy import ndimage, signal

from nystkit.recording import Floats
from nystkit.signal.gaps import map_runs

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


def gaussian(x: Floats, sd_samples: float) -> Floats:
    """Smooth a trace without gaps along its last axis, in a time that does not depend on the width.

    Unlike a low-pass, this never overshoots a step, so it makes no turning point of its own.
    """
    if sd_samples < _NARROWEST_SD_SAMPLES:
        return x
    if sd_samples < _BOXES_FROM_SD_SAMPLES:
        return ndimage.gaussian_filter1d(x, sd_samples, mode="nearest", truncate=3.5)
    variance = sd_samples**2
    for boxes_left in (3, 2, 1):
        width = 2 * round((np.sqrt(12 * variance / boxes_left + 1) - 1) / 2) + 1
        variance -= (width**2 - 1) / 12
        x = ndimage.uniform_filter1d(x, width, mode="nearest")
    return x
