import re

import numpy as np
import polars as pl
import pytest

from nystkit import Entities
from nystkit.plugin import MeasureSpec
from nystkit.report import write_dataset_page, write_page
from nystkit.report.session_order import session_order
from nystkit.results import MEASURE_SCHEMA
from nystkit.storage.tsv import write_tsv

SPECS = {
    "clinical": [
        MeasureSpec(
            "nystagmus", "Whether there is any.", labels=("present", "absent"), headline=True
        ),
        MeasureSpec(
            "amplitude", "Peak to peak.", "deg", headline=True, zero_without_nystagmus=True
        ),
        MeasureSpec("intensity", "Amplitude times frequency.", "deg/s"),
    ]
}


def measures(subject, session, **amplitudes):
    labels = {"participant_id": f"sub-{subject}", "session": session, "task": "fixation"}
    for eye, size in amplitudes.items():
        row = labels | {"eye": eye, "axis": "x", "analyser": "clinical", "status": "ok"}
        yield row | {"measure": "nystagmus", "label": "present" if size else "absent"}
        if size:
            yield row | {"measure": "amplitude", "value": size}
            yield row | {"measure": "intensity", "value": 4 * size}


@pytest.fixture(scope="module")
def index(tmp_path_factory, markup):
    """1,000 recordings. Participant n's right eye goes from n deg to n / 4; that of 9 to none."""
    out = tmp_path_factory.mktemp("data set")
    rows = []
    for n in range(1, 501):
        rows += measures(n, "pre", right=n, left=n / 2)
        rows += measures(n, "post", right=n / 4 if n != 9 else 0, left=n / 2)
    write_tsv(out / "measures.tsv", pl.DataFrame(rows, schema=MEASURE_SCHEMA))
    write_page(out, "sub-77_ses-pre_task-fixation", "Seventy-seven", [])
    write_page(out, "sub-999_task-fixation", "From a run before it broke", [])
    return write_dataset_page(out, SPECS, {"sub-999_task-fixation": markup})


def test_a_thousand_recordings_sort_filter_and_lead_to_their_pages(visit, index, markup):
    page = visit(index)
    assert page.inner_text("h1") == "1,001 recordings of 501 participants"
    rows = page.locator("#recordings tbody tr")
    assert f"Failed: {markup}" in rows.first.inner_text()
    assert page.locator("#recordings tbody a").all_inner_texts() == ["sub-77_ses-pre_task-fixation"]
    page.click("th:has-text('Amplitude')", click_count=2)
    top = [rows.nth(n).locator("td").first.inner_text() for n in range(3)]
    assert top == ["sub-999_task-fixation", *(f"sub-{n}_ses-pre_task-fixation" for n in (500, 499))]

    page.locator("#sessions").scroll_into_view_if_needed()
    page.select_option("#participant-choice", "8")
    change = page.locator("#sessions .js-plotly-plot")
    assert change.evaluate("plot => plot.layout.xaxis.ticktext") == ["pre", "post"]
    # The left eye is the main trace afterwards, but the line must stay with one eye.
    assert change.evaluate("plot => plot.data[2].y.slice(0, 2)") == [8, 2]
    page.select_option("#participant-choice", "9")
    assert change.evaluate("plot => plot.data[2].y.slice(0, 2)") == [9, 0]

    figure = page.locator("[data-distribution='1']")
    figure.scroll_into_view_if_needed()
    shown = figure.locator(".js-plotly-plot").evaluate("plot => plot.data[0].x")
    assert sorted(shown) == sorted([*np.arange(1, 501), *np.arange(1, 501) / 2])
    page.fill("#filter", "sub-77_ PRE")
    figure.get_by_text("n = 1", exact=False).filter(has_text="median 77 deg").wait_for()
    assert page.locator("#recordings tbody tr:visible").count() == 1
    figure.locator(".point").click(force=True)
    page.wait_for_url("**/sub-77_ses-pre_task-fixation.html")


def test_a_data_set_of_nothing_but_failures_has_a_page(tmp_path):
    write_tsv(tmp_path / "measures.tsv", MEASURE_SCHEMA.to_frame())
    page = write_dataset_page(tmp_path, {}, {"sub-1_task-a": "it is cut short"}).read_text("utf-8")
    assert "Failed: it is cut short" in page


def test_sessions_follow_their_dates_and_else_their_labels(tmp_path):
    labels = ("week10", "baseline", "week2")
    recordings = [Entities(subject, label) for subject in "ab" for label in labels]
    assert session_order(tmp_path, recordings)["all"] == ["baseline", "week2", "week10"]
    dates = ["28/12/2020", "02/01/2021", "01/02/2021"]
    table = {"session_id": [f"ses-{s}" for s in labels], "acq_time": dates}
    for label in labels:
        (tmp_path / "sub-b" / f"ses-{label}").mkdir(parents=True)
    write_tsv(tmp_path / "sub-b" / "sub-b_sessions.tsv", pl.DataFrame(table))
    order = session_order(tmp_path, recordings)
    assert (order["of"]["b"], order["all"]) == (list(labels), None)


def test_sessions_that_are_each_participants_own_dates_are_numbered():
    recordings = [Entities(s, f"2024{m}0{s}") for s in "123" for m in ("03", "09")]
    order = session_order(None, recordings)
    assert (order["of"]["2"], order["all"]) == (["20240302", "20240902"], None)


def test_the_reviewers_decisions_are_listed_and_counted(tmp_path):
    row = {"task": "a", "eye": "both", "analyser": "lab", "measure": "tilt", "status": "ok"}
    rows = [row | {"participant_id": f"sub-{subject}"} for subject in "1234"]
    write_tsv(tmp_path / "measures.tsv", pl.DataFrame(rows, schema=MEASURE_SCHEMA))
    decisions = {"sub-1_task-a": "accept", "sub-2_task-a": "reject", "sub-4_task-a": "accept"}
    specs = {"lab": [MeasureSpec("tilt", "Tilt.", scope="recording")]}
    page = write_dataset_page(tmp_path, specs, {}, decisions=decisions).read_text("utf-8")
    assert re.findall('class="review">(.*?)<', page) == ["accepted", "rejected", "", "accepted"]
    assert "2 accepted" in page


def test_a_labs_measure_of_the_whole_recording_is_listed_without_the_clinical_analyser(tmp_path):
    labels = {"participant_id": "sub-1", "task": "a", "eye": "both", "analyser": "lab"}
    row = labels | {"measure": "head_tilt", "value": 12.34, "status": "ok"}
    write_tsv(tmp_path / "measures.tsv", pl.DataFrame([row], schema=MEASURE_SCHEMA))
    specs = {"lab": [MeasureSpec("head_tilt", "Tilt.", "rad", scope="recording", headline=True)]}
    page = write_dataset_page(tmp_path, specs, {}, ["Two protocols."]).read_text("utf-8")
    for shown in ("Head tilt", ">12.3<", "Two protocols.", "the clinical analyser did not run"):
        assert shown in page
