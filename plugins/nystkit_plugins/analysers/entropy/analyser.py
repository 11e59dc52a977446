"""Both entropies of one trace, with their courses over time."""

import numpy as np
import polars as pl

from nystkit import Floats, Measure, NotAssessable, Output, Trace
from nystkit.figures import Band, Figure, Line
from nystkit.signal.rhythm import NO_OSCILLATION, oscillation_frequency
from nystkit_plugins.analysers.entropy import EntropyParameters
from nystkit_plugins.analysers.entropy.published import published_entropy
from nystkit_plugins.analysers.entropy.standardised import WINDOW_CYCLES, standardised_entropy

NEGLIGIBLE = 0.03
"""What two trackers may differ by. Drawn as a band, it keeps the axis from magnifying less."""
COURSE_POINTS = 500
"""Neighbouring windows share nearly all of their samples, so more would add nothing."""


def analyse(trace: Trace, parameters: EntropyParameters) -> Output:
    """Either entropy may be assessable without the other."""
    try:
        standard = _standardised(trace)
    except NotAssessable as refusal:
        standard = Output([Measure.not_assessable("permutation_entropy", str(refusal))])
    try:
        published = _published(trace, parameters)
    except NotAssessable as refusal:
        published = Output(reason=str(refusal))
    return Output(
        standard.measures + published.measures,
        {**standard.tables, **published.tables},
        figures=standard.figures + published.figures,
        reason=published.reason,
    )


def _standardised(trace: Trace) -> Output:
    x, rate_hz, segmentation = trace.samples, trace.sampling_rate_hz, trace.segmentation
    frequency_hz = oscillation_frequency(x, rate_hz, segmentation, degrees=trace.unit == "deg")
    if frequency_hz is None:
        raise NotAssessable(NO_OSCILLATION)
    found = standardised_entropy(x, rate_hz, frequency_hz, segmentation.noise)
    measures = [Measure("permutation_entropy", found.value)]
    if len(found.over_time) < 2:
        return Output(measures)
    times_s, course = _thinned(found.times_s), _thinned(found.over_time)
    figure = Figure(
        "entropy",
        "Entropy over time",
        [
            Band(
                times_s[[0, -1]],
                [found.value - NEGLIGIBLE] * 2,
                [found.value + NEGLIGIBLE] * 2,
                name=f"whole trace ± {NEGLIGIBLE:g}",
            ),
            Line(times_s, course, name=f"windows of {WINDOW_CYCLES} cycles"),
        ],
        "Time (s)",
        "Permutation entropy",
        caption="Higher is more irregular; changes within the band mean little. Windows lie lower "
        "when the waveform keeps changing, since each sees only some of its shapes.",
    )
    table = pl.DataFrame({"time_s": times_s, "permutation_entropy": course})
    return Output(measures, {"course": table}, figures=[figure])


def _published(trace: Trace, parameters: EntropyParameters) -> Output:
    rate_hz, window_s = trace.sampling_rate_hz, parameters.window_s
    entropy = published_entropy(trace.samples, rate_hz, parameters.order, window_s)
    known = entropy[~np.isnan(entropy)]
    median = np.median(known)
    onsets_s = np.arange(len(entropy), dtype=np.float64) / rate_hz
    windows = pl.DataFrame(
        {"onset": onsets_s, "duration": window_s, "permutation_entropy_as_published": entropy}
    )
    figure = Figure(
        "published",
        "Entropy as published, over time",
        [Line(_thinned(onsets_s) + window_s / 2, _thinned(entropy), role="second")],
        "Time (s)",
        "Permutation entropy as published",
        caption="This follows the tracker's noise as much as the eye. Compare it only between "
        "recordings from one tracker.",
    )
    return Output(
        [
            Measure("permutation_entropy_as_published", median),
            Measure("permutation_entropy_as_published_mad", np.median(np.abs(known - median))),
        ],
        # Only windows that don't overlap can go into a statistical test.
        {"windows": windows.gather_every(round(window_s * rate_hz)).drop_nans()},
        figures=[figure],
    )


def _thinned(values: Floats) -> Floats:
    return values[:: -(-len(values) // COURSE_POINTS)]
