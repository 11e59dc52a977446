"""A recording's page in Chromium. The `visit` fixture also fails on errors and network requests."""

import json

import attrs
import numpy as np
import pytest

from nystkit import Output, Recording
from nystkit.curation import read_curation
from nystkit.figures import Figure, Line
from nystkit.report import Section, write_page, write_recording_page

VIEWER = "#viewer .js-plotly-plot"


@pytest.fixture(scope="module")
def file(lab_results, tmp_path_factory):
    return write_recording_page(lab_results, tmp_path_factory.mktemp("pagé with spaces"))


def show_viewer(page):
    page.locator("#viewer").scroll_into_view_if_needed()
    page.wait_for_selector(f"{VIEWER} .nsewdrag")


def layers(page, name):
    """The (x, y) of the viewer's layers of one kind, from the top row down."""
    script = "(plot, name) => plot.data.filter(d => d.name === name).map(d => [d.x, d.y])"
    return [np.array(xy, float) for xy in page.eval_on_selector(VIEWER, script, name)]


def view(page):
    return page.eval_on_selector(VIEWER, "plot => plot.layout.xaxis.range")


def drag(page, from_s, to_s):
    area = page.locator(f"{VIEWER} .nsewdrag").first
    area.scroll_into_view_if_needed()
    box, shown = area.bounding_box(), view(page)
    start, end = np.interp([from_s, to_s], shown, [box["x"], box["x"] + box["width"]])
    page.mouse.move(start, box["y"] + 40)
    page.mouse.down()
    page.mouse.move(end, box["y"] + 40, steps=3)
    page.mouse.up()


def test_the_trace_keeps_its_peaks_and_zooms_to_every_sample(visit, file, lab_results):
    samples = lab_results.recording.trace("left", "x")
    page = visit(file)
    show_viewer(page)
    times_s, shown = layers(page, "position")[1]
    assert len(shown) < len(samples) / 5
    assert np.nanmax(shown) == pytest.approx(1.5, abs=1e-3)
    assert np.nanmin(shown) == pytest.approx(-5, abs=1e-3)
    assert times_s[np.isnan(shown)] == pytest.approx(12.1, abs=0.1)
    assert "← left · right → (deg)" in page.text_content(VIEWER)

    drag(page, 6.6, 7.4)
    page.wait_for_function(
        f"document.querySelector('{VIEWER}').data.some(d => d.name == 'foveation')"
    )
    assert view(page) == pytest.approx([6.6, 7.4], abs=0.05)
    times_s, shown = layers(page, "position")[1]
    indices = np.rint(times_s * 1000).astype(int)
    assert (np.diff(indices) == 1).all()
    assert shown == pytest.approx(samples[indices], abs=1e-3)
    [(times_s, _)] = layers(page, "quick_phase")
    assert times_s[:26] == pytest.approx(np.linspace(6.725, 6.75, 26))
    assert page.locator("#viewer .legend li:visible").all_inner_texts() == [
        "Quick phase",
        "Foveation",
    ]

    page.get_by_role("button", name="3 s", exact=True).click()
    page.keyboard.press("ArrowRight")
    assert view(page) == pytest.approx([7.9, 10.9], abs=0.05)
    page.locator(f"{VIEWER} .nsewdrag").first.dblclick()
    page.wait_for_function(f"document.querySelector('{VIEWER}').layout.xaxis.range[1] == 20")


def test_figures_wait_to_be_seen_need_no_webgl_and_show_text_as_text(visit, file, markup):
    page = visit(file)
    assert page.locator("figure .js-plotly-plot").count() == 0
    for name in ("series", "map", "solid", "mixed"):
        figure = page.locator(f"figure[data-name={name}]:visible")
        figure.scroll_into_view_if_needed()
        label = figure.locator(".annotation-text .line" if name == "solid" else ".xtitle").first
        assert label.text_content() == markup
        assert figure.locator("figcaption").inner_text().startswith(markup)
    assert markup in figure.locator(".legendtext").all_text_contents()
    figure.locator(".plot").evaluate("p => Plotly.Fx.hover(p, [{curveNumber: 2, pointNumber: 9}])")
    assert figure.locator(".hovertext .name").text_content() == markup
    buttons = figure.locator(".modebar-btn").evaluate_all("all => all.map(b => b.dataset.title)")
    assert [title.split()[0] for title in buttons] == ["Download", "Autoscale"]
    assert page.input_value("[name=reviewer]") == page.input_value("[name=reason]") == markup
    assert page.locator("#made").count() == page.locator("figure canvas").count() == 0

    solid = page.locator("figure[data-name=solid]:visible .plot")
    before = solid.evaluate("plot => plot.data[1].x")
    solid.drag_to(solid, target_position={"x": 20, "y": 100})
    assert solid.evaluate("plot => plot.data[1].x") != before

    page.get_by_role("button", name="Right eye, horizontal").click()
    assert set(page.locator("figure:visible .place").all_text_contents()) == {
        "Right eye, horizontal"
    }


