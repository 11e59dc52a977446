"""What the pages hold, without a browser."""

import html
import re
from concurrent.futures import ThreadPoolExecutor

import attrs
import numpy as np
import polars as pl
import pytest

from nystkit import Entities, Event, Measure, Output, Recording, UsageError
from nystkit.figures import Band, Figure, Line, Series
from nystkit.report import Section, to_plotly, write_page, write_recording_page


def text_of(source):
    """What a reader sees of some HTML."""
    tags = r"<script.*?</script>|<[^>]*>"
    return " ".join(html.unescape(re.sub(tags, " ", source, flags=re.S)).split())


def page_text(results, folder):
    return text_of(write_recording_page(results, folder).read_text("utf-8"))


def with_output(results, output):
    result = attrs.evolve(results.by_analyser["my-lab"], output=output)
    return attrs.evolve(results, by_analyser={"my-lab": result})


def test_a_labs_analyser_gets_its_section_and_its_methods(lab_results, tmp_path, markup):
    text = page_text(lab_results, tmp_path)
    assert f"My-lab wobble ({markup}) 1.23 (1.10 to 1.40)" in text
    assert "Table “short”, 2 rows" in text
    assert f"{markup} Right eye horizontal My lab: Wobble" in text
    assert "Quality not assessed" in text
    assert f"Accepted by {markup} 1 span excluded" in text
    methods = text.rpartition("Methods")[2]
    for fact in ("20 s at 1000 Hz", "lab-tools 2.1", "gain = 0.5", "min_cycles = 3", "hz = 40"):
        assert fact in methods
    assert methods.count("[1]") == 2
    assert "[1] The lab's manual, 2nd edition." in methods


def test_a_failure_a_broken_figure_and_a_long_table_are_each_told(lab_results, tmp_path):
    output = Output(
        [Measure("wobble", status="failed", reason="KeyError: 3", eye="left", axis="x")],
        {"long": pl.DataFrame({"a": range(5000)})},
        figures=[Figure("bad", "Uneven", [Band([1, 2, 3], [1, 2], [1, 2])])],
    )
    text = page_text(with_output(lab_results, output), tmp_path)
    assert text.index("My lab failed") < text.index("The whole trace")
    assert "Failed: KeyError: 3" in text
    assert "This figure could not be drawn" in text
    assert "5,000 rows" in text


def test_parallel_pages_share_one_plotting_library_and_repeat_exactly(lab_results, tmp_path):
    each = [attrs.evolve(lab_results, entities=Entities(str(n))) for n in range(4)]
    with ThreadPoolExecutor(4) as pool:
        pages = list(pool.map(write_recording_page, each, [tmp_path] * 4))
    assets = {file: file.stat().st_mtime_ns for file in (tmp_path / "assets").iterdir()}
    assert sorted(file.suffix for file in assets) == [".css", ".js", ".js"]
    assert {file for file in tmp_path.iterdir() if file.is_file()} == set(pages)
    before = pages[0].read_bytes()
    assert write_recording_page(each[0], tmp_path).read_bytes() == before
    assert assets == {file: file.stat().st_mtime_ns for file in assets}


def test_a_minute_of_four_noisy_traces_with_forty_figures_is_under_2_mb(lab_results, tmp_path):
    rng = np.random.default_rng(2)
    names = ("left_x", "left_y", "right_x", "right_y")
    recording = Recording(1000, "deg", {name: rng.normal(size=60_000) for name in names})
    layers = [[Series(samples, 1000)] * 2 for samples in recording.channels.values()]
    layers += [[Line(*rng.normal(size=(2, 2500)))] for _ in range(36)]
    output = Output(figures=[Figure(str(n), "F", drawn) for n, drawn in enumerate(layers)])
    results = attrs.evolve(with_output(lab_results, output), recording=recording)
    assert write_recording_page(results, tmp_path).stat().st_size < 2_000_000


def test_a_generic_page_shows_its_text_and_table_as_text(tmp_path, markup):
    table = pl.DataFrame({"group": [markup, None], "mean_change": [-1.2345, None]})
    file = write_page(tmp_path, "by arm", markup, [Section(markup, f"One.\n\n{markup}", table)])
    assert file == tmp_path / "by arm.html"
    shown = f"One. {markup} Group Mean change {markup} \N{MINUS SIGN}1.23"
    assert shown in text_of(file.read_text("utf-8"))
    with pytest.raises(UsageError, match="cannot be the name"):
        write_page(tmp_path, "../outside", "T", [])


def test_notebooks_get_a_sketch_that_needs_no_script_or_network(lab_results, markup):
    for shown, sketches in ((lab_results, 1), (lab_results.recording, 2)):
        source = shown._repr_html_()
        assert source.count("<svg") == sketches
        assert not re.search(r"<script|<link|src=|href=|<b id", source)
        assert markup in text_of(source)
    assert "1.50 deg ↑ right" in text_of(lab_results.recording._repr_html_())
    assert "1.23 (1.10 to 1.40)" in text_of(lab_results._repr_html_())


def test_each_figure_is_a_valid_plotly_figure_with_its_text_escaped(lab_results, markup):
    figures = {f.name: to_plotly(f) for f in lab_results["my-lab"].figures if f.eye == "left"}
    assert np.nanmax(figures["series"].data[0].y) == 1.5
    assert figures["solid"].data[0].type == "scatter3d"
    assert list(figures["mixed"].data[3].error_y.arrayminus) == [1, 2]
    label = figures["map"].layout.xaxis.title.text
    assert html.unescape(label) == markup
    assert not set(label) & set("<>$%")


def test_the_manuals_examples_run(run_doc, repository, tmp_path):
    printed = run_doc(repository / "docs" / "reports.md", tmp_path)
    assert printed.startswith("right-beating jerk, 3.6 Hz")
    assert {file.name for file in (tmp_path / "report").glob("*.html")} == {
        "recording.html",
        "spectra.html",
    }


def test_the_page_says_why_a_trace_was_left_blank(lab_results, tmp_path):
    events = [Event(0, 20, "withheld", "left", "x: it has no calibration")]
    results = attrs.evolve(lab_results, recording=lab_results.recording.with_events(events))
    page = write_recording_page(results, tmp_path).read_text("utf-8")
    assert "Left blank, left eye horizontal: it has no calibration" in page
