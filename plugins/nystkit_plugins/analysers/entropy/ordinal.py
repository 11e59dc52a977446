"""Ordinal patterns and their entropy (Bandt and Pompe), for one window or for all of them."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nystkit import Floats, UsageError
from nystkit.signal.kernel import kernel

MAX_ORDER = 9
"""Patterns are counted in a table of ``order!`` cells, which no recording fills beyond this."""

_BLOCK = 2048
"""Samples that stay in the processor's cache while all pairs of positions are compared."""
_FIXED_POINT = 2.0**30
"""Running sums are integers in this unit, so that no rounding error builds up along a trace."""


def ordinal_patterns(x: ArrayLike, order: int = 7, lag: int = 1) -> NDArray[np.int32]:
    """Number the ordinal pattern that starts at each sample.

    Of two equal samples, the earlier ranks lower.

    Parameters
    ----------
    x
        Shape (n,), NaN where missing.
    order, lag
        A pattern ranks `order` samples that lie `lag` samples apart.

    Returns
    -------
    numpy.ndarray
        Shape (n - (order - 1) * lag,), from 0 to ``order! - 1``. It is -1 where any sample from
        the pattern's first to its last is missing.
    """
    samples = np.require(x, np.float64, ["C", "W"])
    if samples.ndim != 1 or not 2 <= order <= MAX_ORDER or lag < 1:
        raise UsageError(
            f"ordinal patterns were asked of shape {samples.shape}, order {order} and lag {lag}",
            f"Give one dimension, an order of 2 to {MAX_ORDER} and a lag of 1 or more.",
        )
    patterns = np.zeros(max(len(samples) - (order - 1) * lag, 0), np.int32)
    _encode(samples, int(order), int(lag), patterns)
    return patterns


def permutation_entropy(x: ArrayLike, order: int = 7, lag: int = 1) -> float:
    """The entropy of the ordinal patterns of `x` over ln(order!): 0 to 1, or NaN without any."""
    return pattern_entropy(ordinal_patterns(x, order, lag), order)


def pattern_entropy(patterns: NDArray[np.int32], order: int) -> float:
    """The normalised entropy of patterns as `ordinal_patterns` numbers them."""
    counts = _no_counts(patterns, order)
    return _entropy(np.require(patterns, np.int32, ["C", "W"]), counts) / math.log(len(counts))


def sliding_entropy(
    patterns: NDArray[np.int32], order: int, window: int, min_patterns: int = 1
) -> Floats:
    """The normalised entropy of every run of `window` patterns, in time linear in their number.

    A window of w samples holds ``w - (order - 1) * lag`` patterns.

    Returns
    -------
    numpy.ndarray
        Shape (len(patterns) - window + 1,); NaN where fewer than `min_patterns` are valid.
    """
    counts = _no_counts(patterns, order)
    if window < 1:
        raise UsageError(f"the window holds {window} patterns", "Give 1 or more.")
    entropy = np.empty(max(len(patterns) - window + 1, 0))
    if len(entropy):
        count = np.arange(window + 1.0)
        terms = np.rint(count * np.log(count.clip(1)) * _FIXED_POINT).astype(np.int64)
        patterns = np.require(patterns, np.int32, ["C", "W"])
        _slide(patterns, terms, max(int(min_patterns), 1), counts, entropy)
    entropy /= _FIXED_POINT * math.log(len(counts))
    return entropy


def _no_counts(patterns: NDArray[np.int32], order: int) -> NDArray[np.int32]:
    # Compiled code does not check its indices.
    if not 2 <= order <= MAX_ORDER or patterns.max(initial=0) >= math.factorial(order):
        raise UsageError(
            f"the patterns are not of order {order}", "Give the order that they were made with."
        )
    return np.zeros(math.factorial(order), np.int32)


@kernel
def _encode(x: Floats, order: int, lag: int, patterns: NDArray[np.int32]) -> None:
    # A Lehmer code, one pair of positions at a time so that the inner loop is vectorised.
    for start in range(0, len(patterns), _BLOCK):
        block = patterns[start : start + _BLOCK]
        weight = np.int32(1)
        for first in range(order - 2, -1, -1):
            earlier = x[start + first * lag :]
            for second in range(first + 1, order):
                later = x[start + second * lag :]
                for i in range(len(block)):
                    block[i] += weight if later[i] < earlier[i] else np.int32(0)
            weight = np.int32(weight * (order - first))
    span = (order - 1) * lag
    cleared = 0
    for i in range(len(x)):
        if x[i] != x[i]:
            for start in range(max(i - span, cleared), min(i + 1, len(patterns))):
                patterns[start] = -1
            cleared = i + 1


@kernel
def _entropy(patterns: NDArray[np.int32], counts: NDArray[np.int32]) -> float:
    valid = 0
    for pattern in patterns:
        if pattern >= 0:
            counts[pattern] += 1
            valid += 1
    total = 0.0
    for count in counts:
        if count:
            total += count * math.log(valid / count)
    return total / valid if valid else math.nan


@kernel
def _slide(
    patterns: NDArray[np.int32],
    terms: NDArray[np.int64],
    min_patterns: int,
    counts: NDArray[np.int32],
    entropy: Floats,
) -> None:
    # H = (N ln N - sum of c ln c) / N, and one step changes only two of the counts c.
    window = len(terms) - 1
    total = 0
    valid = 0
    for i in range(len(patterns)):
        if i >= window and patterns[i - window] >= 0:
            count = counts[patterns[i - window]]
            total += terms[count - 1] - terms[count]
            counts[patterns[i - window]] = count - 1
            valid -= 1
        if patterns[i] >= 0:
            count = counts[patterns[i]]
            total += terms[count + 1] - terms[count]
            counts[patterns[i]] = count + 1
            valid += 1
        if i >= window - 1:
            enough = valid >= min_patterns
            entropy[i - window + 1] = (terms[valid] - total) / valid if enough else np.nan
