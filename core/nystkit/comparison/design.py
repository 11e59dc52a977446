"""Which levels are set against each other, whether in pairs, and what is kept apart."""

import itertools
from collections.abc import Sequence

import attrs
import polars as pl

from nystkit.comparison.effects import MIN_PARTICIPANTS

STRATA = ("task", "acquisition", "session")
_ALWAYS_PAIRED = ("session", "visit_number")


@attrs.frozen
class Contrast:
    """A level against its reference."""

    reference: str
    level: str
    paired: bool


def contrasts(
    recordings: pl.DataFrame, by: str, levels: Sequence[str], reference: str | None
) -> list[Contrast]:
    """Every pair of levels, or each against `reference`.

    A contrast is paired if at least half of its participants are seen at both levels.
    Sessions that nobody has both of are no contrast.
    """
    members = {level: set(recordings.filter(level=level)["participant_id"]) for level in levels}
    pairs = list(itertools.combinations(levels, 2))
    if reference is not None:
        pairs = [(reference, level) for level in levels if level != reference]
    return [
        Contrast(
            a,
            b,
            by in _ALWAYS_PAIRED
            or 2 * len(members[a] & members[b]) >= len(members[a] | members[b]),
        )
        for a, b in pairs
        if by not in _ALWAYS_PAIRED or members[a] & members[b]
    ]


def condition_labels(recordings: pl.DataFrame) -> list[str]:
    """The labels that name conditions, whose recordings must not be averaged.

    An acquisition is one only if someone has two in a session. Otherwise it names a site's set-up.
    """
    counts = recordings.group_by("participant_id", "session", "task").agg(
        pl.col("acquisition").n_unique()
    )
    return ["task", "acquisition"] if (counts["acquisition"] > 1).any() else ["task"]


def strata(recordings: pl.DataFrame, by: str, contrast: Contrast) -> list[str]:
    """The labels by which a contrast is split.

    Groups are compared session by session if they share a session's label. Otherwise a group
    with more visits after treatment would seem to differ for that alone.
    """
    labels = [label for label in condition_labels(recordings) if label != by]
    if contrast.paired:
        return labels
    own = recordings.filter(pl.col("level").is_in([contrast.reference, contrast.level]))
    sizes = own.group_by("session", "level").agg(pl.col("participant_id").n_unique())
    filled = sizes.filter(pl.col("participant_id") >= MIN_PARTICIPANTS)
    return [*labels, "session"] if filled["session"].is_duplicated().any() else labels