def test_printing_draws_every_figure_at_the_width_of_the_paper(visit, file):
    page = visit(file)
    page.evaluate("""addEventListener("beforeprint", () => window.printed =
        [...document.querySelectorAll(".plot")].filter(plot => plot.clientWidth)
        .map(plot => plot.querySelector(".scatterlayer path, .hm image")
            && plot.querySelector("svg").getBoundingClientRect().right))""")
    assert page.pdf(format="A4").startswith(b"%PDF")
    right_edges = page.evaluate("printed")
    assert len(right_edges) == 2 + 2 * 4  # The two views of the trace, and both eyes' figures.
    assert all(edge and edge <= 186 / 25.4 * 96 for edge in right_edges)
    assert page.locator("nav").is_visible()


def test_the_review_form_saves_the_stored_curation_with_its_changes(
    visit, file, lab_results, markup
):
    page = visit(file)
    show_viewer(page)
    page.get_by_role("button", name="Exclude", exact=True).click()
    drag(page, 4, 2)
    added = page.locator("#exclusions tbody tr").nth(1)
    added.locator("[name=reason]").fill("looked away")
    assert np.nanmin(layers(page, "exclusion")[0][0]) == pytest.approx(2, abs=0.05)
    end = added.locator("[name=end]")
    for wrong in ("1", "21", ""):
        end.fill(wrong)
        assert not page.eval_on_selector("#curation", "form => form.checkValidity()")
    end.fill("4.5")
    page.get_by_label("Reject").check()
    with page.expect_download() as saving:
        page.click("#save-curation")
    assert saving.value.suggested_filename == "sub-01_task-fixation_curation.json"
    saved = read_curation(saving.value.path())
    assert (saved.reviewer, saved.decision, saved.note) == (markup, "reject", markup)
    assert saved.samples_sha256 == lab_results.recording.digest()
    new, stored = saved.events
    assert (new.onset_s, new.end_s) == pytest.approx((2, 4.5), abs=0.05)
    assert (new.text, stored) == ("looked away", lab_results.recording.events[0])


def test_the_browser_reads_back_awkward_numbers(visit, tmp_path):
    rng = np.random.default_rng(1)
    y = rng.normal(size=500)
    cases = [y, y * 1e-9, y + 1e4, np.where(y > 2.8, 1e4, y), np.zeros(500), np.rint(y * 100)]
    cases += [np.where(y > 1, np.nan, y), np.where(y > 1, np.inf, y), y * np.nan]
    figure = Figure("a", "A", [Line(np.arange(500), case) for case in cases])
    page = visit(write_page(tmp_path, "numbers", "Numbers", [Section("S", figures=[figure])]))
    script = "plot => JSON.stringify(plot.data.map(d => Array.from(d.y)))"
    read = np.array(json.loads(page.locator(".js-plotly-plot").evaluate(script)), float)
    for found, layer, scale in zip(
        read, figure.layers, [1, 1e-9, 1, 1, 0, 0, 1, 1, 1], strict=True
    ):
        expected = np.where(np.isinf(layer.y), np.nan, layer.y)
        np.testing.assert_allclose(found, expected, rtol=1e-12, atol=scale * 1e-3)


def test_a_page_without_labels_results_or_valid_samples_opens(visit, lab_results, tmp_path):
    recording = Recording(60, "px", {"left_x": [np.nan] * 50, "left_torsion": [1.0] * 50})
    result = attrs.evolve(lab_results.by_analyser["my-lab"], output=Output())
    changes = {"by_analyser": {"my-lab": result}, "beats": lab_results.beats.clear()}
    results = attrs.evolve(lab_results, recording=recording, entities=None, **changes)
    page = visit(write_recording_page(results, tmp_path))
    show_viewer(page)
    assert "not calibrated (px)" in page.inner_text("header")
    assert page.locator("#review").count() == 0


def test_a_figure_on_its_own_offers_no_upload(visit, lab_results, tmp_path):
    file, ready = tmp_path / "alone.html", "document.body.dataset.ready = ''"
    lab_results.figure("my-lab", "mixed").write_html(file, post_script=ready)
    buttons = (
        visit(file)
        .locator(".modebar-btn")
        .evaluate_all("all => all.map(b => b.title || b.dataset.title || b.outerHTML)")
    )
    assert any("Download" in label for label in buttons)
    assert not any("Share" in label for label in buttons)


def test_an_hour_opens_with_its_peaks_and_zooms_to_single_beats(visit, lab_results, tmp_path):
    x = 2 * np.sin(2 * np.pi * 4 * np.arange(3_600_000) / 1000)
    x[2_700_001] = 9
    changes = {"recording": Recording(1000, "deg", {"left_x": x}), "by_analyser": {}}
    page = visit(write_recording_page(attrs.evolve(lab_results, **changes), tmp_path))
    show_viewer(page)
    [(times_s, shown)] = layers(page, "position")
    assert (times_s[shown.argmax()], shown.max()) == pytest.approx((2700.001, 9))
    strip = page.locator("#overview")
    strip.click(position={"x": 0.75 * strip.bounding_box()["width"], "y": 20})
    page.get_by_role("button", name="1 s", exact=True).click()
    [(times_s, shown)] = layers(page, "position")
    assert times_s[0] == pytest.approx(2700, abs=8)
    assert len(shown) >= 1000
    assert shown == pytest.approx(x[np.rint(times_s * 1000).astype(int)], abs=1e-3)
