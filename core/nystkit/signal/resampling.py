"""A trace at another sampling rate."""

import math

import numpy as np
from scipy.interpolate import CubicSpline

from nystkit.limits import require_grid
from nystkit.recording import Floats
from nystkit.signal.filters import lowpass
from nystkit.signal.gaps import valid_runs

PASSBAND = 0.4
"""The anti-aliasing cut-off, as a share of the new rate."""
ORDER = 8
"""Forward and backward, this leaves 3% at the new Nyquist frequency and 0.2% a fifth above it."""


def new_positions(sample_count: int, sampling_rate_hz: float, new_rate_hz: float) -> Floats:
    """Where the new samples lie, counted in old samples. Both grids start at 0 s."""
    step = sampling_rate_hz / new_rate_hz
    require_grid(sample_count / step, new_rate_hz)
    count = math.floor((sample_count - 1) / step + 1e-9) + 1 if sample_count else 0
    # Rounding keeps a new sample that lies on an old one from falling beside it.
    return np.round(np.arange(count, dtype=np.float64) * step, 6)


def resample(x: Floats, sampling_rate_hz: float, new_rate_hz: float) -> Floats:
    """Resample each valid stretch alone, without aliasing or delay.

    Every gap stays a gap: one that falls between two new samples takes the nearer with it.

    Parameters
    ----------
    x
        Shape (samples,), NaN where missing.
    """
    at = new_positions(len(x), sampling_rate_hz, new_rate_hz)
    if new_rate_hz == sampling_rate_hz or not len(x):
        return x.copy()
    if new_rate_hz < sampling_rate_hz:
        x = lowpass(x, sampling_rate_hz, PASSBAND * new_rate_hz, ORDER)
    nearest = np.rint(at)
    new: Floats = np.where(at == nearest, x[nearest.astype(np.intp)], np.nan)
    if (at != nearest).any():
        for start, stop in valid_runs(x, 2).tolist():
            inside = slice(np.searchsorted(at, start), np.searchsorted(at, stop - 1, "right"))
            new[inside] = CubicSpline(np.arange(start, stop), x[start:stop])(at[inside])
    if new_rate_hz < sampling_rate_hz:
        lost = np.rint(np.flatnonzero(np.isnan(x)) * new_rate_hz / sampling_rate_hz)
        new[np.minimum(lost.astype(np.intp), len(new) - 1)] = np.nan
    return new
