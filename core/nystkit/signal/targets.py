"""The periods in which a fixation target stood still."""

import numpy as np

from nystkit.recording import Floats, Recording
from nystkit.signal.gaps import true_runs

MIN_PERIOD_S = 0.5
TOLERANCE_DEG = 0.25
"""A target that stays this close to one place is still. It allows for an analogue channel."""
BLOCK_S = 0.05


def _from_events(recording: Recording) -> Floats:
    shown = [
        e
        for e in recording.events
        if e.kind == "target" and (e.x_deg is not None or e.y_deg is not None)
    ]
    # A target without a duration stays until the next one.
    next_s = [e.onset_s for e in shown[1:]] + [recording.duration_s]
    rows = [
        (e.onset_s, e.end_s if e.duration_s else until_s, e.x_deg or 0.0, e.y_deg or 0.0)
        for e, until_s in zip(shown, next_s, strict=False)
    ]
    return np.array(rows, dtype=np.float64).reshape(-1, 4)


def _from_channels(recording: Recording) -> Floats:
    given = [recording.channels.get(name) for name in ("target_x", "target_y")]
    known = {axis: x for axis, x in enumerate(given) if x is not None and not np.isnan(x).all()}
    if not known:
        return np.empty((0, 4))
    samples = np.array([known.get(axis, np.zeros(recording.sample_count)) for axis in (0, 1)])
    # Block means keep the noise of an analogue channel from looking like steps.
    block = max(1, round(BLOCK_S * recording.sampling_rate_hz))
    count = recording.sample_count // block
    places = samples[:, : count * block].reshape(2, count, block).mean(axis=2)
    still = np.abs(np.diff(places)).max(axis=0) < TOLERANCE_DEG / 2
    rows = []
    for first, last in true_runs(still).tolist():
        own = places[:, first : last + 1]
        # A slowly moving target takes small steps too, but they add up.
        if np.ptp(own, axis=1).max() < 2 * TOLERANCE_DEG:
            place, start = np.median(own, axis=1), max(first - 1, 0) * block
            away = np.abs(samples[:, start : (last + 2) * block] - place[:, None]).max(axis=0)
            there = start + np.flatnonzero(away < 2 * TOLERANCE_DEG)
            if len(there):
                edges_s = (there[[0, -1]] + (0, 1)) / recording.sampling_rate_hz
                rows.append((*edges_s, *place.round(6)))
    return np.array(rows, dtype=np.float64).reshape(-1, 4)


def target_periods(recording: Recording) -> Floats:
    """Onset (s), end (s), x and y (deg) of each still target, in time order, with shape (n, 4).

    They come from the ``target`` events or, without any, from the target channels. An axis that
    is not given counts as straight ahead.
    """
    periods = _from_events(recording)
    if not len(periods):
        periods = _from_channels(recording)
    periods[:, :2] = periods[:, :2].clip(0, recording.duration_s)
    lasting: Floats = periods[periods[:, 1] - periods[:, 0] >= MIN_PERIOD_S]
    return lasting


def target_moves(recording: Recording) -> bool:
    """Whether the target is known to have been in more than one place."""
    channels = [x for name, x in recording.channels.items() if name.startswith("target")]
    spans = (x[~np.isnan(x)] for x in (*channels, *_from_events(recording)[:, 2:].T))
    return any(len(x) and np.ptp(x) > 4 * TOLERANCE_DEG for x in spans)
