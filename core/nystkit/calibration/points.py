"""The points of a calibration: what the tracker gave while the eye was on the target."""

import attrs
import numpy as np
from numpy.typing import NDArray

from nystkit.calibration.targets import Targets
from nystkit.recording import Floats
from nystkit.segmentation import Segmentation, SegmentationParameters, segment
from nystkit.signal.blinks import find_artefacts
from nystkit.signal.gaps import runs_to_mask

MIN_FREQUENCY_ON_MOVING_HZ = 1.0
"""Behind a moving target, a slower oscillation is the lag of pursuit and not a nystagmus."""
MIN_DWELL = 0.04
"""A pendular cycle whose mean lies this share of its size from its middle dwells at that end, as
one does that stands still for a twelfth of its time. A sinusoid's lies in the middle."""
STEADY_WINDOW_S = 0.2
"""Without nystagmus, the mean over this long takes the place of a foveation."""
QUIET_SHARE = 0.25
"""Where the eye keeps within this share of the usual cycle's size, its nystagmus has ceased."""
MIN_FOVEATIONS = 2
"""For a fixed target. One alone could be a glance elsewhere."""


@attrs.frozen(eq=False)
class Points:
    """One point for each fixed target, and one for each foveation on a moving one.

    Parameters
    ----------
    samples
        When, as a sample of the recording.
    positions, scatter
        Shape (points, axes), in the tracker's units: where the eye was, and for a fixed target
        the SD of the foveations behind that.
    basis
        What the positions are, in the clinic's words.
    """

    samples: NDArray[np.intp]
    positions: Floats
    scatter: Floats
    basis: str


def _following(positions: Floats, targets: Targets) -> Floats:
    """The part of the eye's movement that goes with the target's, by least squares."""
    design = np.column_stack([targets.degrees, np.ones(len(positions))])
    valid = ~np.isnan(positions).any(axis=1)
    following: Floats = design @ np.linalg.lstsq(design[valid], positions[valid])[0]
    return following


def _in_samples(spans_s: Floats, rate_hz: float) -> NDArray[np.intp]:
    spans = np.ceil(spans_s * rate_hz).astype(np.intp)
    spans[:, 1] = np.maximum(spans[:, 1], spans[:, 0] + 1)
    return spans


def _means(rest: Floats, spans: NDArray[np.intp]) -> tuple[Floats, Floats]:
    means = [rest[start:stop].mean(axis=0) for start, stop in spans.clip(0, len(rest) - 1)]
    return (spans.sum(axis=1) - 1) / 2, np.array(means).reshape(-1, rest.shape[1])


def _dwells(x: Floats, cycles: NDArray[np.intp]) -> bool:
    leanings = []
    for start, stop in cycles:
        low, high = np.quantile(x[start:stop], [0.03, 0.97])
        leanings.append((x[start:stop].mean() - (low + high) / 2) / ((high - low) or 1))
    return bool(abs(np.nanmedian(leanings)) > MIN_DWELL)


def _jerk_foveations(rest: Floats, found: Segmentation, rate_hz: float) -> tuple[Floats, Floats]:
    """A foveation that borders on the quick phase is taken at that border.

    An eye that is still drifting is on target where the quick phase put it, or where it came to
    rest; the mean of its slowest stretch lies to one side of that.
    """
    spans_s, slow_s = found.foveations, found.slow_phases
    centres, means = _means(rest, _in_samples(spans_s, rate_hz))
    at_start, at_end = np.isclose(spans_s, slow_s, rtol=0, atol=0.5 / rate_hz).T
    borders_s = np.where(at_start, slow_s[:, 0], slow_s[:, 1])
    # The drift is measured against the next stretch of the same length, further from the border.
    inward_s = np.diff(spans_s) * np.where(at_start, 1, -1)[:, None]
    others, other_means = _means(rest, _in_samples(spans_s + inward_s, rate_hz))
    borders = np.where(at_start | at_end, borders_s * rate_hz, centres)
    reach = np.divide(
        borders - centres, others - centres, out=np.zeros(len(centres)), where=others != centres
    )
    return borders, means + reach[:, None] * (other_means - means)


def _on_target(
    rest: Floats, rate_hz: float, degrees: bool, parameters: SegmentationParameters
) -> tuple[Floats, Floats, float, str]:
    """When (in samples) and where each cycle is on target, the cycles' size, and the basis."""
    traces = [(x, segment(x, rate_hz, parameters, degrees=degrees)) for x in rest.T]
    beating = [(x, s) for x, s in traces if s.finding == "present" and len(s.cycles)]
    if not beating:
        return np.empty(0), rest[:0], np.inf, "steady gaze"
    x, found = max(beating, key=lambda trace: float(np.median(trace[1].cycles.amplitude)))
    size = float(np.median(found.cycles.amplitude))
    if found.family != "pendular":
        return *_jerk_foveations(rest, found, rate_hz), size, "foveation periods"
    cycles = _in_samples(np.column_stack([found.cycles.onset_s, found.cycles.end_s]), rate_hz)
    if _dwells(x, cycles):
        return *_means(rest, _in_samples(found.foveations, rate_hz)), size, "foveation periods"
    return *_means(rest, cycles), size, "the middle of each cycle"


def _steady(rest: Floats, start: int, stop: int, rate_hz: float) -> tuple[Floats, Floats]:
    width = max(1, round(STEADY_WINDOW_S * rate_hz))
    starts = np.arange(start, stop - width + 1, width)
    return _means(rest, np.column_stack([starts, starts + width]))


def find_points(positions: Floats, targets: Targets, rate_hz: float, degrees: bool) -> Points:
    """The points for one eye, whose `positions` have shape (samples, axes)."""
    viewed = runs_to_mask(np.vstack([targets.fixed, targets.moving]), len(positions))
    lost = ~viewed | find_artefacts(positions, rate_hz, degrees=degrees)
    positions = np.where((lost | np.isnan(positions).any(axis=1))[:, None], np.nan, positions)
    following = _following(positions, targets)
    rest = positions - following
    parameters = SegmentationParameters()
    if len(targets.moving):
        parameters = attrs.evolve(parameters, min_frequency_hz=MIN_FREQUENCY_ON_MOVING_HZ)
    times, offsets, size, basis = _on_target(rest, rate_hz, degrees, parameters)

    rows = [np.empty((0, 1 + 2 * positions.shape[1]))]
    for viewings, fixed in ((targets.fixed, True), (targets.moving, False)):
        for start, stop in viewings.tolist():
            within = slice(*np.searchsorted(times, [start, stop - 1]))
            at, off = times[within], offsets[within]
            seen = rest[start:stop][~np.isnan(rest[start:stop, 0])]
            if len(at) < MIN_FOVEATIONS and len(seen):
                spread = np.diff(np.quantile(seen, [0.05, 0.95], axis=0), axis=0).max()
                if spread < QUIET_SHARE * size:
                    at, off = _steady(rest, start, stop, rate_hz)
            known = ~np.isnan(off).any(axis=1)
            samples = np.rint(at[known]).astype(np.intp)
            places = off[known] + following[samples]
            if not fixed:
                rows.append(np.column_stack([samples, places, np.zeros_like(places)]))
            elif len(places) >= MIN_FOVEATIONS:
                middle = np.median(places, axis=0)
                scatter = np.median(np.abs(places - middle), axis=0) / 0.6745
                rows.append(np.hstack([(start + stop) // 2, middle, scatter])[None])
    table = np.vstack(rows)
    places, scatter = np.hsplit(table[:, 1:], 2)
    return Points(table[:, 0].astype(np.intp), places, scatter, basis)
