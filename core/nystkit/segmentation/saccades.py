"""Finds saccades of any kind, and takes chosen ones out of a trace. Times are in samples."""

import attrs
import numpy as np
from numpy.typing import NDArray

from nystkit.recording import Floats
from nystkit.segmentation.samples import Samples, median
from nystkit.signal.filters import gaussian, running_median
from nystkit.signal.gaps import runs_to_mask, true_runs
from nystkit.signal.kernel import kernel

SHARP_SD_S = 0.0025
"""Smoothing that keeps a saccade's edges."""
COARSE_SD_S = 0.012
"""Smoothing that draws a small saccade out of noise; its peak then grows with its size."""
BACKGROUND_S = 0.3
"""The median velocity over this long follows pursuit and slow phases, but no saccade."""
NOISE_SPAN_S = 2.0
"""A video tracker's noise changes with gaze and pupil size, so it is measured this locally."""
PEAK_SPREADS = {SHARP_SD_S: 12.0, COARSE_SD_S: 8.0}
EDGE_SPREADS = 3.0
"""In median speeds about the background, which are 0.67 SD of Gaussian noise. A video tracker's
noise has outliers, which smoothing evens out."""
EDGE_SHARE = 0.04
"""Of the peak velocity: where a saccade ends if noise does not hide that."""
LEAST_SHARE = 0.004
"""Of the fastest movements: the smallest peak that counts in a trace without noise."""
LEAST_ROUNDING_STEPS = 2.5
"""A rounded trace flickers by one step even where the eye is still."""
LEAST_SPREAD_SHARE = 0.7
"""The local spread is taken as no less than this share of the whole trace's."""
LASTING_SPREADS = 2.5
"""What a saccade must keep of its peak at the coarse scale."""
SMOOTHING_GAIN = 0.45
"""The coarse scale adds its saccades only if it lowers the smallest visible one to this share.
Otherwise what hides saccades is not noise but slow movement, which it would take for them."""
LONGEST_S = 0.25
WOBBLE_S = 0.05
LEAD_IN_SHARE = 0.45
OVERSHOOT_SHARE = 0.8
"""A movement that close before or after a saccade, and this small beside it, is no other saccade.
A video tracker shows the pupil swinging for a while after the eye has stopped."""
_COARSE_RATE_HZ = 100.0


@attrs.frozen(eq=False)
class Saccades:
    """In time order and apart. `steps` is how far each carried the eye beyond its slow movement."""

    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    steps: Floats

    @classmethod
    def across(cls, moving: NDArray[np.bool_], x: Floats) -> "Saccades":
        """One for each run of marked steps from a sample to the next, with all of its movement."""
        starts, ends = true_runs(moving).T.copy()
        return cls(starts, ends, x[ends] - x[starts])

    def mask(self, length: int) -> NDArray[np.bool_]:
        """True from the start of each until its end."""
        return runs_to_mask(np.column_stack([self.starts, self.ends]), length)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, chosen: NDArray[np.bool_] | NDArray[np.intp]) -> "Saccades":
        return Saccades(self.starts[chosen], self.ends[chosen], self.steps[chosen])

    def overlaps(self, other: "Saccades") -> NDArray[np.bool_]:
        """Whether each shares a sample with one of the others."""
        begun = np.searchsorted(other.starts, self.ends, side="right")
        return begun > np.searchsorted(other.ends, self.starts)

    def joined(self, other: "Saccades") -> "Saccades":
        """These, and those others that overlap none of them."""
        new = other[~other.overlaps(self)]
        both = Saccades(
            np.concatenate([self.starts, new.starts]),
            np.concatenate([self.ends, new.ends]),
            np.concatenate([self.steps, new.steps]),
        )
        return both[np.argsort(both.starts)]

    def taken_from(self, x: Floats) -> Floats:
        """The trace as if the slow movement had carried on through each saccade."""
        if not len(self):
            return x
        return _taken_out(x, self.starts, self.ends, self.steps)


@kernel
def _taken_out(
    x: Floats, starts: NDArray[np.int64], ends: NDArray[np.int64], steps: Floats
) -> Floats:
    level = np.empty(len(x))
    shift, k = 0.0, 0
    for i in range(len(x)):
        if k < len(starts) and i >= ends[k]:
            shift += steps[k]
            k += 1
        level[i] = x[i] - shift
        if k < len(starts) and i > starts[k]:
            rest = x[ends[k]] - steps[k] - x[starts[k]]
            level[i] = x[starts[k]] - shift + rest * (i - starts[k]) / (ends[k] - starts[k])
    return level


