"""Seeded recordings with a known answer, for the accuracy of the segmentation."""

import attrs
import numpy as np

from benchmarks.plain_signals import SLOW_PHASES, sawtooth, sine, steps
from nystkit import Recording
from nystkit.simulation import BROOMHEAD, Behaviour, Oscillation, Tracker, simulate

SHAPES = tuple(SLOW_PHASES)


@attrs.frozen
class Case:
    """A recording of ``left_x`` and what is true of it. Without a family, it is healthy."""

    recording: Recording
    about: str
    family: str | None = None
    frequency_hz: float = np.nan
    amplitude_deg: float = np.nan
    direction: str | None = None
    shape: str | None = None
    nominal: tuple[float, float] = (np.nan, np.nan)
    """The frequency and amplitude of the process, of which the recording is one draw."""


def between(rng, low, high):
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def pick(rng, *choices):
    return choices[rng.integers(len(choices))]


def _tracker(rng):
    return Tracker(pick(rng, 200, 250, 400, 500, 1000), between(rng, 0.01, 0.3), pick(rng, 0, 0.1))


def _restless(rng, **changes):
    behaviour = Behaviour(
        drift_deg=rng.uniform(0, 0.6),
        gaze_shifts_per_min=rng.uniform(0, 20),
        max_gaze_shift_deg=30,
        blinks_per_min=rng.uniform(0, 20),
    )
    return attrs.evolve(behaviour, **changes)


def _amplitude_deg(oscillation, behaviour, duration_s, seed):
    """The median cycle's size as nystkit defines it: the mean of its way out and its way back."""
    exact = Tracker(2000, noise_deg=0)
    truth = simulate(
        oscillation, exact, duration_s=duration_s, seed=seed, behaviour=behaviour
    ).truth
    if not len(truth.cycles):
        return np.nan
    x = truth.nystagmus["left_x"]
    ends = np.interp(truth.cycles * exact.sampling_rate_hz, np.arange(len(x)), x)
    return float(np.median(truth.cycle_amplitudes_deg - np.abs(np.diff(ends)[:, 0]) / 2))


def _simulated(oscillation, tracker, behaviour, duration_s, seed):
    made = simulate(oscillation, tracker, duration_s=duration_s, seed=seed, behaviour=behaviour)
    truth = made.truth
    return Case(
        made.recording,
        f"{oscillation.kind} {truth.shape or behaviour.task} {truth.frequency_hz:.2f} Hz "
        f"{truth.amplitude_deg:.1f} deg, foveation {oscillation.foveation_share:.2f}, "
        f"{tracker.sampling_rate_hz} Hz, noise {tracker.noise_deg:.2f}, {duration_s} s",
        "pendular" if truth.family in ("quasiperiodic", "nonperiodic") else truth.family,
        truth.frequency_hz,
        _amplitude_deg(oscillation, behaviour, duration_s, seed),
        truth.direction if truth.family == "jerk" else None,
        truth.shape if truth.family == "jerk" else None,
        (oscillation.frequency_hz, oscillation.amplitude_deg),
    )


def _oscillation(rng, kind, frequency_hz):
    shape = pick(rng, *SHAPES)
    dwells = kind != "pendular" and shape == "accelerating" and rng.random() < 0.5
    return Oscillation(
        kind,
        frequency_hz,
        between(rng, 1, 15),
        direction=pick(rng, 1, -1),
        shape=shape,
        foveation_share=rng.uniform(0.1, 0.4) if dwells else 0,
        period_cv=rng.uniform(0.03, 0.12),
        amplitude_cv=rng.uniform(0.03, 0.15),
    )


def clinic(seed):
    """Irregular jerk and pendular cycles at 1 to 8 Hz, with drift, gaze shifts and blinks."""
    rng = np.random.default_rng([seed, 1])
    kind = pick(rng, "jerk", "jerk", "jerk", "jerk", "pendular", "pendular", "bidirectional_jerk")
    frequency_hz = between(rng, 1, 4 if kind == "bidirectional_jerk" else 8)
    return _simulated(
        _oscillation(rng, kind, frequency_hz), _tracker(rng), _restless(rng), 30, seed
    )


