"""Eye movements of known dynamics, made from their equations and not by nystkit's simulator."""

import functools

import numpy as np
from scipy import integrate, signal

from nystkit import Recording

RATE_HZ = 2000
"""Every movement is made at this rate, and each tracker samples the same one."""

TRACKERS = {  # rate (Hz), noise (deg), resolution (deg)
    "200 Hz, 0.01": (200, 0.01, 0),
    "200 Hz, 0.01, rounded": (200, 0.01, 0.1),
    "400 Hz, 0.05, rounded": (400, 0.05, 0.1),
    "500 Hz, 0.1": (500, 0.1, 0),
    "1000 Hz, 0.3": (1000, 0.3, 0),
    "1000 Hz, 0.3, rounded": (1000, 0.3, 0.1),
}
RATIOS = (2**0.5, (1 + 5**0.5) / 2, (5**0.5 - 1) / 2, 3**0.5, 5**0.5, np.e / 2, np.pi, 2**0.5 / 5)
FIXATION_SD_DEG = 0.1
TAU = 2 * np.pi


def logistic_map(count, rate=3.92, start=0.3):
    """A chaotic series whose fixed point is 1 - 1 / rate."""
    series = [start]
    for _ in range(count - 1):
        series.append(rate * series[-1] * (1 - series[-1]))
    return np.array(series)


@functools.cache
def _flow(name):
    """A long trajectory, and its time in mean cycles."""

    def rossler(s, _):
        return -s[1] - s[2], s[0] + 0.2 * s[1], 0.2 + s[2] * (s[0] - 5.7)

    def lorenz(s, _):
        return 10 * (s[1] - s[0]), s[0] * (28 - s[2]) - s[1], s[0] * s[1] - 8 / 3 * s[2]

    flow, period = {"rossler": (rossler, 5.85), "lorenz": (lorenz, 0.75)}[name]
    cycles = np.arange(0, 700, 0.005)
    return cycles, integrate.odeint(flow, (1.0, 1.0, 1.0), cycles * period)


def _chaos(name, coordinate, cycles, rng):
    times, states = _flow(name)
    return np.interp(cycles + rng.uniform(30, 690 - cycles[-1]), times, states[:, coordinate])


def _jittered(cycles, rng, jitter):
    """The phase within cycles of independent lengths, and each one's independent size."""
    count = int(cycles[-1] * 1.3) + 5
    ends = np.cumsum(1 + jitter * rng.standard_normal(count)) - 2
    index, phase = np.divmod(np.interp(cycles, ends, np.arange(count)), 1)
    return phase, (1 + jitter * rng.standard_normal(count))[index.astype(int)]


def _pendular(cycles, rng):
    return np.sin(TAU * _jittered(cycles, rng, rng.uniform(0.01, 0.08))[0])


def _jerk(cycles, rng, power=1.0, jitter=0.0):
    """A slow phase that rises as time to `power`, then a quick phase over 12% of the cycle."""
    phase, size = _jittered(cycles, rng, jitter)
    quick = (1 + np.cos(np.pi * (phase - 0.88) / 0.12)) / 2
    return size * np.where(phase < 0.88, (phase / 0.88) ** power, quick)


def _sine(cycles, rng):
    return np.sin(TAU * (cycles + rng.random()))


def _modulator(cycles, rng):
    return _sine(cycles * rng.choice(RATIOS[:6]) / rng.choice([4, 6]), rng)


def _band_noise(cycles, rng):
    half_width = rng.uniform(0.25, 0.5)
    grid = np.arange(-20, cycles[-1] + 20, 0.01)
    band = signal.butter(2, (1 - half_width, 1 + half_width), "band", fs=100, output="sos")
    return np.interp(cycles, grid, signal.sosfiltfilt(band, rng.standard_normal(len(grid))))


KINDS = {  # the true class, and the waveform against time in cycles
    "sine": ("limit_cycle", _sine),
    "asymmetric": ("limit_cycle", lambda c, r: _sine(c, r) + 0.3 * _sine(2 * c, r)),
    "pendular": ("limit_cycle", _pendular),
    "sawtooth": ("limit_cycle", lambda c, r: (c * 1.0007 + r.random()) % 1),
    "jerk": ("limit_cycle", lambda c, r: _jerk(c, r, 1, r.uniform(0.01, 0.08))),
    "foveating jerk": ("limit_cycle", lambda c, r: _jerk(c, r, 4, r.uniform(0, 0.06))),
    "two sines": (
        "torus",
        lambda c, r: _sine(c, r) + r.uniform(0.3, 1) * _sine(c * r.choice(RATIOS), r),
    ),
    "AM": ("torus", lambda c, r: _sine(c, r) * (1 + r.uniform(0.3, 0.7) * _modulator(c, r))),
    "FM": ("torus", lambda c, r: _sine(c + r.uniform(0.08, 0.2) * _modulator(c, r), r)),
    "Rossler": ("nonperiodic", functools.partial(_chaos, "rossler", 0)),
    "Lorenz x": ("nonperiodic", functools.partial(_chaos, "lorenz", 0)),
    "Lorenz z": ("nonperiodic", functools.partial(_chaos, "lorenz", 2)),
    "band noise": ("nonperiodic", _band_noise),
    "fixation": ("fixed_point", lambda c, r: np.cumsum(r.standard_normal(len(c)))),
}


def movement(kind, frequency_hz, duration_s, seed, sd_deg=1.0, disturbed=False):
    """Eye position at `RATE_HZ`. A disturbed one has drift, gaze shifts and blinks (NaN)."""
    rng = np.random.default_rng(seed)
    times = np.arange(round(duration_s * RATE_HZ)) / RATE_HZ
    x = KINDS[kind][1](times * frequency_hz, rng)
    x = (x - x.mean()) / x.std() * (FIXATION_SD_DEG if kind == "fixation" else sd_deg)
    if disturbed:
        x += np.sin(TAU * (times * rng.uniform(0.01, 0.04) + rng.random()))
        x += 0.08 * np.cumsum(rng.standard_normal(len(x))) / RATE_HZ**0.5
        for onset in rng.uniform(0, duration_s, int(duration_s // 20)):
            progress = np.clip((times - onset) / 0.05, 0, 1)
            x += rng.choice([-1, 1]) * rng.uniform(4, 10) * (1 - np.cos(np.pi * progress)) / 2
        for onset in rng.uniform(0, duration_s, int(duration_s // 6)):
            x[(times > onset) & (times < onset + rng.uniform(0.1, 0.3))] = np.nan
    return x


def record(x, rate_hz=200, noise_deg=0.01, resolution_deg=0, seed=0):
    """A movement as one tracker would record it."""
    samples = x[:: RATE_HZ // rate_hz]
    samples = samples + noise_deg * np.random.default_rng([seed, 1]).standard_normal(len(samples))
    if resolution_deg:
        samples = np.round(samples / resolution_deg) * resolution_deg
    return Recording.from_arrays(sampling_rate_hz=rate_hz, units="deg", left_x=samples)
