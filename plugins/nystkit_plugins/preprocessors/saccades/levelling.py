"""Joins the pieces of a trace between its gaze shifts at one level."""

import numpy as np

from nystkit import Floats
from nystkit.segmentation import Segmentation
from nystkit.signal.gaps import runs_to_mask

_ON_SAMPLE = 1e-6
"""Keeps a time that lies on a sample from moving with rounding."""


def without_gaze_shifts(x: Floats, sampling_rate_hz: float, found: Segmentation) -> Floats:
    """Blank each gaze shift, and move what follows back by its size.

    A shift that a gap hides is taken out too.

    Parameters
    ----------
    x
        Positions of shape (samples,), NaN where missing, at any rate.
    found
        The segmentation of the same movement.
    """
    edges = np.vstack([found.gaze_shifts, found.hidden_shifts]) * sampling_rate_hz
    # The samples that bound a saccade hold its slow start and end; those of a gap are sound.
    margin = np.arange(len(edges)) < len(found.gaze_shifts)
    firsts = np.floor(edges[:, 0] + _ON_SAMPLE).astype(np.intp) + 1 - margin
    stops = np.ceil(edges[:, 1] - _ON_SAMPLE).astype(np.intp) + margin
    sizes = np.concatenate([found.gaze_shift_sizes, found.hidden_shift_sizes])
    gaze = np.cumsum(np.bincount(firsts, sizes, len(x))[: len(x)])
    return np.where(runs_to_mask(np.column_stack([firsts, stops]), len(x)), np.nan, x - gaze)
