"""The runs of cycles that follow a periodic orbit most closely."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from nystkit import Floats

RUN_CYCLES = 3
"""One cycle can match the period by chance; three in a row show the orbit being followed."""
RUNS = 3


def closest_runs(intervals_s: Floats, period_s: float) -> list[tuple[int, int, float]]:
    """Up to `RUNS` runs of intervals, closest first, that share no cycle and span no break (NaN).

    Runs are shorter than `RUN_CYCLES` only if the breaks leave none so long.

    Returns
    -------
    list
        For each: its first interval, the one after its last, and the RMS distance of its
        intervals from the period, as a share of the period.
    """
    squares = (intervals_s / period_s - 1) ** 2
    runs: list[tuple[int, int, float]] = []
    for length in range(min(RUN_CYCLES, len(squares)), 0, -1):
        distance = np.sqrt(sliding_window_view(squares, length).mean(axis=1))
        while len(runs) < RUNS and not np.isnan(distance).all():
            start = int(np.nanargmin(distance))
            runs.append((start, start + length, float(distance[start])))
            distance[max(start - length + 1, 0) : start + length] = np.nan
        if runs:
            break
    return runs
