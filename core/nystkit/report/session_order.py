"""Puts each participant's sessions in the order of time."""

import graphlib
import itertools
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from nystkit.entities import Entities
from nystkit.errors import InputError
from nystkit.storage.tsv import read_tsv

_EARLY = ("screen", "base", "pre", "before")
"""Labels that come first in time though not in the alphabet."""


def natural_key(label: str) -> list[Any]:
    """Sorts ``visit2`` before ``visit10``."""
    return [int(p) if i % 2 else p for i, p in enumerate(re.split("([0-9]+)", label.lower()))]


def _by_label(label: str) -> tuple[int, list[Any]]:
    ranks = (rank for rank, start in enumerate(_EARLY) if label.lower().startswith(start))
    return next(ranks, len(_EARLY)), natural_key(label)


def _in_order(out_dir: Path, subject: str, labels: set[str]) -> list[str]:
    try:
        rows = read_tsv(out_dir / f"sub-{subject}" / f"sub-{subject}_sessions.tsv").to_dicts()
    except InputError:
        rows = []
    times = {row.get("session_id"): row.get("acq_time") for row in rows}
    ordered = sorted(labels, key=_by_label)
    if all(times.get(f"ses-{label}") for label in labels):
        ordered.sort(key=lambda label: str(times[f"ses-{label}"]))
    return ordered


def session_order(out_dir: Path, recordings: Iterable[Entities]) -> dict[str, Any]:
    """The sessions ``of`` each participant who has several, and one order for ``all`` labels.

    The order is that of ``acq_time`` in the participant's table of sessions, or else of the labels.
    ``all`` is None if no one order fits every participant, as in a crossover trial.
    """
    labels: dict[str, set[str]] = {}
    for entities in recordings:
        if entities.session:
            labels.setdefault(entities.subject, set()).add(entities.session)
    followed = sorted((s for s, found in labels.items() if len(found) > 1), key=natural_key)
    of = {subject: _in_order(out_dir, subject, labels[subject]) for subject in followed}
    sorter: graphlib.TopologicalSorter[str] = graphlib.TopologicalSorter()
    for ordered in of.values():
        for earlier, later in itertools.pairwise(ordered):
            sorter.add(later, earlier)
    try:
        sorter.prepare()
    except graphlib.CycleError:
        return {"of": of, "all": None}
    together: list[str] = []
    ready: list[str] = []
    while ready := sorted([*ready, *sorter.get_ready()], key=_by_label):
        together.append(ready.pop(0))
        sorter.done(together[-1])
    return {"of": of, "all": together}
