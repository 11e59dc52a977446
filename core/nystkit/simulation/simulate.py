"""Puts an oscillation, a behaviour and a tracker together."""

from collections.abc import Mapping

import attrs
import numpy as np

from nystkit.errors import UsageError
from nystkit.events import Event
from nystkit.figures import DIRECTIONS
from nystkit.limits import require_grid
from nystkit.recording import EYES, Floats, Recording
from nystkit.simulation.blinks import make_blinks
from nystkit.simulation.gaze import Gaze, make_gaze
from nystkit.simulation.paths import Curve
from nystkit.simulation.settings import Behaviour, Oscillation
from nystkit.simulation.tracker import Tracker
from nystkit.simulation.waveforms import Waveform, make_waveform

QUIET_LEVEL = 0.2
"""Alternation rests while its sine is below this, an eighth of the time."""


@attrs.frozen(eq=False)
class Truth:
    """What was simulated. Spans have shape (n, 2): onset and end in seconds.

    Parameters
    ----------
    nystagmus, trend
        For each trace (``"left_x"``), degrees at the tracker's times: the oscillation, and all
        other eye movement. Their sum is the eye's position, free of blinks and noise.
    cycles, cycle_amplitudes_deg
        Every whole cycle, hidden by a blink or not, and its size in the oscillation's plane for
        an eye of gain 1.
    gaze_shifts
        The saccades of the task and to random places, without the small ones of fixation.
    square_wave_jerks
        From the start of the saccade away to the end of the one back.
    blinks, marked_blinks
        Every whole lid movement, and the gaps that the tracker marked within some.
    family
        ``jerk``, ``bidirectional_jerk``, ``pendular``, ``quasiperiodic`` or ``nonperiodic``;
        None without nystagmus.
    direction
        ``left``, ``right``, ``up`` or ``down``, on the larger axis, if all beats go one way.
    shape
        Of a jerk's slow phase.
    """

    nystagmus: Mapping[str, Floats]
    trend: Mapping[str, Floats]
    cycles: Floats
    cycle_amplitudes_deg: Floats
    quick_phases: Floats
    gaze_shifts: Floats
    microsaccades: Floats
    square_wave_jerks: Floats
    blinks: Floats
    marked_blinks: Floats
    family: str | None
    direction: str | None
    shape: str | None

    @property
    def frequency_hz(self) -> float:
        """One over the median cycle length; NaN without cycles."""
        return 1 / float(np.median(np.diff(self.cycles))) if len(self.cycles) else np.nan

    @property
    def amplitude_deg(self) -> float:
        """The median cycle's size, peak to peak; NaN without cycles."""
        return float(np.median(self.cycle_amplitudes_deg)) if len(self.cycles) else np.nan


@attrs.frozen(eq=False)
class Simulation:
    """A recording and its truth."""

    recording: Recording
    truth: Truth


def _gain(o: Oscillation, gaze: Gaze) -> Curve:
    """The signed factor on the amplitude over time, from the null zone and the alternation."""

    def gain(times_s: Floats) -> Floats:
        factor = np.ones(len(times_s))
        if o.null_deg is not None:
            away = (gaze.position(times_s, 0) - o.null_deg) / (o.null_width_deg / 2)
            factor -= (1 - o.null_gain) * 0.5 ** (away**2)
        if o.alternation_period_s:
            sine = np.sin(2 * np.pi * times_s / o.alternation_period_s)
            factor *= np.sign(sine) * np.interp(np.abs(sine), [QUIET_LEVEL, 0.8], [0, 1])
        return factor

    return gain


def _plane(o: Oscillation) -> Floats:
    angle = np.radians(o.angle_deg)
    return np.round([np.cos(angle), np.sin(angle)], 15)


def _direction(o: Oscillation, signs: Floats) -> str | None:
    ways = np.unique(signs[signs != 0])
    plane = _plane(o)
    larger = int(np.argmax(np.abs(plane)))
    return DIRECTIONS["xy"[larger]][int(ways[0] * plane[larger] > 0)] if len(ways) == 1 else None


