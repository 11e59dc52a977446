"""The page of a comparison."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

import numpy as np
import polars as pl

from nystkit.comparison.tables import KEYS
from nystkit.figures import Figure, Line, Points
from nystkit.report import Section, wording

_MAX_FIGURES = 12
"""For one contrast. The tables hold everything."""
_MAX_NAMES = 12
_ALPHA = 0.05
_METHOD = """\
The participant is the unit: runs, sessions and eyes are averaged first, and axes are kept apart. \
A signed measure counts by its size. An amplitude or intensity counts as 0 where a trace has lost \
its nystagmus. Of a one-eyed nystagmus, only that eye counts. Measures that depend on the \
tracker are left out.

Numbers in brackets are 95% intervals, each for its own row. The corrected p values hold for all \
{tests} tests on this page, by Holm's method. A large p value does not show that two levels are \
alike; a narrow interval around 0 does."""
_RELIABILITY = """\
From each participant's first session with repeated runs. The ICC is the share of the variance \
that lies between participants. One participant's change from run to run is beyond chance when it \
exceeds the smallest detectable change."""


def _interval(name: str) -> pl.Expr:
    return pl.concat_list(name, f"{name}_low", f"{name}_high")


def _name(row: Mapping[str, Any], varying: Collection[str]) -> str:
    """``Intensity (horizontal, fixation)``."""
    name = wording.headline_title(row["analyser"], row["measure"])
    if row.get("category"):
        name += f": {wording.category(row['category'])}"
    places = (wording.AXIS_NAMES.get(row["axis"]), *(row[label] for label in varying))
    return f"{name} ({', '.join(filter(None, places))})" if any(places) else name


def _names(table: pl.DataFrame, varying: Collection[str]) -> list[str]:
    return [_name(row, varying) for row in table.iter_rows(named=True)]


def _varying(table: pl.DataFrame) -> list[str]:
    labels = [label for label in ("task", "acquisition", "session") if label in table.columns]
    return [label for label in labels if table[label].n_unique() > 1]


def _effect_table(effects: pl.DataFrame, varying: Collection[str]) -> pl.DataFrame:
    return effects.select(
        measure=pl.Series(_names(effects, varying)),
        unit="unit",
        n=pl.when("paired")
        .then(pl.col("n_level").cast(pl.String))
        .otherwise(pl.format("{},\N{NO-BREAK SPACE}{}", "n_reference", "n_level")),
        left_out="n_left_out",
        reference="mean_reference",
        level="mean_level",
        difference=_interval("difference"),
        per_cent_change=_interval("percent_change"),
        standardised=_interval("hedges_g"),
        corrected_p="p_holm",
    ).rename({side: f"mean, {effects[side][0]}" for side in ("reference", "level")})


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


def _listed(table: pl.DataFrame, varying: Collection[str]) -> str:
    names = _names(table, varying)
    more = len(names) - _MAX_NAMES
    return "; ".join(names[:_MAX_NAMES]) + (f"; and {more} more in the table" if more > 0 else "")


def _contrast(
    effects: pl.DataFrame, people: pl.DataFrame, headlines: Collection[tuple[str, str]]
) -> Iterator[Section]:
    first, tested = effects.row(0, named=True), effects.filter(status="ok")
    title, varying = f"From {first['reference']} to {first['level']}", _varying(tested)
    design = "Paired: each participant against themselves." if first["paired"] else "Two groups."
    if constant := [c for c in ("task", "session") if c not in varying and tested[c][0]]:
        design += "".join(f" The {label} is {tested[label][0]}." for label in constant)
    leading = pl.Series([key in headlines for key in tested.select("analyser", "measure").rows()])
    main, others = (
        (tested.filter(leading), tested.filter(~leading)) if leading.any() else (tested, None)
    )
    names = "; ".join(_names(tested.filter(pl.col("p_holm") < _ALPHA), varying))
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
        f"No number, as {part['reason'][0]}: {_listed(part, _varying(effects))}."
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
    untested = []
    for part in effects.partition_by("reference", "level"):
        if "ok" in part["status"]:
            yield from _contrast(part, people, headlines)
        else:
            untested.append(
                "From {reference} to {level}: {reason}.".format(**part.row(0, named=True))
            )
    if untested:
        yield Section("Levels that could not be compared", "\n\n".join(untested))
    found = reliability.filter(status="ok")
    if found.height:
        table = found.select(
            measure=pl.Series(_names(found, _varying(found))),
            unit="unit",
            participants="n_participants",
            intraclass_correlation=_interval("icc"),
            smallest_detectable_change=_interval("sdc"),
        )
        yield Section("Test-retest reliability", _RELIABILITY, table)
