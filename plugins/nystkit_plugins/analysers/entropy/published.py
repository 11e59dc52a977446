"""Permutation entropy as in Abadi 2021: a lag of one sample, in all overlapping windows."""

import numpy as np

from nystkit import Floats, NotAssessable
from nystkit_plugins.analysers.entropy.ordinal import ordinal_patterns, sliding_entropy

MIN_VALID_SHARE = 0.5
"""Of a window's patterns. Blinks leave far more; with fewer, rare patterns would be missed."""
TIE_SHARE = 1e-9
"""Samples closer than this share of the trace's range are equal. Otherwise the rounding errors of
detrending would rank the equal samples of a coarse tracker."""


def published_entropy(
    x: Floats, sampling_rate_hz: float, order: int = 7, window_s: float = 25.2
) -> Floats:
    """The entropy of the window that starts at each sample; NaN where over half of it is missing.

    The paper gives no rule for ties. Ranking the earlier sample lower would treat a rise and a
    fall differently, so this is the mean of that rule and its opposite.

    Parameters
    ----------
    x
        Shape (n,), less its moving average, NaN where missing.
    """
    window = round(window_s * sampling_rate_hz) - (order - 1)
    if window < 2:
        raise NotAssessable(f"a window of {window_s:g} s holds too few samples for two patterns")
    if len(x) - (order - 1) < window:
        raise NotAssessable(f"the recording is shorter than one window of {window_s:g} s")
    span = np.fmax.reduce(x) - np.fmin.reduce(x)
    levels = np.rint(x / (TIE_SHARE * span)) if span > 0 else x
    least = round(MIN_VALID_SHARE * window)
    entropy = sliding_entropy(ordinal_patterns(levels, order), order, window, least)
    entropy += sliding_entropy(ordinal_patterns(-levels, order), order, window, least)
    if np.isnan(entropy).all():
        raise NotAssessable(f"over half of every {window_s:g} s window is missing")
    return entropy / 2
