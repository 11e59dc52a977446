"""Joins the signs of blinks and artefacts on all axes of one eye."""

import attrs
import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from nystkit.recording import Floats
from nystkit.signal.blinks.glitches import find_boxes, find_holds, find_spikes
from nystkit.signal.blinks.lids import find_excursions
from nystkit.signal.filters import running_median
from nystkit.signal.gaps import runs_to_mask, true_runs
from nystkit.signal.noise import noise_sd, resolution

Mask = NDArray[np.bool_]

MARGIN_S = 0.04
MIN_BLINK_DEG = 3.0
"""Above nearly all saccadic intrusions and overshoots of healthy people."""
MIN_BLINK_RANGE_SHARE = 0.12
"""Takes the place of `MIN_BLINK_DEG` in uncalibrated data: a share of the range of gaze."""
MIN_SPIKE_SHARE = 0.2
"""Of the smallest blink. A smaller spike does less harm than the gap that it would leave."""
NOISE_MULTIPLE = 8.0
MAX_DEVIATION_DEG = 70.0
"""No eye turns this far from its usual position."""
WORKING_RATE_HZ = 200.0
SMOOTHING_S = 0.004
MIN_BLINK_GAP_S = 0.04
"""A shorter gap is a dropped sample, and leaves its neighbours sound."""
MAX_EDGE_S = 0.3
"""The longest that a lid takes to uncover the pupil."""
MAX_LULL_S = 0.02
EDGE_SPEED_RATIO = 2.0
"""Beside a blink, movement this many times faster than usual is still the lid's."""
MIN_ISLAND_S = 0.1
"""A shorter stretch between two blinks is a glimpse of a half-covered pupil."""
MIN_PUPIL_SHARE = 0.55
"""Of its size over the surrounding `PUPIL_WINDOW_S`. Light cannot shrink it and let go so fast."""
PUPIL_WINDOW_S = 2.0


@attrs.frozen(eq=False)
class Artefacts:
    """Which samples to blank: those of blinks, and those of the tracker's other faults."""

    blinks: Mask
    faults: Mask


@attrs.frozen(eq=False)
class _Coarse:
    """A trace near the working rate, smoothed, with straight lines across its gaps."""

    x: Floats
    valid: Mask

    @classmethod
    def of(cls, x: Floats, block: int, rate_hz: float) -> "_Coarse | None":
        starts, known = np.arange(0, len(x), block), ~np.isnan(x)
        counts = np.add.reduceat(known, starts, dtype=np.intp)
        totals = np.add.reduceat(np.where(known, x, 0), starts)
        seen = np.flatnonzero(counts)
        if len(seen) < 3:
            return None
        bridged = np.interp(np.arange(len(starts)), seen, totals[seen] / counts[seen])
        smooth = ndimage.gaussian_filter1d(bridged, SMOOTHING_S * rate_hz, mode="nearest")
        return cls(smooth, counts > 0)

    def restless(self, min_step: float) -> Mask:
        """Where it moves much faster than it usually does."""
        steps = np.abs(np.gradient(self.x))
        usual = float(np.quantile(steps[self.valid], 0.7))
        return np.asarray(steps > max(EDGE_SPEED_RATIO * usual, min_step))


def _lasting(mask: Mask, min_length: float) -> Mask:
    runs = true_runs(mask)
    return runs_to_mask(runs[runs[:, 1] - runs[:, 0] >= min_length], len(mask))


def _closed(mask: Mask, max_length: float) -> Mask:
    """The mask with its short inner holes filled."""
    holes = true_runs(~mask)
    inner = (holes[:, 0] > 0) & (holes[:, 1] < len(mask))
    return mask | runs_to_mask(holes[inner & (holes[:, 1] - holes[:, 0] <= max_length)], len(mask))


def _widened(mask: Mask, samples: int) -> Mask:
    return runs_to_mask(true_runs(mask) + np.array([-samples, samples]), len(mask))


def _covered_pupil(pupil: Floats, tracked: Mask, rate_hz: float) -> Mask:
    """Where the pupil is lost or far smaller than it was, if the channel holds a size at all."""
    seen = np.flatnonzero(pupil > 0)
    if len(seen) <= np.count_nonzero(tracked) / 2 or np.mean(pupil < 0) > np.mean(~tracked) + 0.2:
        return np.zeros(len(pupil), dtype=np.bool_)
    points = 41
    sparse = seen[:: max(1, round(PUPIL_WINDOW_S * rate_hz / points))]
    usual = running_median(pupil[sparse], points)
    return np.asarray(~(pupil >= MIN_PUPIL_SHARE * np.interp(np.arange(len(pupil)), sparse, usual)))


