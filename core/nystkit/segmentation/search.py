"""Searches a trace for its oscillation, over all time scales and sizes."""

import attrs
import numpy as np
from numpy.typing import NDArray

from nystkit.recording import Floats
from nystkit.segmentation.parameters import SegmentationParameters
from nystkit.segmentation.saccades import Saccades
from nystkit.segmentation.samples import Samples, median
from nystkit.segmentation.swings import Swings, find_swings
from nystkit.signal.filters import gaussian

FINEST_RATE_HZ = 120.0
"""Eight samples to the fastest cycle."""
COARSEST_CYCLE_SAMPLES = 16
SIZE_STEP = 1.8
"""The ratio of one trial size of swing to the next; an oscillation is found within a wider one."""
MAX_SIZE_RANGE = 400.0
"""The largest movement in a trace over the smallest swing that is tried."""
NOISE_SWING_SD = 3.5
"""Smaller swings than this many SD of the noise are mostly noise."""
ALIASED_SWING_SD = 1.5
"""At a slow tracker's own rate, much of what passes for noise may be the corners of a fast jerk."""
NOISY_SIZE_SD = 7.0
NOISE_PENALTY = 0.4
"""Swings up to about this many SD of the noise lose up to this much merit."""
SPEED_WEIGHT = 0.08
"""Merit for each factor e in speed: of two rhythms, the one that blurs vision is the nystagmus."""
LEAST_MERIT = (0.2, 0.48)
"""That of a random walk, as it is and without its trend."""
TREND_SD_CYCLES = 0.6
"""A Gaussian of this width passes a thousandth of the oscillation."""
ROUGH_PASSES = 2
SHARP_PASSES = 6
"""Of that Gaussian. The second leave 1% of a swing four times slower than the cycles on it."""
RIDING_CYCLE_SAMPLES = 14
"""The cycle length in the middle of the range that each scale serves."""
QUICK_PHASE_RANGE = 2.0
"""A quick phase undoes its slow phase, and resembles the others, to within this factor."""
MIN_QUICK_PHASES = 3
BAND_SLACK = 1.6
"""Single cycles may lie outside the band by this factor."""
LEAST_SWING_SHARE = 0.4
"""Of the smallest amplitude: the smallest movement that can be one of its swings."""
REMOVAL_COST = 0.08
RIDING_COST = 0.2
"""Merit that a reading must gain for each further kind of saccade it drops, and for the trend."""
MAX_CANDIDATES = 2
"""With the trend in, and as many without it."""
PLAIN_MERIT = 1.0
"""With an oscillation this plain, no other is looked for."""


@attrs.frozen(eq=False)
class Candidate:
    """An oscillation of about that cycle length (in samples) and size, in a reading of a trace.

    One that is `riding` shows only once a faster drift beneath it has been subtracted.
    """

    x: Floats
    merit: float
    plain: bool
    length: float
    size: float
    riding: bool


def _readings(x: Floats, saccades: Saccades) -> list[Floats]:
    """The trace as it is, with only its likely quick phases left in, and with no saccade.

    Where gaze shifts come as often as cycles, an oscillation shows only once they are out; but
    which saccades are gaze shifts is known only once it has shown.
    """
    if not len(saccades):
        return [x]
    slow = x[saccades.starts[1:]] - x[saccades.ends[:-1]]
    steps = saccades.steps[1:]
    undoing = steps[_alike(-steps, slow)]
    versions = [x, saccades.taken_from(x)]
    if len(undoing) >= MIN_QUICK_PHASES:
        size = median(np.abs(undoing))
        ways = [way for way in (-1, 1) if np.mean(undoing * way > 0) > 0.3]
        quick = np.any([_alike(saccades.steps, np.array([way * size])) for way in ways], axis=0)
        if not quick.all():
            versions.insert(1, saccades[~quick].taken_from(x))
    return versions


def _alike(a: Floats, b: Floats) -> NDArray[np.bool_]:
    larger, smaller = np.maximum(np.abs(a), np.abs(b)), np.minimum(np.abs(a), np.abs(b))
    alike: NDArray[np.bool_] = (a * b > 0) & (larger < QUICK_PHASE_RANGE * smaller)
    return alike


