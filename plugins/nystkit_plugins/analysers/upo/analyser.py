"""The periodic orbits of one trace, with their histogram and representative cycles."""

import numpy as np
import polars as pl

from nystkit import Measure, NotAssessable, Output, Trace
from nystkit.figures import Bars, Figure, Line, Role, position_label
from nystkit.signal.rhythm import NO_OSCILLATION, oscillation_frequency
from nystkit_plugins.analysers.upo import UpoParameters
from nystkit_plugins.analysers.upo.intervals import find_crossings
from nystkit_plugins.analysers.upo.orbits import find_orbits
from nystkit_plugins.analysers.upo.representative import closest_runs
from nystkit_plugins.analysers.upo.surrogates import SurrogateTest

POINTS_PER_RUN = 400
ROLES: tuple[Role, ...] = ("main", "second", "third")


def analyse(trace: Trace, parameters: UpoParameters) -> Output:
    """Time the cycles, transform their lengths and test the peaks."""
    x, rate_hz, segmentation = trace.samples, trace.sampling_rate_hz, trace.segmentation
    frequency_hz = oscillation_frequency(x, rate_hz, segmentation, degrees=trace.unit == "deg")
    if frequency_hz is None:
        raise NotAssessable(NO_OSCILLATION)
    signal = parameters.signal
    if signal == "auto":
        signal = "velocity" if segmentation.family == "jerk" else "position"
    crossings = find_crossings(x, rate_hz, frequency_hz, signal, parameters.threshold)
    times_s, intervals_s = crossings.times_s, crossings.intervals_s
    orbits, test = find_orbits(
        intervals_s,
        bin_width_s=parameters.bin_width_s,
        surrogates=parameters.surrogates,
        seed=parameters.seed,
    )
    period_s = orbits[0].period_s
    runs = pl.DataFrame(
        [
            (times_s[a], times_s[b] - times_s[a], d)
            for a, b, d in closest_runs(intervals_s, period_s)
        ],
        schema=["onset", "duration", "distance"],
        orient="row",
    )
    tables = {
        "orbits": pl.DataFrame(
            [(orbit.period_s, 1 / orbit.period_s, orbit.p_value) for orbit in orbits],
            schema=["period_s", "frequency_hz", "p_value"],
            orient="row",
        ).fill_nan(None),
        "intervals": pl.DataFrame({"onset": times_s[:-1], "duration": intervals_s}).drop_nans(),
        "representative": runs,
    }
    measures = [Measure("frequency", 1 / period_s), Measure("period", period_s)]
    figures = [_cycles_figure(trace, runs)]
    if test:
        measures.append(Measure("p_value", test.p_value))
        unit = trace.unit if signal == "position" else f"{trace.unit}/s"
        figures.insert(0, _histogram_figure(test, f"{crossings.threshold:.3g} {unit}"))
    reason = "too few cycles follow each other without a gap to test their order"
    return Output(measures, tables, figures=figures, reason=reason)


def _histogram_figure(test: SurrogateTest, threshold: str) -> Figure:
    centres_s = test.bins.centres_s
    return Figure(
        "histogram",
        "Periodic orbits",
        [
            Bars(centres_s, test.observed, name="recorded order"),
            Line(centres_s, test.surrogate_mean, name="shuffled, mean", role="second"),
            Line(centres_s, test.threshold, name="5% level", role="reference"),
        ],
        "Transformed cycle length (s)",
        "Count",
        caption=f"Cycles are timed where the trace crosses {threshold}. A peak is a periodic "
        "orbit. One above the 5% level shows that each cycle's length depends on the last; a "
        "regular oscillation with random jitter stays below it.",
    )


def _cycles_figure(trace: Trace, runs: pl.DataFrame) -> Figure:
    lines = []
    for (onset_s, duration_s, _), role in zip(runs.iter_rows(), ROLES, strict=False):
        samples = trace.samples[trace.recording.samples_within(onset_s, onset_s + duration_s)]
        shown = np.arange(0, len(samples), len(samples) // POINTS_PER_RUN + 1)
        times_s = shown / trace.sampling_rate_hz
        lines.append(Line(times_s, samples[shown], name=f"from {onset_s:.1f} s", role=role))
    return Figure(
        "cycles",
        "Representative cycles",
        lines,
        "Time from the crossing (s)",
        position_label(trace.axis, trace.unit),
        caption="The runs of cycles whose lengths come closest to the dominant orbit's period.",
    )
