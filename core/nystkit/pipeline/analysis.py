"""Runs the analysers of a plan. One that fails costs only its own rows."""

import functools
import logging
from collections.abc import Callable, Iterable, Mapping
from os import PathLike

import attrs
import polars as pl

from nystkit.entities import Entities
from nystkit.errors import NotAssessable, describe
from nystkit.output import Measure, Output, Status
from nystkit.pipeline import rows
from nystkit.pipeline.beats import beats_table
from nystkit.pipeline.context import Context, Trace
from nystkit.pipeline.needs import require
from nystkit.pipeline.protocol import Plan, Protocol, as_protocol, make_plan
from nystkit.plugin import Analyser
from nystkit.plugin.descriptor import Code, resolve
from nystkit.recording import Axis, Eye, Recording
from nystkit.results import Result, Results

_log = logging.getLogger("nystkit")


def analyse(
    recording: Recording,
    analysers: Iterable[str] | None = None,
    protocol: Protocol | str | PathLike[str] | None = None,
) -> Results:
    """Clean, segment and measure one recording.

    Parameters
    ----------
    analysers
        The names of those to run. By default, those of the protocol.
    protocol
        A protocol or its file. The default one needs no tuning.
    """
    return execute(make_plan(as_protocol(protocol), analysers), recording)


def execute(
    plan: Plan,
    recording: Recording,
    entities: Entities | None = None,
    reuse: Mapping[str, Result] | None = None,
) -> Results:
    """Run a plan, taking the results in `reuse` as they are."""
    exclusions = [event for event in recording.events if event.kind == "exclusion"]
    context = Context(recording.blanked(exclusions), plan.cleaning, plan.segmentation)
    results = dict(reuse or {})
    for name, configured in plan.analysers.items():
        if name not in results:
            output = run_analyser(plan, name, context, {n: r.output for n, r in results.items()})
            specs = configured.plugin.descriptor.measures
            results[name] = Result(configured.step, plan.steps_before(name), specs, output)
    return Results(recording, dict(sorted(results.items())), beats_table(context), entities)


def run_analyser(plan: Plan, name: str, context: Context, earlier: Mapping[str, Output]) -> Output:
    """One analyser's rows, tables and figures, given the outputs of those that it needs."""
    analyser, parameters = plan.analysers[name].plugin.descriptor, plan.analysers[name].parameters
    original = context.original
    context.outputs = {needed: earlier[needed] for needed in analyser.needs.analysers}
    if original.review and original.review.decision == "reject":
        why = "the recording was rejected in curation"
        return Output(rows.blank_rows(analyser, original, "not_assessable", why))

    def on_trace(code: Code, eye: Eye, axis: Axis) -> object:
        trace = Trace(context.prepared(plan.chains[name]), eye, axis, context)
        require(analyser.needs, trace)
        return resolve(code)(trace, parameters)

    def on_recording(code: Code) -> object:
        return resolve(code)(context.prepared(plan.chains[name]), parameters, context)

    parts = []
    if analyser.per_trace:
        for eye, axis in original.traces:
            call = functools.partial(on_trace, analyser.per_trace, eye, axis)
            parts.append(_attempt(call, analyser, original, (eye, axis)))
    if analyser.per_recording:
        context.outputs[name] = _merged(parts, analyser, original)
        call = functools.partial(on_recording, analyser.per_recording)
        parts.append(_attempt(call, analyser, original, (None, None)))
    return _merged(parts, analyser, original)


def _attempt(
    call: Callable[[], object], analyser: Analyser, recording: Recording, place: rows.Place
) -> Output:
    """One call of a plugin, with a row for every measure that the call answers for."""
    status: Status = "not_assessable"
    try:
        output = _placed(rows.checked(call(), analyser, recording, place), place)
    except NotAssessable as refusal:
        output = Output(reason=str(refusal))
    except (Exception, SystemExit) as error:
        _log.debug("%s failed", analyser.name, exc_info=True)
        output, status = Output(reason=describe(error)), "failed"
    blank = rows.blank_rows(analyser, recording, status, output.reason)
    if place[0]:
        blank = [m for m in blank if (m.eye, m.axis) == place]
    elif analyser.per_trace:
        others = [m for m in blank if (m.eye, m.axis) not in recording.traces]
        # A failure must show, even where the traces' own calls have filled every row.
        blank = others or (blank if status == "failed" else [])
    return attrs.evolve(output, measures=[*blank, *output.measures])


def _placed(output: Output, place: rows.Place) -> Output:
    eye, axis = place
    if eye is None:
        return output
    return attrs.evolve(
        output,
        tables={
            name: table.with_columns(eye=pl.lit(eye), axis=pl.lit(axis))
            for name, table in output.tables.items()
        },
        arrays={f"{eye}_{axis}_{name}": array for name, array in output.arrays.items()},
        figures=[attrs.evolve(figure, eye=eye, axis=axis) for figure in output.figures],
    )


def _merged(parts: list[Output], analyser: Analyser, recording: Recording) -> Output:
    blank = rows.blank_rows(analyser, recording, "not_assessable", Output().reason)
    given: list[Measure] = [measure for part in parts for measure in part.measures]
    tables = {
        name: pl.concat([p.tables[name] for p in parts if name in p.tables], how="diagonal_relaxed")
        for name in dict.fromkeys(name for part in parts for name in part.tables)
    }
    return Output(
        rows.complete(blank, given),
        tables,
        {name: array for part in parts for name, array in part.arrays.items()},
        [figure for part in parts for figure in part.figures],
    )
