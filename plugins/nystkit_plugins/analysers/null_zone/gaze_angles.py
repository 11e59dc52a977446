"""Intensity, beat direction and NAFX at each angle of the target."""

import math

import attrs
import numpy as np

from nystkit import Floats, NotAssessable
from nystkit.segmentation import Segmentation
from nystkit.signal.cycle_scale import bin_means

SAME_ANGLE_DEG = 0.5
MIN_ANGLES = 3
MIN_CYCLES = 2
MIN_CYCLE_COVER = 0.4
"""Of the valid time at an angle. With less, the cycles found are the large ones among many that
were too small to find."""
POINTS_PER_CYCLE = 8
MEDIAN_ERROR = 1.2533
"""The standard error of a Gaussian's median, over that of its mean."""
MIN_BEAT_AGREEMENT = 0.6
"""The least mean sign of the quick phases for an angle to have a beat direction."""


@attrs.frozen
class GazeAngle:
    """What the eye did at one angle. Intensity is in the trace's units a second.

    Parameters
    ----------
    scatter
        The SD of one cycle's intensity.
    samples
        The cycles or, where there were too few, the cycle-long windows that were measured.
    beat
        The sign of the quick phases, or 0 if they are absent or disagree.
    reverses
        Whether the beat differed between two visits.
    """

    angle_deg: float
    intensity: float
    scatter: float
    samples: int
    cycles: int
    beat: int
    reverses: bool
    nafx: float


def along_one_line(periods: Floats) -> tuple[str, dict[float, Floats]]:
    """The axis of the row or column with the most targets, and the spans at each angle on it."""

    def grouped(values: Floats) -> Floats:
        ordered = np.sort(values)
        groups = np.split(ordered, np.flatnonzero(np.diff(ordered) > SAME_ANGLE_DEG) + 1)
        middles = np.array([np.median(group) for group in groups])
        return np.asarray(middles[np.searchsorted([group[-1] for group in groups], values)])

    if not len(periods):
        raise NotAssessable("the recording has no still target, as a channel or as events")
    places = np.array([grouped(periods[:, 2]), grouped(periods[:, 3])])
    lines = [(axis, level) for axis in (0, 1) for level in np.unique(places[1 - axis]).tolist()]
    axis, level = max(
        lines,
        key=lambda on: (len(set(places[on[0], places[1 - on[0]] == on[1]])), -on[0], -abs(on[1])),
    )
    angles, spans_s = (
        places[axis, places[1 - axis] == level],
        periods[places[1 - axis] == level, :2],
    )
    if len(set(angles)) < MIN_ANGLES:
        raise NotAssessable(f"it takes targets at {MIN_ANGLES} or more angles along one line")
    return "xy"[axis], {angle: spans_s[angles == angle] for angle in np.unique(angles).tolist()}


def _beat(directions: Floats) -> int:
    mean = directions.mean() if len(directions) >= MIN_CYCLES else 0
    return int(np.sign(mean)) if abs(mean) >= MIN_BEAT_AGREEMENT else 0


def _window_intensities(visits: list[Floats], rate_hz: float, frequency_hz: float) -> Floats:
    """Peak to peak within windows of one usual cycle, times the frequency."""
    sizes = [np.empty(0)]
    for x in visits:
        if len(x) * frequency_hz > rate_hz:
            points = bin_means(x, rate_hz, min(POINTS_PER_CYCLE * frequency_hz, rate_hz))
            width = round(min(POINTS_PER_CYCLE, rate_hz / frequency_hz))
            sizes.append(np.ptp(points[: len(points) // width * width].reshape(-1, width), axis=1))
    pooled = np.concatenate(sizes)
    return np.asarray(pooled[~np.isnan(pooled)] * frequency_hz)


def _nafx(epochs: Floats, spans_s: Floats) -> float:
    middle_s, cycles, nafx = epochs.T
    weights = cycles * ((middle_s > spans_s[:, :1]) & (middle_s < spans_s[:, 1:])).any(axis=0)
    return float(nafx @ weights / weights.sum()) if weights.any() else math.nan


def measure_angle(
    x: Floats,
    sampling_rate_hz: float,
    segmentation: Segmentation,
    epochs: Floats,
    angle_deg: float,
    spans_s: Floats,
) -> GazeAngle | None:
    """Measure the spans of one angle; None if they hold too little data.

    A deep null has no cycles to find. It is measured in windows, so that it is not left out.
    `epochs` holds the middle time, cycle count and NAFX of each scored epoch.
    """
    cycles = segmentation.cycles
    within = (cycles.onset_s >= spans_s[:, :1]) & (cycles.end_s <= spans_s[:, 1:])
    own = cycles[np.flatnonzero(within.any(axis=0))]
    visits = [x[a:b] for a, b in np.rint(spans_s * sampling_rate_hz).astype(np.intp).tolist()]
    intensities = own.amplitude / own.lengths_s
    windows = _window_intensities(visits, sampling_rate_hz, segmentation.frequency_hz)
    whole_s = len(windows) / segmentation.frequency_hz
    if len(own) < MIN_CYCLES or own.lengths_s.sum() < MIN_CYCLE_COVER * whole_s:
        intensities = windows
    if len(intensities) < MIN_CYCLES:
        return None
    median = float(np.median(intensities))
    beats = {_beat(cycles.direction[visit]) for visit in within}
    return GazeAngle(
        angle_deg,
        median,
        scatter=float(np.std(intensities.clip(median / 2, 2 * median), ddof=1)),
        samples=len(intensities),
        cycles=len(own),
        beat=_beat(own.direction),
        reverses={-1, 1} <= beats,
        nafx=_nafx(epochs, spans_s),
    )


def standard_errors(angles: list[GazeAngle]) -> Floats:
    """Of each intensity. A few cycles say little of their scatter, so the angles share it."""
    intensity, scatter, count = np.array([(a.intensity, a.scatter, a.samples) for a in angles]).T
    shared = np.median(scatter / np.maximum(intensity, 1e-12)) * intensity
    errors: Floats = MEDIAN_ERROR * np.sqrt((scatter**2 + shared**2) / 2 / count)
    return errors
