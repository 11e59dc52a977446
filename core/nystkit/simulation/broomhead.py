"""The saccadic model of Broomhead, Akman and colleagues, whose faults make nystagmus."""

import functools
import math

import attrs
import numpy as np
from numpy.typing import ArrayLike

from nystkit.errors import UsageError
from nystkit.recording import Floats

PLANT_SLOW_S = 0.15
PLANT_FAST_S = 0.012
INTEGRATOR_S = 25.0
SETTLING_S = 3.0
"""The named parameter sets reach their limit cycle well within this time."""
CYCLE_STEP_S = 1e-4


@attrs.frozen
class Broomhead:
    """The model's parameters.

    Parameters
    ----------
    off_gain, off_range_deg
        The size and range of the burst cells' braking response (the papers' alpha and beta).
    response_s
        The burst cells' response time (epsilon).
    initial_error_deg
        The motor error at the start (m0).
    inhibition
        Between the left and right burst cells (gamma).
    on_gain, on_range_deg
        The size and range of their driving response (alpha' and beta').
    """

    off_gain: float
    off_range_deg: float
    response_s: float
    initial_error_deg: float
    inhibition: float = 0.05
    on_gain: float = 600.0
    on_range_deg: float = 9.0


BROOMHEAD = {
    "right_jerk_foveating": Broomhead(120, 1.5, 0.0045, 1),
    "right_jerk_foveating_small": Broomhead(110, 1.5, 0.0035, 2),
    "right_jerk_rounded": Broomhead(270, 3.5, 0.0035, 2),
    "left_jerk": Broomhead(240, 3, 0.004, -10),
    "left_jerk_foveating": Broomhead(240, 3, 0.0048, -10),
    "bidirectional_large": Broomhead(240, 3, 0.006, -10),
    "bidirectional_small": Broomhead(110, 1.5, 0.0065, 2),
    "pendular": Broomhead(110, 1.5, 0.05, 2),
    "pendular_large": Broomhead(240, 3, 0.06, -10),
    "pendular_asymmetric": Broomhead(210, 1.5, 0.002, 2),
}
"""Parameter sets that oscillate, named for their waveform."""


def _states(model: Broomhead, times_s: Floats) -> Floats:
    from scipy.integrate import odeint

    damping = 1 / PLANT_SLOW_S + 1 / PLANT_FAST_S

    def drive(error: float) -> float:
        if error > 0:
            return model.on_gain * (1 - math.exp(-error / model.on_range_deg))
        scaled = error / model.off_range_deg
        return -model.off_gain * scaled * math.exp(scaled)

    def slopes(state: Floats, _: float) -> tuple[float, ...]:
        gaze, velocity, held, right, left, error = state.tolist()
        burst = right - left
        return (
            velocity,
            damping * (burst - velocity) + (held - gaze) / (PLANT_SLOW_S * PLANT_FAST_S),
            burst - held / INTEGRATOR_S,
            (drive(error) - right * (1 + model.inhibition * left**2)) / model.response_s,
            (drive(-error) - left * (1 + model.inhibition * right**2)) / model.response_s,
            -burst,
        )

    start = [0, 0, 0, 0, 0, model.initial_error_deg]
    grid_s = np.concatenate([[0.0], times_s])
    return np.asarray(odeint(slopes, start, grid_s, rtol=1e-8, atol=1e-8, mxstep=10**7))[1:]


def broomhead_gaze(model: Broomhead, times_s: ArrayLike) -> Floats:
    """Gaze in degrees at rising times from 0 s, transient included.

    ``Broomhead(20, 3, 0.001, 10)`` makes a normal saccade of 10 degrees.
    """
    return _states(model, np.asarray(times_s, dtype=np.float64))[:, 0]


@functools.lru_cache(maxsize=64)
def limit_cycle(model: Broomhead) -> tuple[Floats, Floats]:
    """Gaze and motor error over one settled cycle, ends included, every `CYCLE_STEP_S`."""
    states = _states(model, np.arange(SETTLING_S, 2 * SETTLING_S, CYCLE_STEP_S, dtype=np.float64))
    gaze, error = states[:, 0], states[:, 5]
    # Mirrored parameters must start at mirrored points of the cycle.
    side = error * math.copysign(1, model.initial_error_deg)
    high = side > side.min() + 0.9 * np.ptp(side)
    starts = np.flatnonzero(high[1:] & ~high[:-1])
    if len(starts) < 2 or np.ptp(error) < 1e-3:
        raise UsageError(
            f"{model} does not oscillate", "Use a set in BROOMHEAD, or call broomhead_gaze."
        )
    cycle = slice(starts[-2], starts[-1] + 1)
    gaze = gaze[cycle]
    # The leaky integrator lets the baseline decay, which would leave the cycle open.
    return gaze - np.linspace(gaze[0], gaze[-1], len(gaze)), error[cycle]
