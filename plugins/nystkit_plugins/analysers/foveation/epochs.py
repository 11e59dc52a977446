"""Groups cycles into the short epochs of steady gaze that NAFX is scored on."""

import numpy as np
from numpy.typing import NDArray

from nystkit import Floats
from nystkit.segmentation import Cycles

MIN_EPOCH_S = 1.0
MIN_CYCLES = 2
MIN_BLIND_S = 0.08
"""The gaze can move unseen within this much missing data."""


def epoch_numbers(
    cycles: Cycles, shifts_s: Floats, missing_s: Floats, epoch_s: float
) -> NDArray[np.intp]:
    """Each cycle's epoch, counted from 0, or -1 if it is in none.

    Parameters
    ----------
    shifts_s
        The times at which the gaze or the target moved. No epoch spans one.
    missing_s
        Spans without data, shape (n, 2). No epoch spans a long one.
    """
    blind_s = missing_s[np.diff(missing_s).ravel() >= MIN_BLIND_S].mean(axis=1)
    breaks_s = np.sort(np.concatenate([shifts_s, blind_s]))
    stretch, at_end = np.searchsorted(breaks_s, [cycles.onset_s, cycles.end_s])
    whole = np.flatnonzero(stretch == at_end)
    onset_s, end_s = cycles.onset_s[whole], cycles.end_s[whole]
    apart = (np.diff(stretch[whole]) > 0) | (onset_s[1:] - end_s[:-1] > epoch_s)
    numbers, count = np.full(len(cycles), -1, dtype=np.intp), 0
    for run in np.split(whole, np.flatnonzero(apart) + 1):
        if len(run) < MIN_CYCLES or cycles.lengths_s[run].sum() < MIN_EPOCH_S:
            continue
        span_s = cycles.end_s[run[-1]] - cycles.onset_s[run[0]]
        parts = int(np.clip(round(span_s / epoch_s), 1, len(run) // MIN_CYCLES))
        numbers[run] = count + np.arange(len(run)) * parts // len(run)
        count += parts
    return numbers
