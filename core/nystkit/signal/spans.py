"""Sums and fits over many spans of a trace at once."""

import attrs
import numpy as np
from numpy.typing import NDArray

from nystkit.recording import Floats


@attrs.frozen(eq=False)
class SpanSamples:
    """The samples within each of n spans, laid end to end.

    Parameters
    ----------
    places, owners
        Each sample's index in the trace, and the number of its span.
    times_s
        Each sample's time from the middle of its span's samples.
    counts
        Shape (n,): how many samples each span has.
    """

    places: NDArray[np.intp]
    owners: NDArray[np.intp]
    times_s: Floats
    counts: NDArray[np.intp]

    @classmethod
    def within(cls, spans_s: Floats, sampling_rate_hz: float, length: int) -> "SpanSamples":
        """From onsets and ends of shape (n, 2), in a trace of `length` samples."""
        # The margin keeps a time that lies on a sample from moving with rounding.
        starts, stops = np.ceil(spans_s * sampling_rate_hz - 1e-6).clip(0, length).astype(np.intp).T
        counts = (stops - starts).clip(0)
        owners = np.repeat(np.arange(len(counts)), counts)
        offsets = np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]
        times_s = (offsets - (counts[owners] - 1) / 2) / sampling_rate_hz
        return cls(starts[owners] + offsets, owners, times_s, counts)

    def means(self, values: Floats) -> Floats:
        """The mean in each span of one value for each sample; NaN if it is empty or holds NaN."""
        totals = np.bincount(self.owners, values, len(self.counts))
        means: Floats = totals / np.where(self.counts > 0, self.counts, np.nan)
        return means

    def along(self, values: Floats, basis: Floats) -> Floats:
        """The least-squares weight of `basis` in `values`, in each span."""
        power = self.means(basis * basis)
        weights: Floats = self.means(values * basis) / np.where(power > 0, power, np.nan)
        return weights
