"""Where the eye was, and how it drifted."""

import numpy as np

from nystkit import Floats, Measure
from nystkit.segmentation import Segmentation
from nystkit.signal.gaps import runs_to_mask
from nystkit.signal.spans import SpanSamples

STEP_S = 0.1
"""Without cycles, drift is read from means over this long, which fit between saccades."""


def _drift(x: Floats, sampling_rate_hz: float, found: Segmentation) -> Measure:
    if found.finding == "present":
        spans_s = np.column_stack([found.cycles.onset_s, found.cycles.end_s])
    else:
        edges_s = np.arange(int(len(x) / sampling_rate_hz / STEP_S) + 1) * STEP_S
        spans_s = np.column_stack([edges_s[:-1], edges_s[1:]])
        shifts = np.round(found.gaze_shifts * sampling_rate_hz).astype(np.intp) + np.array([0, 1])
        x = np.where(runs_to_mask(shifts, len(x)), np.nan, x)
    inside = SpanSamples.within(spans_s, sampling_rate_hz, len(x))
    moves, steps_s = np.diff(inside.means(x[inside.places])), np.diff(spans_s.mean(axis=1))
    usable = (spans_s[1:, 0] == spans_s[:-1, 1]) & ~np.isnan(moves)
    if not usable.any():
        return Measure.not_assessable("drift", "gaps and gaze shifts leave no steady stretch")
    return Measure("drift", moves[usable].sum() / steps_s[usable].sum())


def position_measures(x: Floats, sampling_rate_hz: float, found: Segmentation) -> list[Measure]:
    """The mean and SD of the position, and the drift."""
    valid = x[~np.isnan(x)]
    return [
        Measure("position_mean", valid.mean()),
        Measure("position_sd", valid.std(ddof=1)),
        _drift(x, sampling_rate_hz, found),
    ]
