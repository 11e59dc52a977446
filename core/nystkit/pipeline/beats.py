"""The segmentation of a recording as one BIDS events table."""

import logging

import numpy as np
import polars as pl

from nystkit.pipeline.context import Context
from nystkit.recording import Floats

BEAT_COLUMNS = {
    "onset": "Seconds from the first sample.",
    "duration": "Length in seconds.",
    "trial_type": "cycle, slow_phase, quick_phase, foveation, gaze_shift, blink, artefact or "
    "exclusion.",
    "eye": "left, right or cyclopean; empty for all eyes.",
    "axis": "x, y or torsion; empty for all axes.",
    "amplitude": "Of a cycle: peak to peak, in the recording's units.",
}
_SCHEMA = pl.Schema(
    {c: pl.String if c in ("trial_type", "eye", "axis") else pl.Float64 for c in BEAT_COLUMNS}
)


def _rows(spans: Floats, kind: str, eye: str, axis: str, size: Floats | None) -> pl.DataFrame:
    return pl.DataFrame({"onset": spans[:, 0], "duration": spans[:, 1] - spans[:, 0]}).with_columns(
        trial_type=pl.lit(kind),
        eye=pl.lit(eye),
        axis=pl.lit(axis),
        amplitude=pl.lit(None, pl.Float64) if size is None else pl.Series(size),
    )


def beats_table(context: Context) -> pl.DataFrame:
    """Cycles, phases, gaze shifts and what the cleaning took out, sorted by onset."""
    try:
        events = context.cleaned.events
        found = {trace: context.segmentation(*trace) for trace in context.cleaned.traces}
    except Exception:
        # The analysers' rows carry this error; the trace can still be shown without its marks.
        logging.getLogger("nystkit").debug("the segmentation failed", exc_info=True)
        events, found = context.original.events, {}
    taken_out = [
        (e.onset_s, e.duration_s, e.kind, e.eye, None, None)
        for e in events
        if e.kind in ("blink", "artefact", "exclusion")
    ]
    parts = [pl.DataFrame(taken_out, schema=_SCHEMA, orient="row")]
    for (eye, axis), s in found.items():
        cycles = np.column_stack([s.cycles.onset_s, s.cycles.end_s])
        parts += [
            _rows(cycles, "cycle", eye, axis, s.cycles.amplitude),
            _rows(s.slow_phases, "slow_phase", eye, axis, None),
            _rows(s.quick_phases, "quick_phase", eye, axis, None),
            _rows(s.foveations, "foveation", eye, axis, None),
            _rows(s.gaze_shifts, "gaze_shift", eye, axis, None),
        ]
    return pl.concat(parts).sort("onset", maintain_order=True)
