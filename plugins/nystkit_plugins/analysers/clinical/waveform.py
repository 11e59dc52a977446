"""The average cycle, and the class of waveform that it belongs to."""

import numpy as np

from nystkit import Floats
from nystkit.segmentation import Cycles

PHASES = np.linspace(0, 1, 101)
MAX_CYCLES = 300
"""More make the average no better."""
GLIDE_SHARE = 0.2
"""In a pseudo-cycloid, the eye glides on for this share of the amplitude after the quick phase."""
STILL_SHARE = 0.06
EXTENDED_SHARE = 0.3
"""Foveation is extended where the eye stays within that share of the amplitude, for this share of
the cycle, after the quick phase. A parabola does so for 0.22."""
SECOND_HARMONIC = 0.1
"""Of the fundamental: an asymmetric pendular waveform has more, and a sinusoid none."""
THIRD_HARMONIC = 0.075
"""A triangle has 0.11, in step with its peaks."""


def cycle_shapes(x: Floats, sampling_rate_hz: float, cycles: Cycles) -> Floats:
    """Cycles at the `PHASES`, about their means, turned to beat the commoner way: shape (n, 101).

    Those with a gap are left out.
    """
    cycles = cycles[np.arange(0, len(cycles), 1 + len(cycles) // MAX_CYCLES)]
    places = (cycles.onset_s[:, None] + cycles.lengths_s[:, None] * PHASES) * sampling_rate_hz
    before = np.floor(places).astype(np.intp).clip(0, len(x) - 2)
    shapes = x[before] + (x[before + 1] - x[before]) * (places - before)
    ways = np.where(cycles.direction * (cycles.direction.sum() or cycles.direction[:1]) < 0, -1, 1)
    shapes = ways[:, None] * (shapes - shapes.mean(axis=1, keepdims=True))
    whole: Floats = shapes[~np.isnan(shapes).any(axis=1)]
    return whole


def _pendular_class(mean: Floats) -> str:
    _, first, second, third = np.fft.rfft((mean - PHASES * (mean[-1] - mean[0]))[:-1])[:4]
    if abs(second) > SECOND_HARMONIC * abs(first):
        return "asymmetric_pendular"
    in_step = (third * (abs(first) / first) ** 3).real
    return "triangular" if in_step > THIRD_HARMONIC * abs(first) else "pendular"


def _jerk_class(mean: Floats, direction: float) -> str:
    # A median over a twentieth of the cycle keeps the noise of single phases out.
    path = np.median(np.lib.stride_tricks.sliding_window_view(direction * mean, 5), axis=1)
    size = float(np.ptp(mean))
    slow = path[: np.argmin(path) + 1]
    if slow.max() - slow[0] > GLIDE_SHARE * size:
        return "pseudo_cycloid"
    still = np.count_nonzero(slow > np.median(np.sort(slow)[-5:]) - STILL_SHARE * size)
    return "jerk_extended_foveation" if still + 2 > EXTENDED_SHARE * len(PHASES) else "jerk"


def waveform_class(family: str, mean: Floats, direction: float) -> str:
    """The class of an average cycle, after the names of Dell'Osso and Daroff."""
    if family == "pendular":
        return _pendular_class(mean)
    return _jerk_class(mean, direction) if family == "jerk" else family
