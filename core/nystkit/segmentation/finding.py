"""Decides whether an oscillation is nystagmus: a repeated movement with slow phases."""

import math

import numpy as np

from nystkit.segmentation.oscillation import Oscillation
from nystkit.segmentation.parameters import SegmentationParameters
from nystkit.segmentation.saccades import BACKGROUND_S, Saccades, coarse_median
from nystkit.segmentation.samples import Samples, median, robust_sd
from nystkit.signal.filters import gaussian

NO_RHYTHM = "no movement repeats more regularly than noise and drift do"
BELOW_BAND = "the only rhythm is slower than min_frequency_hz"
ONLY_SACCADES = "the eye moves in saccades, with no slow phases between them"
TOO_FEW_CYCLES = "so few cycles may be nystagmus or chance; record for longer"

REGULAR = (0.48, 0.85)
EXACT = 0.93
"""Regularity that noise does not reach: the first, plus the second over the root of the count,
and no more than the last."""
LEAST_COMPARED = 2
RIDING_COMPARED = 9
"""Two and a half cycles; or six, where subtracting a trend has made any movement swing."""
REGULAR_RUN = 7.0
"""Nor does it reach this likeness over one run, so a burst in a long recording counts too."""
BURST_RUN = 3.5
"""A shorter burst, from about six cycles on, is too rare in noise to be dismissed."""
IRREGULAR = (0.3, 0.25)
IRREGULAR_JERK = (0.4, 1.0)
IRREGULAR_COMPARED = 8
"""Regularity that band-limited noise reaches and drift does not, over at least that many swings;
and that which uneven beats reach and corrected drift does not."""
IRREGULAR_BELOW_HZ = 7.0
"""A tracker's own filter turns its noise into smooth, irregular swings faster than this."""
IRREGULAR_FAST = (0.16, 0.7)
DRIFT_BELOW_HZ = 0.5
"""Faster swings are no smooth drift, and need only be more regular than a random walk. Two
frequencies that beat are not much more."""
MOST_SHIFTED_RATIO = 2.0
"""Where gaze shifts travel this much further, the swings could be what is left of them."""
IRREGULAR_SIZE_SD = 12.0
"""Noise is as regular as that, so such swings must be this many SD of all faster movement."""
DOUBTFUL_SIZE_RATIO = 2.0
DOUBTFUL_BELOW_HZ = 1.0
"""Healthy fixation drifts, and corrects that, at under this rate or irregularly."""
LEAST_INTENSITY_SHARE = (0.7, 2.4)
"""Least size times frequency, of a regular and an irregular oscillation, per least size in 1/s."""
BAND_SLACK = 1.1
"""An oscillation right at the edge of the band is measured a little outside it half of the time."""
LEAST_SLOW_SHARE = 0.4
"""Of a cycle's slower swing, this much at least is not saccades. A bidirectional jerk has half."""
RUN_UP_S = 0.02
"""A fast movement that turns back within this time was no saccade, but the end of a slow phase."""
STAIR_SD_S = 0.02
STAIR_SHARE = 0.35
STAIR_ERROR_SD = 3.0
"""After that smoothing, the running median of the velocity follows a slow phase of any shape. It
misses this share of a staircase's travel, and that many SD of what noise alone makes it miss."""
ROUNDING_STAIR_S = 0.15
"""Rounding makes a staircase of a slow phase that takes longer over one step."""
LEAST_MOVING_SHARE = 0.1
"""The slower swing takes this share of the cycle at least. Square waves and spikes take less."""
SQUARE_TRANSIT = 0.06
"""Of a cycle: the middle half of a swing takes 0.17 in a sinusoid, and less in a square wave."""
LEAST_ROUNDING_STEPS = 1.5
"""A slow drift makes a rounded trace flicker by one step, at uneven times."""


def _slow_share(found: Oscillation, saccades: Saccades, samples: Samples) -> float:
    """The share of the slower swing that no saccade covers, in the median cycle."""
    swings = found.swings
    own = saccades[~saccades.overlaps(found.gaze_shifts)]
    turned = np.zeros(len(own), dtype=np.bool_)
    turned[:-1] = (own.starts[1:] - own.ends[:-1] < RUN_UP_S * samples.rate_hz) & (
        own.steps[1:] * own.steps[:-1] < -0.5 * own.steps[:-1] ** 2
    )
    # The trend stays in: without it, a staircase of saccades would look like a jerk.
    moves = np.diff(own[~turned].taken_from(samples.x), prepend=samples.x[0])
    slow_path = gaussian(np.cumsum(np.where(found.hidden, 0, moves)), found.sd)
    slow, sizes = np.diff(slow_path[swings.turns]) * np.sign(swings.sizes), np.abs(swings.sizes)
    if found.family == "jerk" and found.riding:
        # A swing beneath speeds some slow phases up and reverses others, so only their sum tells.
        used = swings.in_regular_cycles()
        used = used[~found.is_quick[used]]
        return float(slow[used].sum() / sizes[used].sum())
    if found.family == "jerk":
        slow[found.is_quick] = 0
    one, two = swings.regular() + 1, swings.regular() + 2
    return median(np.maximum(slow[one], slow[two]) / np.maximum(sizes[one], sizes[two]))


