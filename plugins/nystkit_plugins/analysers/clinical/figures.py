"""The figures of one trace with nystagmus."""

import numpy as np

from nystkit import Floats
from nystkit.figures import Band, Figure, Line, Points, position_label
from nystkit.segmentation import Cycles
from nystkit_plugins.analysers.clinical.slow_phases import SlowPhases
from nystkit_plugins.analysers.clinical.waveform import PHASES

MAX_POINTS = 800


def _thinned(count: int) -> slice:
    return slice(None, None, 1 + count // MAX_POINTS)


def average_cycle(shapes: Floats, frequency_hz: float, axis: str, unit: str) -> Figure:
    """The mean of the cycles, within the range of most."""
    times_ms = 1000 * PHASES / frequency_hz
    low, high = np.quantile(shapes, [0.1, 0.9], axis=0)
    return Figure(
        "average_cycle",
        "The average cycle",
        [
            Band(times_ms, low, high, "eight cycles in ten"),
            Line(times_ms, shapes.mean(axis=0), name="mean"),
        ],
        "Time (ms)",
        position_label(axis, unit),
        caption="Each cycle is stretched to the median length. The waveform class is read from "
        "the mean; a wide band shows noise or a changing waveform.",
    )


def amplitude_over_time(cycles: Cycles, unit: str) -> Figure:
    """Each cycle's amplitude."""
    shown, span_s = _thinned(len(cycles)), [cycles.onset_s[0], cycles.onset_s[-1]]
    return Figure(
        "amplitude",
        "Amplitude over time",
        [
            Points(cycles.onset_s[shown], cycles.amplitude[shown], name="cycles"),
            Line(span_s, [np.median(cycles.amplitude)] * 2, name="median", role="reference"),
        ],
        "Time (s)",
        f"Peak to peak ({unit})",
        caption="One point for each cycle. Cycles with a blink or a gaze shift are left out.",
    )


def velocity_over_time(phases: SlowPhases, axis: str, unit: str) -> Figure:
    """Each slow phase's velocity."""
    times_s, shown = phases.middles_s, _thinned(len(phases.velocities))
    return Figure(
        "slow_phase_velocity",
        "Slow-phase velocity over time",
        [
            Points(times_s[shown], phases.velocities[shown], name="slow phases"),
            Line(times_s[[0, -1]], [0, 0], name="at rest", role="reference"),
        ],
        "Time (s)",
        position_label(axis, f"{unit}/s"),
        caption="One point for each beat. The eye beats against its slow phase, so a change of "
        "side is a reversal.",
    )
