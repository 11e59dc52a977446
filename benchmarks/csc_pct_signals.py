"""Signals for CSC-PCT with their truth, and the two scores. Independent of nystkit's simulator."""

import attrs
import numpy as np
from scipy import ndimage, special


@attrs.frozen(eq=False)
class Signal:
    x: np.ndarray
    nystagmus: np.ndarray
    waveform: np.ndarray
    sampling_rate_hz: float

    @property
    def period_s(self):
        return len(self.waveform) / self.sampling_rate_hz


def shape(phase, jerk, slow_share=0.9):
    """From 0 to 1 and back: a sinusoid, or a quadratic slow phase and a linear quick phase."""
    if not jerk:
        return 0.5 - 0.5 * np.cos(2 * np.pi * phase)
    return np.where(phase < slow_share, (phase / slow_share) ** 2, (1 - phase) / (1 - slow_share))


def gaze(rng, time_s, width_s, shifts_hz=1.0, shift_deg=20.0, drift_deg=5.0, drift_hz=0.5):
    """Three slow sinusoids, and logistic saccades at Poisson times. A width of 0 gives steps."""
    position = sum(
        drift_deg / 3**0.5 * np.sin(2 * np.pi * (drift_hz * rng.uniform(0.1, 1) * time_s + phase))
        for phase in rng.random(3)
    )
    level = 0.0
    for onset_s in rng.uniform(0, time_s[-1], rng.poisson(shifts_hz * time_s[-1])):
        size = rng.exponential(shift_deg) * (-1 if level > 0 else 1)
        level += size
        first, stop = np.searchsorted(time_s, [onset_s - 1, onset_s + 1])
        near = time_s[first:stop] - onset_s
        position[first:stop] += size * special.expit(near / max(width_s, 1e-9))
        position[stop:] += size
    return position


def paper_signal(seed, width_s=0.005, amplitude="sd", duration_s=10.0, rate_hz=1000.0, **trend):
    """Section IV-A of Lalanne et al. (2020), with 0.5 deg of white noise.

    The amplitude of 3 +/- 2 deg is read as an SD, as in the authors' code, or as peak to peak.
    """
    rng = np.random.default_rng(seed)
    time_s = np.arange(round(duration_s * rate_hz)) / rate_hz
    frequency_hz, jerk = rng.uniform(3, 8), seed % 2 == 0
    size = max(rng.normal(3, 2), 0.5) * rng.choice([-1, 1])
    period = round(rate_hz / frequency_hz)
    cycle = shape(np.arange(period) / period, jerk)
    size /= cycle.std() if amplitude == "sd" else 1
    nystagmus = size * (shape((frequency_hz * time_s + rng.random()) % 1, jerk) - cycle.mean())
    x = nystagmus + gaze(rng, time_s, width_s, **trend) + rng.normal(0, 0.5, len(time_s))
    return Signal(x, nystagmus, size * (cycle - cycle.mean()), rate_hz)


def irregular_signal(
    seed, frequency_hz=None, duration_s=20.0, rate_hz=1000.0, noise_deg=0.1, blinks_hz=0.2, **trend
):
    """Cycles that vary by 8% in length and 12% in size, with gaze shifts and unmarked blinks.

    A third are pendular, a third jerk, and a third jerk with a quick phase of fixed duration.
    """
    rng = np.random.default_rng(seed)
    time_s = np.arange(round(duration_s * rate_hz)) / rate_hz
    period_s = 1 / (frequency_hz or rng.uniform(1.2, 5.5))
    count = round(1.3 * duration_s / period_s) + 4
    lengths_s = period_s * rng.normal(1, 0.08, count)
    onsets_s = np.cumsum(lengths_s) - lengths_s - rng.random() * period_s
    size = rng.uniform(2, 8) * rng.choice([-1, 1])
    index = np.searchsorted(onsets_s, time_s, "right") - 1
    phase = (time_s - onsets_s[index]) / lengths_s[index]
    jerk, fixed = seed % 3 > 0, seed % 3 == 2
    cycles = shape(phase, jerk, 1 - 0.035 / lengths_s[index] if fixed else 0.9)
    nystagmus = size * rng.normal(1, 0.12, count)[index] * cycles
    trend = {"width_s": 0.007, "shifts_hz": 0.5, "shift_deg": 10, "drift_deg": 2} | trend
    x = nystagmus + gaze(rng, time_s, **trend) + rng.normal(0, noise_deg, len(time_s))
    for onset_s in rng.uniform(0, duration_s, rng.poisson(blinks_hz * duration_s)):
        progress = (time_s - onset_s) / rng.uniform(0.1, 0.3)
        within = (progress > 0) & (progress < 1)
        x[within] -= rng.uniform(15, 40) * np.sin(np.pi * progress[within]) ** 2
    period = round(period_s * rate_hz)
    cycle = shape(np.arange(period) / period, jerk, 1 - 0.035 / period_s if fixed else 0.9)
    return Signal(x, nystagmus, size * (cycle - cycle.mean()), rate_hz)


def rho(truth, estimate, points=500):
    """The signed correlation of two cycles, resampled to one length and best aligned."""
    if len(estimate) < 2 or not np.ptp(estimate):
        return 0.0
    grid = np.arange(points) / points
    a, b = (np.interp(grid, np.arange(len(c)) / len(c), c, period=1) for c in (truth, estimate))
    a, b = a - a.mean(), b - b.mean()
    products = np.fft.irfft(np.fft.rfft(a) * np.fft.rfft(b).conj(), points)
    return float(products.max() / np.linalg.norm(a) / np.linalg.norm(b))


def _atom_products(truth, atom):
    """Each one-period part of an atom, and its product with the unit cycle at each phase."""
    cycle = (truth - truth.mean()) / np.linalg.norm(truth - truth.mean())
    parts = np.lib.stride_tricks.sliding_window_view(atom, len(cycle))
    return parts, np.fft.irfft(np.fft.rfft(parts) * np.fft.rfft(cycle).conj(), len(cycle))


def atom_rho(truth, atom):
    """The best signed correlation of any one period of an atom with the true cycle."""
    parts, products = _atom_products(truth, atom)
    return float((products.max(axis=1) / parts.std(axis=1)).max() / len(truth) ** 0.5)


def papers_rho(truth, atom):
    """The paper's score: unsigned, and over the norm of the whole atom less its mean."""
    return float(np.abs(_atom_products(truth, atom)[1]).max() / np.linalg.norm(atom - atom.mean()))


def error(signal, estimate, running_mean=False):
    """The RMS of estimate minus truth over the RMS of truth, each less its mean.

    Every recorded sample counts, also in an unmarked blink or where there is no estimate.
    """
    wrong = np.nan_to_num(estimate) - signal.nystagmus
    recorded = ~np.isnan(signal.x)
    parts = np.array([np.where(recorded, wrong, wrong[recorded].mean()), signal.nystagmus])
    if running_mean:
        parts -= ndimage.uniform_filter1d(parts, len(signal.waveform))
    return float(parts[0, recorded].std() / parts[1, recorded].std())