def _smallest_blink(axes: list[Floats], degrees: bool) -> float:
    if degrees:
        return MIN_BLINK_DEG
    ranges = (np.ptp(np.nanquantile(x, [0.05, 0.95])) for x in axes)
    return MIN_BLINK_RANGE_SHARE * float(max(ranges, default=0))


def _glitches(
    x: Floats, rate_hz: float, min_blink: float, degrees: bool
) -> tuple[Mask, Mask, float]:
    """One axis's faults and boxes, and the smallest blink that shows above its noise."""
    noise, step = noise_sd(x), resolution(x)
    floor = NOISE_MULTIPLE * float(np.fmax(noise, step / 2))
    spikes = find_spikes(x, rate_hz, max(floor, MIN_SPIKE_SHARE * min_blink))
    faults = runs_to_mask(np.vstack([spikes, find_holds(x, rate_hz, noise, step)]), len(x))
    min_blink = max(min_blink, floor)
    boxes = find_boxes(np.where(faults, np.nan, x), rate_hz, min_blink, degrees)
    return faults, runs_to_mask(boxes, len(x)), min_blink


def classify_artefacts(
    x: Floats,
    sampling_rate_hz: float,
    *,
    degrees: bool = False,
    pupil: Floats | None = None,
    marked: Mask | None = None,
    explained: Mask | None = None,
    margin_s: float = MARGIN_S,
) -> Artefacts:
    """Find the blinks and the other faults of one eye.

    Parameters
    ----------
    x
        Shape (samples,) or (samples, axes), in one unit, NaN where missing.
    degrees
        Whether that unit is degrees, which adds what is known of the eye's limits.
    pupil
        Its diameter or area, in any unit.
    marked
        Where the tracker reported a blink.
    explained
        Gaps that are known not to be blinks, such as pauses.
    margin_s
        Added on each side of a blink, beyond the disturbance found.
    """
    count, rate_hz = len(x), sampling_rate_hz
    axes = [
        np.ascontiguousarray(a, np.float64) for a in np.atleast_2d(x.T) if not np.isnan(a).all()
    ]
    faults, blinks = np.zeros((2, count), dtype=np.bool_)
    if not axes:
        return Artefacts(blinks, faults)
    missing = np.logical_and.reduce([np.isnan(a) for a in axes])
    lost = missing if pupil is None else missing | _covered_pupil(pupil, ~missing, rate_hz)
    smallest, sizes = _smallest_blink(axes, degrees), []
    for a in axes:
        glitches, boxes, size = _glitches(a, rate_hz, smallest, degrees)
        faults, blinks = faults | glitches, blinks | boxes
        sizes.append(size)
        if degrees:
            faults |= np.abs(a - np.nanmedian(a[:: 1 + count // 5000])) > MAX_DEVIATION_DEG
    unexplained = np.ones(count, dtype=np.bool_) if explained is None else ~explained
    blinks |= _lasting(lost & unexplained, MIN_BLINK_GAP_S * rate_hz)
    if marked is not None:
        blinks |= marked

    block = max(1, round(rate_hz / WORKING_RATE_HZ))
    coarse_hz = rate_hz / block
    lids, restless = np.zeros((2, -(-count // block)), dtype=np.bool_)
    for a, size in zip(axes, sizes, strict=True):
        if coarse := _Coarse.of(np.where(faults, np.nan, a), block, coarse_hz):
            spans = find_excursions(coarse.x, coarse.valid, coarse_hz, size, degrees)
            lids |= runs_to_mask(spans, len(lids))
            restless |= coarse.restless(size / MAX_EDGE_S / coarse_hz)
    blinks |= np.repeat(lids, block)[:count]

    # The disturbance reaches as far as the restless movement that touches a blink.
    disturbed = true_runs(
        _closed(blinks | np.repeat(restless, block)[:count], MAX_LULL_S * rate_hz)
    )
    total = np.concatenate([[0], np.cumsum(blinks)])
    touching = runs_to_mask(disturbed[total[disturbed[:, 1]] > total[disturbed[:, 0]]], count)
    blinks = touching & _widened(blinks, round(MAX_EDGE_S * rate_hz))
    blinks = _closed(_widened(blinks, round(margin_s * rate_hz)), MIN_ISLAND_S * rate_hz)
    return Artefacts(blinks, (faults | lost & ~missing) & ~blinks)


def find_artefacts(x: Floats, sampling_rate_hz: float, *, degrees: bool = False) -> Mask:
    """True at each sample of a blink or an artefact. `classify_artefacts` tells them apart.

    Parameters
    ----------
    x
        One eye's positions, shape (samples,) or (samples, axes), NaN where missing.
    degrees
        Whether they are calibrated.
    """
    found = classify_artefacts(x, sampling_rate_hz, degrees=degrees)
    return found.blinks | found.faults
