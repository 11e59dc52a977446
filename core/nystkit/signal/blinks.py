"""Finds blinks and artefacts in one eye's positions."""

import numpy as np
from numpy.typing import NDArray

from nystkit.recording import Floats
from nystkit.signal.gaps import runs_to_mask, true_runs


def find_artefacts(
    x: Floats, sampling_rate_hz: float, *, degrees: bool = False, margin_s: float = 0.02
) -> NDArray[np.bool_]:
    """True at each sample to blank. `x` has shape (samples,) or (samples, axes)."""
    gaps = true_runs(np.isnan(x.reshape(len(x), -1)).all(axis=1))
    margin = round((margin_s + 0.05) * sampling_rate_hz)
    return runs_to_mask(gaps + np.array([-margin, margin]), len(x))
