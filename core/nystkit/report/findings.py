"""What a recording's measures come to, in the clinic's words."""

from collections.abc import Iterable
from typing import NamedTuple

import polars as pl

from nystkit.report import wording
from nystkit.report.wording import AXIS_NAMES, Place


class Row(NamedTuple):
    """The part of a row of ``measures.tsv`` that a summary needs."""

    eye: str | None
    axis: str | None
    analyser: str
    measure: str
    value: float | None
    label: str | None
    status: str
    reason: str | None


class Summary:
    """One recording's findings, quality and main trace."""

    MEASURES = frozenset(
        {
            "nystagmus",
            "waveform",
            "beat_direction",
            "periodic_alternation",
            "frequency",
            "amplitude",
            "intensity",
            "verdict",
        }
    )
    """The measures that it reads."""

    def __init__(self, rows: Iterable[Row]) -> None:
        self._rows: dict[tuple[str, str], dict[Place, Row]] = {}
        for row in rows:
            self._rows.setdefault((row.analyser, row.measure), {})[row.eye, row.axis] = row

    @classmethod
    def of(cls, measures: pl.DataFrame) -> "Summary":
        """From one recording's part of the table of measures."""
        return cls(map(Row._make, measures.select(Row._fields).iter_rows()))

    def rows(self, analyser: str, measure: str) -> dict[Place, Row]:
        """One measure's rows in reading order; none if its analyser did not run."""
        rows = self._rows.get((analyser, measure), {})
        return {place: rows[place] for place in wording.in_reading_order(rows)}

    def _clinical(self, measure: str, place: Place) -> Row | None:
        row = self._rows.get(("clinical", measure), {}).get(place)
        return row if row and row.status == "ok" else None

    def _label(self, measure: str, place: Place) -> str:
        row = self._clinical(measure, place)
        return wording.category(row.label or "") if row else ""

    def _value(self, measure: str, place: Place) -> float | None:
        row = self._clinical(measure, place)
        return row.value if row else None

    def __bool__(self) -> bool:
        return bool(self._rows)

    def traces(self) -> list[Place]:
        """The traces that gave any result or, if no measure is of one trace, the eyes."""
        places = wording.in_reading_order(
            place for rows in self._rows.values() for place, r in rows.items() if r.status == "ok"
        )
        return [(eye, axis) for eye, axis in places if axis and eye != "both"] or places

    def main_trace(self) -> Place | None:
        """The trace with the most intense nystagmus; without any, the first that gave results."""

        def rank(place: Place) -> tuple[bool, float, bool]:
            finding = self._label("nystagmus", place)
            return finding == "present", self._value("intensity", place) or 0.0, bool(finding)

        return max(self.traces(), key=rank, default=None)

    def verdict(self) -> str | None:
        """The quality of the main trace, which the findings rest on."""
        rows = self.rows("quality", "verdict")
        row = rows.get(self.main_trace() or (None, None))
        return row.label if row else None

    def _kind(self, place: Place) -> str:
        waveform = self._label("waveform", place) or "nystagmus"
        direction = self._label("beat_direction", place)
        kind = f"{AXIS_NAMES.get(place[1] or '', '')} {waveform}"
        if self._label("periodic_alternation", place) == "present":
            return f"periodic alternating {kind}"
        if direction == "alternating":
            return kind if waveform.startswith("bidirectional") else f"alternating {kind}"
        if not direction:
            return kind
        return (
            f"{kind} beating {direction}"
            if place[1] == "torsion"
            else f"{direction}-beating {waveform}"
        )

    def _size(self, measure: str, unit: str, places: list[Place]) -> str:
        values = sorted(v for place in places if (v := self._value(measure, place)) is not None)
        texts = (f"{v:.1f}" if v >= 0.995 else f"{v:.2f}" for v in values)
        return "\N{EN DASH}".join(dict.fromkeys(texts)) + f" {unit}" if values else ""

    def _oscillations(self, present: list[Place]) -> list[str]:
        groups: dict[str, list[Place]] = {}
        for place in sorted(present, key=lambda p: -(self._value("intensity", p) or 0.0)):
            groups.setdefault(self._kind(place), []).append(place)
        lines = []
        for kind, places in groups.items():
            where = wording.eyes_name([eye or "" for eye, _ in places if eye != "cyclopean"])
            sizes = self._size("frequency", "Hz", places), self._size("amplitude", "deg", places)
            lines.append(", ".join(filter(None, (kind, *sizes, where))))
        return lines

    def findings(self) -> list[str]:
        """One phrase for each oscillation, the most intense first, then what could not be told."""
        rows = self.rows("clinical", "nystagmus")
        if not rows:
            return ["no clinical findings: the clinical analyser did not run"]
        unknown = [place for place, row in rows.items() if row.status != "ok"]
        if len(unknown) == len(rows):
            first = rows[unknown[0]]
            what = "the analysis failed" if first.status == "failed" else "not assessable"
            return [f"{what}: {first.reason}"]
        present = [place for place, row in rows.items() if row.label == "present"]
        lines = self._oscillations(present) or ["no nystagmus"]
        if unknown:
            lines.append(f"{wording.some_of(unknown, list(rows))} not assessable")
        return lines


def findings(measures: pl.DataFrame) -> str:
    """One recording's findings: ``right-beating jerk, 3.6 Hz, 5.3 deg, both eyes``.

    Parameters
    ----------
    measures
        That recording's rows, with the columns of ``measures.tsv``.
    """
    return "; ".join(Summary.of(measures).findings())
