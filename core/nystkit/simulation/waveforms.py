"""The nystagmus alone, in its own plane, with its cycles."""

from collections.abc import Callable

import attrs
import numpy as np
from scipy.interpolate import CubicSpline

from nystkit.recording import Floats
from nystkit.simulation.broomhead import CYCLE_STEP_S, limit_cycle
from nystkit.simulation.paths import Curve, Path, saccade_duration_s, saccadic, sinusoidal
from nystkit.simulation.settings import Oscillation

GROWTH = 2.5
"""An exponential slow phase changes its velocity by e to this power."""
FOVEATION_CREEP_DEG_S = 1.0
MAX_QUICK_PHASE_SHARE = 0.3
SECOND_FREQUENCY_RATIO = (5**0.5 - 1) / 2
"""The golden ratio, the number furthest from any fraction."""
SECOND_AMPLITUDE_RATIO = 0.5
ROSSLER_PERIOD = 5.86
POINTS_PER_CYCLE = 48
STOCHASTIC_BAND = (0.5, 1.3)
"""Of the frequency asked for; such noise crosses zero at about that frequency."""
BROOMHEAD_JERK_RATIO = 1.5
"""A cycle whose peak velocities differ by this factor is a jerk."""
BROOMHEAD_DWELL_SHARE = 0.2
"""A symmetric cycle that dwells on the target for this share of its time is bidirectional."""

SLOW_PHASES: dict[str, Curve] = {
    "linear": lambda u: u,
    "accelerating": lambda u: np.expm1(GROWTH * u) / np.expm1(GROWTH),
    "decelerating": lambda u: np.expm1(-GROWTH * u) / np.expm1(-GROWTH),
}


@attrs.frozen(eq=False)
class Waveform:
    """A position curve, the n + 1 edges of its n cycles, their sizes and their signed beats."""

    position: Curve
    edges_s: Floats
    amplitudes: Floats
    family: str | None
    quick_phases_s: Floats = attrs.field(factory=lambda: np.empty((0, 2)))
    quick_phase_signs: Floats = attrs.field(factory=lambda: np.empty(0))
    shape: str | None = None


def _varied(rng: np.random.Generator, median: float, cv: float, count: int) -> Floats:
    return np.asarray(
        median * np.exp(np.sqrt(np.log1p(cv**2)) * rng.standard_normal(count).clip(-3, 3))
    )


def _cycles(
    o: Oscillation, period_s: float, rng: np.random.Generator, duration_s: float, gain: Curve
) -> tuple[Floats, Floats, Floats]:
    """Edges from well before the start to after the end; signed gain and aim at each edge."""
    timing, size, aim = rng.spawn(3)
    lead = 2 + timing.random()
    periods_s = _varied(timing, period_s, o.period_cv, int(1.3 * duration_s / period_s) + 24)
    edges_s = np.concatenate([[0], np.cumsum(periods_s)]) - lead * period_s
    gains = o.direction * gain(edges_s) * _varied(size, 1, o.amplitude_cv, len(edges_s))
    return edges_s, gains, o.foveation_sd_deg * aim.standard_normal(len(edges_s))


def _through(times_s: list[Floats], positions: list[Floats], *profiles: Curve) -> Path:
    """A path through the same kinds of knot in each cycle."""
    return Path(np.column_stack(times_s).ravel(), np.column_stack(positions).ravel(), profiles)


