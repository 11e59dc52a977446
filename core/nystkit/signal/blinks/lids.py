"""The false movement that a lid makes: out and back, and unlike what the eye does around it."""

import math
import warnings

import numpy as np
from numpy.typing import NDArray
from scipy import signal

from nystkit.recording import Floats
from nystkit.signal.kernel import kernel

REACHES_S = (0.07, 0.16, 0.35)
"""How far to each side of a peak its base is sought. A short reach tells a brief blink from a
slow oscillation of the same size."""
MAX_GROWTH = 1.3
"""A blink is over within the reach: twice the reach finds it no more than this much taller."""
MAX_LOPSIDEDNESS = 2.0
"""If one side falls this many times further, the peak is a saccade's overshoot or a slow jerk."""
PEER_RATIO = 1.9
"""A peak that is less than this many times another is its peer."""
PEER_SPANS_S = np.array([0.25, 2.0, 10.0])
PEER_RATES_HZ = np.array([4.0, 1.25, 0.6])
"""Peers this frequent within that span to each side make a peak part of an oscillation: flutter,
nystagmus that comes and goes, or slow nystagmus. Nobody blinks so often."""
MAX_WIDTH_S = 0.32
"""At half height. Anything wider moves too slowly for a lid."""
MIN_RETURN_SHARE = 0.7
"""Of its height, which a blink stands above the level on each side. An oscillation swings past
its level, and a gaze shift does not come back."""
BASE_SHARE = 0.07
"""An excursion ends where this share of its height is left."""
MAX_SACCADE_RISE_S = 0.075
"""A saccade's size over its peak velocity, which reaches this at about 40 degrees."""
REST_SPEED_SHARE = 0.2
MIN_REST_SHARE = 0.4
"""Between two saccades the eye rests for most of the time. Half a sine does so for a seventh."""
TOP_SHARE = 0.4
MIN_TOP_SHARE = 0.85
"""Of the time, spent within `TOP_SHARE` of the top. For half a sine it is two thirds."""
MIN_FIXATION_S = 0.035
MAX_EYE_VELOCITY_DEG_S = 1000.0


@kernel
def _recurs(
    times_s: Floats,
    heights: Floats,
    asked: NDArray[np.intp],
    spans_s: Floats,
    needed: NDArray[np.float64],
) -> NDArray[np.bool_]:
    """Whether each asked peak has the needed number of peers within any of the spans."""
    found = np.zeros(len(asked), np.bool_)
    for row in range(len(asked)):
        own = asked[row]
        for span in range(len(spans_s)):
            peers = 0
            for way in (-1, 1):
                other = own + way
                while 0 <= other < len(times_s):
                    if abs(times_s[other] - times_s[own]) > spans_s[span]:
                        break
                    peers += heights[other] * PEER_RATIO >= heights[own]
                    other += way
            if peers >= needed[row, span]:
                found[row] = True
                break
    return found


def _peers_needed(peaks: NDArray[np.intp], seen_s: Floats, rate_hz: float) -> Floats:
    """Gaps and the ends of the recording hide peers, so only the time seen counts."""
    reach = np.rint(PEER_SPANS_S * rate_hz).astype(np.intp)
    first, last = ((peaks[:, None] + way * reach).clip(0, len(seen_s) - 1) for way in (-1, 1))
    needed: Floats = np.rint(PEER_RATES_HZ * (seen_s[last] - seen_s[first]))
    return np.maximum(needed, (2.0, 2.0, 1.0 if seen_s[-1] < PEER_SPANS_S[1] else 2.0))


def _reached(outward: Floats, fall: float) -> int:
    """The first sample, from the peak outward, that lies so far below the peak."""
    return int(np.argmax(outward <= outward[0] - fall))


