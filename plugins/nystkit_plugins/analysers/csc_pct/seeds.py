"""The distinct waveforms among the segmentation's cycles, from which the fit starts."""

import numpy as np
from scipy import ndimage

from nystkit import Floats
from nystkit_plugins.analysers.csc_pct.trains import KNOTS, PHASES, Indices, Waveform

MIN_CYCLES = 5
MIN_SHARE = 0.1
"""A further waveform needs this many cycles, and this share of all, to be more than a mishap."""
SAME_SHAPE = 0.93
"""Waveforms that correlate this well are one. Linear and accelerating jerk reach 0.96; a sinusoid
and a jerk stay under 0.9."""
MIN_PERSISTENCE = 0.8
"""A waveform lasts: this share of cycles is followed by one of its kind. Chance gives about 0.5."""
MAX_POINTS = 250_000
"""Of all resampled cycles together. A long recording lends only some of its cycles."""
PARTS = 16
"""Cycles are told apart by their means over this many parts."""
TURN_TOLERANCE = 0.04
"""A quick phase ends where it comes within this share of its extreme, not somewhere on the
foveation that follows."""


def first_waveforms(x: Floats, spans: Floats, directions: Floats) -> tuple[Waveform, ...]:
    """One waveform for each distinct kind of cycle.

    Parameters
    ----------
    spans, directions
        Each cycle's onset and end in samples, shape (n, 2), and the sign of its quick phase.
    """
    points = PARTS * max(int(np.median(np.diff(spans))) // PARTS, 8)
    stride = -(-len(spans) * points // MAX_POINTS)
    spans, directions = spans[::stride], directions[::stride]
    lengths = spans[:, 1] - spans[:, 0]
    valid = np.flatnonzero(~np.isnan(x))
    cycles = np.interp(spans[:, :1] + lengths[:, None] * np.linspace(0, 1, points), valid, x[valid])
    cycles -= cycles.mean(axis=1, keepdims=True)
    cycles /= np.maximum(cycles.std(axis=1, keepdims=True), 1e-12)

    groups = [np.flatnonzero(directions == sign) for sign in np.unique(directions)]
    groups.sort(key=len, reverse=True)
    least = max(MIN_CYCLES, MIN_SHARE * len(spans))
    groups[1:] = [group for group in groups[1:] if len(group) >= least]
    return tuple(
        _waveform(
            np.median(cycles[part], axis=0), float(np.median(lengths[part])), directions[part[0]]
        )
        for group in groups
        for part in _split(cycles, group, least)
    )


def similarity(a: Floats, b: Floats) -> float:
    """The correlation of two cycles of one length, at their best alignment."""
    a, b = a - a.mean(), b - b.mean()
    products = np.fft.irfft(np.fft.rfft(a) * np.fft.rfft(b).conj(), len(a))
    return float(products.max() / max(np.linalg.norm(a) * np.linalg.norm(b), 1e-12))


def _split(cycles: Floats, group: Indices, least: float) -> list[Indices]:
    """Halve a group along its main variation, for as long as the halves are distinct and last."""
    if len(group) < 2 * least:
        return [group]
    varied = cycles[group].reshape(len(group), PARTS, -1).mean(axis=2)
    varied -= varied.mean(axis=0)
    scores = varied @ np.linalg.eigh(varied.T @ varied)[1][:, -1]
    side = scores > np.quantile(scores, [MIN_SHARE / 2, 1 - MIN_SHARE / 2]).mean()
    one, other = group[side], group[~side]
    if (
        min(len(one), len(other)) < least
        or np.count_nonzero(np.diff(side)) > 2 * (1 - MIN_PERSISTENCE) * min(len(one), len(other))
        or similarity(cycles[one].mean(axis=0), cycles[other].mean(axis=0)) > SAME_SHAPE
    ):
        return [group]
    return _split(cycles, one, least) + _split(cycles, other, least)


def _waveform(cycle: Floats, period: float, direction: float) -> Waveform:
    """Cut a typical cycle at its turning points. Its first and last point are the same phase."""
    cycle = (cycle - np.linspace(0, cycle[-1] - cycle[0], len(cycle)))[:-1]
    count = len(cycle)
    # Turned so that the first limb rises: against the quick phase, or away from the onset.
    sign = -direction or np.sign(cycle.mean() - cycle[0]) or 1.0
    cycle = ndimage.gaussian_filter1d(sign * cycle, 0.5 if direction else count / 64, mode="wrap")
    cycle = (cycle - cycle.min()) / max(np.ptp(cycle), 1e-12)
    start, turn = int(cycle.argmin()), int(cycle.argmax())
    if direction:
        fall = np.roll(cycle, -turn)
        end = int(np.argmax(fall <= TURN_TOLERANCE))
        start, turn = turn + end, turn + int(np.flatnonzero(fall[:end] >= 1 - TURN_TOLERANCE)[-1])
    out = (turn - start) % count
    at = start + np.interp(PHASES, [0, 1, 2], [0, out, count])
    points = np.interp(at, np.arange(count), cycle, period=count)
    shape = (points - points[0]) / (points[KNOTS[0]] - points[0])
    shape[KNOTS[0] :] = 1 - shape[KNOTS[0] :]
    return Waveform(shape, float(sign), (period * out / count, period * (1 - out / count)))
