"""Periodic orbits in a series of cycle lengths."""

import math
from collections.abc import Sequence

import attrs
import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import ndimage

from nystkit import Floats, NotAssessable, UsageError
from nystkit_plugins.analysers.upo.surrogates import (
    SIGNIFICANCE,
    SurrogateTest,
    choose_bins,
    surrogate_test,
)
from nystkit_plugins.analysers.upo.transform import fixed_point_estimates, triples

MIN_INTERVALS = 3
"""The fewest from which a typical period can be told from a stray one."""
MIN_TRIPLES = 5
"""With fewer runs of three intervals, shuffling gives too few distinct series for a test."""
PEAK_SEPARATION_BINS = 2
"""A peak is higher than this many bins on either side."""
MIN_PEAK_SHARE = 0.5
"""A peak that is not significant is listed if it reaches this share of the highest one."""
CUSP_SHARE = 0.02
"""A true fixed point makes a cusp. Kernels narrow to this share of the spread to find its tip."""
_STEPS_PER_WIDTH = 10


@attrs.frozen
class Orbit:
    """A peak of the transformed intervals. Its p value allows for all the bins searched."""

    period_s: float
    p_value: float


def find_orbits(
    intervals_s: ArrayLike,
    *,
    bin_width_s: float | None = None,
    surrogates: int = 999,
    seed: int = 0,
) -> tuple[list[Orbit], SurrogateTest | None]:
    """Find the periodic orbits of a series of cycle lengths (So's method, as in Abadi 2021).

    Parameters
    ----------
    intervals_s
        Shape (n,), in time order, with NaN wherever one does not follow the last directly.
    bin_width_s
        By default, suited to the period and to the intervals' spread.
    surrogates, seed
        The number of shuffled copies, and the seed of the shuffling.

    Returns
    -------
    orbits
        The dominant one first: that with the greatest excess over the surrogates if any is
        significant, and otherwise the highest peak.
    test
        None if too few intervals follow each other. The one orbit is then their mode.
    """
    series = np.asarray(intervals_s, dtype=np.float64)
    values = series[~np.isnan(series)]
    if series.ndim != 1 or not ((values > 0) & np.isfinite(values)).all():
        raise UsageError(
            "the intervals are not one row of positive numbers", "Give seconds, NaN for a break."
        )
    if len(values) < MIN_INTERVALS:
        raise NotAssessable(f"only {len(values)} whole cycles; it takes {MIN_INTERVALS} or more")
    if triples(series).shape[1] < MIN_TRIPLES:
        period_s = _mode(values, float(np.median(values)), [choose_bins(values).spread_s])
        return [Orbit(period_s, math.nan)], None

    test = surrogate_test(series, bin_width_s, surrogates, seed)
    bins, significant = test.bins, test.p_values <= SIGNIFICANCE
    estimates = fixed_point_estimates(series, bins.spread_s).ravel()
    estimates = estimates[np.isfinite(estimates)]
    sharp_s = np.geomspace(bins.width_s / 2, CUSP_SHARE * bins.spread_s, 3).tolist()
    orbits = [
        Orbit(_mode(estimates, bins.centres_s[peak], sharp_s), float(test.p_values[peak]))
        for peak in _peaks(test.observed - test.surrogate_mean, significant)
    ]
    # Without order among the intervals the transform only scatters them, so the intervals
    # themselves place such a peak better, and it is as wide as their spread.
    width_s = max(bins.width_s / 2, bins.spread_s)
    for peak in _peaks(test.observed, test.observed >= MIN_PEAK_SHARE * test.observed.max()):
        period_s = _mode(values, bins.centres_s[peak], [width_s])
        if all(abs(period_s - known.period_s) > width_s for known in orbits):
            near = np.abs(bins.centres_s - bins.centres_s[peak]) <= width_s
            orbits.append(Orbit(period_s, float(test.p_values[near].min())))
    return orbits, test


def _peaks(height: Floats, allowed: NDArray[np.bool_]) -> list[int]:
    """The allowed local maxima, highest first."""
    tops = height == ndimage.maximum_filter1d(height, 2 * PEAK_SEPARATION_BINS + 1)
    return sorted(np.flatnonzero(tops & allowed).tolist(), key=lambda peak: -height[peak])


def _mode(values: Floats, start: float, widths: Sequence[float]) -> float:
    """Climb to the nearest peak of the values' density, so that no period is tied to a bin."""
    for width in np.repeat(widths, _STEPS_PER_WIDTH):
        distance = ((values - start) / width) ** 2
        weights = np.exp((distance.min() - distance) / 2)
        start = float(weights @ values / weights.sum())
    return start
