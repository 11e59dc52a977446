"""The columns of a comparison's tables, with their types and meanings."""

from collections.abc import Mapping
from typing import TypeAlias

import polars as pl

Columns: TypeAlias = Mapping[str, tuple[type[pl.DataType], str]]


def _with_interval(name: str, meaning: str) -> Columns:
    return {
        name: (pl.Float64, meaning),
        f"{name}_low": (pl.Float64, "The lower end of its 95% interval."),
        f"{name}_high": (pl.Float64, "The upper end of its 95% interval."),
    }


_OUTCOME: Columns = {
    "analyser": (pl.String, "The analyser that gave the measure."),
    "measure": (pl.String, "The measure. A signed one counts by its size."),
    "category": (pl.String, "For a categorical measure, the category whose share is compared."),
    "axis": (pl.String, "x, y or torsion; empty for a measure of a whole eye or recording."),
    "unit": (pl.String, "The unit of the measure."),
    "task": (pl.String, "The task; empty if tasks are what is compared."),
    "acquisition": (pl.String, "The acquisition, if acquisitions are kept apart."),
}
_CONTRAST: Columns = {
    "session": (pl.String, "The session, if groups are compared session by session."),
    "reference": (pl.String, "The level that is compared against."),
    "level": (pl.String, "The level that is compared."),
    "paired": (pl.Boolean, "Whether each participant is compared with themselves."),
}
_STATUS: Columns = {
    "status": (pl.String, "ok or not_assessable."),
    "reason": (pl.String, "Why there is no number."),
}

EFFECTS: Columns = {
    **_OUTCOME,
    **_CONTRAST,
    "n_reference": (pl.Int64, "Participants who count at the reference."),
    "n_level": (pl.Int64, "Participants who count at the level."),
    "n_left_out": (pl.Int64, "Participants recorded at either level who lack a value or a pair."),
    "mean_reference": (pl.Float64, "Their mean at the reference, or their share in the category."),
    "sd_reference": (pl.Float64, "Their standard deviation at the reference."),
    "mean_level": (pl.Float64, "Their mean at the level, or their share in the category."),
    "sd_level": (pl.Float64, "Their standard deviation at the level."),
    **_with_interval("difference", "The level's mean minus the reference's."),
    **_with_interval("percent_change", "The difference in per cent of the reference's mean."),
    **_with_interval(
        "hedges_g", "The difference in standard deviations, of the changes if paired."
    ),
    "test": (pl.String, "The test, which is two-sided."),
    "p_value": (pl.Float64, "The p value of this test alone."),
    "p_holm": (pl.Float64, "The p value corrected for all tests in the table, by Holm's method."),
    "p_fdr": (pl.Float64, "The same by Benjamini and Hochberg's false discovery rate."),
    **_STATUS,
}
PARTICIPANTS: Columns = {
    **_OUTCOME,
    **_CONTRAST,
    "participant_id": (pl.String, "The participant, as sub-<label>."),
    "at_reference": (pl.Float64, "The participant's value at the reference, if it counts."),
    "at_level": (pl.Float64, "The participant's value at the level, if it counts."),
}
RELIABILITY: Columns = {
    **{name: column for name, column in _OUTCOME.items() if name != "category"},
    "n_participants": (pl.Int64, "Participants with repeated runs."),
    "n_runs": (pl.Int64, "Their runs in all."),
    **_with_interval("icc", "The intraclass correlation of a single run, ICC(1,1)."),
    "sem": (pl.Float64, "The standard error of measurement: the spread of one person's runs."),
    **_with_interval("sdc", "The smallest detectable change between two runs, at 95%."),
    **_STATUS,
}
