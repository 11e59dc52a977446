"""The page for one recording."""

from os import PathLike
from pathlib import Path
from typing import Any

import attrs

from nystkit.events import Review
from nystkit.recording import Recording
from nystkit.report import wording
from nystkit.report.findings import Summary
from nystkit.report.measure_tables import measure_tables, omissions
from nystkit.report.methods import methods
from nystkit.report.rendering import write_html
from nystkit.report.sections import figure_view, table_view
from nystkit.report.trace_data import main_trace, trace_data
from nystkit.report.wording import Place
from nystkit.results import Result, Results
from nystkit.versions import FORMAT_VERSION

MAX_TABLE_ROWS = 40
"""A longer table is data for a program, and stays in the derivatives."""


def facts(recording: Recording) -> list[str]:
    """What was recorded, in a few words each."""
    known = (
        wording.duration(recording.duration_s),
        f"{round(recording.sampling_rate_hz, 2):g} Hz",
        wording.eyes_name(recording.eyes),
        "in degrees" if recording.units == "deg" else f"not calibrated ({recording.units})",
        wording.tracker_name(recording.metadata),
    )
    return [fact for fact in known if fact]


def verdicts(summary: Summary) -> dict[str, str]:
    """Each quality verdict that was given, and to which traces unless it was to all."""
    rows = summary.rows("quality", "verdict")
    given = {
        verdict: [place for place, row in rows.items() if row.label == verdict]
        for verdict in wording.VERDICTS
    }
    return {
        verdict: "" if len(places) == len(rows) else wording.some_of(places, list(rows))
        for verdict, places in given.items()
        if places
    }


def _flaws(summary: Summary) -> list[str]:
    """Each reason for a verdict, and on which traces unless it holds for all."""
    rows = summary.rows("quality", "verdict")
    flawed: dict[str, list[Place]] = {}
    for place, row in rows.items():
        if row.label and row.reason:
            flawed.setdefault(row.reason, []).append(place)
    return [
        why if len(places) == len(rows) else f"{why} ({wording.some_of(places, list(rows))})"
        for why, places in flawed.items()
    ]


def _withheld(recording: Recording) -> list[str]:
    """Which traces the reading left blank, and why."""
    blank: dict[str, list[Place]] = {}
    for place, why in recording.withheld.items():
        blank.setdefault(why, []).append(place)
    return [f"{wording.some_of(places, recording.traces)}: {why}" for why, places in blank.items()]


def _section(result: Result, traces: list[Place]) -> dict[str, Any]:
    figures, tables = result.output.figures, result.output.tables
    places = wording.in_reading_order((figure.eye, figure.axis) for figure in figures)
    groups = {
        place: [figure_view(f) for f in figures if (f.eye, f.axis) == place] for place in places
    }
    return {
        "name": result.step.name,
        "title": wording.analyser_title(result.step),
        "summary": result.step.summary,
        "measures": measure_tables([result]),
        "omissions": omissions(result, traces),
        "errors": result.errors,
        "trace_figures": {wording.place_name(*p): v for p, v in groups.items() if p in traces},
        "other_figures": [
            (wording.place_name(*p), v) for p, v in groups.items() if p not in traces
        ],
        "tables": {n: table_view(t) for n, t in tables.items() if 0 < len(t) <= MAX_TABLE_ROWS},
        "long_tables": {n: len(t) for n, t in tables.items() if len(t) > MAX_TABLE_ROWS},
    }


def _curation(results: Results) -> dict[str, Any]:
    """The stored curation, as the file that the page saves."""
    recording = results.recording
    return {
        "format": "nystkit-curation",
        "format_version": FORMAT_VERSION,
        "recording": results.entities.stem if results.entities else None,
        "samples_sha256": recording.digest(),
        **attrs.asdict(recording.review or Review("")),
        "exclusions": [
            {"onset_s": event.onset_s, "duration_s": event.duration_s, "reason": event.text}
            for event in recording.events
            if event.kind == "exclusion"
        ],
    }


def write_recording_page(results: Results, out_dir: str | PathLike[str]) -> Path:
    """Write one recording's page, and the assets that it shares with the others in `out_dir`.

    Returns
    -------
    Path
        ``out_dir/<entities.stem>.html``, or ``out_dir/recording.html`` without BIDS labels.
    """
    recording, entities = results.recording, results.entities
    summary = Summary.of(results.measures)
    main = main_trace(recording, summary.main_trace())
    ordered = wording.in_page_order(results.by_analyser.values())
    traces = wording.in_reading_order(recording.traces)
    curation = _curation(results)
    paragraph, references = methods(results)
    name = entities.stem if entities else "recording"
    return write_html(
        out_dir,
        name,
        "recording.html",
        {"trace": trace_data(results, main), "curation": curation},
        title=name,
        entities=entities,
        facts=facts(recording),
        findings=summary.findings(),
        verdicts=verdicts(summary),
        flaws=_flaws(summary),
        withheld=_withheld(recording),
        curation=curation,
        main=wording.place_name(*main),
        headlines=measure_tables(ordered, headlines=True),
        sections=[_section(result, traces) for result in ordered],
        methods=paragraph,
        references=references,
    )
