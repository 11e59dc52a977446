"""What no eye can do: jump there and back between samples, or stand perfectly still in noise."""

import math

import numpy as np
from numpy.typing import NDArray

from nystkit.recording import Floats
from nystkit.signal.gaps import runs_to_mask, true_runs
from nystkit.signal.noise import rough_part

ISOLATION = 4.0
"""A jump is this many times its neighbouring steps. A saccade's steps grow more gradually."""
MAX_SPIKE_S = 0.008
"""Two saccades back to back take three times as long."""
MAX_BOX_S = 0.6
MIN_BOX_RATE_HZ = 100.0
"""At a lower rate a saccade can fit between two samples, and only size tells it from a box."""
MAX_SACCADE_DEG_S = 700.0
MAX_BOXES_PER_S = 0.6
"""More than people blink: such boxes are the signal."""
RETURN_TOLERANCE = 0.3
"""How much the jump back may differ from the jump away."""
MIN_HOLD_S = 0.04
"""Longer than trackers repeat a sample when they are read faster than they measure."""
CHANCE_OF_HOLD = 1e-9
MIN_NOISE_IN_STEPS = 0.5
"""With less noise than this, a rounded trace stands still whenever the eye does."""
MIN_NOISY_SHARE = 0.35
"""Of a trace. Where less is left between the holds, they are its fixations, free of noise."""
MIN_SIGN_CHANGES = 0.55
"""White noise changes sign at four steps in five, and at two in three once it is rounded."""


def _jumps(steps: Floats, min_size: float) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Large steps with stillness before them, and those with stillness after them."""
    size = np.abs(steps)
    large = np.flatnonzero(size > min_size)
    padded = np.pad(size, 1)
    # Beside a gap the comparison is false, and the edges of gaps are dealt with elsewhere.
    before, after = (size[large] > ISOLATION * padded[large + side] for side in (0, 2))
    return large[before], large[after]


def _there_and_back(
    steps: Floats, away: NDArray[np.intp], back: NDArray[np.intp], longest: int
) -> NDArray[np.intp]:
    """The samples between each jump away and the next jump, where that one undoes it."""
    following = np.searchsorted(back, away, "right")
    away, back = away[following < len(back)], back[following[following < len(back)]]
    larger = np.maximum(np.abs(steps[away]), np.abs(steps[back]))
    undone = np.abs(steps[away] + steps[back]) < RETURN_TOLERANCE * larger
    return np.asarray(np.column_stack([away, back])[undone & (back - away <= longest)] + 1)


def find_spikes(x: Floats, sampling_rate_hz: float, min_size: float) -> NDArray[np.intp]:
    """The (start, stop) of each sample, or few samples, that stands apart from its neighbours."""
    steps = np.diff(x)
    longest = max(1, int(MAX_SPIKE_S * sampling_rate_hz))
    return _there_and_back(steps, *_jumps(steps, min_size), longest)


def find_boxes(
    x: Floats, sampling_rate_hz: float, min_size: float, degrees: bool
) -> NDArray[np.intp]:
    """The (start, stop) of each stretch that is displaced as a whole, from one sample on."""
    steps = np.diff(x)
    if sampling_rate_hz < MIN_BOX_RATE_HZ:
        min_size = max(min_size, MAX_SACCADE_DEG_S / sampling_rate_hz) if degrees else math.inf
    jumps = np.intersect1d(*_jumps(steps, min_size))
    boxes = _there_and_back(steps, jumps, jumps, int(MAX_BOX_S * sampling_rate_hz))
    too_many = len(boxes) > 1 + MAX_BOXES_PER_S * len(x) / sampling_rate_hz
    return boxes[:0] if too_many else boxes


def find_holds(x: Floats, sampling_rate_hz: float, noise: float, step: float) -> NDArray[np.intp]:
    """The (start, stop) of each run of one value that is too long for the trace's noise.

    Trackers hold their last value when they lose the eye, and their limit when they saturate.
    `noise` is the SD of the noise, and `step` the resolution.
    """
    holds = true_runs(x[1:] == x[:-1])
    holds[:, 1] += 1
    if not noise > MIN_NOISE_IN_STEPS * step:
        return holds[:0]
    lengths = holds[:, 1] - holds[:, 0]
    holds = holds[lengths >= max(MIN_HOLD_S * sampling_rate_hz, 3)]
    rest = np.where(runs_to_mask(holds, len(x)), np.nan, x)
    if not len(holds) or not _is_noisy(rest, noise, int(np.count_nonzero(~np.isnan(x)))):
        return holds[:0]
    steps = np.diff(rest)
    seen = float(np.mean(steps[~np.isnan(steps)] == 0))
    repeat = min(max(seen, math.erf(step / (2 * math.sqrt(2) * noise)), 1e-3), 0.999)
    return holds[holds[:, 1] - holds[:, 0] >= math.log(CHANCE_OF_HOLD, repeat)]


def _is_noisy(rest: Floats, noise: float, valid_count: int) -> bool:
    """Whether the rough part keeps changing sign, as noise does and a smooth signal does not."""
    rough = rough_part(rest)
    return bool(
        len(rough) > max(20, MIN_NOISY_SHARE * valid_count)
        and noise > 1e-6 * (np.nanmax(rest) - np.nanmin(rest))
        and np.mean(rough[1:] * rough[:-1] < 0) > MIN_SIGN_CHANGES
    )
