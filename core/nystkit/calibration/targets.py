"""Where the target was, and when the eye can be taken to be on it."""

import attrs
import numpy as np
from numpy.typing import NDArray

from nystkit.recording import Axis, Floats, Recording
from nystkit.signal.gaps import true_runs
from nystkit.signal.targets import target_periods

AXES: tuple[Axis, Axis] = ("x", "y")
MIN_SPAN_DEG = 2.0
"""Targets closer together than this cannot show a gain."""
JUMP_DEG = 1.0
JUMP_DEG_S = 100.0
"""A target that moves this far between samples, and faster than pursuit follows, has jumped."""
SETTLING_S = 0.5
"""After a jump: a reaction time, the saccade, and the one that corrects it."""
MIN_VIEWING_S = 0.2
FIXED_SD_DEG = 0.1
"""A target that varies less than this stands still; the rest is noise in its channel."""
MAX_LAG_S = 0.3
"""How far pursuit, and the delay of a display, may put the eye behind a moving target."""
LAG_STEP_S = 0.005
WORTHWHILE_ERROR_RATIO = 0.8
"""A lag or cross-talk is kept only if it cuts the error to this share; else it fits noise."""


@attrs.frozen(eq=False)
class Targets:
    """The target of a recording, on the axes along which it varies.

    Parameters
    ----------
    degrees
        Shape (samples, axes), NaN while there is none.
    fixed, moving
        The (start, stop) samples of each viewing, once the eye has settled.
    """

    axes: tuple[Axis, ...]
    degrees: Floats
    fixed: NDArray[np.intp]
    moving: NDArray[np.intp]

    @property
    def viewings(self) -> NDArray[np.intp]:
        """The fixed and the moving ones together."""
        return np.vstack([self.fixed, self.moving])

    def regress(self, samples: NDArray[np.intp], positions: Floats) -> Floats:
        """The least-squares weight of each axis of the target, then the offset, for `positions`."""
        design = np.column_stack([self.degrees[samples], np.ones(len(samples))])
        weights: Floats = np.linalg.lstsq(design, positions)[0]
        return weights

    def lag(self, samples: NDArray[np.intp], positions: Floats, rate_hz: float) -> int:
        """By how many samples the `positions` at `samples` trail a moving target."""
        if not len(self.moving) or len(samples) <= len(self.axes) + 2:
            return 0
        lags = np.unique(np.rint(np.arange(0, MAX_LAG_S, LAG_STEP_S) * rate_hz)).astype(np.intp)
        errors = []
        for lag in lags:
            weights = self.regress(samples - lag, positions)
            misses = positions - self.degrees[samples - lag] @ weights[:-1] - weights[-1]
            errors.append(np.linalg.norm(misses, axis=1).mean())
        worthwhile = min(errors) < WORTHWHILE_ERROR_RATIO * errors[0]
        return int(lags[np.argmin(errors)]) if worthwhile else 0


def _from_events(recording: Recording) -> Floats:
    degrees = np.full((recording.sample_count, 2), np.nan)
    for onset_s, end_s, *place in target_periods(recording).tolist():
        degrees[recording.samples_within(onset_s, end_s)] = place
    return degrees


def _span(degrees: Floats) -> float:
    known = degrees[~np.isnan(degrees)]
    return float(np.ptp(known)) if len(known) else 0.0


def find_targets(recording: Recording) -> Targets | None:
    """The targets, from the target channels or else ``target`` events, if they vary."""
    from_events = _from_events(recording)
    found = {}
    for axis, evented in zip(AXES, from_events.T, strict=True):
        for degrees in (recording.channels.get(f"target_{axis}", evented), evented):
            if _span(degrees) >= MIN_SPAN_DEG:
                found[axis] = degrees
                break
    if not found:
        return None
    degrees, rate_hz = np.column_stack(list(found.values())), recording.sampling_rate_hz
    steps = np.abs(np.diff(degrees, axis=0, prepend=np.nan)).max(axis=1)
    viewings = true_runs(steps < max(JUMP_DEG, JUMP_DEG_S / rate_hz))
    viewings[:, 0] += round(SETTLING_S * rate_hz)
    viewings = viewings[viewings[:, 1] - viewings[:, 0] >= MIN_VIEWING_S * rate_hz]
    spreads = np.array([degrees[start:stop].std(axis=0).max() for start, stop in viewings])
    still = spreads < FIXED_SD_DEG
    return Targets(tuple(found), degrees, viewings[still], viewings[~still])
