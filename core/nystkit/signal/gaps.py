"""Runs of samples, and the gaps between them."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from nystkit.recording import Floats


def true_runs(mask: NDArray[np.bool_]) -> NDArray[np.intp]:
    """The start and stop index of each run of True, with shape (runs, 2). Stops are exclusive."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)


def runs_to_mask(runs: NDArray[np.intp], length: int) -> NDArray[np.bool_]:
    """True within any of the (start, stop) runs, which may overlap or reach past the ends."""
    mask = np.zeros(length, dtype=np.bool_)
    for start, stop in runs.clip(0, length).tolist():
        mask[start:stop] = True
    return mask


def valid_runs(x: Floats, min_length: int = 1) -> NDArray[np.intp]:
    """The (start, stop) of each stretch without NaN that has at least `min_length` samples."""
    runs = true_runs(~np.isnan(x))
    return runs[runs[:, 1] - runs[:, 0] >= min_length]


def map_runs(x: Floats, change: Callable[[Floats], Floats], min_length: int = 1) -> Floats:
    """Apply `change` to each valid stretch alone. Shorter stretches become NaN."""
    changed = np.full(len(x), np.nan)
    for start, stop in valid_runs(x, min_length).tolist():
        changed[start:stop] = change(x[start:stop])
    return changed
