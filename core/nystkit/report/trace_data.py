"""The samples and marks that a page's trace viewer draws."""

from typing import Any

import numpy as np
import polars as pl

from nystkit.figures import position_label
from nystkit.recording import Floats, Recording
from nystkit.report import style, wording
from nystkit.report.drawing import plain
from nystkit.report.packing import Rounded
from nystkit.report.wording import Place
from nystkit.results import Results

_EXCERPT_S = 4.0
_EXCERPT_CYCLES = (4, 16)
"""The fewest and the most cycles on the first screen: enough to see the rhythm, and the shape."""
_EXCERPT_CELLS = 20
_EXCERPT_WEIGHTS = {"cycle": 1, "gaze_shift": -1, "blink": -2, "artefact": -2, "exclusion": -2}
"""What each kind of span adds to a cell's claim to the first screen. A valid sample adds 1."""
_MARK_STEP_S = 1e-5


def spans(beats: pl.DataFrame, kind: str, place: Place) -> Floats:
    """The onset and end of each span of one kind that concerns a trace, with shape (n, 2)."""
    eye, axis = pl.col("eye"), pl.col("axis")
    rows = beats.filter(
        pl.col("trial_type") == kind,
        eye.is_null() | (eye == (place[0] or "")),
        axis.is_null() | (axis == (place[1] or "")),
    )
    onset_s = rows["onset"].to_numpy()
    return np.column_stack([onset_s, onset_s + rows["duration"].to_numpy()])


def main_trace(recording: Recording, preferred: Place | None) -> Place:
    """The trace that a page shows first."""
    places = wording.in_reading_order(recording.traces)
    return preferred if preferred and preferred in places else places[0]


def excerpt_s(results: Results, place: Place) -> tuple[float, float]:
    """The few seconds of a trace that are most covered by cycles, or else by valid samples."""
    recording = results.recording
    cycles = spans(results.beats, "cycle", place)
    length_s = _EXCERPT_S
    if len(cycles):
        period_s = float(np.median(np.diff(cycles)))
        fewest, most = _EXCERPT_CYCLES
        length_s = min(max(length_s, fewest * period_s), most * period_s)
    if length_s >= recording.duration_s:
        return 0.0, recording.duration_s
    cell_s = length_s / _EXCERPT_CELLS
    times_s = np.arange(0, recording.duration_s, cell_s)
    samples = (times_s * recording.sampling_rate_hz).astype(np.intp)
    score = 1.0 * np.isfinite(recording.trace(*map(str, place)).take(samples, mode="clip"))
    for kind, weight in _EXCERPT_WEIGHTS.items():
        onset_s, end_s = np.sort(spans(results.beats, kind, place), axis=0).T
        score += weight * (onset_s.searchsorted(times_s + cell_s) > end_s.searchsorted(times_s))
    best = np.convolve(score, np.ones(_EXCERPT_CELLS), "valid").argmax()
    start_s = min(float(times_s[best]), recording.duration_s - length_s)
    return start_s, start_s + length_s


def _axis_title(axis: str, unit: str) -> str:
    # Torsion's own label is taller than a row.
    if axis == "torsion":
        return "upper pole<br>" + plain(position_label("x", unit))
    return plain(position_label(axis, unit))


def _target(recording: Recording, axis: str) -> dict[str, Any]:
    """Where the target was, if it can be drawn on the same scale as the eye."""
    if recording.units != "deg" or axis == "torsion":
        return {"samples": None, "holds": []}
    holds = [
        (event.onset_s, event.end_s, float(position))
        for event in recording.events
        if event.kind == "target"
        and (position := getattr(event, f"{axis}_deg")) is not None
        and np.isfinite(position)
    ]
    return {"samples": recording.channels.get(f"target_{axis}"), "holds": holds}


def trace_data(results: Results, main: Place) -> dict[str, Any]:
    """Every sample of every trace, with its marks. Exclusions come from the page's review form."""
    recording = results.recording
    places = wording.in_reading_order(recording.traces)
    rows = []
    for eye, axis in ((str(eye), str(axis)) for eye, axis in places):
        kinds = (kind for kind in (*style.MARKS, "cycle") if kind != "exclusion")
        marks = {kind: spans(results.beats, kind, (eye, axis)).ravel() for kind in kinds}
        rows.append(
            {
                "name": wording.place_name(eye, axis),
                "axis": axis,
                "unit": recording.unit(axis),
                "label": _axis_title(axis, recording.unit(axis)),
                "samples": recording.trace(eye, axis),
                "marks": {kind: Rounded(edges, _MARK_STEP_S) for kind, edges in marks.items()},
            }
        )
    return {
        "rate_hz": recording.sampling_rate_hz,
        "duration_s": recording.duration_s,
        "rows": rows,
        "targets": {axis: _target(recording, axis) for _, axis in recording.traces},
        "main": places.index(main),
        "excerpt_s": excerpt_s(results, main),
    }
