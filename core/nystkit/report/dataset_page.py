"""The page for a data set: its recordings, and their main measures side by side."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import attrs
import polars as pl

from nystkit.cohort.order import natural_key
from nystkit.entities import Entities
from nystkit.plugin import MeasureSpec
from nystkit.report import wording
from nystkit.report.findings import Row, Summary
from nystkit.report.rendering import write_html
from nystkit.report.session_order import session_order
from nystkit.report.wording import Place
from nystkit.storage.tsv import scan_own_tsv

_LABELS = ("participant_id", "session", "task", "acquisition", "run")
_REVIEWS = {"accept": "accepted", "reject": "rejected", "undecided": "undecided"}
_Headline = tuple[str, MeasureSpec]


@attrs.frozen
class _Listed:
    """One row of the table of recordings."""

    stem: str
    entities: Entities | None
    summary: Summary
    problem: str
    has_page: bool


def _recordings(out_dir: Path, kept: set[str], failures: Mapping[str, str]) -> list[_Listed]:
    """Every recording that has measures or a failure, with the failures first."""
    wanted = (pl.col("status") == "failed") | pl.col("measure").is_in(kept)
    scan = scan_own_tsv(out_dir / "measures.tsv").filter(wanted).select(*_LABELS, *Row._fields)
    table = scan.cast({"value": pl.Float64}).collect(engine="streaming")
    grouped: dict[tuple[Any, ...], list[Row]] = {}
    for row in table.iter_rows():
        grouped.setdefault(row[: len(_LABELS)], []).append(Row(*row[len(_LABELS) :]))
    listed = {stem: _Listed(stem, None, Summary([]), why, False) for stem, why in failures.items()}
    for (participant, *labels), rows in grouped.items():
        entities = Entities(participant.removeprefix("sub-"), *labels)
        errors = dict.fromkeys(f"{r.analyser}: {r.reason}" for r in rows if r.status == "failed")
        problem = failures.get(entities.stem) or "; ".join(errors)
        # An unreadable recording may still have the page of an earlier run.
        unread = entities.stem in failures and all(row.status == "failed" for row in rows)
        has_page = not unread and (out_dir / f"{entities.stem}.html").is_file()
        summary = Summary([] if unread else rows)
        listed[entities.stem] = _Listed(entities.stem, entities, summary, problem, has_page)
    return sorted(listed.values(), key=lambda one: (not one.problem, natural_key(one.stem)))


def _values(summary: Summary, headline: _Headline, traces: list[Place]) -> list[Any]:
    """A measure for each trace. One of a whole eye or recording counts for each of its traces."""
    rows = summary.rows(headline[0], headline[1].name)
    values = []
    for eye, axis in traces:
        places = ((eye, axis), (eye, None), ("both", axis), ("both", None))
        row = next((rows[place] for place in places if place in rows), None)
        values.append(row and (wording.category(row.label) if row.label else row.value))
    return values


def _measure(analyser: str, spec: MeasureSpec) -> dict[str, Any]:
    return {
        "title": wording.headline_title(analyser, spec.name),
        "unit": spec.unit,
        "description": spec.description,
        "signed": spec.signed,
        "zero_without_nystagmus": spec.zero_without_nystagmus,
        "labels": [wording.category(label) for label in spec.labels],
    }


def _table_row(one: _Listed, columns: list[_Headline], decision: str) -> dict[str, Any]:
    main = one.summary.main_trace()
    numbers = [_values(one.summary, column, [main])[0] if main else None for column in columns]
    return {
        "stem": one.stem,
        "has_page": one.has_page,
        "problem": one.problem,
        "findings": one.summary.findings() if one.summary else [],
        "verdict": one.summary.verdict(),
        "review": _REVIEWS.get(decision, ""),
        "trace": wording.place_name(*main) if main else "",
        "cells": [("" if value is None else wording.number(value), value) for value in numbers],
    }


def _point(one: _Listed, traces: list[Place]) -> dict[str, Any]:
    """What the plots need to know of a recording. Traces go by their index."""
    main, findings = one.summary.main_trace(), one.summary.rows("clinical", "nystagmus")
    return {
        "stem": one.stem,
        "has_page": one.has_page,
        "main": traces.index(main) if main else None,
        "absent": [traces.index(place) for place, row in findings.items() if row.label == "absent"],
        **(attrs.asdict(one.entities) if one.entities else {}),
    }


def write_dataset_page(
    out_dir: str | PathLike[str],
    specs: Mapping[str, Sequence[MeasureSpec]],
    failures: Mapping[str, str],
    notices: Sequence[str] = (),
    *,
    source: Path | None = None,
    decisions: Mapping[str, str] | None = None,
) -> Path:
    """Write ``out_dir/index.html`` from ``out_dir/measures.tsv``.

    Parameters
    ----------
    specs
        Each analyser's measures. The page shows those marked as headlines.
    failures
        The message for each recording that failed, by the stem of its file names.
    notices
        What a reader must know before comparing the recordings, such as a mix of protocols.
    source
        The raw data set, whose dates put the sessions in order.
    decisions
        The reviewer's decision on each recording that has one, by its stem.
    """
    folder = Path(out_dir)
    analysers = wording.clinic_first(specs)
    headlines = [(name, spec) for name in analysers for spec in specs[name] if spec.headline]
    kept = {spec.name for _, spec in headlines} | Summary.MEASURES
    kept |= {measures[0].name for measures in specs.values() if measures}
    listed = _recordings(folder, kept, failures)
    traces = wording.in_reading_order(place for one in listed for place in one.summary.traces())
    measures = {}
    for headline in headlines:
        values = [_values(one.summary, headline, traces) for one in listed]
        if any(value is not None for each in values for value in each):
            measures[headline] = _measure(*headline) | {"values": values}
    numeric = [headline for headline in measures if not headline[1].labels]
    columns = [headline for headline in numeric if headline[0] == "clinical"] or numeric
    sessions = session_order(source, (one.entities for one in listed if one.entities))
    dataset = {
        "recordings": [_point(one, traces) for one in listed],
        "measures": list(measures.values()),
        "sessions": sessions,
    }
    return write_html(
        folder,
        "index",
        "dataset.html",
        {"dataset": dataset},
        title="Data set",
        notices=notices,
        reviews_known=decisions is not None,
        rows=[_table_row(one, columns, (decisions or {}).get(one.stem, "")) for one in listed],
        columns=[measures[headline] for headline in columns],
        measures=dataset["measures"],
        traces=[wording.place_name(*place) for place in traces],
        verdicts=wording.VERDICTS,
        participants=len({one.stem.partition("_")[0] for one in listed}),
        followed=list(sessions["of"]),
    )
