"""Blinks as trackers see them: a false movement while the lid travels, and often a gap."""

import attrs
import numpy as np

from nystkit.recording import Floats
from nystkit.simulation.paths import Path, random_onsets_s, saccadic, sinusoidal
from nystkit.simulation.settings import Behaviour

DURATION_S = (0.1, 0.35)
EXCURSION_DEG = (6.0, 30.0)
CLOSING_SHARE = (0.25, 0.45)
"""The lid closes faster than it opens."""
HORIZONTAL_SHARE = (0.3, 0.7)


@attrs.frozen(eq=False)
class Blinks:
    """Each blink's onset, deepest moment and end; its (x, y) excursion; and the marked gaps."""

    times_s: Floats
    excursions_deg: Floats
    gaps_s: Floats

    def excursion(self, times_s: Floats, axis: int) -> Floats:
        """The false movement on one axis."""
        if not len(self.times_s):
            return np.zeros(len(times_s))
        depths = (self.excursions_deg[:, axis, None] * np.array([0.0, 1.0, 0.0])).ravel()
        return Path(self.times_s.ravel(), depths, (saccadic, sinusoidal, sinusoidal))(times_s)


def make_blinks(behaviour: Behaviour, rng: np.random.Generator, duration_s: float) -> Blinks:
    """Draw the blinks. A marked gap leaves the start and end of the excursion in the data."""
    onsets_s = random_onsets_s(rng, behaviour.blinks_per_min, duration_s, 0.8)
    count = len(onsets_s)
    lengths_s = rng.uniform(*DURATION_S, count)
    closing = rng.uniform(*CLOSING_SHARE, count)
    shares = np.column_stack([np.zeros(count), closing, np.ones(count)])
    sideways = rng.uniform(*HORIZONTAL_SHARE, count) * rng.choice([-1, 1])
    depths = rng.uniform(*EXCURSION_DEG, (count, 1)) * np.column_stack([sideways, -np.ones(count)])
    hidden = np.column_stack([closing * rng.uniform(0.2, 0.6, count), rng.uniform(0.7, 0.9, count)])
    gaps_s = onsets_s[:, None] + lengths_s[:, None] * hidden
    marked = rng.random(count) < behaviour.marked_share
    return Blinks(onsets_s[:, None] + lengths_s[:, None] * shares, depths, gaps_s[marked])
