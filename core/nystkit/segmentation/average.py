"""The average swing, which shows the waveform's details through noise. Times are in samples."""

import attrs
import numpy as np
from numpy.typing import NDArray

from nystkit.recording import Floats
from nystkit.segmentation.samples import Samples, median
from nystkit.segmentation.swings import Swings, passages
from nystkit.signal.filters import gaussian, running_median

AVERAGE_NOISE_SHARE = 1 / 70
WIDEST_SD_CYCLES = 1 / 30
"""The average is smoothed until its noise is that share of its size, but no more than this."""
QUICK_PHASE_EDGE_SHARE = 0.08
"""A quick phase ends where its velocity has fallen to this share of its peak."""
EDGE_SD_TRANSITS = 1 / 7
"""That velocity is smoothed in proportion to the quick phase, so noise cannot end it early."""
FRONT_LOADING = 1.45
"""A swing that opens with a quick phase starts this much faster than it passes its middle. For a
sinusoid the ratio is 0.8."""
BRAKING_LOADING = 1.8
BRAKING_TRANSIT_CYCLES = 0.09
"""A braking saccade opens its swing that much faster than the glide after it, and at a speed that
would pass the middle half in this share of a cycle: twice a sinusoid's."""
DIRECTION_SWINGS = 11
DIRECTION_RATIO = 1.8
"""The beat direction is sure where, over that many swings, one way is this much faster."""


@attrs.frozen(eq=False)
class MeanSwing:
    """The mean of like swings, turned to rise and aligned on their fastest part at lag 0.

    Parameters
    ----------
    raw, curve, sd
        The mean; the same after smoothing; the SD of that Gaussian.
    lead
        The index of lag 0.
    start, end
        The indices of its turning points.
    times
        The lags at which it passes the levels of a swing.
    """

    raw: Floats
    curve: Floats
    sd: float
    lead: int
    start: int
    end: int
    times: Floats

    @property
    def size(self) -> float:
        """From one turning point to the other."""
        return float(self.curve[self.end] - self.curve[self.start])

    @property
    def transit(self) -> float:
        """The time over its middle half."""
        return float(self.times[2] - self.times[1])

    @property
    def duration(self) -> float:
        """The time from 10% to 90% of the way."""
        return float(self.times[3] - self.times[0])

    @property
    def front_loading(self) -> float:
        """Its speed from 10% to 25% of the way, over that in its middle half."""
        return float(0.3 * self.transit / (self.times[1] - self.times[0]))

    def brakes(self, length: float) -> bool:
        """Whether it opens with a saccade that turns the eye back, and glides on from there."""
        opening = self.transit / self.front_loading
        return self.front_loading > BRAKING_LOADING and opening < BRAKING_TRANSIT_CYCLES * length

    def quick_phase(self) -> tuple[float, float]:
        """The lags at which its fastest movement starts and ends."""
        velocity = np.diff(
            gaussian(self.curve, EDGE_SD_TRANSITS * self.transit)[self.start : self.end + 1]
        )
        top = int(np.argmax(velocity))
        # The slow phase that follows may go on the same way.
        onward = float(velocity[top : (top + len(velocity)) // 2 + 1].min().clip(0))
        if self.front_loading < FRONT_LOADING:
            onward = 0.0
        before = np.flatnonzero(velocity[:top] < QUICK_PHASE_EDGE_SHARE * velocity[top])
        after = np.flatnonzero(velocity[top:] < QUICK_PHASE_EDGE_SHARE * velocity[top] + onward)
        first = before[-1] + 1 if len(before) else 0
        last = top + max(after[0], 1) if len(after) else len(velocity)
        return float(self.start + first - self.lead), float(self.start + last - self.lead)


def mean_swing(
    x: Floats, samples: Samples, swings: Swings, chosen: NDArray[np.intp], length: float
) -> MeanSwing | None:
    """Average the `chosen` swings of `x`, if they have a shape in common."""
    if not len(chosen):
        return None
    centres, sizes = swings.centres[chosen], swings.sizes[chosen]
    # Each turning point lies between this swing's centre and its neighbour's.
    gaps = np.diff(swings.centres, prepend=2 * swings.turns[0] - swings.centres[0])
    gaps = np.append(gaps, 2 * (swings.turns[-1] - swings.centres[-1]))
    before, after = (max(1, round(median(gaps[chosen + side]))) for side in (0, 1))
    noise = AVERAGE_NOISE_SHARE * median(np.abs(sizes)) * np.sqrt(len(chosen))
    sd = min(samples.smoothing_for(noise), WIDEST_SD_CYCLES * length)
    margin = int(3 * sd)
    lead = before + margin
    places = np.round(centres).astype(np.intp)[:, None] + np.arange(-lead, after + margin + 1)
    raw = np.sign(sizes) @ x.take(places, mode="clip") / len(chosen)
    curve = gaussian(raw, sd)
    start = margin + int(np.argmin(curve[margin : lead + 1]))
    end = lead + int(np.argmax(curve[lead : lead + after + 1]))
    if curve[end] <= curve[start]:
        return None
    times, _ = passages(curve, np.array([start, end], dtype=np.int64))
    return MeanSwing(raw, curve, sd, lead, start, end, times[0] - lead)


def retimed(y: Floats, centres: Floats, sizes: Floats, reach: float) -> Floats:
    """The centres of the fastest movement the way of `sizes`, within `reach` of the given ones."""
    lags = np.arange(-int(reach) - 1, int(reach) + 3)
    places = centres.astype(np.intp)[:, None] + lags
    weights = (np.diff(y.take(places, mode="clip")) / sizes[:, None]).clip(1e-9) ** 4
    times: Floats = places[:, 0] + 0.5 + weights @ np.arange(len(lags) - 1) / weights.sum(axis=1)
    return times


def quicker_way(swings: Swings) -> Floats:
    """For each swing, the sign of the direction in which the swings around it are faster."""
    speeds = np.log(np.abs(swings.sizes) / swings.transits)
    leaning = np.sign(swings.sizes[1:]) * np.diff(speeds)
    local = running_median(leaning, DIRECTION_SWINGS)
    sure = np.abs(local) > np.log(DIRECTION_RATIO)
    regular = np.zeros(len(leaning), dtype=np.bool_)
    regular[swings.regular() + 1] = True
    marks = np.flatnonzero(sure & regular)
    ways = np.sign(local[marks])
    if min(np.sum(ways > 0), np.sum(ways < 0)) < DIRECTION_SWINGS / 2:
        return np.full(len(speeds), np.sign(median(leaning[regular]) or swings.sizes[0]))
    nearest = np.searchsorted((marks[1:] + marks[:-1]) / 2 + 0.5, np.arange(len(speeds)))
    way: Floats = ways[nearest]
    return way
