"""Zero-phase filters that work on each valid stretch alone."""

import numpy as np
from scipy import ndimage, signal

from nystkit.recording import Floats
from nystkit.signal.gaps import map_runs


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
