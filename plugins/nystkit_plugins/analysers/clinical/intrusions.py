"""Square-wave intrusions: a saccade takes the eye off the target and another brings it back."""

import numpy as np
import polars as pl
from scipy import special

from nystkit import Floats, Measure
from nystkit_plugins.analysers.clinical.intervals import MIN_CYCLES, median_of

PAUSE_S = (0.05, 0.5)
"""The time between the two saccades."""
SIZE_RATIO = 2.0
"""The return matches the saccade away to within this factor."""
LARGEST_DEG = 5.0
"""Larger pairs are mostly glances."""


def find_intrusions(spans_s: Floats, sizes_deg: Floats, least_deg: float) -> pl.DataFrame:
    """Pair saccades that follow each other, each at most once, into BIDS events."""
    # Smaller saccades can be part of no pair, and must not come between the two of one.
    kept = np.abs(sizes_deg) >= least_deg / SIZE_RATIO
    spans_s, sizes_deg = spans_s[kept], sizes_deg[kept]
    pauses_s, returns = spans_s[1:, 0] - spans_s[:-1, 1], -sizes_deg[1:] / sizes_deg[:-1]
    amplitudes = np.abs(np.diff(sizes_deg)) / 2
    paired = (
        (PAUSE_S[0] <= pauses_s)
        & (pauses_s <= PAUSE_S[1])
        & (returns >= 1 / SIZE_RATIO)
        & (returns <= SIZE_RATIO)
        & (least_deg <= amplitudes)
        & (amplitudes <= LARGEST_DEG)
    )
    for k in np.flatnonzero(paired[:-1]).tolist():
        paired[k + 1] &= not paired[k]
    away = np.flatnonzero(paired)
    return pl.DataFrame(
        {
            "onset": spans_s[away, 0],
            "duration": spans_s[away + 1, 1] - spans_s[away, 0],
            "amplitude": amplitudes[away] * np.sign(sizes_deg[away]),
        }
    )


def intrusion_measures(intrusions: pl.DataFrame, valid_s: float) -> list[Measure]:
    """The rate, with its Poisson interval, and the median size."""
    count, minutes = len(intrusions), valid_s / 60
    low = float(special.gammaincinv(count, 0.025)) if count else 0.0
    high = float(special.gammaincinv(count + 1, 0.975))
    rate = Measure("intrusion_rate", count / minutes, ci=(low / minutes, high / minutes))
    if count < MIN_CYCLES:
        return [rate, Measure.not_assessable("intrusion_amplitude", "fewer than two intrusions")]
    sizes = np.abs(intrusions["amplitude"].to_numpy())
    return [rate, median_of(sizes).measure("intrusion_amplitude")]