def _jerk(o: Oscillation, rng: np.random.Generator, duration_s: float, gain: Curve) -> Waveform:
    beats = 2 if o.kind == "bidirectional_jerk" else 1
    edges_s, gains, aims = _cycles(o, 1 / o.frequency_hz / beats, rng, duration_s, gain)
    sizes = gains * o.amplitude_deg / beats * (1 - 2 * (np.arange(len(gains)) % beats))
    start_s, period_s, size, aim = edges_s[:-1], np.diff(edges_s), sizes[:-1], aims[:-1]
    quick_s = np.minimum(saccade_duration_s(size), MAX_QUICK_PHASE_SHARE * period_s)
    if o.quick_phase_share:
        quick_s = o.quick_phase_share * period_s
    dwell_s = np.clip(o.foveation_share * period_s, 1e-9, 0.9 * (period_s - quick_s))
    creep = np.sign(size) * np.minimum(FOVEATION_CREEP_DEG_S * dwell_s, 0.1 * np.abs(size))
    turn_s = edges_s[1:] - quick_s
    slow, dwell = SLOW_PHASES[o.shape], SLOW_PHASES["linear"]
    if o.shape == "decelerating" and beats == 1:
        # The eye is slowest, and so on target, at the end of this slow phase.
        knots = [aim + size, aim + creep, aim]
        path = _through([start_s, turn_s - dwell_s, turn_s], knots, slow, dwell, saccadic)
    else:
        knots = [aim, aim - creep, aim - size]
        path = _through([start_s, start_s + dwell_s, turn_s], knots, dwell, slow, saccadic)
    spanned = np.lib.stride_tricks.sliding_window_view(path.positions, 3 * beats + 1)[:: 3 * beats]
    return Waveform(
        path,
        edges_s[::beats][: len(spanned) + 1],
        np.ptp(spanned, axis=1),
        o.kind,
        np.column_stack([turn_s, edges_s[1:]]),
        np.sign(size),
        o.shape,
    )


def _pendular(o: Oscillation, rng: np.random.Generator, duration_s: float, gain: Curve) -> Waveform:
    edges_s, gains, aims = _cycles(o, 1 / o.frequency_hz, rng, duration_s, gain)
    start_s, period_s, size = edges_s[:-1], np.diff(edges_s), gains[:-1] * o.amplitude_deg
    # A pure sinusoid swings about the target; one that dwells does so on the target.
    peak = aims[:-1] + (0 if o.foveation_share else size / 2)
    leave_s = start_s + np.maximum(o.foveation_share * period_s, 1e-9)
    times_s = [start_s, leave_s, (leave_s + edges_s[1:]) / 2]
    path = _through(times_s, [peak, peak, peak - size], sinusoidal, sinusoidal, sinusoidal)
    spanned = np.lib.stride_tricks.sliding_window_view(path.positions, 4)[::3]
    return Waveform(path, edges_s[:-1], np.ptp(spanned, axis=1), "pendular")


def _broomhead(
    o: Oscillation, rng: np.random.Generator, duration_s: float, gain: Curve
) -> Waveform:
    gaze, error = limit_cycle(o.model)
    steps = len(gaze) - 1
    velocity = np.diff(gaze)
    sign = 1.0 if velocity.max() > -velocity.min() else -1.0
    jerk = np.abs(velocity).max() > BROOMHEAD_JERK_RATIO * (-sign * velocity).max()
    dwells = np.mean(np.abs(error) < 0.05 * np.ptp(error)) > BROOMHEAD_DWELL_SHARE
    family = "jerk" if jerk else "bidirectional_jerk" if dwells else "pendular"
    # The cycle starts where the eye comes to rest after its fastest movement.
    rolled = np.roll(sign * velocity, -int(np.argmax(sign * velocity)))
    rest = np.argmax(sign * velocity) + np.argmax(rolled < 0.02 * rolled[0])
    gaze = np.roll(gaze[:-1], -int(rest))
    gaze = np.append(gaze, gaze[0]) - (gaze[0] if jerk else gaze.mean())
    edges_s, gains, aims = _cycles(o, steps * CYCLE_STEP_S, rng, duration_s, gain)
    numbers, phases = np.arange(len(edges_s)), np.linspace(0, 1, steps + 1)

    def position(times_s: Floats) -> Floats:
        cycle = np.interp(times_s, edges_s, numbers)
        shape = np.interp(cycle % 1, phases, gaze)
        return np.asarray(
            shape * np.interp(cycle, numbers, gains) + np.interp(cycle, numbers, aims)
        )

    amplitudes = np.ptp(position(np.linspace(edges_s[:-1], edges_s[1:], 200)), axis=0)
    waveform = Waveform(position, edges_s, amplitudes, family)
    if not jerk:
        return waveform
    turn_s = edges_s[:-1] + np.diff(edges_s) * phases[np.argmin(sign * gaze)]
    return attrs.evolve(
        waveform,
        quick_phases_s=np.column_stack([turn_s, edges_s[1:]]),
        quick_phase_signs=sign * np.sign(gains[:-1]),
        shape="accelerating",
    )


