"""Joins the pieces of a trace between its gaze shifts at one level."""

import numpy as np

from nystkit import Floats
from nystkit.segmentation import Segmentation
from nystkit.signal.gaps import runs_to_mask, valid_runs

LEVEL_FROM_HZ = 2.0
"""From this frequency on, the mean over one cycle tells where the gaze is. A slower eye drifts too
far meanwhile, and the saccade's own size tells more."""
LEVEL_SHARE = 0.3
"""Across a gap, a change in that mean by this share of the amplitude is a hidden gaze shift."""
JUMP_SHARE = 1.3
"""So is a jump of this share of the amplitude, which the oscillation cannot make."""
JUMP_NOISE_SD = 6.0


def without_gaze_shifts(x: Floats, sampling_rate_hz: float, found: Segmentation) -> Floats:
    """Blank each gaze shift, and move what follows back by its size.

    A shift that a gap hides is taken out too, where it shows as a change of level.

    Parameters
    ----------
    x
        Positions of shape (samples,), NaN where missing, at any rate.
    found
        The segmentation of the same movement.
    """
    edges = found.gaze_shifts * sampling_rate_hz
    spans = np.column_stack([np.floor(edges[:, 0] + 1e-6) + 1, np.ceil(edges[:, 1] - 1e-6)])
    spans[:, 1] = np.maximum(spans[:, 1], spans[:, 0] + 1)
    x = np.where(runs_to_mask(spans.astype(np.intp), len(x)), np.nan, x)
    pieces = valid_runs(x)
    if len(pieces) < 2:
        return x
    stops, starts = pieces[:-1, 1], pieces[1:, 0]
    within = np.searchsorted(pieces[:, 0], spans[:, 0], side="right")
    shifted = np.bincount(within, minlength=len(pieces) + 1)[1:-1] > 0
    steps = np.bincount(within, found.gaze_shift_sizes, len(pieces) + 1)[1:-1].astype(np.float64)

    amplitude = float(np.median(found.measured.amplitude)) if len(found.measured) else 0.0
    if amplitude or found.finding != "present":
        rest = x[starts] - x[stops - 1] - steps
        steps += np.where(abs(rest) > JUMP_SHARE * amplitude + JUMP_NOISE_SD * found.noise, rest, 0)
    if found.frequency_hz >= LEVEL_FROM_HZ:
        cycle = max(1, round(sampling_rate_hz / found.frequency_hz))
        long = np.diff(pieces)[:, 0] >= cycle
        for k in np.flatnonzero(long[:-1] & long[1:]).tolist():
            change = x[starts[k] : starts[k] + cycle].mean() - x[stops[k] - cycle : stops[k]].mean()
            steps[k] = change if shifted[k] or abs(change) > LEVEL_SHARE * amplitude else 0
    moves = np.zeros(len(x))
    moves[starts] = steps
    return x - np.cumsum(moves)
