"""Where the target was, and when the eye can be taken to be on it."""

import attrs
import numpy as np
from numpy.typing import NDArray

from nystkit.recording import Axis, Floats, Recording
from nystkit.signal.gaps import true_runs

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


def _from_events(recording: Recording) -> Floats:
    """A target without a duration stays until the next one."""
    degrees = np.full((recording.sample_count, 2), np.nan)
    shown = [event for event in recording.events if event.kind == "target"]
    next_onsets_s = [*(event.onset_s for event in shown[1:]), recording.duration_s]
    for event, next_s in zip(shown, next_onsets_s, strict=False):
        during = recording.samples_within(
            event.onset_s, event.end_s if event.duration_s else next_s
        )
        degrees[during] = np.array([event.x_deg, event.y_deg], dtype=np.float64)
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
