"""One run over a BIDS data set."""

from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Literal

import attrs

from nystkit.bids import StoredRecording, find_recordings
from nystkit.errors import InputError, UsageError
from nystkit.pipeline.protocol import Protocol, as_protocol
from nystkit.plugin.registry import installed_plugins
from nystkit.report import write_assets
from nystkit.runner.backends import outcomes
from nystkit.runner.derivative import prepare_derivative, remove_partial_files
from nystkit.runner.group import write_group
from nystkit.runner.keys import input_digests, methods
from nystkit.runner.layout import Place
from nystkit.runner.status import read_status
from nystkit.runner.task import Request


@attrs.frozen
class RunSummary:
    """How a run went.

    Parameters
    ----------
    analysed, reused
        How many recordings were worked on, and how many were up to date.
    failures
        The errors by recording, and under ``plugins`` those that kept a plugin from loading.
    notices
        Sentences on recordings that have no rows, and on rows from different protocols.
    """

    analysed: int
    reused: int
    failures: Mapping[str, tuple[str, ...]]
    notices: tuple[str, ...] = ()


def run(
    bids_dir: str | PathLike[str],
    out_dir: str | PathLike[str],
    level: Literal["participant", "group"] | None = None,
    *,
    participants: Iterable[str] = (),
    analysers: Iterable[str] = (),
    protocol: Protocol | str | PathLike[str] | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    report: bool = True,
    progress: Callable[[int, int], None] | None = None,
) -> RunSummary:
    """Analyse a BIDS data set into a derivative data set. The raw data are never changed.

    Parameters
    ----------
    level
        ``participant`` analyses recordings, and ``group`` gathers their rows. None does both.
    participants, analysers
        Work on these only. Rows of the others stay for as long as they still hold.
    protocol
        A protocol or its file. The default one needs no tuning.
    jobs, scheduler
        The number of local worker processes, or the address of a dask scheduler.
    report
        Whether to write the pages.
    progress
        Called with the number of recordings done and the total.
    """
    if level not in (None, "participant", "group"):
        raise UsageError(f"{level!r} is not a level", "Give participant, group or neither.")
    if jobs < 1 or (jobs > 1 and scheduler):
        raise UsageError(f"jobs is {jobs}", "Give 1 or more, and only without a scheduler.")
    root, out = Path(bids_dir).resolve(), Path(out_dir).resolve()
    request = Request(out, as_protocol(protocol), _names(analysers), report)
    wanted, allowed = request.plans()
    chosen = find_recordings(root, _names(participants))
    if not chosen:
        raise InputError(
            "it holds no eye-tracking recording", "Add one with 'nystkit import'.", root
        )
    prepare_derivative(out, root)
    if report:
        write_assets(out)

    failures: dict[str, tuple[str, ...]] = {}
    analysed = reused = 0
    if level != "group":
        made_by = methods(allowed)
        todo = [s for s in chosen if not _is_current(s, request, [*wanted.analysers], made_by)]
        remove_partial_files(out, {Place(out, stored.entities).folder for stored in todo})
        reused = len(chosen) - len(todo)
        advance = progress or (lambda done, total: None)
        advance(reused, len(chosen))
        for stored, errors in outcomes(todo, request, jobs, scheduler):
            analysed += 1
            if errors:
                failures[stored.entities.stem] = errors
            advance(reused + analysed, len(chosen))
    summary = RunSummary(analysed, reused, failures)
    if level != "participant":
        group = write_group(root, out, failures, report)
        summary = RunSummary(analysed, reused, group.failures, group.notices)
    problems = tuple(installed_plugins().problems)
    # With no analyser named, a plugin that did not load may be one whose rows are now missing.
    if problems and level != "group" and not (request.analysers or request.protocol.analysers):
        summary = attrs.evolve(summary, failures={**summary.failures, "plugins": problems})
    return summary


def _names(names: Iterable[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def _is_current(
    stored: StoredRecording, request: Request, wanted: list[str], made_by: Mapping[str, str]
) -> bool:
    place = Place(request.out_dir, stored.entities)
    status = read_status(place.status)
    return bool(
        status
        and status.covers(wanted, made_by)
        and (place.page.name in status.files or not request.report)
        and status.is_whole(request.out_dir)
        and status.inputs == input_digests(stored)
    )