@kernel
def _episodes(
    along: Floats, across: Floats, speed: Floats, spread: Floats, peak: float, wobble: float
) -> NDArray[np.int64]:
    """The first and last sample of each fast movement in one direction."""
    spans = np.empty((len(speed) // 2 + 1, 2), np.int64)
    count, i, free, last_travel = 0, 0, 0, 0.0
    while i < len(speed):
        if speed[i] <= peak * spread[i]:
            i += 1
            continue
        top, j = i, i
        while (
            j < len(speed)
            and speed[j] > EDGE_SPREADS * spread[j]
            and along[j] * along[top] + across[j] * across[top] > 0
        ):
            if speed[j] > speed[top]:
                top = j
            j += 1
        edge = max(EDGE_SPREADS * spread[top], EDGE_SHARE * speed[top]) * speed[top]
        start = end = top
        while (
            start > free and along[start - 1] * along[top] + across[start - 1] * across[top] > edge
        ):
            start -= 1
        while end + 1 < j and along[end + 1] * along[top] + across[end + 1] * across[top] > edge:
            end += 1
        i = end + 1
        travel = 0.0
        for j in range(start, end + 1):
            travel += speed[j]
        close = count > 0 and start - free <= wobble
        if close and travel < OVERSHOOT_SHARE * last_travel:
            continue
        if close and last_travel < LEAD_IN_SHARE * travel:
            count -= 1
        spans[count, 0], spans[count, 1] = start, end + 1
        count += 1
        free, last_travel = end + 1, travel
    return spans[:count]


def coarse_median(values: Floats, step: int, size: float) -> Floats:
    """The running median over `size` samples, worked out on every `step`-th."""
    coarse = running_median(values[::step], 2 * round(size / step / 2) + 1)
    return np.repeat(coarse, step)[: len(values)]


def _at_scale(axes: list[Samples], sd_s: float) -> tuple[list[Saccades], float, Floats]:
    rate_hz, missing = axes[0].rate_hz, axes[0].missing | axes[-1].missing
    peak = PEAK_SPREADS[sd_s]
    step = max(1, int(rate_hz / _COARSE_RATE_HZ))
    smooth = [gaussian(axis.x, sd_s * rate_hz) for axis in axes]
    velocities = [np.diff(y) for y in smooth]
    slow = [coarse_median(v, step, BACKGROUND_S * rate_hz) for v in velocities]
    fast = [v - background for v, background in zip(velocities, slow, strict=True)]
    speed = np.abs(fast[0]) if len(axes) == 1 else np.sqrt(fast[0] ** 2 + fast[1] ** 2)
    seen = ~missing[1:]
    usual = median(speed[::step][seen[::step]])
    rounding = max(axis.resolution for axis in axes) / max(1, np.sqrt(2 * np.pi) * sd_s * rate_hz)
    least_peak = max(LEAST_SHARE * float(speed.max()), LEAST_ROUNDING_STEPS * rounding)
    # Where a smooth swing turns, its velocity strays from the running median without any saccade.
    gliding = median(np.abs(slow[0][::step][seen[::step]]))
    floor = max(LEAST_SPREAD_SHARE * usual, max(least_peak, gliding) / peak, np.finfo(float).tiny)
    spread = coarse_median(np.where(seen, speed, usual), 2 * step, NOISE_SPAN_S * rate_hz)
    # A saccade also stands out from the slow movement itself, which matters where noise is low.
    spread = np.maximum(np.maximum(spread, floor), np.abs(slow[0]) / peak)
    if len(axes) == 2 and usual:
        # The thresholds are for one direction, and the noisiest one makes the outliers.
        x, y = (v[::step][seen[::step]] for v in fast)
        noisiest = max(median(np.abs(v)) for v in (x, y, (x + y) / 2**0.5, (x - y) / 2**0.5))
        spread *= noisiest / usual or 1.0
    across = fast[1] if len(axes) == 2 else np.zeros(len(speed))
    spans = _episodes(fast[0], across, speed, spread, peak, WOBBLE_S * rate_hz)
    starts, ends = spans[spans[:, 1] - spans[:, 0] <= LONGEST_S * rate_hz].T.copy()
    found = [
        Saccades(starts, ends, y[ends] - y[starts] - v[(starts + ends) // 2] * (ends - starts))
        for y, v in zip(smooth, slow, strict=True)
    ]
    width = np.sqrt(2 * np.pi) * np.hypot(sd_s, COARSE_SD_S / 2) * rate_hz
    return found, float(max(peak * usual, least_peak) * width), speed / spread


def _peaks(saccades: Saccades, values: Floats) -> Floats:
    edges = np.column_stack([saccades.starts, saccades.ends]).ravel()
    return np.maximum.reduceat(np.append(values, 0), edges)[::2]


def _find(axes: list[Samples]) -> tuple[list[Saccades], float]:
    sharp, least_sharp, _ = _at_scale(axes, SHARP_SD_S)
    faint, least_faint, spreads = _at_scale(axes, COARSE_SD_S)
    # A spike is fast too, but leaves the eye where it was, and so fades with smoothing.
    lasting = _peaks(sharp[0], spreads) > LASTING_SPREADS
    found = [saccades[lasting] for saccades in sharp]
    if least_faint < SMOOTHING_GAIN * least_sharp:
        found = [a.joined(b) for a, b in zip(found, faint, strict=True)]
    return found, min(least_sharp, least_faint)


def find_saccades(samples: Samples) -> tuple[Saccades, float]:
    """The saccades of a trace, and the size of the smallest that its noise lets show."""
    (found,), smallest = _find([samples])
    return found, smallest


def find_oblique_saccades(x: Samples, y: Samples) -> list[Saccades]:
    """The saccades in the plane of two axes, with their steps on each."""
    return _find([x, y])[0]
