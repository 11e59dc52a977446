"""Movements in continuous time, so that every tracker samples the same one."""

from collections.abc import Callable
from typing import TypeAlias

import attrs
import numpy as np
from scipy.interpolate import CubicSpline

from nystkit.recording import Floats

Curve: TypeAlias = Callable[[Floats], Floats]
"""Position against time, or the share of a movement done against the share of its time."""


def saccadic(u: Floats) -> Floats:
    """The minimum-jerk profile, which peaks at 1.9 times its mean velocity."""
    return u * u * u * (10 + u * (6 * u - 15))


def sinusoidal(u: Floats) -> Floats:
    """Half a cosine, from one turning point to the next."""
    return np.asarray((1 - np.cos(np.pi * u)) / 2)


def saccade_duration_s(size_deg: Floats) -> Floats:
    """The main sequence: 21 ms and 2.2 ms a degree."""
    return np.asarray(0.021 + 0.0022 * np.abs(size_deg))


@attrs.frozen(eq=False)
class Path:
    """Passes through each position at its time, with the `profiles` in turn between them."""

    times_s: Floats
    positions: Floats
    profiles: tuple[Curve, ...]

    def __call__(self, times_s: Floats) -> Floats:
        knot = np.interp(times_s, self.times_s, np.arange(len(self.times_s)))
        leg = np.minimum(knot.astype(np.intp), len(self.times_s) - 2)
        done = knot - leg
        for number, profile in enumerate(self.profiles):
            own = leg % len(self.profiles) == number
            done[own] = profile(done[own])
        return np.asarray(self.positions[leg] + np.diff(self.positions)[leg] * done)


def wander(rng: np.random.Generator, duration_s: float, step_s: float) -> Curve:
    """A smooth random curve of SD about 1 that forgets itself within `step_s`."""
    knots_s = np.arange(-3, duration_s / step_s + 4) * step_s
    return CubicSpline(knots_s, rng.standard_normal(len(knots_s)))


def random_onsets_s(
    rng: np.random.Generator, per_min: float, duration_s: float, rest_s: float
) -> Floats:
    """Poisson times at least `rest_s` apart, none within `rest_s` of the end."""
    if not per_min:
        return np.empty(0)
    mean_s = 60 / per_min
    waits_s = rng.exponential(max(mean_s - rest_s, 0), int(2 * duration_s / mean_s) + 20)
    onsets_s = np.cumsum(rest_s + waits_s)
    return onsets_s[onsets_s < duration_s - rest_s]
