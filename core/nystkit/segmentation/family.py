"""Tells a jerk from a pendular oscillation. Times are in samples."""

import attrs
import numpy as np
from numpy.typing import NDArray

from nystkit.recording import Floats
from nystkit.segmentation.average import FRONT_LOADING, MeanSwing
from nystkit.segmentation.model import Family
from nystkit.segmentation.swings import Swings
from nystkit.signal.filters import gaussian

SINE_TRANSIT_CYCLES = 1 / 6
JERK_TRANSIT_RATIO = 1.25
JERK_ABRUPTNESS = (3.1, 3.9)
SACCADE_TRANSIT_S = 0.035
"""A jerk's quick swing is that many times faster than its slow swing. That ratio, times its speed
over a sinusoid's, is its abruptness. A swing too long for a saccade must pass the second limit."""
JERK_OUTLINES = ((0.11, 0.045), (0.06, 0.16))
"""A less abrupt cycle is a jerk if it both leans and has corners. With a quick phase twice as fast
as the slow one, it has at least 0.13 and 0.06; after a long foveation, 0.08 and 0.2. Asymmetric
pendular waveforms lack one of the two."""
TRUSTED_REGULARITY = 0.85
JERK_TIME_RATIO = 1.8
"""Less regular cycles must also take that much longer one way, as smooth chaos can have both."""
SMOOTH_CORNERS = 0.025
RESOLVED_CYCLE_SAMPLES = 20
"""A cycle of that many samples with less is a skewed sinusoid, however far it leans."""
FEWEST_SAMPLES = 8
"""In a cycle with fewer, the samples themselves make corners."""
_PHASES = np.linspace(0, 1, 65)
_HARMONICS = np.arange(2, 7)


@attrs.frozen
class Outline:
    """The harmonics of the average cycle, as shares of its fundamental.

    Parameters
    ----------
    skew
        The part of the second that makes the quick swing steeper; negative if it is the other.
    corners
        The third to the sixth together.
    regularity
        How alike the averaged cycles are, from 0 to 1.
    """

    skew: float = 0.0
    corners: float = np.nan
    regularity: float = 0.0

    @classmethod
    def of(cls, x: Floats, swings: Swings, quick: NDArray[np.intp], length: float) -> "Outline":
        """From the cycles of `x` that start in the middle of the `quick` swings."""
        quick = quick[quick + 2 < len(swings.sizes)]
        starts, ends = swings.middles[quick, None], swings.middles[quick + 2, None]
        y = gaussian(x, length / (2 * len(_PHASES)))
        cycles = np.interp(starts + (ends - starts) * _PHASES, np.arange(len(y)), y)
        total = np.sign(swings.sizes[quick]) @ cycles
        spectrum = np.fft.rfft((total - _PHASES * (total[-1] - total[0]))[:-1])
        if not spectrum[1]:
            return cls()
        shares = spectrum[_HARMONICS] / abs(spectrum[1])
        second = shares[0] * np.exp(-2j * np.angle(spectrum[1]))
        return cls(float(second.imag), float(np.linalg.norm(shares[1:])), swings.regularity)


def family_of(
    quick: MeanSwing, slow: MeanSwing, outline: Outline, length: float, rate_hz: float
) -> tuple[Family, bool]:
    """The kind of waveform, and whether its quick phase lies in the `slow` swing after all.

    The middle of a strongly curved slow phase, or of a pseudo-cycloid's, can be the faster one.
    """
    if outline.corners < SMOOTH_CORNERS and length >= RESOLVED_CYCLE_SAMPLES:
        return "pendular", False
    if min(quick.front_loading, slow.front_loading) > FRONT_LOADING:
        return "bidirectional_jerk", False
    ratio = slow.transit / quick.transit
    abruptness = ratio * SINE_TRANSIT_CYCLES * length / quick.transit
    least = JERK_ABRUPTNESS[bool(quick.transit > SACCADE_TRANSIT_S * rate_hz)]
    if ratio > JERK_TRANSIT_RATIO and abruptness > least:
        return "jerk", False
    if quick.brakes(length) != slow.brakes(length):
        return "jerk", slow.brakes(length)
    if any(
        abs(outline.skew) > skew and outline.corners > corners for skew, corners in JERK_OUTLINES
    ):
        swapped = outline.skew < 0
        times = ((slow.end - slow.start) / (quick.end - quick.start)) ** (-1 if swapped else 1)
        trusted = outline.regularity > TRUSTED_REGULARITY or times > JERK_TIME_RATIO
        if trusted and length >= FEWEST_SAMPLES:
            return "jerk", swapped
    return "pendular", False
