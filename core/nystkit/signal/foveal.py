"""The smoothed position and velocity that foveation is measured on, and when noise forbids it."""

import math

import numpy as np

from nystkit.recording import Floats
from nystkit.signal.cycle_scale import bin_means
from nystkit.signal.filters import lowpass
from nystkit.signal.noise import noise_sd, resolution
from nystkit.signal.resampling import resample

RATE_HZ = 500.0
"""NAFX counts its steps in samples, and its published examples are at this rate."""
CUTOFF_HZ = 20.0
STEP = 3
"""Velocity is the central difference over this many samples to each side."""
VELOCITY_NOISE_GAIN = 388.0
"""The velocity SD that white noise leaves, over its ``SD / sqrt(rate)``."""
NOISE_TIME_S = 0.0155
"""The position SD that white noise leaves, over its velocity SD."""
STAIRCASE_GAIN_HZ = 11.0
"""The velocity SD of a rounded trace that creeps at about ten steps a second, over the step."""
NOISE_RATE_HZ = 200.0
"""Noise is read at this rate, below the filters of most trackers, which would hide it."""
SLOWEST_SHARE = 0.3
"""Noise is read where the eye is slowest: foveations lie there, and quick phases do not."""
MIN_RATE_HZ = 100.0
"""Below this, quick phases alias into the band that is kept."""
MAX_VELOCITY_NOISE_DEG_S = 1.9
"""Past this, noise alone throws a still eye out of the 4 deg/s window over 3% of the time."""


def foveal_position(x: Floats, sampling_rate_hz: float) -> Floats:
    """The trace at `RATE_HZ`, low-passed at `CUTOFF_HZ`."""
    return lowpass(resample(x, sampling_rate_hz, RATE_HZ), RATE_HZ, CUTOFF_HZ)


def derivative(x: Floats) -> Floats:
    """The rate of change per second of a trace at `RATE_HZ`; NaN beside gaps and at the ends."""
    change = np.full(len(x), np.nan)
    change[STEP:-STEP] = (x[2 * STEP :] - x[: -2 * STEP]) * (RATE_HZ / (2 * STEP))
    return change


def velocity_noise(x: Floats, sampling_rate_hz: float) -> float:
    """The SD that noise gives the velocity of `foveal_position`, in units a second."""
    # Whole blocks of samples keep white noise white.
    rate_hz = sampling_rate_hz / max(1, sampling_rate_hz // NOISE_RATE_HZ)
    noise = noise_sd(bin_means(x, sampling_rate_hz, rate_hz), slowest_share=SLOWEST_SHARE)
    white = VELOCITY_NOISE_GAIN * noise / math.sqrt(rate_hz)
    if not (step := resolution(x)):
        return white
    # Noise before the rounding whitens the rounding error. Without it, the error is a staircase.
    dither = max((noise_sd(x) / step) ** 2 - 1 / 12, 0)
    return max(white, STAIRCASE_GAIN_HZ * step * math.exp(-2 * math.pi**2 * dither))


def foveation_obstacle(sampling_rate_hz: float, velocity_noise_deg_s: float) -> str | None:
    """Why a calibrated trace cannot show foveation, or None if it can."""
    if sampling_rate_hz < MIN_RATE_HZ:
        return f"sampled at {sampling_rate_hz:g} Hz; foveation takes {MIN_RATE_HZ:g} Hz or more"
    if not velocity_noise_deg_s <= MAX_VELOCITY_NOISE_DEG_S:
        return (
            f"noise makes a still eye seem to move at {velocity_noise_deg_s:.1f} deg/s; "
            f"foveation takes {MAX_VELOCITY_NOISE_DEG_S:g} deg/s or less"
        )
    return None
