"""Subtracts a moving average from each trace."""

import math

from nystkit import Axis, Context, Eye, Floats, Recording
from nystkit.signal.filters import moving_average
from nystkit_plugins.preprocessors.detrend import DetrendParameters

MIN_CYCLES = 4
"""Fewer would let the average follow the differences between neighbouring cycles."""
MIN_WINDOW_S = 1.0
WINDOW_WITHOUT_CYCLES_S = 5.0
"""One period of the slowest nystagmus, so that none is mistaken for drift."""


def suited_window_s(frequency_hz: float) -> float:
    """A whole number of cycles, over which an oscillation and its harmonics average to zero."""
    if math.isnan(frequency_hz):
        return WINDOW_WITHOUT_CYCLES_S
    return max(MIN_CYCLES, round(MIN_WINDOW_S * frequency_hz)) / frequency_hz


def run(recording: Recording, parameters: DetrendParameters, context: Context) -> Recording:
    """The recording with each eye position less its moving average."""

    def detrended(x: Floats, eye: Eye, axis: Axis) -> Floats:
        window_s = parameters.window_s or suited_window_s(
            context.segmentation(eye, axis).frequency_hz
        )
        return x - moving_average(x, recording.sampling_rate_hz, window_s)

    return recording.map_traces(detrended)