def _rossler(rng: np.random.Generator, count: int) -> Floats:
    def slopes(x: float, y: float, z: float) -> tuple[float, float, float]:
        return -y - z, x + 0.2 * y, 0.2 + z * (x - 5.7)

    step, settling = ROSSLER_PERIOD / POINTS_PER_CYCLE, 20 * POINTS_PER_CYCLE
    x, y, z = rng.uniform(-6, -3), rng.uniform(-1, 1), 0.02
    trace = []
    for _ in range(settling + count):
        a = slopes(x, y, z)
        b = slopes(x + step / 2 * a[0], y + step / 2 * a[1], z + step / 2 * a[2])
        c = slopes(x + step / 2 * b[0], y + step / 2 * b[1], z + step / 2 * b[2])
        d = slopes(x + step * c[0], y + step * c[1], z + step * c[2])
        x += step / 6 * (a[0] + 2 * b[0] + 2 * c[0] + d[0])
        y += step / 6 * (a[1] + 2 * b[1] + 2 * c[1] + d[1])
        z += step / 6 * (a[2] + 2 * b[2] + 2 * c[2] + d[2])
        trace.append(x)
    return np.array(trace[settling:])


def _two_sines(rng: np.random.Generator, count: int) -> Floats:
    angle = 2 * np.pi * np.arange(count) / POINTS_PER_CYCLE
    first, second = rng.uniform(0, 2 * np.pi, 2)
    slower = np.sin(SECOND_FREQUENCY_RATIO * angle + second)
    return np.asarray(np.sin(angle + first) + SECOND_AMPLITUDE_RATIO * slower)


def _band_of_noise(rng: np.random.Generator, count: int) -> Floats:
    frequency = np.fft.rfftfreq(count, 1 / POINTS_PER_CYCLE)
    inside = (frequency >= STOCHASTIC_BAND[0]) & (frequency <= STOCHASTIC_BAND[1])
    return np.fft.irfft(np.fft.rfft(rng.standard_normal(count)) * inside, count)


_SOURCES: dict[str, Callable[[np.random.Generator, int], Floats]] = {
    "quasiperiodic": _two_sines,
    "chaotic": _rossler,
    "stochastic": _band_of_noise,
}


def _irregular(
    o: Oscillation, rng: np.random.Generator, duration_s: float, gain: Curve
) -> Waveform:
    """A smooth oscillation with a variation of its own, cut where it rises through its mean."""
    count = int((duration_s * o.frequency_hz + 12) * POINTS_PER_CYCLE)
    grid_s = (np.arange(count) / POINTS_PER_CYCLE - 4) / o.frequency_hz
    source = _SOURCES[o.kind](rng, count)
    source -= source.mean()
    rises = np.flatnonzero((source[:-1] < 0) & (source[1:] >= 0))
    edges_s = grid_s[rises] - source[rises] / np.diff(source)[rises] * (grid_s[1] - grid_s[0])

    def sizes(x: Floats) -> Floats:
        return np.asarray((np.maximum.reduceat(x, rises) - np.minimum.reduceat(x, rises))[:-1])

    x = source * o.direction * gain(grid_s) * o.amplitude_deg / np.median(sizes(source))
    family = "quasiperiodic" if o.kind == "quasiperiodic" else "nonperiodic"
    return Waveform(CubicSpline(grid_s, x), edges_s, sizes(x), family)


def make_waveform(
    oscillation: Oscillation, rng: np.random.Generator, duration_s: float, gain: Curve
) -> Waveform:
    """The oscillation from before 0 s to after `duration_s`, its size scaled by `gain(time)`."""
    if oscillation.kind == "none":
        return Waveform(np.zeros_like, np.zeros(1), np.empty(0), None)
    makers = {"pendular": _pendular, "broomhead": _broomhead} | dict.fromkeys(_SOURCES, _irregular)
    return makers.get(oscillation.kind, _jerk)(oscillation, rng, duration_s, gain)
