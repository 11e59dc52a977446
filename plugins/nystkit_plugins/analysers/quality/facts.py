"""What can be measured of a trace's quality, without judging it."""

import math

import attrs
import numpy as np

from nystkit import Floats, Trace
from nystkit.signal.foveal import velocity_noise
from nystkit.signal.gaps import valid_runs
from nystkit.signal.noise import noise_sd, resolution

RAIL_RATIO = 5
"""A tracker's limit holds this many times more samples than the levels next to it. Noise thins a
real extreme out."""
MIN_RAIL_SAMPLES = 10
REGULAR_REPEATS = 0.95
"""Where samples are repeated by the clock, this share of the runs has one of two lengths."""


@attrs.frozen
class Facts:
    """Positions are in the trace's units; what cannot be measured is NaN."""

    degrees: bool
    flat: bool
    rate_hz: float
    update_rate_hz: float
    usable_share: float
    usable_s: float
    longest_s: float
    missing_share: float
    saturated_share: float
    noise: float
    velocity_noise: float
    resolution: float
    frequency_hz: float
    amplitude: float

    @property
    def signal_to_noise(self) -> float:
        """The amplitude over the noise."""
        return self.amplitude / self.noise if self.noise else self.amplitude * math.inf


def saturated_count(x: Floats, noise: float, step: float) -> int:
    """How many samples pile up at the trace's highest or lowest value.

    With less noise than half a step, every foveation piles up on one level, and none is counted.
    """
    x = x[~np.isnan(x)]
    if len(x) < MIN_RAIL_SAMPLES or not noise > max(step / 2, 1e-5 * np.ptp(x)):
        return 0
    count = 0
    for upright in (x, -x):
        depth = upright.max() - upright
        piled = int(np.count_nonzero(depth == 0))
        beside = int(np.count_nonzero(depth <= max(1.5 * step, noise))) - piled
        if piled >= max(MIN_RAIL_SAMPLES, RAIL_RATIO * beside):
            count += piled
    return count


def update_rate_hz(x: Floats, sampling_rate_hz: float) -> float:
    """The rate of new values, where each is repeated a regular number of times."""
    changes = np.flatnonzero(np.abs(np.diff(x)) > 0)
    lengths = np.diff(changes)
    if len(lengths) < 20:
        return sampling_rate_hz
    tally = np.bincount(lengths.clip(max=100), minlength=3)
    shortest = int(np.argmax(tally[1:-1] + tally[2:])) + 1
    regular = lengths[(lengths == shortest) | (lengths == shortest + 1)]
    # Rounding repeats samples too, but by chance or at a turning point, and then for longer.
    by_clock = len(regular) >= REGULAR_REPEATS * len(lengths) and regular.mean() > 1.4
    return float(sampling_rate_hz / regular.mean()) if by_clock else sampling_rate_hz


def measure(trace: Trace) -> Facts:
    """The facts of a cleaned trace, and of the same trace as it was recorded."""
    x, rate_hz, original = trace.samples, trace.sampling_rate_hz, trace.context.original
    raw = original.trace(trace.eye, trace.axis)
    recorded, marked = np.ones(len(raw), dtype=np.bool_), np.zeros(len(raw), dtype=np.bool_)
    for event in original.events:
        if event.eye in (None, trace.eye):
            during = original.samples_within(event.onset_s, event.end_s)
            if event.kind == "pause":
                recorded[during] = False
            elif event.kind == "saturation" and event.text in ("", trace.axis):
                marked[during] = True
    lost = np.isnan(raw)
    expected = max(int(np.count_nonzero(recorded | ~lost)), 1)
    lengths_s = np.diff(valid_runs(x)).ravel() / rate_hz
    usable_s = float(lengths_s.sum())
    flat = bool(len(lengths_s)) and bool(np.fmin.reduce(x) == np.fmax.reduce(x))
    update_hz = update_rate_hz(x, rate_hz)
    fresh = x[:: math.ceil(rate_hz / update_hz - 0.05)]
    noise, step = noise_sd(fresh), resolution(x)
    segmentation = trace.segmentation
    amplitudes = segmentation.measured.amplitude
    saturated = np.count_nonzero(marked & lost) + saturated_count(raw, noise, step)
    return Facts(
        degrees=trace.unit == "deg",
        flat=flat,
        rate_hz=rate_hz,
        update_rate_hz=update_hz,
        usable_share=min(1.0, usable_s * original.sampling_rate_hz / expected),
        usable_s=usable_s,
        longest_s=float(lengths_s.max(initial=0)),
        missing_share=np.count_nonzero(lost & recorded) / expected,
        saturated_share=saturated / expected,
        noise=noise,
        velocity_noise=velocity_noise(x, rate_hz),
        resolution=step,
        frequency_hz=segmentation.frequency_hz,
        amplitude=float(np.median(amplitudes)) if len(amplitudes) else math.nan,
    )
