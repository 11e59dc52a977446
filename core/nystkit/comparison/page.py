"""The page of a comparison."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

import numpy as np
import polars as pl

from nystkit.comparison.tables import KEYS
from nystkit.figures import Figure, Line, Points
from nystkit.report import Section
from nystkit.report.wording import number

_MAX_FIGURES = 12
"""For one contrast. The tables hold everything."""
_ALPHA = 0.05
_METHOD = """\
The participant is the unit: runs, sessions and eyes are averaged first, and axes are kept apart. \
A signed measure counts by its size. An amplitude or intensity counts as 0 where a trace has lost \
its nystagmus. Measures that depend on the tracker are left out.

Numbers in brackets are 95% intervals, each for its own row. The corrected p values hold for all \
{tests} tests on this page, by Holm's method. A large p value does not show that two levels are \
alike; a narrow interval around 0 does."""
_RELIABILITY = """\
From each participant's first session with repeated runs. The ICC is the share of the variance \
that lies between participants. One participant's change from run to run is beyond chance when it \
exceeds the smallest detectable change."""


def _interval(row: Mapping[str, Any], name: str) -> str | None:
    value, low, high = (row[name + end] for end in ("", "_low", "_high"))
    if value is None:
        return None
    return f"{number(value)} ({'no bound' if low is None else f'{number(low)} to {number(high)}'})"


def _name(row: Mapping[str, Any], varying: Collection[str]) -> str:
    category = f": {row['category']}" if row.get("category") else ""
    places = ", ".join(row[label] for label in ("axis", *varying) if row.get(label))
    name = f"{row['analyser']} {row['measure']}{category}".replace("_", " ")
    return f"{name} ({places})" if places else name


def _varying(table: pl.DataFrame) -> list[str]:
    labels = [label for label in ("task", "acquisition", "session") if label in table.columns]
    return [label for label in labels if table[label].n_unique() > 1]


def _effect_table(effects: pl.DataFrame, varying: Collection[str]) -> pl.DataFrame:
    rows = [
        {
            "measure": _name(row, varying),
            "unit": row["unit"],
            "n": str(row["n_level"])
            if row["paired"]
            else f"{row['n_reference']}, {row['n_level']}",
            "left_out": row["n_left_out"],
            "reference_mean": row["mean_reference"],
            "mean": row["mean_level"],
            "difference": _interval(row, "difference"),
            "per_cent_change": _interval(row, "percent_change"),
            "standardised": _interval(row, "hedges_g"),
            "corrected_p": row["p_holm"],
        }
        for row in effects.iter_rows(named=True)
    ]
    return pl.DataFrame(rows, infer_schema_length=None)


def _figure(row: Mapping[str, Any], people: pl.DataFrame, title: str) -> Figure:
    own = people.filter(pl.col(key).eq_missing(row[key]) for key in KEYS)
    sides = own.select("at_reference", "at_level").to_numpy()
    unit = f" ({row['unit']})" if row["unit"] else ""
    if row["paired"]:
        ends = [np.nanmin(sides), np.nanmax(sides)]
        sides = sides[np.isfinite(sides).all(axis=1)]
        layers = (Line(ends, ends, name="No change", role="reference"), Points(*sides.T))
        caption = "Each point is a participant. Below the line, the measure fell."
        labels = row["reference"] + unit, row["level"] + unit
        return Figure(title, title, layers, *labels, caption=caption)
    groups = []
    for values, name, role in zip(sides.T, ("reference", "level"), ("main", "second"), strict=True):
        ranked = np.sort(values[np.isfinite(values)])
        percentiles = 100 * (np.arange(len(ranked)) + 0.5) / len(ranked)
        groups.append(Points(percentiles, ranked, name=row[name], role=role))  # type: ignore[arg-type]
    caption = "Each point is a participant, ranked within their group."
    return Figure(title, title, groups, "Percentile", f"Value{unit}", caption=caption)


def _contrast(
    effects: pl.DataFrame, people: pl.DataFrame, headlines: Collection[tuple[str, str]]
) -> Iterator[Section]:
    first, varying = effects.row(0, named=True), _varying(effects)
    title = f"From {first['reference']} to {first['level']}"
    tested = effects.filter(status="ok")
    design = "Paired: each participant against themselves." if first["paired"] else "Two groups."
    if tested.is_empty():
        yield Section(title, f"{design} There is no number, as {first['reason']}.")
        return
    leading = pl.Series([key in headlines for key in tested.select("analyser", "measure").rows()])
    main, others = (
        (tested.filter(leading), tested.filter(~leading)) if leading.any() else (tested, None)
    )
    differing = tested.filter(pl.col("p_holm") < _ALPHA).iter_rows(named=True)
    names = "; ".join(_name(row, varying) for row in differing)
    finding = (
        f"Corrected p is below {_ALPHA} for: {names}."
        if names
        else f"No corrected p is below {_ALPHA}."
    )
    drawn = main.filter(pl.col("category").is_null()).head(_MAX_FIGURES).iter_rows(named=True)
    figures = [_figure(row, people, _name(row, varying)) for row in drawn]
    yield Section(title, f"{design} {finding}", _effect_table(main, varying), figures)
    if others is not None and others.height:
        yield Section(f"{title}: further measures", table=_effect_table(others, varying))
    untested = effects.filter(status="not_assessable").partition_by("reason")
    paragraphs = [
        f"No number, as {part['reason'][0]}: "
        + "; ".join(_name(row, varying) for row in part.iter_rows(named=True))
        for part in untested
    ]
    if paragraphs:
        yield Section(f"{title}: not assessable", "\n\n".join(paragraphs))


def sections(
    effects: pl.DataFrame,
    people: pl.DataFrame,
    reliability: pl.DataFrame,
    headlines: Collection[tuple[str, str]],
    notes: Collection[str],
) -> Iterator[Section]:
    """The parts of the page: how it was made, each contrast, and reliability."""
    method = _METHOD.format(tests=effects["p_value"].count())
    yield Section("How to read this page", "\n\n".join([*notes, method]))
    for part in effects.partition_by("reference", "level"):
        yield from _contrast(part, people, headlines)
    varying = _varying(reliability)
    rows = [
        {
            "measure": _name(row, varying),
            "unit": row["unit"],
            "participants": row["n_participants"],
            "intraclass_correlation": _interval(row, "icc"),
            "smallest_detectable_change": _interval(row, "sdc") or row["reason"],
        }
        for row in reliability.iter_rows(named=True)
    ]
    if rows:
        yield Section(
            "Test-retest reliability", _RELIABILITY, pl.DataFrame(rows, infer_schema_length=None)
        )
