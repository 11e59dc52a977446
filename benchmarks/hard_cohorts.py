"""Seeded recordings in closed form at the edges of what counts as a jerk, and as nystagmus."""

import numpy as np
from scipy import signal

from benchmarks.cohorts import SHAPES, Case, between, pick
from benchmarks.plain_signals import sawtooth, sine, steps
from nystkit import Recording


def _times(rng, duration_s):
    rate_hz = pick(rng, 200, 250, 500, 1000)
    return np.arange(duration_s * rate_hz) / rate_hz


def _phase(rng, times_s, frequency_hz):
    """Cycles that are even or vary by 8%, and their median frequency."""
    count = int(1.5 * frequency_hz * times_s[-1]) + 5
    lengths_s = (1 + pick(rng, 0, 0.08) * rng.standard_normal(count)) / frequency_hz
    edges_s = np.cumsum(np.append(0, lengths_s)) - rng.random() * lengths_s[0]
    phase = np.interp(times_s, edges_s, np.arange(count + 1))
    return phase, 1 / np.median(lengths_s[1 : int(phase[-1])])


def _case(rng, times_s, x, about, *truth):
    rate_hz, noise = round(1 / times_s[1]), pick(rng, 0, 0.02, 0.05, 0.1, 0.2)
    x = x + noise * rng.standard_normal(len(x))
    recording = Recording.from_arrays(sampling_rate_hz=rate_hz, units="deg", left_x=x)
    about += f" {truth[1]:.2f} Hz {truth[2]:.1f} deg, {rate_hz} Hz, noise {noise}"
    return Case(recording, about, *truth)


def sluggish(seed):
    """A jerk whose quick phase is only two to four times as fast as its slow phase."""
    rng = np.random.default_rng([seed, 9])
    times_s, ratio, rounded = _times(rng, 20), pick(rng, 2, 2, 2.5, 3, 4), pick(rng, False, True)
    phase, frequency_hz = _phase(rng, times_s, between(rng, 1, 6))
    shape, way, size = pick(rng, *SHAPES), pick(rng, 1, -1), between(rng, 2, 10)
    x = way * size * sawtooth(phase, shape, 1 / (1 + ratio), rounded=rounded)
    truth = "jerk", frequency_hz, size, ("left", "right")[way > 0], shape
    return _case(rng, times_s, x, f"{ratio}:1 {shape} rounded={rounded}", *truth)


def skewed(seed):
    """A sinusoid with a second harmonic of up to a fifth of its size."""
    rng = np.random.default_rng([seed, 10])
    times_s, second = _times(rng, 30), rng.uniform(0.05, 0.2)
    phase, frequency_hz = _phase(rng, times_s, between(rng, 0.3, 6))
    lag = pick(rng, 0, 0.5, rng.random())
    x = between(rng, 2, 10) * (sine(phase) + second * sine(2 * phase + lag))
    return _case(rng, times_s, x, f"{second:.2f} at {lag:.2f}", "pendular", frequency_hz, np.ptp(x))


def riding(seed):
    """A nystagmus on a regular swing of 6 to 30 deg at 0.1 to 0.5 Hz, as in pursuit."""
    rng = np.random.default_rng([seed, 11])
    times_s, swing_hz, swing = _times(rng, 30), rng.uniform(0.1, 0.5), between(rng, 6, 30)
    phase, frequency_hz = _phase(rng, times_s, between(rng, 2.5, 7))
    shape, way, size = pick(rng, None, *SHAPES), pick(rng, 1, -1), between(rng, 1, 8)
    x = way * size * (sawtooth(phase, shape, 0.15, rounded=True) if shape else sine(phase))
    x += swing * sine(swing_hz * times_s + rng.random())
    family, direction = ("jerk", ("left", "right")[way > 0]) if shape else ("pendular", None)
    about = f"{shape} on {swing:.0f} deg at {swing_hz:.2f} Hz:"
    return _case(rng, times_s, x, about, family, frequency_hz, size, direction, shape)


def roving(seed):
    """A nystagmus under gaze shifts of up to 30 deg, one to four seconds apart."""
    rng = np.random.default_rng([seed, 12])
    times_s = _times(rng, 30)
    phase, frequency_hz = _phase(rng, times_s, between(rng, 1.5, 7))
    shape, way, size = pick(rng, None, *SHAPES), pick(rng, 1, -1), between(rng, 1, 10)
    x = way * size * (sawtooth(phase, shape, 0.12, rounded=True) if shape else sine(phase))
    onsets_s = np.cumsum(rng.uniform(1, 4, 30))
    gazes = pick(rng, rng.uniform(-15, 15, 31), 15 * (-1.0) ** np.arange(31))
    x += steps(times_s, onsets_s, np.diff(gazes), 0.08)
    family, direction = ("jerk", ("left", "right")[way > 0]) if shape else ("pendular", None)
    return _case(rng, times_s, x, f"{shape}", family, frequency_hz, size, direction, shape)


def scant(seed):
    """Five to twelve cycles of band-limited noise, or a sinusoid that gaps cut into pieces."""
    rng = np.random.default_rng([seed, 13])
    times_s, size = _times(rng, pick(rng, 10, 20)), between(rng, 2, 8)
    if seed % 2:
        frequency_hz, every_s = between(rng, 0.5, 4), rng.uniform(0.6, 2)
        x = size * pick(rng, sine, sawtooth)(frequency_hz * times_s + rng.random())
        x[times_s / every_s % 1 > rng.uniform(0.4, 0.8)] = np.nan
        return _case(rng, times_s, x, f"a gap every {every_s:.1f} s", "", frequency_hz, size)
    frequency_hz = rng.uniform(5, 12) / times_s[-1]
    band = signal.butter(
        2, [0.6 * frequency_hz, 1.4 * frequency_hz], "band", fs=1 / times_s[1], output="sos"
    )
    x = signal.sosfiltfilt(band, rng.standard_normal(3 * len(times_s))).reshape(3, -1)[1]
    return _case(rng, times_s, size * x / x.std() / 2.5, "noise", "", frequency_hz, size)
