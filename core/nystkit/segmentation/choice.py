"""Chooses the nystagmus among the oscillations that a trace shows."""

from collections.abc import Iterator

import attrs
import numpy as np

from nystkit.segmentation.family import SACCADE_TRANSIT_S
from nystkit.segmentation.finding import BELOW_BAND, objection
from nystkit.segmentation.oscillation import FINER_RATIO, Oscillation, follow
from nystkit.segmentation.parameters import SegmentationParameters
from nystkit.segmentation.saccades import Saccades
from nystkit.segmentation.samples import Samples, share_within
from nystkit.segmentation.search import Candidate, candidates
from nystkit.segmentation.swings import find_swings

CARRIER_BELOW_HZ = 1.3
"""Pursuit and drift are slower, so only such a swing is searched for a nystagmus on top of it."""
RIDER_RATIO = 2.8
"""That is this many times faster. A closer rhythm is part of one quasiperiodic oscillation."""
RIDER_ACCELERATION_SHARE = 0.5
"""Its size times its frequency squared is this share of the swing's. A harmonic has less."""
CARRIED_SHARE = 0.08
CARRIED_CORRELATION = 0.7
"""Cycles ride on a smooth movement if they end that share of their size from where they began, as
an SD, and each does as the last did. Uneven beats make up for each other instead."""
LEAST_CARRIED_CYCLES = 8
LEVELLED_REGULARITY = 0.75
"""Under cycles less regular than this, the slow movement may be part of the oscillation."""
INNER_SWING_SHARE = 0.2
INNER_NOISE_SD = 7.0
"""A smooth swing back by that share of a cycle, and this many SD of the noise, is a cycle too."""
MOST_SHIFTS_PER_SWING = 0.35
"""With a gaze shift in nearly every cycle, they may be the steep swings of a faster oscillation."""


def _is_carried(found: Oscillation) -> bool:
    turns = found.swings.turns[::2]
    moves = np.diff(found.smooth[turns])
    edges = turns.astype(np.float64)
    seen = share_within(found.hidden, edges[:-1], edges[1:]) == 0
    pairs = np.flatnonzero(seen[:-1] & seen[1:])
    if len(pairs) < LEAST_CARRIED_CYCLES:
        return False
    moves -= moves[seen].mean()
    variance = np.mean(moves[pairs] ** 2 + moves[pairs + 1] ** 2) / 2
    return bool(
        variance > (CARRIED_SHARE * found.size) ** 2
        and np.mean(moves[pairs] * moves[pairs + 1]) > CARRIED_CORRELATION * variance
    )


@attrs.frozen(eq=False)
class Choice:
    """The search of one trace. `objections` gathers why each oscillation was turned down."""

    samples: Samples
    saccades: Saccades
    parameters: SegmentationParameters
    least_size: float
    objections: list[str] = attrs.field(factory=list)

    def _objection(self, found: Oscillation) -> str | None:
        return objection(found, self.samples, self.saccades, self.parameters, self.least_size)

    def _passed(self, candidate: Candidate) -> Oscillation | None:
        found = follow(candidate, self.samples, self.saccades)
        return found if found and not self._objection(found) else None

    def _rider(self, swing: Oscillation) -> Oscillation | None:
        """A faster nystagmus on top of a slow swing, which the swing's size and regularity hide."""
        highest_hz = max(CARRIER_BELOW_HZ, self.parameters.min_frequency_hz)
        if swing.family == "jerk" or self.samples.rate_hz / swing.length > highest_hz:
            return None
        longest = swing.length / RIDER_RATIO
        least = RIDER_ACCELERATION_SHARE * swing.size / swing.length**2
        for candidate in candidates(
            self.samples, self.saccades, self.parameters, self.least_size, riding_under=longest
        ):
            found = self._passed(candidate)
            if found and found.length < longest and found.size / found.length**2 > least:
                return found
        return None

    def _levelled(self, found: Oscillation, candidate: Candidate) -> Oscillation | None:
        """The same regular oscillation without a smooth movement that carries it."""
        if found.riding or not _is_carried(found):
            return None
        level = self._passed(attrs.evolve(candidate, length=found.length, riding=True))
        least = max(found.swings.regularity, LEVELLED_REGULARITY)
        return level if level and level.swings.regularity > least else None

    def _finer(self, found: Oscillation, candidate: Candidate) -> Oscillation | None:
        """The cycles of a waxing and waning oscillation, if only its largest ones were counted."""
        least = INNER_SWING_SHARE * found.size
        saccadic = found.quick.transit < SACCADE_TRANSIT_S * self.samples.rate_hz
        if saccadic or least < INNER_NOISE_SD * self.samples.noise_left(found.sd):
            return None
        hidden = np.cumsum(found.hidden, dtype=np.float64)
        inner = find_swings(found.smooth, least, hidden, (0.0, found.length))
        if not inner.regularity or len(inner.sizes) < FINER_RATIO * len(found.swings.sizes):
            return None
        length, size = inner.typical()
        finer = self._passed(attrs.evolve(candidate, length=length, size=size))
        return finer if finer and finer.length > found.length / RIDER_RATIO else None

    def _accepted(self) -> Iterator[Oscillation]:
        for candidate in candidates(self.samples, self.saccades, self.parameters, self.least_size):
            found = follow(candidate, self.samples, self.saccades)
            if found is None:
                continue
            against = self._objection(found)
            if against in (None, BELOW_BAND) and (rider := self._rider(found)):
                yield rider
            elif against:
                self.objections.append(against)
            else:
                yield self._levelled(found, candidate) or self._finer(found, candidate) or found

    def nystagmus(self) -> Oscillation | None:
        """The best oscillation against which there is no objection."""
        accepted = self._accepted()
        best = next(accepted, None)
        if best and len(best.gaze_shifts) > MOST_SHIFTS_PER_SWING * len(best.swings.sizes):
            fewer, shorter = len(best.gaze_shifts) / 2, best.length / FINER_RATIO
            return next(
                (o for o in accepted if len(o.gaze_shifts) < fewer and o.length < shorter), best
            )
        return best
