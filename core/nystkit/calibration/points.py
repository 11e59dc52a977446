"""The points of a calibration: what the tracker gave while the eye was on the target."""

import attrs
import numpy as np
from numpy.typing import NDArray

from nystkit.calibration.targets import Targets
from nystkit.recording import Floats
from nystkit.segmentation import Segmentation, SegmentationParameters, segment
from nystkit.signal.blinks import find_artefacts
from nystkit.signal.filters import moving_average
from nystkit.signal.gaps import runs_to_mask
from nystkit.signal.noise import MAD_TO_SD

MIN_FREQUENCY_ON_MOVING_HZ = 1.0
"""Behind a moving target, a slower oscillation is the lag of pursuit and not a nystagmus."""
MIN_DWELL = 0.05
"""A pendular waveform whose median lies this share of its size from its middle dwells at that
end, as one does that stands still for a fifteenth of its time."""
MAX_WOBBLE_SHARE = 0.1
MAX_WOBBLE_RATIO = 2.5
"""An end that moves between cycles by that share of their size, and this many times as far as
their middle does, is not aimed at anything."""
TREND_CYCLES = 3
"""Drift and pursuit, which would blur a dwell, are the mean over this many cycles."""
STEADY_WINDOW_S = 0.1
"""Without nystagmus, the mean over this long takes the place of a foveation."""
UNREST_WINDOW_S = 0.4
UNREST_SMOOTHING_S = 0.05
"""The window holds most of a cycle of a typical nystagmus; the smoothing takes out noise."""
QUIET_SHARE = 0.25
"""Where the eye keeps within this share of the usual cycle's size, its nystagmus has ceased."""
MIN_FOVEATIONS = 2
"""For a fixed target. One alone could be a glance elsewhere."""
_SAMPLES_FOR_FOLLOWING = 5000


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
    unrest
        Likewise, where no cycles were found: how far the eye moves all the same.
    basis
        What the positions are, in the clinic's words.
    """

    samples: NDArray[np.intp]
    positions: Floats
    scatter: Floats
    unrest: Floats
    basis: str


def _following(positions: Floats, targets: Targets, rate_hz: float) -> Floats:
    """The part of the eye's movement that goes with the target's, by least squares."""
    samples = np.flatnonzero(~np.isnan(positions[:, 0]))
    samples = samples[:: len(samples) // _SAMPLES_FOR_FOLLOWING + 1]
    lag = targets.lag(samples, positions[samples], rate_hz)
    weights = targets.regress(samples - lag, positions[samples])
    following: Floats = np.roll(targets.degrees, lag, axis=0) @ weights[:-1] + weights[-1]
    return following


def _in_samples(spans_s: Floats, rate_hz: float) -> NDArray[np.intp]:
    spans = np.ceil(spans_s * rate_hz).astype(np.intp)
    spans[:, 1] = np.maximum(spans[:, 1], spans[:, 0] + 1)
    return spans


def _means(rest: Floats, spans: NDArray[np.intp]) -> tuple[Floats, Floats]:
    means = [rest[start:stop].mean(axis=0) for start, stop in spans.clip(0, len(rest) - 1)]
    return (spans.sum(axis=1) - 1) / 2, np.array(means).reshape(-1, rest.shape[1])


def _seen(rest: Floats, start: int, stop: int) -> Floats:
    seen: Floats = rest[start:stop][~np.isnan(rest[start:stop, 0])]
    return seen


def _dwells(x: Floats, viewings: NDArray[np.intp]) -> bool:
    """Judged over whole viewings: single cycles of an irregular oscillation lean by chance."""
    leanings, weights = [0.0], [1]
    for start, stop in viewings:
        seen = _seen(x[:, None], start, stop)
        low, high = np.quantile(seen, [0.02, 0.98]) if len(seen) else (0, 0)
        if high > low:
            leanings.append((np.median(seen) - (low + high) / 2) / (high - low))
            weights.append(len(seen))
    return bool(abs(np.quantile(leanings, 0.5, weights=weights, method="inverted_cdf")) > MIN_DWELL)


def _wobble(places: Floats) -> float:
    """How far a place usually moves from one cycle to the next."""
    steps = _seen(np.abs(np.diff(places, axis=0)), 0, len(places))
    return float(np.median(steps, axis=0).max()) if len(steps) else 0.0


def _jerk_foveations(rest: Floats, found: Segmentation, rate_hz: float) -> tuple[Floats, Floats]:
    """A foveation that borders on the quick phase is taken at that border.

    An eye that is still drifting is on target where the quick phase put it, or where it came to
    rest; the mean of its slowest stretch lies to one side of that.
    """
    spans_s, slow_s = found.foveations, found.slow_phases
    # An eye that slows down until just before the quick phase is on its way to the target.
    short_s = slow_s[:, 1:] - spans_s[:, 1:]
    spans_s = spans_s + np.where(short_s < 1.5 * np.diff(spans_s), short_s, 0)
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
    rest: Floats, targets: Targets, rate_hz: float, degrees: bool
) -> tuple[Floats, Floats, float, str]:
    """When (in samples) and where each cycle is on target, the cycles' size, and the basis."""
    # A cycle fits within a viewing. Anything slower is the eye going from target to target.
    slowest_hz = max(
        SegmentationParameters().min_frequency_hz, rate_hz / np.diff(targets.viewings).max()
    )
    if len(targets.moving):
        slowest_hz = max(slowest_hz, MIN_FREQUENCY_ON_MOVING_HZ)
    parameters = SegmentationParameters(min_frequency_hz=float(slowest_hz))
    traces = [(x, segment(x, rate_hz, parameters, degrees=degrees)) for x in rest.T]
    beating = [(x, s) for x, s in traces if s.finding == "present" and len(s.cycles)]
    if not beating:
        return np.empty(0), rest[:0], np.inf, "steady gaze"
    x, found = max(beating, key=lambda trace: float(np.median(trace[1].cycles.amplitude)))
    size = float(np.median(found.cycles.amplitude))
    if found.family != "pendular":
        return *_jerk_foveations(rest, found, rate_hz), size, "foveation periods"
    cycles = _in_samples(np.column_stack([found.cycles.onset_s, found.cycles.end_s]), rate_hz)
    x = np.where(runs_to_mask(targets.viewings, len(x)), x, np.nan)
    trend = moving_average(x, rate_hz, TREND_CYCLES / found.frequency_hz)
    ends, middles = (_means(rest, c) for c in (_in_samples(found.foveations, rate_hz), cycles))
    wobble = max(MAX_WOBBLE_SHARE * size, MAX_WOBBLE_RATIO * _wobble(middles[1]))
    if _dwells(x - trend, targets.viewings) and _wobble(ends[1]) <= wobble:
        return *ends, size, "foveation periods"
    return *middles, size, "the middle of each cycle"


