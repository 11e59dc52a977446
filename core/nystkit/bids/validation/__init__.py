"""Checks a data set: the official validator, and what it misses."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path

from nystkit.bids.validation.findings import Issue, Validation
from nystkit.bids.validation.official import official_issues
from nystkit.bids.validation.own import OVERSIZED, own_issues

__all__ = ["Issue", "Validation", "validate"]


def validate(
    root: str | PathLike[str], *, progress: Callable[[int, int], None] | None = None
) -> Validation:
    """Check a raw or derivative data set, and those in its ``derivatives`` folder, offline.

    The official validator looks at every row. nystkit then also demands that each recording can be
    read, and that a derivative says where it came from.
    """
    root = Path(root)
    own = list(own_issues(root, progress))
    # The official validator has no limits of its own.
    official = [] if any(issue.code == OVERSIZED for issue in own) else official_issues(root)
    return Validation(tuple(sorted({*official, *own})))
