"""Reversals of the beat direction, and whether they are periodic."""

import attrs
import numpy as np
import polars as pl

from nystkit import Floats, Measure
from nystkit.signal.filters import running_median
from nystkit_plugins.analysers.clinical.slow_phases import SlowPhases

SMOOTHING_BEATS = 7
ACTIVE_SHARE = 0.2
"""A stretch beats one way while its velocity, as a median over that many beats, is above this share
of the recording's fast ones. Between two such stretches the eye is quiet."""
MIN_REVERSALS = 2
PERIOD_REVERSALS = 3
GAZE_DIFFERENCE_DEG = 5.0
GAZE_DIFFERENCE_AMPLITUDES = 1.5
"""Gaze alone can reverse a beat. A reversal moves the mean position too, but by less than this."""


@attrs.frozen(eq=False)
class Stretches:
    """The stretches that beat one way, which alternate, and the sign of each one's quick phases."""

    onsets_s: Floats
    ends_s: Floats
    directions: Floats

    @property
    def reversals_s(self) -> Floats:
        """The middle of each quiet time."""
        return (self.ends_s[:-1] + self.onsets_s[1:]) / 2

    def table(self, names: tuple[str, str]) -> pl.DataFrame:
        """The active and quiet times as BIDS events, given the names of the two directions."""
        edges_s = np.column_stack([self.onsets_s, self.ends_s]).ravel()
        states = [state for way in self.directions for state in (names[int(way > 0)], "quiet")]
        return pl.DataFrame(
            {"onset": edges_s[:-1], "duration": np.diff(edges_s), "beating": states[:-1]}
        )


def find_stretches(phases: SlowPhases) -> Stretches:
    """Group one slow phase or more by direction."""
    velocities = running_median(phases.velocities, SMOOTHING_BEATS)
    speeds = np.abs(velocities)
    active = np.flatnonzero(speeds >= ACTIVE_SHARE * np.quantile(speeds, 0.9))
    ways = -np.sign(velocities[active])
    firsts = np.flatnonzero(np.diff(ways, prepend=0))
    lasts = np.append(firsts[1:], len(ways)) - 1
    return Stretches(phases.onsets_s[active[firsts]], phases.ends_s[active[lasts]], ways[firsts])


def _follows_gaze(
    stretches: Stretches, x: Floats, sampling_rate_hz: float, least_difference: float
) -> bool:
    edges = np.round(np.column_stack([stretches.onsets_s, stretches.ends_s]) * sampling_rate_hz)
    gazes = np.array([np.nanmedian(x[a : b + 1]) for a, b in edges.astype(np.intp).tolist()])
    moves = np.diff(gazes) * stretches.directions[1:]
    return bool(np.all(moves > least_difference) or np.all(moves < -least_difference))


def alternation_measures(
    stretches: Stretches,
    x: Floats,
    sampling_rate_hz: float,
    amplitude: float,
    *,
    degrees: bool,
    watch_s: float,
) -> list[Measure]:
    """The count of reversals, the finding and the period."""
    reversals_s = stretches.reversals_s
    count = Measure("reversal_count", len(reversals_s))
    least = max(GAZE_DIFFERENCE_AMPLITUDES * amplitude, GAZE_DIFFERENCE_DEG * degrees)
    watched_s = stretches.ends_s[-1] - stretches.onsets_s[0]
    finding = None
    if len(reversals_s) and _follows_gaze(stretches, x, sampling_rate_hz, least):
        why = "the beat reversed together with the gaze; record with the gaze held still"
    elif len(reversals_s) >= MIN_REVERSALS:
        finding, why = "present", f"a period takes {PERIOD_REVERSALS} reversals or more"
    elif len(reversals_s):
        why = "the beat reversed once; record for longer to see whether it does so again"
    elif watched_s >= watch_s:
        finding, why = "absent", "the beat does not alternate"
    else:
        why = f"too short to exclude periodic alternation, which takes {watch_s:g} s of beats"
    found = Measure.not_assessable("periodic_alternation", why)
    period = Measure.not_assessable("alternation_period", why)
    if finding:
        found = Measure("periodic_alternation", label=finding)
        if len(reversals_s) >= PERIOD_REVERSALS:
            period = Measure("alternation_period", np.median(reversals_s[2:] - reversals_s[:-2]))
    return [count, found, period]
