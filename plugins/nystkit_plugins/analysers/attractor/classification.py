"""The class of an oscillation's attractor, from how it repeats."""

import math
from typing import Literal, TypeAlias

import attrs
import numpy as np

from nystkit import Floats, NotAssessable
from nystkit.signal.cycle_scale import cycle_points, passed_noise, smooth
from nystkit_plugins.analysers.attractor.recurrence import Recurrence, find_recurrence
from nystkit_plugins.analysers.attractor.variation import Variation, cycle_variation

POINTS_PER_CYCLE = 50
CUTOFF = 5.0
"""Of the oscillation's frequency: room for a second, faster rhythm, but for little noise."""
MOVE_POINTS = POINTS_PER_CYCLE // 5
"""Movements over a fifth of a cycle are compared, not positions. They keep the oscillation but
not the remains of drift and gaze shifts, and the smoothed noise is independent this far apart."""
MIN_CYCLES = 6.0
"""Fewer cannot show a departure and a return."""
MAX_NOISE = 0.5
"""The noise's share of the RMS after smoothing, beyond which it would decide the class."""
CLOSED_MISMATCH = 0.02
"""A trace that never differs from its past by more than this repeats. A second rhythm of a tenth
of the first one's size reaches it."""
MISMATCH_FLOOR = 0.002
"""What smoothing at gaps and errors in the noise's level leave of an exact repeat."""
MAX_RETURN_SHARE = 0.11
"""A torus comes back to within this share of its departure. Chaos that keeps its phase, such as
Rössler's, comes back to about a third."""
MAX_LASTING_SHARE = 0.25
"""Small saccades blur a torus's returns, but equally at every lag, whereas those of chaos fade.
So a shallower return counts if it is seen at short, middle and long lags alike."""
CHANCE_SHARE, DRIFT_MISMATCH = 0.5, 0.005
"""Random jitter adds up, so by chance it returns at best about as closely as after one cycle. A
torus returns to within this share of that, give or take what drift leaves in a trace."""
MAX_SPREAD = 0.2
"""Sizes and lengths that each vary by 14% are still one noisy loop."""
MIN_CHAOTIC_SPREAD, MAX_CHAOTIC_RANDOMNESS = 0.08, 0.45
"""Less variation than that is still chaos if it is plain to see and follows a rule."""
UNRELATED_MISMATCH = 0.7
"""A trace that differs this much from itself one cycle later has no cycle to speak of."""

Label: TypeAlias = Literal["limit_cycle", "torus", "nonperiodic"]


@attrs.frozen(eq=False)
class Classification:
    """The class, its evidence, and the smoothed trace at `POINTS_PER_CYCLE` that gave it."""

    label: Label
    explanation: str
    variation: Variation
    recurrence: Recurrence
    points: Floats


def classify(
    x: Floats,
    sampling_rate_hz: float,
    frequency_hz: float,
    noise: float,
    cycles_s: Floats,
    *,
    jerk: bool = False,
) -> Classification:
    """Class an oscillation by whether it repeats, returns, keeps its cycle, or does none of these.

    Parameters
    ----------
    x
        Shape (n,), without drift or gaze shifts, NaN where missing.
    frequency_hz
        The oscillation's typical frequency.
    noise
        The SD of the tracker's noise, taken to be white.
    cycles_s
        Shape (cycles, 2): the onset and the length of each whole cycle.
    jerk
        Whether it has quick phases. One that falls between two samples seems up to half a sample
        early or late, in a rhythm of its own that is not the eye's.
    """
    rate_hz = POINTS_PER_CYCLE * frequency_hz
    points = cycle_points(x, sampling_rate_hz, frequency_hz, POINTS_PER_CYCLE)
    points = smooth(points, CUTOFF / POINTS_PER_CYCLE)
    cycles = np.count_nonzero(~np.isnan(points)) / POINTS_PER_CYCLE
    if cycles < MIN_CYCLES:
        raise NotAssessable(f"only {cycles:.1f} cycles of valid data; it takes {MIN_CYCLES:g}")
    noise_variance = passed_noise(noise**2 / sampling_rate_hz, CUTOFF * frequency_hz)
    if noise_variance > MAX_NOISE**2 * np.nanvar(points):
        raise NotAssessable("the tracker's noise hides the waveform")
    moves = points[MOVE_POINTS:] - points[:-MOVE_POINTS]
    recurrence = find_recurrence(moves, POINTS_PER_CYCLE, 2 * noise_variance, MISMATCH_FLOOR)
    variation = cycle_variation(points, cycles_s * rate_hz)
    least_departure = CLOSED_MISMATCH
    if jerk:
        half_sample = np.diff(moves) * rate_hz / sampling_rate_hz / 2
        least_departure += float(np.nanvar(half_sample) / (2 * np.nanvar(moves)))
    label, explanation = _decide(recurrence, variation, least_departure)
    return Classification(label, explanation, variation, recurrence, points)


def _decide(
    recurrence: Recurrence, variation: Variation, least_departure: float
) -> tuple[Label, str]:
    if recurrence.mismatch.max() <= CLOSED_MISMATCH:
        return "limit_cycle", "The trace matches its own past at every lag."
    if recurrence.departure > least_departure and (
        _returns(recurrence, recurrence.closest_return, MAX_RETURN_SHARE)
        or _returns(recurrence, recurrence.lasting_return, MAX_LASTING_SHARE)
    ):
        return "torus", "The trace departs from its own past and then returns to it."
    if recurrence.after_one_cycle > UNRELATED_MISMATCH or variation.spread > MAX_SPREAD:
        return "nonperiodic", "The cycles differ widely, and the trace never comes back."
    if math.isnan(variation.spread):
        raise NotAssessable("too few whole cycles lie between the gaps")
    if variation.spread > MIN_CHAOTIC_SPREAD and variation.randomness < MAX_CHAOTIC_RANDOMNESS:
        return "nonperiodic", "Each cycle determines the next, yet the trace never comes back."
    return "limit_cycle", f"The cycles vary by only {variation.spread:.0%}, with no second rhythm."


def _returns(recurrence: Recurrence, mismatch: float, share: float) -> bool:
    deep = mismatch + MISMATCH_FLOOR <= share * (recurrence.departure + MISMATCH_FLOOR)
    return deep and mismatch <= CHANCE_SHARE * recurrence.after_one_cycle + DRIFT_MISMATCH