def _is_staircase(found: Oscillation, samples: Samples) -> bool:
    """Whether the slow phases are rows of saccades too small to see one by one, as in reading."""
    swings, window = found.swings, BACKGROUND_S * samples.rate_hz
    if found.family != "jerk" or found.slow.duration < 2 * window:
        return False
    sd = STAIR_SD_S * samples.rate_hz
    velocity = np.diff(gaussian(found.level, sd))
    missed = velocity - coarse_median(velocity, max(1, int(sd / 2)), window)
    ways = np.zeros(len(velocity))
    for k in np.flatnonzero(~found.is_quick).tolist():
        start, end = swings.turns[k] + int(window / 3), swings.turns[k + 1] - int(window / 3)
        ways[start : max(start, end)] = np.sign(swings.sizes[k])
    ways[found.hidden[1:]] = 0
    count, travel = np.count_nonzero(ways), ways @ velocity
    error = samples.noise_left(sd) * np.sqrt(count / sd)
    return bool(
        travel * ROUNDING_STAIR_S * samples.rate_hz > samples.resolution * count
        and ways @ missed > max(STAIR_SHARE * travel, STAIR_ERROR_SD * error)
    )


def _is_square(found: Oscillation) -> bool:
    """Whether the eye rests nearly all the time. This shows where noise hides single saccades."""
    moving = max(found.quick.duration, found.slow.duration) / found.length
    passing = max(found.quick.transit, found.slow.transit) / found.length
    return moving < LEAST_MOVING_SHARE or (found.family == "pendular" and passing < SQUARE_TRANSIT)


def _stands_clear(found: Oscillation, samples: Samples) -> bool:
    rest = robust_sd((found.level - found.smooth)[~found.hidden])
    # The tracker's white noise counts only as far as smoothing leaves it.
    faster = np.sqrt(max(rest**2 - samples.noise**2, 0) + samples.noise_left(found.sd) ** 2)
    shifted, swung = np.abs(found.gaze_shifts.steps).sum(), np.abs(found.swings.sizes).sum()
    return bool(found.size > IRREGULAR_SIZE_SD * faster and shifted < MOST_SHIFTED_RATIO * swung)


def _is_regular(found: Oscillation) -> bool:
    """Whether the cycles are more alike than the swings of any noise."""
    swings = found.swings
    if found.riding and swings.compared < RIDING_COMPARED:
        return False
    chance = min(REGULAR[0] + REGULAR[1] / math.sqrt(swings.compared), EXACT)
    return swings.regularity > chance or swings.best_run > REGULAR_RUN


def _is_band_limited(found: Oscillation, samples: Samples) -> bool:
    """Whether uneven cycles still have a time scale of their own, as drift has not."""
    swings, frequency_hz = found.swings, samples.rate_hz / found.length
    # Subtracting a trend gives any drift a time scale.
    if found.riding or frequency_hz >= IRREGULAR_BELOW_HZ or swings.compared < IRREGULAR_COMPARED:
        return False
    limits = [IRREGULAR_JERK]
    if found.family == "pendular":
        limits = [IRREGULAR, IRREGULAR_FAST] if frequency_hz > DRIFT_BELOW_HZ else [IRREGULAR]
    chance = min(base + margin / math.sqrt(swings.compared) for base, margin in limits)
    return swings.regularity > chance and _stands_clear(found, samples)


def objection(
    found: Oscillation,
    samples: Samples,
    saccades: Saccades,
    parameters: SegmentationParameters,
    least_size: float,
) -> str | None:
    """Why the oscillation is not nystagmus, or None if it is."""
    swings, frequency_hz = found.swings, samples.rate_hz / found.length
    regular = _is_regular(found)
    rhythmic = regular or _is_band_limited(found, samples)
    if not rhythmic and (found.riding or swings.best_run < BURST_RUN):
        return NO_RHYTHM
    if (
        _is_square(found)
        or _slow_share(found, saccades, samples) < LEAST_SLOW_SHARE
        or _is_staircase(found, samples)
    ):
        return ONLY_SACCADES if rhythmic else NO_RHYTHM
    if frequency_hz < parameters.min_frequency_hz / BAND_SLACK:
        return BELOW_BAND
    if frequency_hz > parameters.max_frequency_hz * BAND_SLACK:
        return f"the only rhythm, of {frequency_hz:.2g} Hz, is faster than max_frequency_hz"
    size = max(found.size, found.quick.size)
    if size < LEAST_ROUNDING_STEPS * samples.resolution and swings.regularity < EXACT:
        return NO_RHYTHM
    doubtful = not regular or frequency_hz < DOUBTFUL_BELOW_HZ
    if (
        size < least_size * (DOUBTFUL_SIZE_RATIO if doubtful else 1)
        or size * frequency_hz < least_size * LEAST_INTENSITY_SHARE[not regular]
    ):
        return "the only rhythm is as small as the movements of healthy fixation"
    if swings.compared < LEAST_COMPARED or not rhythmic:
        return TOO_FEW_CYCLES if _stands_clear(found, samples) else NO_RHYTHM
    return None
