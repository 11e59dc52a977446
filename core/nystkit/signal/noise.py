"""A tracker's noise and resolution, read from a trace in which the eye may be moving."""

import math

import numpy as np

from nystkit.recording import Floats

MAD_TO_SD = 1.4826
"""The SD of a normal distribution over its median absolute deviation."""
ORDER = 4
"""Differences of this order cancel any cubic, and so nearly all smooth eye movement."""
CLIP_SD = 3.5
MAX_VALUES = 20_000
"""Enough for an SD within 1%."""


def rough_part(x: Floats, slowest_share: float = 1.0) -> Floats:
    """High-order differences, scaled so that white noise keeps its SD. None spans a gap."""
    moved = np.abs(x[ORDER:] - x[:-ORDER]) if slowest_share < 1 else None
    x = np.diff(x, ORDER)
    if moved is not None and not np.isnan(moved).all():
        # The net movement is odd and the difference even, so this choice leaves noise unbiased.
        x = x[moved <= np.nanquantile(moved, slowest_share)]
    rough: Floats = x[~np.isnan(x)] / math.sqrt(math.comb(2 * ORDER, ORDER))
    return rough


def noise_sd(x: Floats, slowest_share: float = 1.0) -> float:
    """The SD of white noise, rounding included; NaN if there are too few samples.

    Saccades and spikes are clipped away. A median would do that too, but it is zero or one whole
    step in a rounded trace. A `slowest_share` keeps to where the eye is slowest, for fast
    nystagmus at a low rate.
    """
    size = np.abs(rough_part(x, slowest_share))
    if not len(size):
        return np.nan
    size = size[:: len(size) // MAX_VALUES + 1]
    sd = float(np.quantile(size, 0.68))
    for _ in range(4):
        sd = math.sqrt(np.mean(size[size <= CLIP_SD * sd] ** 2))
    return sd


def resolution(x: Floats) -> float:
    """The step that a trace is rounded to, or 0 if it shows none."""
    valid = x[~np.isnan(x)]
    steps = np.abs(np.diff(valid))[:: len(valid) // MAX_VALUES + 1]
    moved = steps[steps > 1e-9 * np.ptp(valid)] if len(steps) else steps
    if not 10 <= len(moved) < len(steps):
        return 0.0
    # The smallest step may be a stray one, off the grid, so larger ones are tried first.
    for step in np.quantile(moved, [0.3, 0.1, 0.02, 0], method="lower").tolist():
        multiples = moved[moved < 10.5 * step] / step
        whole = np.abs(multiples - np.rint(multiples).clip(1)) < 0.1
        if len(multiples) >= 10 and whole.mean() > 0.85:
            return float(step)
    return 0.0