def _bins(x: Floats, size: int) -> Floats:
    means: Floats = x[: len(x) - len(x) % size].reshape(-1, size) @ np.full(size, 1 / size)
    return means


def trend(x: Floats, length: float, passes: int) -> Floats:
    """The movement beneath an oscillation of that cycle length."""
    beneath = gaussian(x, TREND_SD_CYCLES * length)
    # Each further pass restores bends that the one before cut.
    for _ in range(passes - 1):
        beneath = beneath + gaussian(x - beneath, TREND_SD_CYCLES * length)
    return beneath


def trials(
    y: Floats, least: float, most: float, missing: Floats, lengths: tuple[float, float]
) -> list[Swings]:
    """The swings for a ladder of smallest sizes, from `least` up to `most`."""
    found: list[Swings] = []
    while not found or (least <= most and len(found[-1].likeness) > 1):
        found.append(find_swings(y, least, missing, lengths))
        least *= SIZE_STEP
    return found


def _search(
    x: Floats, samples: Samples, lengths: tuple[float, float], least_size: float, passes: int
) -> Candidate | None:
    """The most regular oscillation in one reading of a trace.

    Parameters
    ----------
    lengths
        The shortest and longest cycle, in samples.
    least_size
        The smallest swing of interest.
    passes
        Of the `trend` that is subtracted at each scale; 0 leaves it in.
    """
    riding = passes > 0
    step = max(1, int(samples.rate_hz / FINEST_RATE_HZ))
    y, missing = _bins(x, step), _bins(samples.missing.astype(np.float64), step)
    least_size = max(least_size, float(np.ptp(y)) / MAX_SIZE_RANGE)
    noise = samples.noise / np.sqrt(step)
    best: Candidate | None = None
    smoothed = False
    while least_size and len(y) > COARSEST_CYCLE_SAMPLES:
        aliased = step == 1 and not smoothed
        least = max(least_size, (ALIASED_SWING_SD if aliased else NOISE_SWING_SD) * noise)
        band = lengths[0] / step, lengths[1] / step
        rest = y - trend(y, RIDING_CYCLE_SAMPLES, passes) if riding else y
        swings = max(trials(rest, least, np.inf, np.cumsum(missing), band), key=lambda s: s.merit)
        if swings.merit > LEAST_MERIT[riding]:
            length, size = swings.typical()
            merit = swings.merit + SPEED_WEIGHT * np.log(size / (length * step))
            merit -= NOISE_PENALTY * np.exp(-((size / max(NOISY_SIZE_SD * noise, size / 10)) ** 2))
            if best is None or merit > best.merit:
                best = Candidate(x, merit, swings.merit > PLAIN_MERIT, length * step, size, riding)
        if band[1] < 2 * COARSEST_CYCLE_SAMPLES:
            break
        if smoothed:
            y, missing, step = _bins(y, 2), _bins(missing, 2), 2 * step
        y, noise, smoothed = gaussian(y, 1.0), samples.noise_left(1.1 * step), True
    return best


def candidates(
    samples: Samples,
    saccades: Saccades,
    parameters: SegmentationParameters,
    least_size: float,
    riding_under: float | None = None,
) -> list[Candidate]:
    """The most regular oscillation in each reading of a trace, the best first.

    With `riding_under`, only those with shorter cycles that show without the trend.
    """
    lengths = (
        samples.rate_hz / parameters.max_frequency_hz / BAND_SLACK,
        riding_under or samples.rate_hz / parameters.min_frequency_hz * BAND_SLACK,
    )
    readings = _readings(samples.x, saccades)
    found: list[Candidate] = []
    for passes in (SHARP_PASSES,) if riding_under else (0, ROUGH_PASSES):
        ranked = []
        for dropped, reading in enumerate(readings):
            if best := _search(reading, samples, lengths, LEAST_SWING_SHARE * least_size, passes):
                cost = REMOVAL_COST * dropped + RIDING_COST * best.riding
                ranked.append(attrs.evolve(best, merit=best.merit - cost))
        found += sorted(ranked, key=lambda candidate: -candidate.merit)[:MAX_CANDIDATES]
        if found and found[0].plain:
            break
    return sorted(found, key=lambda candidate: -candidate.merit)
