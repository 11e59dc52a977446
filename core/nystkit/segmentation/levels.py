"""How far the gaze moved at each break in a trace: a gaze shift, or a gap that may hide one."""

import numpy as np

from nystkit.segmentation.saccades import Saccades
from nystkit.segmentation.samples import Samples

LONGEST_LEVELLING_CYCLE_S = 0.5
"""The mean over a cycle up to this long tells where the gaze is. A slower eye drifts too far
meanwhile, and the saccade's own size tells more."""
LEVEL_SHARE = 0.4
"""Across a gap, a change in that mean by this share of a swing is a hidden gaze shift."""
JUMP_SHARE = 1.6
JUMP_NOISE_SD = 6.0
"""So is a jump that neither the oscillation nor the noise can make."""


def with_hidden_shifts(
    shifts: Saccades, samples: Samples, length: float = np.inf, size: float = 0.0
) -> Saccades:
    """The gaze shifts and those that gaps hide, sized against the oscillation around them.

    Parameters
    ----------
    length, size
        Of a typical cycle, if there is an oscillation.
    """
    x = samples.x
    # A span covers the steps between samples, so a gap's starts at the last sample before it.
    gapped = samples.missing[1:] | samples.missing[:-1]
    met = shifts.overlaps(Saccades.across(gapped, x))
    across = Saccades.across(gapped | shifts[met].mask(len(gapped)), x)
    breaks = shifts[~met].joined(across)
    is_gap = np.isin(breaks.starts, across.starts)
    steps = breaks.steps.copy()
    moved = ~is_gap | (
        np.abs(steps) > JUMP_SHARE * size + JUMP_NOISE_SD * samples.noise + samples.resolution
    )
    if length <= LONGEST_LEVELLING_CYCLE_S * samples.rate_hz:
        cycle = round(length)
        room = np.append(breaks.starts, len(x) - 1) - np.append(0, breaks.ends)
        for k in np.flatnonzero((room[:-1] >= cycle) & (room[1:] >= cycle)).tolist():
            start, end = breaks.starts[k] + 1, breaks.ends[k]
            steps[k] = x[end : end + cycle].mean() - x[start - cycle : start].mean()
            moved[k] = not is_gap[k] or abs(steps[k]) > LEVEL_SHARE * size
    return Saccades(breaks.starts, breaks.ends, steps)[moved]
