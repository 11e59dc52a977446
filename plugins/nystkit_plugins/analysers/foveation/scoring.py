"""What an analyst does by hand for NAFX: find the foveations, centre them, set the window."""

import attrs
import numpy as np
from numpy.typing import NDArray

from nystkit import Floats
from nystkit.signal.foveal import NOISE_TIME_S, RATE_HZ, derivative
from nystkit_plugins.analysers.foveation import (
    POSITION_LIMITS_DEG,
    VELOCITY_LIMITS_DEG_S,
    FoveationParameters,
)
from nystkit_plugins.analysers.foveation.formula import nafx
from nystkit_plugins.analysers.foveation.periods import nafx_periods

Indices = NDArray[np.intp]

LEVELS = (0.0, 0.5, 1.0)
"""Where in its range a waveform may foveate: at either end or, if bidirectional, in the middle."""
LEVEL_WIDTH = 0.2
"""Of a cycle's range: how far from that level a sample still counts toward its position."""
SLOW_DEG_S = 4.0
"""A sample's weight toward the foveation position is a quarter at this speed."""


@attrs.frozen(eq=False)
class Layout:
    """The samples of the scored cycles, laid end to end.

    Parameters
    ----------
    samples, cycle
        For each, its index in the trace and its cycle.
    starts, epoch
        For each cycle, its first place in `samples` and its epoch.
    firsts
        For each epoch, its first cycle.
    """

    samples: Indices
    cycle: Indices
    starts: Indices
    epoch: Indices
    firsts: Indices

    @classmethod
    def of(cls, spans: Indices, epoch: Indices) -> "Layout":
        """From each cycle's (start, stop) in the trace, and its epoch."""
        lengths = spans[:, 1] - spans[:, 0]
        starts = np.cumsum(lengths) - lengths
        cycle = np.repeat(np.arange(len(spans)), lengths)
        samples = np.arange(len(cycle)) + (spans[:, 0] - starts)[cycle]
        return cls(samples, cycle, starts, epoch, np.flatnonzero(np.diff(epoch, prepend=-1)))

    @property
    def cycle_counts(self) -> Indices:
        """The cycles in each epoch."""
        return np.diff(self.firsts, append=len(self.epoch))


@attrs.frozen(eq=False)
class Motion:
    """Position, velocity and jerk at a layout's samples, and the velocity noise to allow for."""

    position: Floats
    velocity: Floats
    jerk: Floats
    noise_deg_s: float

    @classmethod
    def of(cls, position: Floats, layout: Layout, noise_deg_s: float) -> "Motion":
        """From a whole trace at the foveal rate."""
        velocity = derivative(position)
        jerk = derivative(derivative(velocity))[layout.samples]
        # Cycles that are neighbours only in the layout must not be bridged.
        jerk[:-1][np.diff(layout.samples) > 1] = np.nan
        return cls(position[layout.samples], velocity[layout.samples], jerk, noise_deg_s)


@attrs.frozen(eq=False)
class Score:
    """NAFX in each epoch.

    Parameters
    ----------
    centres_deg, position_limits_deg, velocity_limits_deg_s
        Each epoch's window.
    foveating
        For each sample of the layout.
    sums
        For each cycle, over its foveation samples: their count, then the sum and the sum of
        squares of centred position, and the same of velocity. Shape (5, cycles).
    values
        For each epoch: NAFX, its position-only variant and the foveation time in seconds.
        Shape (3, epochs).
    """

    centres_deg: Floats
    position_limits_deg: Floats
    velocity_limits_deg_s: Floats
    foveating: NDArray[np.bool_]
    sums: Floats
    values: Floats


def spreads(sums: Floats, noise_deg_s: float) -> tuple[Floats, Floats]:
    """The SDs of position and velocity from `Score.sums`, less the noise's variance."""
    count = np.maximum(sums[0], 2)
    position, velocity = (sums[2::2] - sums[1::2] ** 2 / count) / (count - 1)
    position, velocity = position - (noise_deg_s * NOISE_TIME_S) ** 2, velocity - noise_deg_s**2
    return np.sqrt(position.clip(0)), np.sqrt(velocity.clip(0))


def values_from(
    sums: Floats,
    cycle_counts: Indices,
    position_limits_deg: Floats,
    velocity_limits_deg_s: Floats,
    version: int,
    noise_deg_s: float,
) -> Floats:
    """The three `Score.values` from `Score.sums` pooled over groups of cycles."""
    position_sd, velocity_sd = spreads(sums, noise_deg_s)
    time_s, window = sums[0] / RATE_HZ / cycle_counts, (position_limits_deg, velocity_limits_deg_s)
    both = (nafx(position_sd, sd, time_s, *window, version) for sd in (velocity_sd, None))
    return np.array([*both, time_s])


def _foveation_positions(motion: Motion, layout: Layout, level: float) -> Floats:
    """Each cycle's mean position, weighted to its slow samples near one level of its range."""
    x = motion.position
    low, high = np.fmin.reduceat(x, layout.starts), np.fmax.reduceat(x, layout.starts)
    scale = 1 / np.maximum(LEVEL_WIDTH * (high - low), 1e-9)
    off = (x - (low + level * (high - low))[layout.cycle]) * scale[layout.cycle]
    weight = np.exp(-off * off / 2) / (1 + (motion.velocity / SLOW_DEG_S) ** 2) ** 2
    weight = np.fmax(weight, 1e-30)
    return np.asarray(
        np.add.reduceat(weight * x, layout.starts) / np.add.reduceat(weight, layout.starts)
    )


def score(motion: Motion, layout: Layout, level: float, parameters: FoveationParameters) -> Score:
    """Score every epoch, taking the foveations to lie at one of the `LEVELS`."""
    positions = _foveation_positions(motion, layout, level)
    low, high = (f.reduceat(positions, layout.firsts) for f in (np.minimum, np.maximum))
    centres = (low + high) / 2
    grid = np.array(POSITION_LIMITS_DEG)
    limits = grid[np.searchsorted(grid[:-1], (high - low) / 2)]
    if parameters.position_limit_deg:
        limits[:] = parameters.position_limit_deg
    epoch = layout.epoch[layout.cycle]
    x, speed = motion.position - centres[epoch], np.abs(motion.velocity)
    near = np.abs(x) <= limits[epoch]

    fixed = parameters.velocity_limit_deg_s
    most, speeds = np.full(len(centres), -1), np.zeros(len(centres))
    foveating = np.zeros(len(x), dtype=np.bool_)
    for limit in (fixed,) if fixed else VELOCITY_LIMITS_DEG_S:
        periods = nafx_periods(near & (speed <= limit), motion.jerk)
        served = np.logical_or.reduceat(periods, layout.starts)
        counts = np.add.reduceat(served, layout.firsts, dtype=np.intp)
        if (better := counts > most).any():
            most[better], speeds[better] = counts[better], limit
            np.copyto(foveating, periods, where=better[epoch])
        if (most == layout.cycle_counts).all():
            break

    at = np.flatnonzero(foveating & ~np.isnan(speed))
    x, v = x[at], motion.velocity[at]
    terms = (None, x, x * x, v, v * v)
    sums = np.array([np.bincount(layout.cycle[at], t, len(positions)) for t in terms], np.float64)
    pooled, version = np.add.reduceat(sums, layout.firsts, axis=1), parameters.tau_version
    values = values_from(pooled, layout.cycle_counts, limits, speeds, version, motion.noise_deg_s)
    return Score(centres, limits, speeds, foveating, sums, values)