def _steady(rest: Floats, start: int, stop: int, rate_hz: float) -> tuple[Floats, Floats]:
    width = max(1, round(STEADY_WINDOW_S * rate_hz))
    starts = np.arange(start, stop - width + 1, width)
    return _means(rest, np.column_stack([starts, starts + width]))


def _unrest(rest: Floats, rate_hz: float) -> Floats:
    """The usual range of the smoothed position within a window, which a steady gaze keeps small."""
    width = max(2, round(UNREST_WINDOW_S * rate_hz))
    smooth = np.column_stack([moving_average(x, rate_hz, UNREST_SMOOTHING_S) for x in rest.T])
    width = min(width, len(rest))
    windows = smooth[: len(rest) // width * width].reshape(-1, width, rest.shape[1])
    ranges = _seen(np.ptp(windows, axis=1), 0, len(windows))
    usual: Floats = np.median(ranges, axis=0) if len(ranges) else np.zeros(rest.shape[1])
    return usual


def find_points(positions: Floats, targets: Targets, rate_hz: float, degrees: bool) -> Points:
    """The points for one eye, whose `positions` have shape (samples, axes)."""
    lost = find_artefacts(positions, rate_hz, degrees=degrees) | np.isnan(positions).any(axis=1)
    if len(targets.moving):
        lost |= ~runs_to_mask(targets.viewings, len(positions))
    positions = np.where(lost[:, None], np.nan, positions)
    # The segmentation passes over steps between targets, but pursuit would tilt the slow phases.
    following = (
        _following(positions, targets, rate_hz) if len(targets.moving) else np.zeros_like(positions)
    )
    rest = positions - following
    times, offsets, size, basis = _on_target(rest, targets, rate_hz, degrees)

    rows = [np.empty((0, 1 + 3 * positions.shape[1]))]
    for viewings, fixed in ((targets.fixed, True), (targets.moving, False)):
        for start, stop in viewings.tolist():
            within = slice(*np.searchsorted(times, [start, stop - 1]))
            at, off = times[within], offsets[within]
            seen, unrest = _seen(rest, start, stop), np.zeros(rest.shape[1])
            if len(at) < MIN_FOVEATIONS and len(seen):
                spread = np.diff(np.quantile(seen, [0.05, 0.95], axis=0), axis=0).max()
                if spread < QUIET_SHARE * size:
                    at, off = _steady(rest, start, stop, rate_hz)
                    unrest = _unrest(rest[start:stop], rate_hz)
            known = ~np.isnan(off).any(axis=1)
            samples = np.rint(at[known]).astype(np.intp)
            places = off[known] + following[samples]
            if not fixed:
                rest_of_row = np.tile(np.hstack([0 * unrest, unrest]), (len(places), 1))
                rows.append(np.column_stack([samples, places, rest_of_row]))
            elif len(places) >= MIN_FOVEATIONS:
                middle = np.median(places, axis=0)
                scatter = np.median(np.abs(places - middle), axis=0) * MAD_TO_SD
                rows.append(np.hstack([(start + stop) // 2, middle, scatter, unrest])[None])
    table = np.vstack(rows)
    places, scatter, unrest = np.hsplit(table[:, 1:], 3)
    return Points(table[:, 0].astype(np.intp), places, scatter, unrest, basis)
