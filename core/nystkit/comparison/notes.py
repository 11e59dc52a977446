"""What a reader of a comparison must know about who is in it."""

from collections.abc import Iterator, Mapping, Sequence

import polars as pl

from nystkit.comparison.factors import VISIT, Factors
from nystkit.comparison.tables import KEYS
from nystkit.report.wording import listing

_BACKGROUNDS = ("site", "group", "arm")
"""Columns in which an imbalance between two levels could pass for their effect."""
_NAMES_SHOWN = 5


def _some(names: Sequence[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return listing([*names[:_NAMES_SHOWN], *[f"{more} more"] * (more > 0)])


def notes(
    by: str,
    factors: Factors,
    effects: pl.DataFrame,
    people: pl.DataFrame,
    where: Mapping[str, str],
    baseline: str | None,
    not_run: Sequence[str],
) -> Iterator[str]:
    """Sentences on what was chosen, who is missing, and how the levels are made up."""
    for column, level in where.items():
        yield f"Only recordings whose {column} is {level} are used."
    if baseline is not None:
        yield f"Each value is the participant's change since the session {baseline}."
    if not_run:
        yield f"Left out because they have not been run: {_some(not_run)}."
    recordings = factors.labelled(factors.recordings, by, where)
    if count := recordings["level"].null_count():
        yield f"Recordings left out because they have no {by}: {count}."
    if by == "session" and (effects["n_level"] <= 1).all():
        yield f"No two participants share their sessions' labels. Try comparing by {VISIT}."
    tested = people.join(effects.filter(status="ok"), KEYS, "semi", nulls_equal=True)
    counted = set(
        tested.filter(pl.coalesce("at_reference", "at_level").is_not_null())["participant_id"]
    )
    if not counted:
        return
    if missing := sorted(set(recordings.drop_nulls("level")["participant_id"]) - counted):
        yield (
            "In no test, for lack of a value, a pair, or others with the same session and task: "
            f"{_some(missing)}."
        )
    for column in _BACKGROUNDS:
        # A site cannot pass for a change within its own participants.
        harmless = column == by or (column == "site" and tested["paired"].all())
        if not harmless and factors.of_participants(column):
            backgrounds = factors.labelled(factors.recordings, column, where)
            yield from _make_up(column, backgrounds, tested)


def _make_up(column: str, backgrounds: pl.DataFrame, tested: pl.DataFrame) -> Iterator[str]:
    """How many of each group's participants have each level of another column."""
    own = backgrounds.select("participant_id", background="level").drop_nulls()
    members = pl.concat(
        tested.drop_nulls(f"at_{side}").select("participant_id", "paired", group=side)
        for side in ("reference", "level")
    )
    members = members.with_columns(group=pl.when(~pl.col("paired")).then("group"))
    members = members.unique().join(own.unique(), "participant_id")
    if members["background"].n_unique() < 2:
        return
    counts = members.group_by("group", "background").len().sort("group", "background")
    parts = [
        (f"in {group}, " if group else "")
        + listing([f"{name} ({n})" for name, n in part.select("background", "len").rows()])
        for (group,), part in counts.partition_by("group", as_dict=True).items()
    ]
    yield (
        f"The tests pool the participants of every {column}: {'; '.join(parts)}. "
        f"To take one alone, use --where {column}=LEVEL."
    )
