"""The test of So's transform against shuffled copies of the intervals."""

import math

import attrs
import numpy as np

from nystkit import Floats
from nystkit.signal.noise import MAD_TO_SD
from nystkit_plugins.analysers.upo.transform import Bins, transformed_histograms

SIGNIFICANCE = 0.05
BIN_SHARES = (0.005, 0.05)
"""The narrowest and widest bin, over the median interval. The widest is the paper's 50 ms at
1 Hz; below the narrowest, bins would resolve only the error of timing."""
BINS_PER_SPREAD = 3
"""Within those limits, enough bins for a peak to stand out from the intervals' own scatter."""
MAX_BINS = 400
"""Keeps a few very long intervals from stretching the histogram."""


@attrs.frozen(eq=False)
class SurrogateTest:
    """For each of `bins`: counts of transformed intervals, and a p value that allows for all bins.

    Parameters
    ----------
    observed, surrogate_mean, threshold
        The count, its mean in the surrogates, and the count above which it is significant.
    """

    bins: Bins
    observed: Floats
    surrogate_mean: Floats
    threshold: Floats
    p_values: Floats

    @property
    def p_value(self) -> float:
        """For order of any kind among the intervals. It says nothing about their regularity."""
        return float(self.p_values.min())


def surrogate_test(
    intervals_s: Floats, bin_width_s: float | None = None, surrogates: int = 999, seed: int = 0
) -> SurrogateTest:
    """Compare each bin's excess over the surrogates with the greatest excess in each surrogate.

    Some bin always stands out by chance, so testing each alone would mostly find an orbit.

    Parameters
    ----------
    intervals_s
        Shape (n,), in time order, with NaN wherever one does not follow the last directly.
    """
    bins = choose_bins(intervals_s[~np.isnan(intervals_s)], bin_width_s)
    counts = transformed_histograms(intervals_s, bins, surrogates, seed)
    # With the data in the mean, all rows are exchangeable and the test is exact.
    by_bin = np.array(counts.T, np.float64, order="C")
    observed, mean = by_bin[:, 0].copy(), by_bin.mean(axis=1)
    by_bin -= mean[:, None]
    maxima = np.sort(by_bin[:, 1:].max(axis=0))
    p_values = (1 + surrogates - np.searchsorted(maxima, by_bin[:, 0])) / (1 + surrogates)
    critical = maxima[-max(math.floor(SIGNIFICANCE * (surrogates + 1)), 1)]
    return SurrogateTest(bins, observed, mean, mean + critical, p_values)


def choose_bins(values_s: Floats, width_s: float | None = None) -> Bins:
    """Bins over the intervals' range, one centred on the median. Their order plays no part."""
    ordered = np.sort(values_s)
    median = float(ordered[len(ordered) // 2])
    narrowest, widest = (share * median for share in BIN_SHARES)
    spread_s = max(MAD_TO_SD * np.sort(np.abs(ordered - median))[len(ordered) // 2], narrowest)
    if width_s is None:
        width_s = min(max(spread_s / BINS_PER_SPREAD, narrowest), widest)
    below, above = (
        min(round(abs(ordered[end] - median) / width_s), MAX_BINS // 2) for end in (0, -1)
    )
    return Bins(median - (below + 0.5) * width_s, width_s, below + above + 1, spread_s)
