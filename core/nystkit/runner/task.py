"""The unit of work: one recording, from its raw files to its stored results and page.

Every way of running (in turn, on local workers, on a cluster) calls `process`.
"""

import contextlib
import logging
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

import attrs
import polars as pl
from threadpoolctl import threadpool_limits

from nystkit.bids import StoredRecording, read_recording
from nystkit.errors import InputError, describe
from nystkit.output import Measure, Output
from nystkit.pipeline.analysis import execute
from nystkit.pipeline.beats import BEAT_COLUMNS
from nystkit.pipeline.protocol import Plan, Protocol, make_plan
from nystkit.report import write_recording_page
from nystkit.results import MEASURE_COLUMNS, Result, measure_table
from nystkit.runner.keys import input_digests, methods
from nystkit.runner.layout import Place
from nystkit.runner.status import Status, discard, write_status
from nystkit.runner.stored_result import ResultRecord, read_result, write_result
from nystkit.storage.records import read_record
from nystkit.versions import FORMAT_VERSION

_log = logging.getLogger("nystkit")
Inputs = Mapping[str, str | None]


@attrs.frozen
class Request:
    """What a run asks for, in a form that can be sent to a worker."""

    out_dir: Path
    protocol: Protocol
    analysers: tuple[str, ...]
    report: bool

    def plans(self) -> tuple[Plan, Plan]:
        """What must run, and what may keep rows that it has: the rest of the protocol too."""
        wanted, whole = make_plan(self.protocol, self.analysers), make_plan(self.protocol)
        return wanted, make_plan(self.protocol, [*wanted.analysers, *whole.analysers])


def process(stored: StoredRecording, request: Request) -> tuple[str, ...]:
    """Bring one recording's results up to date. Returns what failed, and never raises."""
    try:
        # Linear algebra adds in an order that depends on the number of threads.
        with threadpool_limits(1):
            return _process(stored, request)
    except Exception as error:
        _log.debug("%s failed", stored.entities.stem, exc_info=True)
        return record_failure(stored, request, describe(error))


def record_failure(stored: StoredRecording, request: Request, error: str) -> tuple[str, ...]:
    """Give a recording that could not be analysed its ``failed`` rows, if the disk allows."""
    error = error.replace(f"{stored.root}{os.sep}", "")
    place = Place(request.out_dir, stored.entities)
    with contextlib.suppress(Exception):
        plan, _ = request.plans()
        results = []
        for configured in plan.analysers.values():
            specs = configured.plugin.descriptor.measures
            rows = [Measure(spec.name, status="failed", reason=error) for spec in specs]
            results.append(Result(configured.step, (), specs, Output(rows)))
        inputs = input_digests(stored)
        discard(place)
        files = _write_measures(measure_table(results, stored.entities), place, inputs)
        sizes = _sizes(files, place)
        write_status(place, Status(FORMAT_VERSION, place.entities, inputs, {}, sizes, (error,)))
    return (error,)


def _process(stored: StoredRecording, request: Request) -> tuple[str, ...]:
    place, inputs = Place(request.out_dir, stored.entities), input_digests(stored)
    wanted, allowed = request.plans()
    made_by = methods(allowed)
    reuse = _reusable(place, inputs, made_by)
    # What an analyser reads of another is computed afresh: a stored table has lost its types.
    missing = [name for name in wanted.analysers if name not in reuse]
    for name in make_plan(request.protocol, missing).analysers if missing else ():
        reuse.pop(name, None)
    present = {n: a for n, a in allowed.analysers.items() if n in wanted.analysers or n in reuse}
    plan = attrs.evolve(allowed, analysers=present)
    results = execute(plan, read_recording(stored), stored.entities, reuse)

    discard(place, keep=reuse)
    files, errors = [], []
    for name, result in results.by_analyser.items():
        file = place.result(name)
        if name in reuse:
            record = read_record(ResultRecord, file)
        else:
            record = write_result(result, place, inputs, made_by[name])
        files += [file, *record.parts(file)]
        errors += [f"{name}: {error}" for error in result.errors]
    about = "Cycles, phases and gaze shifts, and what the cleaning took out."
    beats = place.write_table("beats", results.beats, about, inputs, BEAT_COLUMNS)
    files += [beats, beats.with_suffix(".json"), *_write_measures(results.measures, place, inputs)]
    if request.report:
        try:
            files.append(write_recording_page(results, request.out_dir))
        except Exception as error:
            _log.debug("the report failed", exc_info=True)
            errors.append(f"report: {describe(error)}")
    review = results.recording.review
    status = Status(
        FORMAT_VERSION,
        place.entities,
        inputs,
        {name: made_by[name] for name in present},
        _sizes(files, place),
        tuple(errors),
        review.decision if review else None,
    )
    write_status(place, status)
    return tuple(errors)


def _reusable(place: Place, inputs: Inputs, made_by: Mapping[str, str]) -> dict[str, Result]:
    found = {}
    for name, method in made_by.items():
        file = place.result(name)
        with contextlib.suppress(InputError):
            record = read_record(ResultRecord, file)
            same = (record.inputs, record.method) == (inputs, method)
            if same and all(part.is_file() for part in record.parts(file)):
                found[name] = read_result(file)
    return {name: result for name, result in found.items() if not result.errors}


def _write_measures(table: pl.DataFrame, place: Place, inputs: Inputs) -> list[Path]:
    about = "One row for each eye, axis and measure."
    # pybids refuses a sidecar whose key is named like an entity of the file.
    columns = {c: text for c, text in MEASURE_COLUMNS.items() if not hasattr(place.entities, c)}
    file = place.write_table("measures", table, about, inputs, columns)
    return [file, file.with_suffix(".json")]


def _sizes(files: Iterable[Path], place: Place) -> dict[str, int]:
    return {file.relative_to(place.out_dir).as_posix(): file.stat().st_size for file in files}
