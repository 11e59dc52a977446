"""Compares the results of a run between groups, sites or sessions, and stores the outcome."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import attrs
import polars as pl

from nystkit.cohort.tables import column_name
from nystkit.comparison import columns, design, page, tables
from nystkit.comparison.factors import VISIT, Factors
from nystkit.comparison.freshness import require_current
from nystkit.comparison.notes import notes
from nystkit.comparison.values import RECORDING, comparable_values
from nystkit.entities import Entities
from nystkit.errors import InputError, UsageError, suggest
from nystkit.plugin import MeasureSpec
from nystkit.report import write_page
from nystkit.report.wording import clinic_first
from nystkit.runner import Group, read_group
from nystkit.storage.documents import write_json
from nystkit.storage.tsv import write_tsv
from nystkit.versions import BIDS_VERSION_KEY, FORMAT_VERSION, __version__

MAX_LEVELS = 30
"""More are dates, ages or names, not groups."""


@attrs.frozen(eq=False)
class Comparison:
    """The tables of a comparison, and where they are stored.

    Parameters
    ----------
    effects
        One row for each measure, axis and pair of levels.
    participants
        The one number for each participant that each row of `effects` rests on.
    reliability
        One row for each measure and axis of which runs repeat.
    notes
        What was chosen or left out.
    table, page
        The file of `effects`, beside which the other tables lie, and the page.
    """

    effects: pl.DataFrame
    participants: pl.DataFrame
    reliability: pl.DataFrame
    notes: tuple[str, ...]
    table: Path
    page: Path


def compare(
    out_dir: str | PathLike[str],
    by: str,
    *,
    reference: str | None = None,
    measures: Iterable[str] = (),
    where: Mapping[str, str] | None = None,
    baseline: str | None = None,
) -> Comparison:
    """Compare a run's measures between the levels of a column, with the participant as the unit.

    Parameters
    ----------
    by
        ``session``, ``visit_number``, ``task``, ``acquisition``, or a column of the raw data set's
        tables of participants or sessions, such as ``site``.
    reference
        Compare each level with this one. By default all pairs of levels are compared.
    measures
        Test these alone, as ``intensity`` or ``clinical.intensity``. By default, all.
    where
        Use only the recordings with these levels: ``{"group": "treated"}``.
    baseline
        A session. Groups are then compared by their change since it.

    Raises
    ------
    InputError
        If the results were made with different protocols or versions, or if the raw data have
        changed since.
    """
    out_dir, by = Path(out_dir), column_name(by)
    group = read_group(out_dir)
    measures = sorted(set(measures))
    specs = _chosen(group.specs, measures)
    _require_one_protocol(group, specs, out_dir)
    recordings = group.measures.select(pl.col(RECORDING).fill_null("")).unique(maintain_order=True)
    named = recordings.select(pl.all().replace("", None)).rows()
    stems = {Entities(name.removeprefix("sub-"), *labels).stem for name, *labels in named}
    not_run = require_current(out_dir, group.source, stems) if group.source else []
    factors = Factors(recordings, group.source)
    where = {
        column_name(c): factors.level_named(column_name(c), v) for c, v in (where or {}).items()
    }
    reference = None if reference is None else factors.level_named(by, reference)
    baseline = None if baseline is None else factors.level_named("session", baseline)
    values = factors.labelled(comparable_values(group.measures, specs), by, where)

    recordings = factors.labelled(recordings, by, where)
    levels = [level for level in factors.in_order(by) if level in recordings["level"]]
    _require_levels(by, levels, reference)
    contrasts = design.contrasts(recordings, by, levels, reference)
    if not contrasts:
        raise UsageError(
            f"no participant was recorded at two levels of {by}",
            "To compare different people, name their groups in a column of participants.tsv.",
        )
    if baseline is not None and any(contrast.paired for contrast in contrasts):
        raise UsageError(
            f"a baseline is for comparing groups, and {by} changes within participants",
            "Use --reference to choose what the levels are compared with.",
        )
    people = pl.concat(
        tables.participant_values(values, recordings, c, design.strata(recordings, by, c), baseline)
        for c in contrasts
    )
    if people.is_empty():
        raise InputError(
            "the chosen recordings have no values to compare",
            "See the reasons in measures.tsv.",
            out_dir,
        )
    effects = _typed(
        tables.effect_rows(people, of_changes=baseline is not None), columns.EFFECTS, specs
    )
    people = _typed(people, columns.PARTICIPANTS, specs)
    repeats = tables.reliability_rows(values, factors.in_order("session"))

    options = {"Reference": reference, "Baseline": baseline, "Where": where, "Measures": measures}
    options = {name: value for name, value in options.items() if value}
    name = _name(by, options)
    comparison = Comparison(
        effects,
        people,
        _typed(repeats, columns.RELIABILITY, specs),
        tuple(notes(by, factors, effects, people, where, baseline, not_run)),
        out_dir / "comparisons" / f"{name}.tsv",
        out_dir / f"compare_{name}.html",
    )
    protocols = {analyser: next(iter(group.protocols[analyser])) for analyser in specs}
    _store(comparison, {"Version": __version__, "By": by, **options, "Protocols": protocols})
    headlines = {(a, s.name) for a, own in specs.items() for s in own if s.headline or measures}
    shown = (comparison.effects, comparison.participants, comparison.reliability)
    parts = page.sections(*shown, headlines, comparison.notes)
    write_page(out_dir, comparison.page.name, f"Comparison by {by}", parts)
    return comparison


def _chosen(
    specs: Mapping[str, Sequence[MeasureSpec]], names: Sequence[str]
) -> dict[str, list[MeasureSpec]]:
    every = {
        f"{analyser}.{s.name}": (analyser, s)
        for analyser in clinic_first(specs)
        for s in specs[analyser]
    }
    for name in names:
        named = [s for full, (_, s) in every.items() if name in (full, s.name)]
        if not named:
            raise UsageError(f"the results have no measure {name!r}", suggest(name, every))
        if not any(spec.comparable for spec in named):
            raise UsageError(
                f"{name} depends on the tracker, so it is not compared", "Choose another measure."
            )
    chosen: dict[str, list[MeasureSpec]] = {}
    for full, (analyser, spec) in every.items():
        if spec.comparable and (not names or full in names or spec.name in names):
            chosen.setdefault(analyser, []).append(spec)
    return chosen


def _require_one_protocol(group: Group, analysers: Iterable[str], out_dir: Path) -> None:
    # Clinical's finding of nystagmus decides what the others' sizes count as.
    for analyser in (*analysers, "clinical"):
        if len(ways := list(group.protocols.get(analyser, {}).values())) > 1:
            raise InputError(
                f"the {analyser} results were made with {len(ways)} different protocols or "
                f"versions, as for {ways[0][0]} and {ways[1][0]}, and cannot be pooled",
                "Run all participants again with one protocol.",
                out_dir,
            )


def _require_levels(by: str, levels: Sequence[str], reference: str | None) -> None:
    if len(levels) < 2:
        found = f"only the {by} {levels[0]!r}" if levels else f"no {by}"
        raise UsageError(
            f"the recordings with results have {found}",
            "Compare by a column with two levels or more.",
        )
    if len(levels) > MAX_LEVELS:
        raise UsageError(
            f"{by} has {len(levels)} levels, over the limit of {MAX_LEVELS}",
            f"Compare by a column that names groups, or by {VISIT} if sessions are named by date.",
        )
    if reference is not None and reference not in levels:
        raise UsageError(f"no chosen result has the {by} {reference!r}", suggest(reference, levels))


def _typed(
    rows: pl.DataFrame | Sequence[Mapping[str, Any]],
    described: columns.Columns,
    specs: Mapping[str, Sequence[MeasureSpec]],
) -> pl.DataFrame:
    """A table with the described columns, each measure's unit, and null for an absent label."""
    units = {
        f"{a}.{s.name}": "share" if s.labels else s.unit for a, own in specs.items() for s in own
    }
    schema = {name: dtype for name, (dtype, _) in described.items()}
    table = rows if isinstance(rows, pl.DataFrame) else pl.DataFrame(rows, schema=schema)
    table = table.with_columns(unit=pl.format("{}.{}", "analyser", "measure").replace(units))
    return table.select(*schema).with_columns(pl.col(pl.String).replace("", None))


def _name(by: str, options: Mapping[str, object]) -> str:
    """A file name that tells comparisons with different options apart."""
    suffix = f"_{hashlib.sha256(repr(options).encode()).hexdigest()[:6]}" if options else ""
    return f"by-{by.replace('_', '-')[:60]}{suffix}"


def _store(comparison: Comparison, about: Mapping[str, Any]) -> None:
    for ending, table, described in (
        ("", comparison.effects, columns.EFFECTS),
        ("_participants", comparison.participants, columns.PARTICIPANTS),
        ("_reliability", comparison.reliability, columns.RELIABILITY),
    ):
        file = comparison.table.with_stem(comparison.table.stem + ending)
        write_tsv(file, table)
        sidecar = {name: {"Description": meaning} for name, (_, meaning) in described.items()}
        stamp = {BIDS_VERSION_KEY: FORMAT_VERSION, "Nystkit": about}
        write_json(file.with_suffix(".json"), {**sidecar, **stamp})
