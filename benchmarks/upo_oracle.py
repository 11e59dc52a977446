"""The orbit test in plain vectorised numpy: the kernel's oracle, and the peer for its speed."""

import numpy as np

from nystkit_plugins.analysers.upo.surrogates import choose_bins
from nystkit_plugins.analysers.upo.transform import BENDS


def histograms(series, bins):
    """So's transform as published, for each row of `series`, counted in `bins`."""
    first, second = series[:, :-2], series[:, 1:-1]
    step = second - first
    cells = bins.count + 2
    offsets = np.arange(len(series))[:, None] * cells
    counts = np.zeros(len(series) * cells, np.int64)
    with np.errstate(all="ignore"):
        ratio = (series[:, 2:] - second) / step
        for bend in BENDS:
            slope = ratio + bend / bins.spread_s * step
            place = ((second - slope * first) / (1 - slope) - bins.start_s) / bins.width_s + 1
            cell = np.fmin(np.fmax(place, 0), cells - 1).astype(np.intp)
            counts += np.bincount((cell + offsets).ravel(), minlength=len(counts))
    return counts.reshape(len(series), cells)[:, 1:-1]


def p_value(intervals_s, surrogates=999, seed=0):
    """The p value of the greatest excess of a bin over its mean in shuffled copies."""
    series = np.tile(intervals_s, (surrogates + 1, 1))
    np.random.default_rng(seed).permuted(series[1:], axis=1, out=series[1:])
    counts = histograms(series, choose_bins(intervals_s))
    maxima = (counts - counts.mean(axis=0)).max(axis=1)
    return float(np.mean(maxima >= maxima[0]))
