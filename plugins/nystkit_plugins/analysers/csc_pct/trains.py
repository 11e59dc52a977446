"""The nystagmus as trains of cycles, each a waveform with its own timing and size."""

import functools

import attrs
import numpy as np
from numpy.typing import NDArray

from nystkit import Floats

Indices = NDArray[np.int64]

MAX_QUICK_SHARE = 0.3
"""Of the cycle. The limbs of a pendular waveform, even a skewed one, each take more."""
MIN_SHAPED_SAMPLES = 3.0
"""A briefer quick phase is drawn straight: between its samples, a free shape would overshoot."""
KNOTS = (33, 17)
"""Points on the two limbs of a waveform. The first limb is the slow phase, if there is one."""
LIMB_STARTS = (0, KNOTS[0])
SHAPE_SIZE = sum(KNOTS)
PHASES = np.concatenate([np.linspace(side, side + 1, KNOTS[side]) for side in (0, 1)])
"""Where each point of a shape lies, in limbs."""


@attrs.frozen(eq=False)
class Waveform:
    """One cycle: a limb out to the far turning point, and a limb back. Times are in samples.

    Parameters
    ----------
    shape
        At each of `PHASES`, the share of the limb's way that is done: from 0 to 1, twice.
    swing
        The signed size of the first limb.
    durations
        Of the two limbs.
    """

    shape: Floats
    swing: float
    durations: tuple[float, float]

    @property
    def period(self) -> float:
        """The length of the cycle."""
        return sum(self.durations)

    @property
    def has_quick_phase(self) -> bool:
        """Whether the second limb is a saccade."""
        return bool(self.durations[1] < MAX_QUICK_SHARE * self.period)

    @property
    def is_abrupt(self) -> bool:
        """Whether the quick phase is too brief for the samples to show its shape."""
        return bool(self.has_quick_phase and self.durations[1] < MIN_SHAPED_SAMPLES)

    def sample(self, times: Floats, split: Floats | float, length: Floats | float) -> Floats:
        """Positions about the middle of the swing, for a cycle whose limbs meet at `split`."""
        phase = np.where(times < split, times / split, 1 + (times - split) / (length - split))
        away = np.concatenate([self.shape[: KNOTS[0]], 1 - self.shape[KNOTS[0] :]])
        return np.asarray(self.swing * (np.interp(phase, PHASES, away) - 0.5))

    def cycle(self, points: int) -> Floats:
        """One typical cycle at evenly spaced times."""
        times = np.arange(points) * (self.period / points)
        return self.sample(times, self.durations[0], self.period)


@attrs.frozen(eq=False)
class Trains:
    """The turning points of all cycles, in time order. A train of n cycles has 2n + 1 of them.

    Parameters
    ----------
    times, levels
        When each comes, in samples, and the position there.
    kinds
        The index of its train's waveform.
    sides
        0 where a cycle starts or ends, and 1 where its limbs meet.
    joined
        Whether a limb runs on to the next point: False at the end of a train.
    """

    waveforms: tuple[Waveform, ...]
    times: Floats
    levels: Floats
    kinds: Indices
    sides: Indices
    joined: NDArray[np.bool_]

    @property
    def cycles(self) -> Indices:
        """The index of each cycle's first point."""
        return np.flatnonzero(self.sides == 1) - 1

    @functools.cached_property
    def edges(self) -> Floats:
        """The times at which a train starts or ends."""
        return self.times[~self.joined | ~np.roll(self.joined, 1)]

    def render(self, times: Floats, centred: bool = False) -> Floats:
        """Positions at increasing times; 0 between trains. `centred` gives waveforms mean 0."""
        limbs = np.flatnonzero(self.joined)
        sides, kinds = self.sides[limbs], self.kinds[limbs]
        # Only the points of a limb's own side are kept, which leaves them in time order.
        own = (np.arange(SHAPE_SIZE) >= KNOTS[0]) == sides[:, None]
        at = self.times[limbs, None] + np.diff(self.times)[limbs, None] * (PHASES - sides[:, None])
        shapes = np.array([waveform.shape for waveform in self.waveforms])[kinds]
        positions = self.levels[limbs, None] + np.diff(self.levels)[limbs, None] * shapes
        if centred:
            positions -= np.array([w.cycle(256).mean() for w in self.waveforms])[kinds, None]
        rendered: Floats = np.interp(times, at[own], positions[own])
        bounds = np.searchsorted(times, np.concatenate([[-np.inf], self.edges, [np.inf]]))
        for first, stop in bounds.reshape(-1, 2).tolist():
            rendered[first:stop] = 0
        return rendered
