"""Where the trend is free to jump: at gaze shifts, and across gaps."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from nystkit import Floats
from nystkit.signal.filters import running_median
from nystkit.signal.gaps import runs_to_mask, true_runs
from nystkit.signal.noise import MAD_TO_SD

WINDOWS_S = (0.016, 0.048)
"""A step is the difference of the means over a window after and before. The short one finds the
edges of saccades; the long one finds what noise hid from it, such as small or slow shifts."""
DRIFT_WINDOW_S = 0.8
"""The median step over this time is drift or pursuit. It outlasts any saccade or blink."""
PEAK_SDS = 4.5
FLANK_SDS = 1.0
"""A gaze shift passes the first of these somewhere, and lasts while it stays above the second."""
MIN_STEP_SD = 0.005
"""In amplitudes. On a clean trace, steps far below the nystagmus are not worth a break."""
MAX_BRIDGED_S = 0.02
"""A longer gap can hide a whole saccade."""


def find_shifts(
    x: Floats, nystagmus: Floats, rate_hz: float, tolerance: float
) -> NDArray[np.bool_]:
    """True at the samples of each fast movement that the nystagmus does not account for.

    Parameters
    ----------
    tolerance
        The share of the nystagmus' own nearby step by which it may yet be wrong. Without it, a
        quick phase slightly out of place would become a break and never be put right.
    """
    shifts = np.zeros(len(x), dtype=np.bool_)
    for window_s in WINDOWS_S:
        width = max(round(window_s * rate_hz), 1)
        rest = joined_up(x - nystagmus, shifts, rate_hz)
        kept = np.flatnonzero(~np.isnan(rest))
        steps = _steps(rest[kept], width)
        size = round(DRIFT_WINDOW_S * rate_hz / width) | 1
        drift = running_median(steps[::width], size)
        steps = np.abs(steps - np.repeat(drift, width)[: len(steps)])
        spread = max(float(np.median(steps[:: -(-width // 2)])) * MAD_TO_SD, MIN_STEP_SD)
        own = ndimage.maximum_filter1d(np.abs(_steps(nystagmus, width)), 2 * width + 1)
        doubt = tolerance * own[kept]

        runs = true_runs(steps > FLANK_SDS * spread + doubt / 4)
        peaks = np.append(0, np.cumsum(steps > PEAK_SDS * spread + doubt))
        runs = runs[peaks[runs[:, 1]] > peaks[runs[:, 0]]]
        # The two means widen a sudden step by their own length, and a gradual one hardly at all.
        middles, halves = runs.mean(axis=1), np.diff(runs)[:, 0] / 2
        halves = np.sqrt(np.maximum(halves**2 - (width - 1) ** 2, max(width / 2, 1) ** 2))
        spans = kept.take(np.rint([middles - halves, middles + halves]).astype(int).T, mode="clip")
        shifts |= runs_to_mask(spans + np.array([0, 1]), len(x))
    return shifts


def joined_up(x: Floats, shifts: NDArray[np.bool_], rate_hz: float) -> Floats:
    """The trace with NaN in the shifts, and without the jump across any break."""
    gaps, width = np.isnan(x), max(round(WINDOWS_S[0] * rate_hz), 1)
    kept = np.flatnonzero(~(gaps | shifts))
    cuts = np.searchsorted(kept, break_times(gaps, shifts, rate_hz))
    cuts = np.unique(cuts[(cuts > 0) & (cuts < len(kept))])
    # The means on either side of a cut reach no further than the next one.
    first = np.maximum(cuts - width, np.append(0, cuts[:-1]))
    stop = np.minimum(cuts + width, np.append(cuts[1:], len(kept)))
    totals, jumps = np.append(0, np.cumsum(x[kept])), np.zeros(len(kept))
    jumps[cuts] = (totals[stop] - totals[cuts]) / (stop - cuts)
    jumps[cuts] -= (totals[cuts] - totals[first]) / (cuts - first)
    joined = np.full(len(x), np.nan)
    joined[kept] = x[kept] - np.cumsum(jumps)
    return joined


def break_times(gaps: NDArray[np.bool_], shifts: NDArray[np.bool_], rate_hz: float) -> Floats:
    """The middle of each gaze shift and of each gap that is too long to bridge."""
    runs = true_runs(gaps)
    long = runs_to_mask(runs[runs[:, 1] - runs[:, 0] > MAX_BRIDGED_S * rate_hz], len(gaps))
    return np.asarray(true_runs(long | shifts).mean(axis=1) - 0.5)


def _steps(x: Floats, width: int) -> Floats:
    """The mean of the samples just after each sample, less that of those up to it."""
    totals = np.cumsum(np.concatenate([x[:1].repeat(width), x, x[-1:].repeat(width)]))
    sums: Floats = totals[2 * width :] - 2 * totals[width:-width] + totals[: -2 * width]
    return sums / width
