"""Measures laid out with one column for each trace, and the reasons for the empty cells."""

from collections.abc import Iterable
from typing import Any

from nystkit.output import Measure
from nystkit.plugin import MeasureSpec
from nystkit.report import wording
from nystkit.report.wording import AXIS_NAMES, EYE_NAMES, Place
from nystkit.results import Result

_Entry = tuple[str, MeasureSpec, dict[Place, Measure]]
"""An analyser, one of its measures, and what it found for each place."""


def _entries(results: Iterable[Result]) -> list[_Entry]:
    entries: list[_Entry] = []
    for result in results:
        found: dict[str, dict[Place, Measure]] = {}
        for measure in result.output.measures:
            found.setdefault(measure.name, {})[measure.eye, measure.axis] = measure
        entries += [(result.step.name, s, found[s.name]) for s in result.specs if s.name in found]
    return entries


def _cell(measure: Measure | None) -> dict[str, Any]:
    if measure is None or measure.status != "ok":
        status, reason = (measure.status, measure.reason) if measure else ("not_assessable", "")
        return {"status": status, "reason": reason}
    value, label = measure.value, measure.label or ""
    return {
        "status": "ok",
        "text": wording.category(label) if value is None else wording.number(value),
        "interval": " to ".join(wording.number(end) for end in measure.ci or ()),
        "reason": measure.reason,
    }


def _table(entries: list[_Entry], headlines: bool) -> dict[str, Any]:
    places = wording.in_reading_order(
        place for _, _, found in entries for place, m in found.items() if m.status == "ok"
    )
    columns = [(EYE_NAMES.get(eye or "", ""), AXIS_NAMES.get(a or "", "")) for eye, a in places]
    return {
        "columns": [("whole recording", "")] if entries[0][1].scope == "recording" else columns,
        "rows": [
            {
                "title": wording.headline_title(analyser, spec.name)
                if headlines
                else wording.title(spec.name),
                "spec": spec,
                "cells": [_cell(found.get(place)) for place in places],
            }
            for analyser, spec, found in entries
        ],
    }


def measure_tables(results: Iterable[Result], headlines: bool = False) -> list[dict[str, Any]]:
    """One table for each scope. Rows and columns without any value are left out."""
    scopes: dict[str, list[_Entry]] = {"trace": []}
    for analyser, spec, found in _entries(results):
        if (spec.headline or not headlines) and any(m.status == "ok" for m in found.values()):
            scopes.setdefault(spec.scope, []).append((analyser, spec, found))
    return [_table(entries, headlines) for entries in scopes.values() if entries]


def omissions(result: Result, traces: list[Place]) -> list[dict[str, str]]:
    """An analyser's measures without a value, grouped by the reason and the traces concerned."""
    entries = _entries([result])
    groups: dict[tuple[str, str, tuple[Place, ...]], list[str]] = {}
    for _, spec, found in entries:
        causes: dict[tuple[str, str], list[Place]] = {}
        for place in wording.in_reading_order(found):
            if (measure := found[place]).status != "ok":
                causes.setdefault((measure.status, measure.reason or ""), []).append(place)
        for (status, reason), places in causes.items():
            where = () if len(places) == len(found) else tuple(places)
            groups.setdefault((status, reason, where), []).append(wording.title(spec.name))
    per_trace = sum(spec.scope == "trace" for _, spec, _ in entries)
    return [
        {
            "analyser": wording.analyser_title(result.step),
            "status": status,
            "reason": reason,
            "where": wording.some_of(where, traces),
            "measures": "All measures"
            if len(names) == (per_trace if where else len(entries)) > 1
            else ", ".join(names),
        }
        for (status, reason, where), names in groups.items()
    ]
