"""Results built by hand, so that the pages are tested against known content, and a browser."""

import shutil

import numpy as np
import polars as pl
import pytest

from nystkit import Entities, Event, Measure, Output, Recording, Result, Results, Review
from nystkit.figures import Band, Bars, Figure, Heatmap, Line, Points, Series
from nystkit.plugin import MeasureSpec
from nystkit.provenance import Step

OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="session")
def markup():
    """Text that HTML, a script element, jinja, MathJax or plotly would each take for their own."""
    return '</script><b id="made">a&amp;b</b> $x$ %{y} {{7}} <!--'


@pytest.fixture(scope="session")
def lab_results(markup):
    """A 20 s sawtooth of 4 Hz and 5 deg, with a lab's analyser and no built-in one."""
    times_s = np.arange(20_000) / 1000
    phase = times_s * 4 % 1
    x = np.where(phase < 0.9, -5 * phase / 0.9, -50 * (1 - phase))
    x[7003] = 1.5
    x[12_000:12_200] = np.nan
    recording = Recording(
        1000,
        "deg",
        {"left_x": x, "right_x": x / 2},
        [Event(15, 1, "exclusion", text=markup)],
        {"Manufacturer": markup},
        review=Review(markup, "accept", markup),
    )
    angle = np.linspace(0, 6 * np.pi, 200)
    layers = {
        "series": [Series(x, 1000, name=markup)],
        "mixed": [
            Band([0, 9], [-1, -1], [0, 0], name="window"),
            Bars([1, 2, 3], [1, 3, 2], role="data"),
            Line(angle, np.sin(angle), name=markup),
            Points([4, 5], [2, 3], [1, 1], [3, 4], role="second"),
        ],
        "map": [Heatmap(np.arange(8), np.arange(5), np.arange(40).reshape(5, 8), markup)],
        "solid": [Line(np.cos(angle), np.sin(angle), angle, name=markup)],
    }
    output = Output(
        [
            Measure("wobble", 1.2345, ci=(1.1, 1.4), eye="left", axis="x"),
            Measure.not_assessable("wobble", markup, "right", "x"),
        ],
        {"short": pl.DataFrame({markup: [markup, "b"], "size": [10.0, 9.0]})},
        figures=[
            Figure(name, markup, drawn, markup, markup, markup, markup, eye, "x")
            for eye in ("left", "right")
            for name, drawn in layers.items()
        ],
    )
    result = Result(
        Step("my-lab", "lab-tools 2.1", {"gain": 0.5}, markup, "The lab's manual, 2nd edition."),
        (Step("segmentation", "nystkit 9.9", {"min_cycles": 3}), Step("smooth", "v3", {"hz": 40})),
        (MeasureSpec("wobble", markup, markup, headline=True),),
        output,
    )
    spans = [(12.0, 0.2, "blink", None, None)]
    for beat in range(80):
        spans += [
            (beat / 4, 0.25, "cycle", "left", "x"),
            (beat / 4, 0.05, "foveation", "left", "x"),
            (beat / 4 + 0.225, 0.025, "quick_phase", "left", "x"),
        ]
    beats = pl.DataFrame(spans, ["onset", "duration", "trial_type", "eye", "axis"], orient="row")
    return Results(recording, {"my-lab": result}, beats, Entities("01"))


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("there is no chromium on PATH")
    with playwright.sync_playwright() as driver:
        launched = driver.chromium.launch(executable_path=program, args=OFFLINE)
        yield launched
        launched.close()


@pytest.fixture
def visit(browser):
    """Open a page from disk. The test fails on any console error or network request."""
    context = browser.new_context(viewport={"width": 1300, "height": 900})
    context.set_default_timeout(60_000)
    faults = []
    context.on("console", lambda m: m.type in ("error", "warning") and faults.append(m.text))
    context.on("weberror", lambda error: faults.append(str(error.error)))
    local = ("file:", "data:", "blob:")
    context.on("request", lambda r: r.url.startswith(local) or faults.append(r.url))

    def open_page(file):
        page = context.new_page()
        page.goto(file.as_uri())
        page.wait_for_selector("body[data-ready]")
        return page

    yield open_page
    context.close()
    assert not faults
