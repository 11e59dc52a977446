"""From the rows of ``measures.tsv`` to numbers that can be averaged."""

from collections.abc import Mapping, Sequence

import polars as pl

from nystkit.plugin import MeasureSpec

RECORDING = ("participant_id", "session", "task", "acquisition", "run")
OUTCOME = ("analyser", "measure", "category", "axis")
"""What is compared. Axes are never combined, since they hold different movements."""


def comparable_values(
    measures: pl.DataFrame, specs: Mapping[str, Sequence[MeasureSpec]]
) -> pl.DataFrame:
    """One number for each recording, eye and outcome that has one. Absent labels are empty text.

    A signed measure counts by its size, so that left and right beats do not cancel. A category
    is 1 where it applies and 0 where another does.
    """
    rows = measures.with_columns(pl.col(*RECORDING, "eye", "axis").fill_null(""))
    absent = rows.filter(analyser="clinical", measure="nystagmus", label="absent")
    trace = [*RECORDING, "eye", "axis"]
    rows = rows.join(
        absent.select(*trace, still=True).unique(), trace, "left", maintain_order="left"
    )
    rows = rows.with_columns(pl.col("still").fill_null(False))
    rows = _without_still_fellow_eyes(rows)
    by_measure = rows.partition_by("analyser", "measure", as_dict=True)

    parts = [rows.clear().with_columns(category=pl.lit(""))]
    for analyser, own in specs.items():
        for spec in own:
            if spec.comparable and (analyser, spec.name) in by_measure:
                parts += _values(by_measure[analyser, spec.name], spec)
    return pl.concat(parts).select(*RECORDING, "eye", *OUTCOME, "value").drop_nulls("value")


def _without_still_fellow_eyes(rows: pl.DataFrame) -> pl.DataFrame:
    """Leave out an eye that never oscillates where the other does: it dilutes each measure.

    A measure of a whole eye, which has no axis, goes by all of that eye's axes.
    """
    eye = ["participant_id", "axis", "eye"]
    found = rows.filter(analyser="clinical", measure="nystagmus", status="ok")
    found = pl.concat([found, found.with_columns(axis=pl.lit(""))])
    eyes = found.group_by(eye).agg(ever=(pl.col("label") == "present").any())
    fellows = eyes.filter(~pl.col("ever") & pl.col("ever").any().over("participant_id", "axis"))
    return rows.join(fellows, eye, "anti", maintain_order="left")


def _values(rows: pl.DataFrame, spec: MeasureSpec) -> list[pl.DataFrame]:
    ok, value = pl.col("status") == "ok", pl.col("value")
    if spec.labels:
        rows = rows.filter(ok)
        # The second of two categories only mirrors the first.
        labels = spec.labels[:1] if len(spec.labels) == 2 else spec.labels
        return [
            rows.with_columns(value=(pl.col("label") == c).cast(pl.Float64), category=pl.lit(c))
            for c in labels
            if len(spec.labels) == 2 or c in rows["label"]
        ]
    value = pl.when(ok).then(value.abs() if spec.signed else value)
    if spec.zero_without_nystagmus:
        # Leaving out a trace that has come to rest would drop the best responders, and counting
        # one that never moved would mix vertical nystagmus into the mean of horizontal.
        ever = (ok & ~pl.col("still")).any().over("participant_id", "eye", "axis")
        at_rest = pl.when(ever & (pl.col("status") != "failed")).then(0.0)
        value = pl.when("still").then(at_rest).otherwise(value)
    return [rows.with_columns(value=value, category=pl.lit(""))]


def averaged(values: pl.DataFrame, *keys: str) -> pl.DataFrame:
    """The mean value for each combination of `keys`, in the order of their first rows."""
    return values.group_by(keys, maintain_order=True).agg(pl.col("value").mean())
