"""Segments one trace, or all axes of one eye."""

import numpy as np
from scipy import signal

from nystkit.recording import Axis, Eye, Floats, Recording
from nystkit.segmentation.model import Cycles, Segmentation
from nystkit.segmentation.parameters import SegmentationParameters
from nystkit.signal.filters import lowpass
from nystkit.signal.gaps import valid_runs


def segment(
    x: Floats,
    sampling_rate_hz: float,
    parameters: SegmentationParameters | None = None,
    *,
    degrees: bool = False,
) -> Segmentation:
    """Find the cycles and phases of one trace."""
    x = np.asarray(x, dtype=np.float64)
    if np.count_nonzero(~np.isnan(x)) < 2 * sampling_rate_hz:
        return Segmentation("not_assessable", "less than 2 s of valid data")
    noise = float(np.nanmedian(np.abs(np.diff(x, 2))) / 0.6745 / 6**0.5)
    y = lowpass(x, sampling_rate_hz, 25.0)
    rows = []
    for start, stop in valid_runs(y, 10).tolist():
        run, least = y[start:stop], max(3 * noise, 0.5 if degrees else 0.0)
        troughs = signal.find_peaks(-run, prominence=least)[0].tolist()
        for a, b in zip(troughs, troughs[1:], strict=False):
            top = a + int(np.argmax(run[a:b]))
            rows.append((start + a, start + top, start + b, run[top] - run[a], run[top] - run[b]))
    table = np.array(rows).reshape(-1, 5)
    times = table[:, :3] / sampling_rate_hz
    linked = np.flatnonzero(times[1:, 0] == times[:-1, 2])
    if len(linked) < 3:
        return Segmentation("absent", "no repeated cycles", noise=noise)
    rise = np.median((times[:, 1] - times[:, 0]) / (times[:, 2] - times[:, 0]))
    direction = 0.0 if 0.35 < rise < 0.65 else 1.0 if rise < 0.5 else -1.0
    if direction > 0:
        times = np.column_stack([times[linked, 1], times[linked, 2], times[linked + 1, 1]])
        table = table[linked]
    size = table[:, 3:].mean(axis=1)
    keep = np.abs(table[:, 3] - table[:, 4]) < np.median(size)
    times, size = times[keep], size[keep]
    if np.sum(times[:, 2] - times[:, 0]) < 0.3 * len(x) / sampling_rate_hz:
        return Segmentation("absent", "no repeated cycles", noise=noise)
    phased = times if direction else times[:0]
    return Segmentation(
        "present",
        family="jerk" if direction else "pendular",
        frequency_hz=float(1 / np.median(times[:, 2] - times[:, 0])),
        noise=noise,
        cycles=Cycles(times[:, 0], times[:, 2], size, np.full(len(size), direction)),
        slow_phases=phased[:, :2] if direction else times[:, [0, 2]],
        quick_phases=phased[:, 1:],
    )


def segment_eye(
    recording: Recording, eye: Eye, parameters: SegmentationParameters | None = None
) -> dict[Axis, Segmentation]:
    """Segment each recorded axis of one eye."""
    return {
        axis: segment(
            recording.trace(eye, axis),
            recording.sampling_rate_hz,
            parameters,
            degrees=recording.unit(axis) == "deg",
        )
        for found, axis in recording.traces
        if found == eye
    }
