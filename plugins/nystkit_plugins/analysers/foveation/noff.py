"""The nystagmus optimal fixation function (NOFF) of Felius and colleagues."""

import numpy as np
from numpy.typing import NDArray

from nystkit import Floats, NotAssessable
from nystkit.signal.foveal import RATE_HZ, derivative
from nystkit_plugins.analysers.foveation.periods import noff_periods

WINDOW_S = 4.0
STEP_S = 0.5
MIN_VALID_SHARE = 0.75
"""Missing samples count as not foveating, so some window must be mostly whole."""


def _middle(ordered: Floats) -> float:
    return float(ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2


def _densest(ordered: Floats, half_width: float) -> list[float]:
    """The middle of the span that holds the most values. Of equal spans, the first and the last."""
    stops = np.searchsorted(ordered, ordered + 2 * half_width, "right")
    counts = stops - np.arange(len(ordered))
    best = np.flatnonzero(counts == counts.max())
    return [float(ordered[i] + ordered[stops[i] - 1]) / 2 for i in {best[0], best[-1]}]


def best_foveation_share(
    position_deg: Floats,
    position_limit_deg: float = 1.0,
    velocity_limit_deg_s: float = 6.0,
    on_median: bool = False,
) -> float:
    """The largest share of any 4 s that is foveation. NOFF is its log odds.

    Parameters
    ----------
    position_deg
        From `nystkit.signal.foveal.foveal_position`.
    on_median
        Centre each window on its median position, not where its slow samples are densest.
    """
    length, step = round(WINDOW_S * RATE_HZ), round(STEP_S * RATE_HZ)
    missing = np.isnan(position_deg)
    slow = np.abs(derivative(position_deg)) <= velocity_limit_deg_s
    starts = np.arange(0, len(position_deg) - length + 1, step)

    def counts(mask: NDArray[np.bool_]) -> NDArray[np.intp]:
        total = np.concatenate([[0], np.cumsum(mask)])
        return np.asarray(total[starts + length] - total[starts])

    if not (counts(~missing) >= MIN_VALID_SHARE * length).any():
        raise NotAssessable(
            f"it takes {WINDOW_S:g} s of recording, {MIN_VALID_SHARE:.0%} of them with data"
        )
    # The position limit only takes samples away, so most windows need not be tried.
    bounds, best = counts(noff_periods(slow, missing)), 0
    for number in np.argsort(-bounds).tolist():
        if bounds[number] <= best:
            break
        window = slice(starts[number], starts[number] + length)
        x, lost = position_deg[window], missing[window]
        ordered = np.sort(x[~lost if on_median else slow[window]])
        for centre in [_middle(ordered)] if on_median else _densest(ordered, position_limit_deg):
            inside = slow[window] & (np.abs(x - centre) <= position_limit_deg)
            best = max(best, int(np.count_nonzero(noff_periods(inside, lost))))
    return best / length