def _is_fixation(sides: list[Floats], height: float, rate_hz: float, max_velocity: float) -> bool:
    """Whether saccades lead there and back, and the eye rests between them."""
    speeds = [-np.diff(side[: _reached(side, 0.8 * height) + 1]) * rate_hz for side in sides]
    slower, faster = sorted(float(speed.max()) for speed in speeds)
    at_top = sum(_reached(side, TOP_SHARE * height) for side in sides)
    rest = np.count_nonzero(np.abs(np.concatenate(speeds)) < REST_SPEED_SHARE * slower)
    length = sum(map(len, speeds))
    # Speeds are the surer sign on a slow phase, and positions in noise.
    rests = rest >= MIN_REST_SHARE * length or at_top >= MIN_TOP_SHARE * length
    saccadic = height / MAX_SACCADE_RISE_S < slower and faster < max_velocity
    return bool(saccadic and rests and rest >= MIN_FIXATION_S * rate_hz)


def _lid_ends(sides: list[Floats], height: float, rate_hz: float, max_velocity: float) -> list[int]:
    """How far a lone peak extends to each side, if it has the shape of a lid's excursion."""
    width = sum(_reached(side, height / 2) - 0.5 for side in sides)
    if width > MAX_WIDTH_S * rate_hz or _is_fixation(sides, height, rate_hz, max_velocity):
        return []
    ends = [_reached(side, (1 - BASE_SHARE) * height) for side in sides]
    rises = [side[0] - np.median(side[end:]) for side, end in zip(sides, ends, strict=True)]
    if min(rises) < MIN_RETURN_SHARE * height:
        return []
    # Below the level, the trace is the nystagmus going on to its trough.
    falls = ((1 - BASE_SHARE) * min(float(rise), height) for rise in rises)
    return [_reached(side, fall) for side, fall in zip(sides, falls, strict=True)]


def _prominences(x: Floats, peaks: NDArray[np.intp], reach: int) -> tuple[Floats, Floats]:
    """How far the trace falls within the reach, on the side of the lesser and the greater fall."""
    with warnings.catch_warnings():
        # A flat top wider than the reach has no prominence, which is the right answer.
        warnings.filterwarnings("ignore", "some peaks have a prominence of 0")
        lesser, left, right = signal.peak_prominences(x, peaks, 2 * reach + 1)
    return lesser, x[peaks] - np.minimum(x[left], x[right])


def find_excursions(
    x: Floats, valid: NDArray[np.bool_], rate_hz: float, min_size: float, degrees: bool
) -> NDArray[np.intp]:
    """The (start, stop) of each lid excursion in a smooth trace whose gaps are bridged."""
    seen_s = np.cumsum(valid) / rate_hz
    max_velocity = MAX_EYE_VELOCITY_DEG_S if degrees else math.inf
    spans = []
    for upright in (x, -x):
        peaks = signal.find_peaks(upright)[0]
        for reach_s in sorted(REACHES_S, reverse=True):
            reach = max(1, round(reach_s * rate_hz))
            heights, greater = _prominences(upright, peaks, reach)
            tall = heights * PEER_RATIO >= min_size
            peaks, heights, greater = peaks[tall], heights[tall], greater[tall]
            asked = np.flatnonzero((heights >= min_size) & (greater < MAX_LOPSIDEDNESS * heights))
            needed = _peers_needed(peaks[asked], seen_s, rate_hz)
            asked = asked[~_recurs(peaks / rate_hz, heights, asked, PEER_SPANS_S, needed)]
            grown = _prominences(upright, peaks[asked], 2 * reach)[0]
            for number in asked[grown < MAX_GROWTH * heights[asked]].tolist():
                peak = int(peaks[number])
                sides = [upright[peak::-1][: 3 * reach + 1], upright[peak:][: 3 * reach + 1]]
                if ends := _lid_ends(sides, float(heights[number]), rate_hz, max_velocity):
                    spans.append((peak - ends[0], peak + ends[1] + 1))
    return np.array(spans, dtype=np.intp).reshape(-1, 2)