def extremes(seed):
    """0.2 to 15 Hz at 60 to 2000 Hz, with four samples to a pendular cycle and ten to a jerk."""
    rng = np.random.default_rng([seed, 2])
    kind, rate_hz = pick(rng, "jerk", "pendular"), pick(rng, 60, 120, 2000)
    fastest_hz = min(15, rate_hz / (10 if kind == "jerk" else 4))
    frequency_hz = pick(rng, between(rng, 0.2, 1), between(rng, fastest_hz / 2, fastest_hz))
    tracker, duration_s = Tracker(rate_hz, between(rng, 0.01, 0.1)), 60 if frequency_hz < 1 else 15
    behaviour = _restless(rng, gaze_shifts_per_min=4, blinks_per_min=6)
    return _simulated(_oscillation(rng, kind, frequency_hz), tracker, behaviour, duration_s, seed)


def broomhead(seed):
    """The waveforms of the Broomhead model."""
    rng = np.random.default_rng([seed, 3])
    model = list(BROOMHEAD.values())[seed % len(BROOMHEAD)]
    oscillation = Oscillation("broomhead", direction=pick(rng, 1, -1), model=model)
    case = _simulated(oscillation, _tracker(rng), _restless(rng), 20, seed)
    return attrs.evolve(case, nominal=(np.nan, np.nan))


def aperiodic(seed):
    """Quasiperiodic, chaotic and band-limited stochastic oscillations at 0.25 to 5 Hz."""
    rng = np.random.default_rng([seed, 4])
    kind = pick(rng, "quasiperiodic", "chaotic", "stochastic")
    oscillation = Oscillation(kind, between(rng, 0.25, 5), between(rng, 2, 8))
    behaviour = _restless(rng, drift_deg=0.2, gaze_shifts_per_min=3, blinks_per_min=5)
    case = _simulated(oscillation, _tracker(rng), behaviour, 60, seed)
    return attrs.evolve(case, nominal=(np.nan, np.nan))


def healthy(seed):
    """Fixation, square-wave jerks, reading and scanning, in turn."""
    rng = np.random.default_rng([seed, 5])
    behaviour = _restless(
        rng,
        task=("fixation", "fixation", "reading", "scanning")[seed % 4],
        gaze_shifts_per_min=pick(rng, 0, 10) * (seed % 4 < 2),
        microsaccades_per_min=rng.uniform(0, 90),
        square_wave_jerks_per_min=rng.uniform(15, 80) * (seed % 4 == 1),
        square_wave_jerk_deg=between(rng, 0.5, 4),
    )
    return _simulated(Oscillation("none"), _tracker(rng), behaviour, pick(rng, 10, 30, 60), seed)


def _plain(rng, rate_hz, frequency_hz, amplitude_deg, quick_share, extra, about):
    phase = frequency_hz * np.arange(len(extra)) / rate_hz + rng.random()
    shape, way = pick(rng, None, *SHAPES), pick(rng, 1, -1)
    x = way * amplitude_deg * (sawtooth(phase, shape, quick_share) if shape else sine(phase))
    return Case(
        Recording.from_arrays(sampling_rate_hz=rate_hz, units="deg", left_x=x + extra),
        f"{shape} {quick_share} {frequency_hz:.2f} Hz {amplitude_deg:.1f} deg, {about}",
        "jerk" if shape else "pendular",
        frequency_hz,
        amplitude_deg,
        ("left", "right")[way > 0] if shape else None,
        shape,
    )


def textbook(seed):
    """10 s of an exact sawtooth or sine, with or without noise, blinks as gaps or as spikes."""
    rng = np.random.default_rng([seed, 6])
    rate_hz, noise = pick(rng, 200, 500, 1000), pick(rng, 0, 0.02, 0.1, 0.3)
    times_s = np.arange(10 * rate_hz) / rate_hz
    extra, blink = noise * rng.standard_normal(len(times_s)), pick(rng, 0, np.nan, 25)
    for onset_s in rng.uniform(0, 10, 2):
        during = (times_s >= onset_s) & (times_s < onset_s + 0.2)
        extra[during] += blink * np.sin(np.pi * (times_s[during] - onset_s) / 0.2)
    sizes = between(rng, 0.8, 8), between(rng, 1, 15), pick(rng, 0, 0.1, 0.2)
    return _plain(rng, rate_hz, *sizes, extra, f"noise {noise}, blinks {blink}")


