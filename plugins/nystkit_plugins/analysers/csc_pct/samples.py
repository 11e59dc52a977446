"""The samples that callers pass, and the grid on which the fit works."""

import attrs
import numpy as np
from numpy.typing import ArrayLike

from nystkit import Floats, InputError
from nystkit.limits import require_grid
from nystkit.signal.cycle_scale import bin_means

DIGITS = 6
"""What the fit starts from is rounded, so that the last bits, which an offset or another unit
changes, never decide a tie between two ways of laying the cycles."""


def as_trace(x: ArrayLike, sampling_rate_hz: float) -> Floats:
    """A copy of one trace as floats, with NaN for whatever is not finite."""
    samples = np.asarray(x, dtype=np.float64)
    if samples.ndim != 1:
        raise InputError(
            f"x has shape {samples.shape}", "Give one eye's position on one axis, with shape (n,)."
        )
    require_grid(len(samples), sampling_rate_hz)
    return np.where(np.isfinite(samples), samples, np.nan)


@attrs.frozen
class Grid:
    """The fit sees ``(x - offset) / scale``, averaged in bins from the trace's rate to its own."""

    trace_rate_hz: float
    rate_hz: float
    offset: float
    scale: float

    def average(self, x: Floats) -> Floats:
        """The trace on this grid. A bin is NaN if less than half of it was recorded."""
        valid = ~np.isnan(x)
        totals, shares = (
            bin_means(values, self.trace_rate_hz, self.rate_hz)
            for values in (np.where(valid, x - self.offset, 0.0) / self.scale, valid * 1.0)
        )
        means: Floats = np.divide(totals, shares, out=totals * np.nan, where=shares > 0.49)
        return means.round(DIGITS)

    def from_seconds(self, times_s: Floats) -> Floats:
        """Times in the fit's samples."""
        return ((times_s + 0.5 / self.trace_rate_hz) * self.rate_hz - 0.5).round(DIGITS)

    def to_seconds(self, times: Floats) -> Floats:
        """Times in seconds from the trace's first sample."""
        return (times + 0.5) / self.rate_hz - 0.5 / self.trace_rate_hz
