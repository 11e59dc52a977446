"""How much cycles differ from each other, and whether they do so by rule or by chance."""

import math

import attrs
import numpy as np

from nystkit import Floats

MIN_CYCLES = 3
MIN_PAIRS = 6
"""With fewer pairs of successive cycles, chance alone often looks like a rule."""
_TOUCHING = 1e-3
"""A cycle follows another if it starts within this many samples of that one's end."""


@attrs.frozen
class Variation:
    """NaN where there are too few cycles.

    Parameters
    ----------
    spread
        The spreads of the cycles' RMS sizes and of their lengths, each over its median, added in
        quadrature.
    randomness
        The error in reading each cycle's peak velocity from the last one's, off a line through
        the two most similar cases, over the error of a guess. It is about 1 for jitter and near 0
        for a map such as Lorenz's. Velocity is free of drift; the better direction counts.
    """

    spread: float
    randomness: float


def cycle_variation(x: Floats, cycles: Floats) -> Variation:
    """Compare the cycles of a smoothed trace.

    Parameters
    ----------
    cycles
        Shape (n, 2), in time order: each onset and length, in samples of `x`.
    """
    edges = np.column_stack([cycles[:, 0], cycles.sum(axis=1)])
    start, stop = np.rint(edges).astype(np.intp).clip(0, len(x)).T
    known = np.nan_to_num(x)
    sums = np.zeros((3, len(x) + 1))
    np.cumsum([~np.isnan(x), known, known**2], axis=1, out=sums[:, 1:])
    whole = (sums[0, stop] - sums[0, start] == stop - start) & (stop - start > 1)
    if whole.sum() < MIN_CYCLES:
        return Variation(math.nan, math.nan)
    edges, lengths = edges[whole], cycles[whole, 1]
    count, total, squares = sums[:, stop[whole]] - sums[:, start[whole]]
    # Dividing by the exact length keeps the rounding of a cycle's ends out of its size.
    sizes = np.sqrt((squares - total**2 / count).clip(0) / lengths)
    follows = np.flatnonzero(np.abs(edges[1:, 0] - edges[:-1, 1]) < _TOUCHING)
    spread = math.hypot(_relative_spread(sizes), _relative_spread(lengths))
    bounds = np.column_stack([start[whole], stop[whole]]).ravel()
    velocity = np.nan_to_num(np.diff(x, append=[np.nan, np.nan]))
    peaks = (np.maximum.reduceat(sign * velocity, bounds)[::2] for sign in (1, -1))
    rising, falling = (_randomness(peak[follows], peak[follows + 1]) for peak in peaks)
    return Variation(spread, float(np.fmin(rising, falling)))


def _relative_spread(values: Floats) -> float:
    # Half the range of the middle 68% is the SD of a normal variable, and ignores stray beats.
    low, median, high = np.quantile(values, [0.16, 0.5, 0.84])
    return float((high - low) / 2 / median) if median else math.nan


def _randomness(peaks: Floats, next_peaks: Floats) -> float:
    if len(peaks) < MIN_PAIRS:
        return math.nan
    order = np.argsort(peaks, kind="stable")
    u, v = peaks[order], next_peaks[order]
    width = u[2:] - u[:-2]
    share = np.divide(u[1:-1] - u[:-2], width, out=np.full(len(width), 0.5), where=width > 0)
    errors = v[1:-1] - (1 - share) * v[:-2] - share * v[2:]
    error = np.median(np.abs(errors) / np.sqrt(1 + share**2 + (1 - share) ** 2))
    chance = np.ptp(np.quantile(v, [0.25, 0.75])) / 2
    return float(error / chance) if chance else math.nan