def _in_each_eye(o: Oscillation, waveform: Waveform, times_s: Floats) -> dict[str, Floats]:
    left = right = waveform.position(times_s)
    if o.right_lag_cycles and len(waveform.amplitudes):
        lag_s = o.right_lag_cycles * np.median(np.diff(waveform.edges_s))
        right = waveform.position(times_s - lag_s)
    left, right = o.left_gain * left, o.right_gain * right
    return {"left": left, "right": right, "cyclopean": (left + right) / 2}


def _targets(
    behaviour: Behaviour, times_s: Floats, duration_s: float
) -> tuple[dict[str, Floats], list[Event]]:
    if not behaviour.targets_deg:
        return {}, []
    places = np.array(behaviour.targets_deg, dtype=np.float64)
    shown_s = duration_s / len(places)
    shown = places[(times_s / shown_s + 1e-9).astype(np.intp)]
    events = [
        Event(number * shown_s, shown_s, "target", x_deg=x, y_deg=y)
        for number, (x, y) in enumerate(places.tolist())
    ]
    return {"target_x": shown[:, 0], "target_y": shown[:, 1]}, events


def simulate(
    oscillation: Oscillation,
    tracker: Tracker = Tracker(),  # noqa: B008 (frozen)
    *,
    duration_s: float,
    seed: int,
    behaviour: Behaviour = Behaviour(),  # noqa: B008 (frozen)
) -> Simulation:
    """Simulate a recording. One seed gives the same eye movement through any tracker.

    Examples
    --------
    >>> made = simulate(Oscillation("pendular", 4, 3), Tracker(1000), duration_s=20, seed=1)
    >>> x, clean = made.recording.trace("left", "x"), made.truth.nystagmus["left_x"]
    """
    if not duration_s > 0 or seed < 0:
        raise UsageError(
            f"the duration is {duration_s} s and the seed {seed}",
            "Give a duration above 0 and a seed of 0 or more.",
        )
    rate_hz = tracker.sampling_rate_hz
    require_grid(duration_s * rate_hz, rate_hz)
    times_s = np.arange(round(duration_s * rate_hz), dtype=np.float64) / rate_hz
    beat_rng, gaze_rng, blink_rng, *noise_rngs = np.random.default_rng(seed).spawn(9)
    gaze = make_gaze(behaviour, gaze_rng, duration_s)
    waveform = make_waveform(oscillation, beat_rng, duration_s, _gain(oscillation, gaze))
    blinks = make_blinks(behaviour, blink_rng, duration_s)
    in_plane = _in_each_eye(oscillation, waveform, times_s)

    channels, events = _targets(behaviour, times_s, duration_s)
    nystagmus, trend = {}, {}
    for axis in tracker.axes:
        number = "xy".index(axis)
        looking, lid = gaze.position(times_s, number), blinks.excursion(times_s, number)
        for eye in tracker.eyes:
            name, noise_rng = f"{eye}_{axis}", noise_rngs[2 * EYES.index(eye) + number]
            nystagmus[name], trend[name] = _plane(oscillation)[number] * in_plane[eye], looking
            channels[name] = tracker.record(nystagmus[name] + looking + lid, noise_rng)
    marks = [Event(onset, end - onset, "blink") for onset, end in blinks.gaps_s.round(3).tolist()]
    names = {"Manufacturer": tracker.manufacturer, "ManufacturersModelName": tracker.model}
    metadata = {key: name for key, name in names.items() if name}
    recording = Recording(rate_hz, tracker.units, channels, events + marks, metadata)

    cycles = np.column_stack([waveform.edges_s[:-1], waveform.edges_s[1:]])
    whole, beats = (
        (spans[:, 0] >= 0) & (spans[:, 1] <= duration_s)
        for spans in (cycles, waveform.quick_phases_s)
    )
    shifts = np.vstack([gaze.task.spans_s, gaze.shifts.spans_s])
    truth = Truth(
        nystagmus,
        trend,
        cycles[whole],
        waveform.amplitudes[whole],
        waveform.quick_phases_s[beats & (waveform.quick_phase_signs != 0)],
        shifts[np.argsort(shifts[:, 0])],
        gaze.microsaccades.spans_s,
        gaze.square_waves.spans_s.reshape(-1, 4)[:, [0, 3]],
        blinks.times_s[:, [0, 2]],
        blinks.gaps_s.round(3),
        waveform.family,
        _direction(oscillation, waveform.quick_phase_signs[beats]),
        waveform.shape,
    )
    return Simulation(recording.blanked(marks), truth)
