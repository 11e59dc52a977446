"""So's fixed-point transform of a series of intervals, for the data and for shuffled copies."""

import attrs
import numpy as np
from numpy.typing import NDArray

from nystkit import Floats
from nystkit.signal.kernel import kernel

Singles = NDArray[np.float32]

BENDS = (-1.5, -0.9, -0.3, 0.3, 0.9, 1.5)
"""Values of So's k, in units of one over the intervals' spread. A true fixed point stays put
whatever k is, and false peaks smear. An even grid over So's range replaces random draws."""

_TINY = np.float32(1e-30)
_LANES = 16
"""Arrays are padded to a multiple of this, or a short one would miss the vectorised loop."""


@attrs.frozen
class Bins:
    """`count` equal bins, the first of which starts at `start_s`, and the intervals' robust SD."""

    start_s: float
    width_s: float
    count: int
    spread_s: float

    @property
    def centres_s(self) -> Floats:
        """The middle of each bin."""
        return self.start_s + self.width_s * (np.arange(self.count, dtype=np.float64) + 0.5)


def triples(intervals_s: Floats) -> Floats:
    """Each three intervals in a row, shape (3, n). NaN marks a break, which none spans."""
    rows = np.stack([intervals_s[:-2], intervals_s[1:-1], intervals_s[2:]])
    whole: Floats = rows[:, ~np.isnan(rows).any(axis=0)]
    return whole


def fixed_point_estimates(intervals_s: Floats, spread_s: float) -> Floats:
    """The period that each three successive intervals point to (So et al. 1996).

    With slope s = (q2 - q1) / (q1 - q0) + k (q1 - q0), it is (q1 - s q0) / (1 - s).

    Returns
    -------
    numpy.ndarray
        Shape (len(BENDS), triples), in seconds. Infinite where the slope is 1.
    """
    first, second, third = triples(intervals_s)
    step = second - first
    gain = 1 - np.array(BENDS)[:, None] / spread_s * step
    with np.errstate(divide="ignore", invalid="ignore"):
        shift = np.where(step == 0, 0, step**2 / (gain * step - (third - second)))
    estimates: Floats = first + shift
    return estimates


def transformed_histograms(
    intervals_s: Floats, bins: Bins, surrogates: int, seed: int
) -> NDArray[np.int32]:
    """Histograms of `fixed_point_estimates`: row 0 for the data, then one for each shuffle.

    Shuffling moves the intervals and leaves the breaks (NaN) in place, so that every row rests
    on the same number of triples. Time is linear in the intervals; they are held only once.
    """
    places = np.flatnonzero(~np.isnan(intervals_s))
    padded = -(-max(len(places) - 2, 0) // _LANES) * _LANES
    values, whole = np.zeros((2, padded + 2), np.float32)
    # In units of bins, from 1: cell 0 and the last cell take what falls outside.
    values[: len(places)] = (intervals_s[places] - bins.start_s) / bins.width_s + 1
    whole[: max(len(places) - 2, 0)] = places[2:] - places[:-2] == 2
    bends = (np.array(BENDS) * bins.width_s / bins.spread_s).astype(np.float32)
    counts = np.zeros((surrogates + 1, bins.count + 2), np.int32)
    state = np.random.SeedSequence(seed).generate_state(1, np.uint64).astype(np.uint64)
    cells = np.empty((len(BENDS), padded), np.uint32)
    _count(values, whole, len(places), bends, state, cells, counts)
    return counts[:, 1:-1]


@kernel
def shuffle(values: Singles, state: NDArray[np.uint64]) -> None:
    """Fisher-Yates in place. `state` holds the one word of a 64-bit congruential generator.

    Only the word's top half is used, and numpy's generators take several times as long.
    """
    word = state[0]
    for i in range(len(values) - 1, 0, -1):
        word = word * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
        j = ((word >> np.uint64(32)) * np.uint64(i + 1)) >> np.uint64(32)
        values[np.uint64(i)], values[j] = values[j], values[np.uint64(i)]
    state[0] = word


@kernel
def _count(
    values: Singles,
    whole: Singles,
    length: int,
    bends: Singles,
    state: NDArray[np.uint64],
    cells: NDArray[np.uint32],
    counts: NDArray[np.int32],
) -> None:
    zero, last = np.float32(0), np.float32(counts.shape[1] - 1)
    shuffled = values[:length]
    for row in range(len(counts)):
        for k in range(len(bends)):
            bend = bends[k]
            for i in range(cells.shape[1]):
                step = values[i + 1] - values[i]
                square = step * step
                divisor = step - (values[i + 2] - values[i + 1]) - bend * square
                estimate = values[i] + square / (divisor if divisor != zero else _TINY)
                estimate = estimate if estimate > zero else zero
                estimate = estimate if estimate < last else last
                cells[k, i] = np.int32(estimate * whole[i])
        # Counting has a loop of its own, so that the arithmetic above is vectorised.
        for k in range(len(BENDS)):
            for i in range(np.uint64(max(length - 2, 0))):
                counts[row, cells[k, i]] += 1
        shuffle(shuffled, state)
