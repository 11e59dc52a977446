"""The results of a protocol on one recording."""

from collections.abc import Iterable, Mapping
from typing import Any

import attrs
import polars as pl

from nystkit.entities import Entities
from nystkit.errors import UsageError, suggest
from nystkit.output import Output
from nystkit.plugin import MeasureSpec
from nystkit.provenance import Step
from nystkit.recording import Recording

_NUMBERS = ("value", "ci_low", "ci_high")
MEASURE_COLUMNS = {
    "participant_id": "The participant, as sub-<label>.",
    "session": "The session label.",
    "task": "The task label.",
    "acquisition": "The acquisition label.",
    "run": "The run index.",
    "eye": "left, right or cyclopean; both for a binocular measure.",
    "axis": "x, y or torsion; empty for a measure of a whole eye or recording.",
    "analyser": "The analyser that gave the measure.",
    "measure": "The measure's name.",
    "value": "The number, for a numeric measure.",
    "label": "The category, for a categorical measure.",
    "unit": "The unit of the value and its interval.",
    "ci_low": "The lower end of the 95% interval.",
    "ci_high": "The upper end of the 95% interval.",
    "status": "ok, not_assessable or failed.",
    "reason": "Why the measure was not assessable, or the error.",
}
MEASURE_SCHEMA = pl.Schema({c: pl.Float64 if c in _NUMBERS else pl.String for c in MEASURE_COLUMNS})


@attrs.frozen(eq=False)
class Result:
    """One analyser's output, with all that went into it.

    Parameters
    ----------
    step
        The analyser, its version and its parameters.
    chain
        The cleaning, the segmentation and the analyser's own preprocessors, in order.
    specs
        What each measure means.
    """

    step: Step
    chain: tuple[Step, ...]
    specs: tuple[MeasureSpec, ...]
    output: Output

    @property
    def errors(self) -> tuple[str, ...]:
        """The distinct errors behind its failed measures."""
        failed = (m.reason or "" for m in self.output.measures if m.status == "failed")
        return tuple(dict.fromkeys(failed))


def measure_table(results: Iterable[Result], entities: Entities | None) -> pl.DataFrame:
    """One row for each eye, axis and measure, with the columns of ``measures.tsv``."""
    labels = (entities.participant_id, *attrs.astuple(entities)[1:]) if entities else (None,) * 5
    rows = []
    for result in results:
        units = {spec.name: spec.unit or None for spec in result.specs}
        for m in result.output.measures:
            what = (m.eye, m.axis, result.step.name, m.name)
            found = (m.value, m.label, units[m.name], *(m.ci or (None, None)))
            rows.append((*labels, *what, *found, m.status, m.reason))
    return pl.DataFrame(rows, schema=MEASURE_SCHEMA, orient="row")


@attrs.frozen(eq=False, repr=False)
class Results:
    """All that a protocol found in one recording.

    ``results["clinical"]`` is that analyser's `Output`.

    Parameters
    ----------
    recording
        As it was given, before any cleaning.
    by_analyser
        Each analyser's result, in order of name.
    beats
        The segmentation as BIDS events: ``onset``, ``duration``, ``trial_type`` (``cycle``,
        ``slow_phase``, ``quick_phase``, ``foveation``, ``gaze_shift``, ``blink``, ``artefact``,
        ``exclusion``), ``eye``, ``axis`` and ``amplitude``.
    entities
        The recording's BIDS labels, if it has any.
    """

    recording: Recording
    by_analyser: Mapping[str, Result]
    beats: pl.DataFrame
    entities: Entities | None = None

    @property
    def measures(self) -> pl.DataFrame:
        """One row for each eye, axis and measure, with the columns of ``measures.tsv``."""
        return measure_table(self.by_analyser.values(), self.entities)

    def __getitem__(self, analyser: str) -> Output:
        if analyser not in self.by_analyser:
            raise UsageError(f"{analyser!r} did not run", suggest(analyser, self.by_analyser))
        return self.by_analyser[analyser].output

    def figure(
        self, analyser: str, name: str, eye: str | None = None, axis: str | None = None
    ) -> Any:
        """One figure alone, as a ``plotly.graph_objects.Figure``."""
        from nystkit.report import to_plotly

        figures = [f for f in self[analyser].figures if eye in (None, f.eye)]
        figures = [f for f in figures if axis in (None, f.axis)]
        for figure in figures:
            if figure.name == name:
                return to_plotly(figure)
        raise UsageError(
            f"{analyser} drew no figure {name!r}", suggest(name, {f.name for f in figures})
        )

    def __repr__(self) -> str:
        return f"<Results: {', '.join(self.by_analyser)} on {self.recording!r}>"

    def _repr_html_(self) -> str:
        from nystkit.report import results_html

        return results_html(self)
