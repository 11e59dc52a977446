"""Puts each participant's sessions in the order of time."""

import contextlib
import graphlib
import itertools
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from nystkit.cohort.order import natural_key, usual_order
from nystkit.cohort.tables import read_sessions
from nystkit.cohort.visits import read_visits
from nystkit.entities import Entities
from nystkit.errors import InputError


def _in_order(subject: str, labels: set[str], days: Mapping[tuple[str, str], int]) -> list[str]:
    ordered = sorted(labels, key=usual_order)
    if all((subject, label) in days for label in labels):
        ordered.sort(key=lambda label: days[subject, label])
    return ordered


def session_order(source: Path | None, recordings: Iterable[Entities]) -> dict[str, Any]:
    """The sessions ``of`` each participant who has several, and one order for ``all`` labels.

    The order is that of the dates in the raw data set `source`, or else of the labels. ``all`` is
    None if no one order fits every participant, as in a crossover trial, or if most labels are
    one participant's own, as when these are dates.
    """
    labels: dict[str, set[str]] = {}
    for entities in recordings:
        if entities.session:
            labels.setdefault(entities.subject, set()).add(entities.session)
    followed = sorted((s for s, found in labels.items() if len(found) > 1), key=natural_key)
    days: Mapping[tuple[str, str], int] = {}
    if source:
        with contextlib.suppress(InputError):
            days = read_visits({s: read_sessions(source, s) for s in followed}).days
    of = {subject: _in_order(subject, labels[subject], days) for subject in followed}
    users = Counter(label for ordered in of.values() for label in ordered)
    if len(of) > 1 and 2 * sum(count == 1 for count in users.values()) > len(users):
        return {"of": of, "all": None}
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
    while ready := sorted([*ready, *sorter.get_ready()], key=usual_order):
        together.append(ready.pop(0))
        sorter.done(together[-1])
    return {"of": of, "all": together}
