"""How closely a trace comes back to itself after each lag."""

import attrs
import numpy as np
from scipy import fft, ndimage

from nystkit import Floats, NotAssessable

MAX_LAG_CYCLES = 100
"""Far enough for any torus to return, since the best of n returns misses by at most 1 / n cycle."""
MAX_LAG_SHARE = 0.55
"""Of the trace's length, so that most of the trace has to bear a return out."""
MIN_OVERLAP_CYCLES = 2.0
"""A lag at which the gaps leave fewer cycles to compare is passed over."""
FIRST_LAG_CYCLES = 0.5
SEARCH_CYCLES = 2.2
"""The best return is sought within this span: over two cycles, so that an orbit whose beats
alternate in size still counts as closed."""
MAX_MEAN_TO_MEDIAN = 2.0
"""A departure counts only as far as the median cycle takes part in it. On a torus all do."""
_TOO_FEW = "too few cycles lie between the gaps to compare them"


@attrs.frozen(eq=False)
class Recurrence:
    """The mismatch between a trace and itself, against the lag.

    The mismatch is the mean squared difference, less the noise's part, over its value for
    unrelated stretches: 0 for an exact repeat, 1 for none. Harmonics repeat with their
    fundamental, so the shape of the waveform plays no part.

    Parameters
    ----------
    lags_cycles, mismatch
        The best return within each `SEARCH_CYCLES`.
    after_one_cycle
        The mismatch of the first return.
    departure, closest_return, return_lag_cycles
        For the lag at which the mismatch has fallen furthest below an earlier level: that level,
        the mismatch, and the lag.
    lasting_return
        The worst of the closest returns at short, middle and long lags.
    """

    lags_cycles: Floats
    mismatch: Floats
    after_one_cycle: float
    departure: float
    closest_return: float
    return_lag_cycles: float
    lasting_return: float


def find_recurrence(
    points: Floats, points_per_cycle: int, noise_variance: float, floor: float
) -> Recurrence:
    """Compare a smoothed trace with itself at every lag, using valid pairs of points only.

    Parameters
    ----------
    floor
        A mismatch too small to mean anything. It keeps ratios of such values near 1.
    """
    known = np.flatnonzero(~np.isnan(points))
    if len(known) < SEARCH_CYCLES * points_per_cycle:
        raise NotAssessable(_TOO_FEW)
    points = points[known[0] : known[-1] + 1]
    valid = ~np.isnan(points)
    x = np.where(valid, points - points[valid].mean(), 0.0)
    count = min(round(MAX_LAG_SHARE * len(x)), MAX_LAG_CYCLES * points_per_cycle)
    size = fft.next_fast_len(len(x) + count, real=True)
    there, value, square = (fft.rfft(part, size) for part in (valid.astype(float), x, x * x))
    pairs, products, energy = (
        fft.irfft((a * b.conj()).real, size)[:count]
        for a, b in ((there, there), (value, value), (square, there))
    )
    enough = pairs >= MIN_OVERLAP_CYCLES * points_per_cycle
    signal = energy - pairs * noise_variance
    usable = enough & (signal > 0)
    plain = 1 - np.divide(products, signal, out=np.zeros(count), where=usable)
    mismatch = _deepened(plain)

    first, width = (round(c * points_per_cycle) for c in (FIRST_LAG_CYCLES, SEARCH_CYCLES))
    # A span with too little overlap anywhere may hide its best return, and would fake a departure.
    seen = np.append(0, np.cumsum(usable[first:]))
    spans = first + np.flatnonzero(seen[width:] - seen[:-width] == width)
    if not len(spans):
        raise NotAssessable(_TOO_FEW)
    best = ndimage.minimum_filter1d(mismatch, width)[spans + width // 2]
    found = int(np.argmin((best + floor) / (np.maximum.accumulate(best) + floor)))
    away, back = (
        int(start + np.argmin(mismatch[start : start + width]))
        for start in spans[[int(np.argmax(best[: found + 1])), found]]
    )
    # One stray movement also raises the mismatch, except at the lags that pair it with a gap.
    typical = _median_mismatch(points, away, points_per_cycle, noise_variance)
    typical -= plain[away] - mismatch[away]
    return Recurrence(
        lags_cycles=(spans + width / 2) / points_per_cycle,
        mismatch=best,
        after_one_cycle=float(mismatch[first : first + points_per_cycle].min()),
        departure=float(max(min(mismatch[away], MAX_MEAN_TO_MEDIAN * typical), best[found])),
        closest_return=float(best[found]),
        return_lag_cycles=back / points_per_cycle,
        lasting_return=float(max(part.min(initial=np.inf) for part in np.array_split(best, 3))),
    )


def _median_mismatch(points: Floats, lag: int, block: int, noise_variance: float) -> float:
    """The mismatch at one lag, in the median block of points."""
    squares = (points[lag:] - points[:-lag]) ** 2 / 2
    squares = squares[~np.isnan(squares)]
    blocks = squares[: len(squares) // block * block].reshape(-1, block).mean(axis=1)
    return float((np.median(blocks) - noise_variance) / (np.nanvar(points) - noise_variance))


def _deepened(mismatch: Floats) -> Floats:
    """Lower each minimum to its parabola's vertex. A sharp waveform returns between two lags."""
    before, here, after = mismatch[:-2], mismatch[1:-1], mismatch[2:]
    low = np.flatnonzero((here < before) & (here < after))
    deepened = mismatch.copy()
    deepened[low + 1] -= (before - after)[low] ** 2 / (8 * (before - 2 * here + after)[low])
    return deepened.clip(0)
