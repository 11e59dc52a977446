"""The attractor of one trace: its class, the evidence, and its picture."""

import numpy as np
import polars as pl

from nystkit import Floats, Measure, Output, Trace
from nystkit.figures import Figure, Line, Points
from nystkit.signal.rhythm import NO_OSCILLATION, oscillation_frequency
from nystkit_plugins.analysers.attractor import AttractorParameters
from nystkit_plugins.analysers.attractor.classification import (
    POINTS_PER_CYCLE,
    Classification,
    classify,
)
from nystkit_plugins.analysers.attractor.embedding import delay_vectors, principal_components

LAG_CYCLES = 0.1
DRAWN_CYCLES = 45
DRAWN_STEP = 2.0
"""The picture takes every second point of this many cycles: more would only fill it in."""
DRAWN_LAGS = 400


def analyse(trace: Trace, parameters: AttractorParameters) -> Output:
    """Class the whole trace, and draw it with the stretches that follow the periodic orbit."""
    x, rate_hz, segmentation = trace.samples, trace.sampling_rate_hz, trace.segmentation
    frequency_hz = oscillation_frequency(x, rate_hz, segmentation, degrees=trace.unit == "deg")
    if frequency_hz is None:
        return Output([Measure("class", label="fixed_point")], reason=NO_OSCILLATION)
    cycles_s, jerk = _spans(trace, "intervals"), segmentation.family == "jerk"
    found = classify(x, rate_hz, frequency_hz, segmentation.noise, cycles_s, jerk=jerk)
    recurrence = found.recurrence
    return_s = recurrence.return_lag_cycles / frequency_hz
    measures = [
        Measure("class", label=found.label),
        Measure("cycle_variation", found.variation.spread),
        Measure("cycle_randomness", found.variation.randomness),
        Measure("departure", recurrence.departure),
        Measure("closest_return", recurrence.closest_return),
        Measure("lasting_return", recurrence.lasting_return),
        Measure("return_time", return_s)
        if found.label == "torus"
        else Measure.not_assessable("return_time", "the attractor is not a torus"),
    ]
    measures = [m for m in measures if m.value is None or not np.isnan(m.value)]
    figures = [
        *_portrait(trace, found, frequency_hz, parameters),
        _recurrence_figure(found, frequency_hz),
    ]
    return Output(measures, figures=figures, reason="too few whole cycles follow each other")


def _spans(trace: Trace, name: str) -> Floats:
    """The onsets and durations that one of the orbit analyser's tables holds for this trace."""
    table = trace.context.result("upo").tables.get(name)
    if table is None:
        return np.empty((0, 2))
    own = table.filter(pl.col("eye") == trace.eye, pl.col("axis") == trace.axis)
    return own.select("onset", "duration").to_numpy()


def _portrait(
    trace: Trace, found: Classification, frequency_hz: float, parameters: AttractorParameters
) -> list[Figure]:
    rate_hz = POINTS_PER_CYCLE * frequency_hz
    lag = parameters.lag_s * rate_hz if parameters.lag_s else LAG_CYCLES * POINTS_PER_CYCLE
    reach = (parameters.dimension - 1) * lag
    stretches = _spans(trace, "representative") * rate_hz
    # NaN between stretches breaks the line.
    near = np.concatenate(
        [[], *(np.append(np.arange(a, a + n + 1, DRAWN_STEP), np.nan) for a, n in stretches)]
    )
    length = DRAWN_CYCLES * POINTS_PER_CYCLE
    middle = near[0] if len(near) else np.argmax(~np.isnan(found.points))
    first = max(min(middle - length / 2, len(found.points) - length), 0)
    around = np.arange(first, first + length, DRAWN_STEP)
    around = around[around < len(found.points)]
    vectors = delay_vectors(
        found.points, np.concatenate([around, near]) - reach / 2, parameters.dimension, lag
    )
    following = vectors[len(around) :]
    basis = vectors if np.isnan(following).all() else following
    if np.isnan(basis).all():
        return []
    whole, orbit = np.split(principal_components(vectors, basis), [len(around)])
    return [
        Figure(
            "attractor",
            f"Attractor: {found.label.replace('_', ' ')}",
            [
                Line(whole[:, 0], whole[:, 1], whole[:, 2], name="trajectory", role="data"),
                Line(orbit[:, 0], orbit[:, 1], orbit[:, 2], name="closest to the periodic orbit"),
            ],
            f"Component 1 ({trace.unit})",
            f"Component 2 ({trace.unit})",
            f"Component 3 ({trace.unit})",
            caption="A limit cycle is one loop, a torus a ring with a hollow surface, and a "
            f"nonperiodic attractor a band or a tangle. {found.explanation}",
        )
    ]


def _recurrence_figure(found: Classification, frequency_hz: float) -> Figure:
    recurrence = found.recurrence
    shown = slice(None, None, len(recurrence.mismatch) // DRAWN_LAGS + 1)
    lags_s = recurrence.lags_cycles[shown] / frequency_hz
    return_s = recurrence.return_lag_cycles / frequency_hz
    return Figure(
        "recurrence",
        "How the trace repeats",
        [
            Line(lags_s, recurrence.mismatch[shown], name="best match within two cycles"),
            Points([return_s], [recurrence.closest_return], name="closest return", role="second"),
        ],
        "Lag (s)",
        "Mismatch (0 repeats, 1 unrelated)",
        caption="It stays near 0 for an exact cycle, and keeps falling back to 0 for a torus. "
        "Jitter makes it climb and stay high, as chaos does; those two are told apart by how "
        f"the cycles vary. {found.explanation}",
    )