def restless(seed):
    """10 s at 1000 Hz with 0.5 deg of noise and a 20 deg saccade about every second."""
    rng = np.random.default_rng([seed, 7])
    times_s, count = np.arange(10_000) / 1000, rng.poisson(10)
    sizes = rng.normal(20, 5, count) * rng.choice([-1, 1], count)
    extra = steps(times_s, rng.uniform(0, 10, count), sizes, pick(rng, 0.001, 0.03, 0.07))
    extra += 2 * np.sin(times_s + rng.uniform(0, 7)) + rng.normal(0, 0.5, len(times_s))
    return _plain(rng, 1000, rng.uniform(3, 8), between(rng, 2, 20), 0.1, extra, "noise 0.5")


def _filtered(rng, times_s, response):
    frequencies_hz = np.fft.rfftfreq(4 * len(times_s), times_s[1])
    spectrum = np.fft.rfft(rng.standard_normal(4 * len(times_s))) * response(frequencies_hz)
    x = np.fft.irfft(spectrum)
    return x[: len(times_s)] / x.std()


def _random_walk(rng, t):
    return np.cumsum(rng.standard_normal(len(t))) * t[1] ** 0.5 * between(rng, 0.03, 0.4)


def _smooth_drift(rng, t):
    cutoff_hz = between(rng, 0.05, 0.5)
    return _filtered(rng, t, lambda f: 1 / (1 + (f / cutoff_hz) ** 4)) * rng.uniform(0.05, 0.3)


def _slow_sines(rng, t):
    return sum(rng.uniform(0, 1) * sine(rng.uniform(0.01, 0.17) * t + rng.random()) for _ in "abc")


def _pink_noise(rng, t):
    return _filtered(rng, t, lambda f: (f + 0.05) ** -0.5) * between(rng, 0.02, 0.3)


def _filtered_noise(rng, t):
    cutoff_hz = rng.uniform(15, 50)
    return _filtered(rng, t, lambda f: 1 / (1 + (f / cutoff_hz) ** 4)) * between(rng, 0.02, 0.3)


def _corrected_drift(rng, t):
    x = _random_walk(rng, t) / 2
    for at in np.searchsorted(t, np.cumsum(rng.exponential(0.6, 200) + 0.2)):
        x[at:] -= x[at : at + 1].sum() + rng.normal(0, 0.1)
    return x


def _square_waves(rng, t):
    onsets_s = np.arange(0.3, t[-1], rng.uniform(0.5, 2))
    away = np.full(len(onsets_s), between(rng, 0.5, 5))
    pause_s, duration_s = rng.uniform(0.15, 0.3), pick(rng, 1e-6, 0.025)
    return steps(t, onsets_s, away, duration_s) - steps(t, onsets_s + pause_s, away, duration_s)


def _even_reading(rng, t):
    onsets_s, words = np.arange(0.1, t[-1], rng.uniform(0.2, 0.3)), rng.integers(5, 11)
    sizes = np.where(np.arange(len(onsets_s)) % words, 1, 1 - words) * rng.uniform(1.5, 3)
    return steps(t, onsets_s, sizes, pick(rng, 1e-6, 0.03))


def _jumping_target(rng, t):
    onsets_s = np.arange(0.3, t[-1], rng.uniform(0.5, 2))
    return steps(t, onsets_s, rng.uniform(5, 30) * (-1.0) ** np.arange(len(onsets_s)))


def _even_blinks(rng, t):
    since_s = t % rng.uniform(2, 4)
    return -rng.uniform(2, 20) * since_s / 0.05 * np.exp(1 - since_s / 0.05)


LOOKALIKES = (
    _random_walk,
    _smooth_drift,
    _slow_sines,
    _pink_noise,
    _filtered_noise,
    _corrected_drift,
    _square_waves,
    _even_reading,
    _jumping_target,
    _even_blinks,
)


def lookalikes(seed):
    """Healthy traces in closed form: kinds of drift and noise, and saccades that keep time."""
    rng = np.random.default_rng([seed, 8])
    make, tracker = LOOKALIKES[seed % len(LOOKALIKES)], _tracker(rng)
    rate_hz, duration_s = tracker.sampling_rate_hz, pick(rng, 10, 20, 40)
    x = tracker.record(make(rng, np.arange(duration_s * rate_hz) / rate_hz), rng)
    return Case(
        Recording.from_arrays(sampling_rate_hz=rate_hz, units="deg", left_x=x),
        f"{make.__name__[1:]}, {rate_hz} Hz, noise {tracker.noise_deg:.2f}, {duration_s} s",
    )
