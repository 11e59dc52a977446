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
    block = max(1, round(BLOCK_S * recording.sampling_rate_hz))
    count = recording.sample_count // block
    places = np.zeros((count, 2))
    known = [
        (axis, recording.channels[name])
        for axis, name in enumerate(("target_x", "target_y"))
        if name in recording.channels and not np.isnan(recording.channels[name]).all()
    ]
    for axis, samples in known:
        places[:, axis] = samples[: count * block].reshape(count, block).mean(axis=1)
    rows = []
    still = (np.abs(np.diff(places, axis=0)) < TOLERANCE_DEG / 2).all(axis=1)
    for start, stop in true_runs(still).tolist() if known else ():
        # A slowly moving target takes small steps too, but they add up.
        if np.ptp(places[start : stop + 1], axis=0).max() < 2 * TOLERANCE_DEG:
            edges_s = np.array([start, stop + 1]) * block / recording.sampling_rate_hz
            rows.append((*edges_s, *np.median(places[start : stop + 1], axis=0).round(6)))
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
