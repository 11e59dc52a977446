"""The three tables of a comparison: each participant's values, the effects, and reliability."""

from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl
from scipy import stats

from nystkit.comparison.design import STRATA, Contrast, condition_labels
from nystkit.comparison.effects import Estimate, compare_means, compare_shares, holm
from nystkit.comparison.reliability import reliability
from nystkit.comparison.values import OUTCOME, averaged
from nystkit.errors import NotAssessable

CONTRAST = ("reference", "level", "paired")
KEYS = (*OUTCOME, *STRATA, *CONTRAST)


def participant_values(
    values: pl.DataFrame,
    recordings: pl.DataFrame,
    contrast: Contrast,
    split: Sequence[str],
    baseline: str | None,
) -> pl.DataFrame:
    """Each participant's one number at the reference and at the level, or null.

    Runs are averaged, then sessions, then eyes. A pair uses the eyes that have both values.

    Parameters
    ----------
    recordings
        All of them, so that a participant with no value at all gets a row too.
    baseline
        A session. Each eye's values are then its change since that session.
    """
    outcome = [*OUTCOME, *(label for label in split if label != "session")]
    person = [*outcome, "participant_id"]
    concerned = pl.col("level").is_in([contrast.reference, contrast.level])
    own = averaged(values.filter(concerned), *person, "eye", "level", "session")
    if baseline is not None:
        start = averaged(own.filter(session=baseline, category=""), *person, "eye")
        later = own.filter(pl.col("session") != baseline)
        own = later.join(start, [*person, "eye"], maintain_order="left")
        own = own.with_columns(pl.col("value") - pl.col("value_right"))
    person = [*OUTCOME, *split, "participant_id"]
    eyes = own.group_by(*person, "eye", maintain_order=True).agg(
        pl.col("value").filter(pl.col("level") == level).mean().alias(name)
        for name, level in (("at_reference", contrast.reference), ("at_level", contrast.level))
    )
    sides = pl.col("at_reference", "at_level")
    both = pl.col("at_reference").is_not_null() & pl.col("at_level").is_not_null()
    if contrast.paired:
        eyes = eyes.with_columns(pl.when(both).then(sides))
    people = eyes.group_by(person, maintain_order=True).agg(sides.mean())
    if not contrast.paired:  # Nobody may stand in both of two independent groups.
        people = people.with_columns(pl.when(~both).then(sides))
    # A participant is in a category if at least half of their traces are.
    people = people.with_columns(
        pl.when(pl.col("category") != "")
        .then((pl.col(side) >= 0.5).cast(pl.Float64))
        .otherwise(side)
        .alias(side)
        for side in ("at_reference", "at_level")
    )
    recorded = recordings.filter(concerned).select(*split, "participant_id").unique()
    outcomes = people.select(*OUTCOME, *split).unique(maintain_order=True)
    recorded = recorded.sort("participant_id")
    everyone = outcomes.join(
        recorded, split or None, "inner" if split else "cross", maintain_order="left_right"
    )
    people = everyone.join(people, person, "left", maintain_order="left")
    return people.with_columns(
        *(pl.lit("").alias(label) for label in STRATA if label not in split),
        *(pl.lit(getattr(contrast, name)).alias(name) for name in CONTRAST),
    ).select(*KEYS, "participant_id", sides)


def _cells(name: str, estimate: Estimate) -> dict[str, float | None]:
    return dict(zip((name, f"{name}_low", f"{name}_high"), estimate, strict=True))


def _effect_row(people: pl.DataFrame, of_changes: bool) -> dict[str, Any]:
    row = people.select(KEYS).row(0, named=True)
    reference, level = (people[s].drop_nulls().to_numpy() for s in ("at_reference", "at_level"))
    counted = len(level) if row["paired"] else len(reference) + len(level)
    row |= {
        "n_reference": len(reference),
        "n_level": len(level),
        "n_left_out": people.height - counted,
    }
    try:
        if row["category"]:
            effect = compare_shares(reference > 0, level > 0, paired=row["paired"])
        else:
            effect = compare_means(reference, level, paired=row["paired"])
    except NotAssessable as reason:
        return row | {"status": "not_assessable", "reason": str(reason)}
    for name, side in (("reference", reference), ("level", level)):
        row[f"mean_{name}"] = side.mean()
        row[f"sd_{name}"] = None if row["category"] else side.std(ddof=1)
    return (
        row
        | _cells("difference", effect.difference)
        | _cells("percent_change", Estimate() if of_changes else effect.percent_change)
        | _cells("hedges_g", effect.standardised)
        | {"test": effect.test, "p_value": effect.p_value, "status": "ok"}
    )


def effect_rows(people: pl.DataFrame, *, of_changes: bool) -> list[dict[str, Any]]:
    """One row for each outcome and contrast. All tests together are one family."""
    rows = [_effect_row(part, of_changes) for part in people.partition_by(KEYS)]
    if tested := [row for row in rows if row["status"] == "ok"]:
        p_values = pl.Series([row["p_value"] for row in tested], dtype=pl.Float64).to_numpy()
        corrected = zip(holm(p_values), stats.false_discovery_control(p_values), strict=True)
        for row, (p_holm, p_fdr) in zip(tested, corrected, strict=True):
            row |= {"p_holm": p_holm, "p_fdr": p_fdr}
    return rows


def reliability_rows(values: pl.DataFrame, sessions: Sequence[str]) -> list[dict[str, Any]]:
    """One row for each numeric outcome of which runs repeat.

    Each participant counts once, with the first of `sessions` in which runs repeat, and with the
    eyes that have a value in most of those runs.
    """
    split = [*OUTCOME, *condition_labels(values)]
    person = [*split, "participant_id"]
    count = pl.len().over(*person, "session", "eye")
    repeated = values.filter(category="").with_columns(count=count).filter(pl.col("count") > 1)
    place: Mapping[str, int] = {session: index for index, session in enumerate(sessions)}
    order = pl.col("session").replace_strict(place, default=len(place), return_dtype=pl.Int64)
    repeated = repeated.with_columns(order=order)
    repeated = repeated.filter(pl.col("order") == pl.col("order").min().over(person))
    repeated = repeated.filter(pl.col("count") == pl.col("count").max().over(person))
    runs = averaged(repeated, *person, "run").group_by(person, maintain_order=True).agg("value")
    rows = []
    for part in runs.partition_by(split):
        row = part.select(split).row(0, named=True)
        row |= {"n_participants": part.height, "n_runs": part["value"].list.len().sum()}
        try:
            found = reliability(part["value"].to_list())
        except NotAssessable as reason:
            rows.append(row | {"status": "not_assessable", "reason": str(reason)})
            continue
        row |= _cells("icc", found.icc) | _cells("sdc", found.detectable_change)
        rows.append(row | {"sem": found.standard_error, "status": "ok"})
    return rows
