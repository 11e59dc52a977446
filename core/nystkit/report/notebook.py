"""Recordings and results in a notebook. Plain HTML and SVG: no script, so no network or trust."""

from typing import Any

import numpy as np

from nystkit.figures import DIRECTIONS
from nystkit.recording import Recording
from nystkit.report import style, wording
from nystkit.report.findings import Summary
from nystkit.report.measure_tables import measure_tables
from nystkit.report.recording_page import facts, verdicts
from nystkit.report.rendering import render
from nystkit.report.thinning import peak_indices
from nystkit.report.trace_data import excerpt_s, main_trace, spans
from nystkit.report.wording import Place, in_page_order
from nystkit.results import Results
from nystkit.signal.gaps import valid_runs

_WIDTH, _HEIGHT = 640, 90


def _sketch(
    recording: Recording, place: Place, window_s: tuple[float, float], marks: dict[str, Any]
) -> dict[str, Any]:
    """One trace as SVG paths, with each kind of mark along it."""
    eye, axis = map(str, place)
    window = recording.samples_within(*window_s)
    samples = recording.trace(eye, axis)[window]
    kept = peak_indices(samples, 2 * _WIDTH)
    times_s, values = (kept + window.start) / recording.sampling_rate_hz, samples[kept]
    low, high = np.nan_to_num([np.fmin.reduce(values), np.fmax.reduce(values)])
    x = np.interp(times_s, window_s, (0, _WIDTH))
    y = _HEIGHT * (high - values) / ((high - low) or 1.0)

    def path(shown: Any) -> str:
        runs = valid_runs(np.where(shown, y, np.nan)).tolist()
        return "".join("M" + " ".join(f"{x[i]:.1f},{y[i]:.1f}" for i in range(*r)) for r in runs)

    along = {
        kind: path(onset_s.searchsorted(times_s, "right") > end_s.searchsorted(times_s))
        for kind, (onset_s, end_s) in marks.items()
    }
    unit, (negative, positive) = recording.unit(axis), DIRECTIONS[axis]
    return {
        "name": wording.place_name(eye, axis),
        "path": path(True),
        "marks": [style.MARKS[kind] | {"path": d} for kind, d in along.items() if d],
        "top": f"{wording.number(high)} {unit} ↑ {positive}",
        "bottom": f"{wording.number(low)} {unit} ↓ {negative}",
        "times": [f"{round(time_s, 2):g} s" for time_s in window_s],
        "size": (_WIDTH, _HEIGHT),
    }


def recording_html(recording: Recording) -> str:
    """What a recording holds, with a sketch of each trace."""
    places = wording.in_reading_order(recording.traces)
    return render(
        "notebook.html",
        heading="Recording",
        facts=[*facts(recording), wording.counted(len(recording.events), "event")],
        sketches=[_sketch(recording, p, (0.0, recording.duration_s), {}) for p in places],
        tables=[],
        analysers=[],
    )


def results_html(results: Results) -> str:
    """The findings, a few seconds of trace, the main measures, and the names of the figures."""
    recording, summary = results.recording, Summary.of(results.measures)
    main = main_trace(recording, summary.main_trace())
    marks = {kind: spans(results.beats, kind, main).T for kind in ("foveation", "quick_phase")}
    quality = [f"{v} quality {where}".strip() for v, where in verdicts(summary).items()]
    ordered = in_page_order(results.by_analyser.values())
    return render(
        "notebook.html",
        heading="; ".join(summary.findings()),
        facts=[*facts(recording), *quality],
        sketches=[_sketch(recording, main, excerpt_s(results, main), marks)],
        tables=measure_tables(ordered, headlines=True) or measure_tables(ordered),
        analysers=[
            (r.step.name, list(dict.fromkeys(f.name for f in r.output.figures)), r.errors)
            for r in ordered
        ],
    )
