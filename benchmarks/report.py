"""Time and size of the report's pages, and how fast Chromium opens and zooms them.

python -m benchmarks.report [--seconds 10 60 600 3600]
"""

import argparse
import contextlib
import itertools
import shutil
import tempfile
import time
from pathlib import Path

import attrs
import polars as pl
from playwright.sync_api import sync_playwright

import nystkit
from benchmarks.timing import cpu_seconds, print_table
from nystkit.report import write_dataset_page, write_recording_page
from nystkit.simulation import Behaviour, Oscillation, Tracker, simulate
from nystkit.storage.tsv import write_tsv

RECORDINGS_IN_DATA_SET = 1000
OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


def simulated(duration_s):
    """Oblique nystagmus in both eyes, so that every analyser draws all four traces."""
    oscillation = Oscillation("jerk", 3.7, 5, foveation_share=0.2, angle_deg=30)
    behaviour = Behaviour(drift_deg=0.5, gaze_shifts_per_min=6, blinks_per_min=10)
    tracker = Tracker(sampling_rate_hz=1000, eyes=("left", "right"), axes=("x", "y"))
    return simulate(
        oscillation, tracker, duration_s=duration_s, seed=907, behaviour=behaviour
    ).recording


@contextlib.contextmanager
def new_page():
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        page = browser.new_page(viewport={"width": 1366, "height": 860})
        page.set_default_timeout(300_000)
        yield page
        browser.close()


def browser_seconds(file, *actions):
    """The CPU time of the page's process: to open it, then for each action."""
    with new_page() as page:
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable")

        def spent_s():
            page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
            metrics = session.send("Performance.getMetrics")["metrics"]
            return next(m["value"] for m in metrics if m["name"] == "ProcessTime")

        page.goto(file.as_uri())
        page.wait_for_selector("body[data-ready]")
        page.locator("#viewer, #distributions").scroll_into_view_if_needed()
        page.wait_for_selector(":is(#viewer, #distributions) .js-plotly-plot")
        times_s = [0, spent_s()]
        for selector in actions:
            page.locator(selector).first.dispatch_event("click")
            times_s.append(spent_s())
    return [later - earlier for earlier, later in itertools.pairwise(times_s)]


def recording_row(duration_s, out_dir):
    recording = simulated(duration_s)
    start = time.process_time()
    results = attrs.evolve(nystkit.analyse(recording), entities=nystkit.Entities("01"))
    analysis_s = time.process_time() - start
    repeats = 5 if duration_s <= 60 else 1
    build_s = cpu_seconds(lambda: write_recording_page(results, out_dir), repeats, warm=False)
    file = write_recording_page(results, out_dir)
    figures = sum(len(result.output.figures) for result in results.by_analyser.values())
    in_browser = browser_seconds(file, "[data-show='1']", "[data-show='Infinity']")
    size_mb = file.stat().st_size / 1e6
    return duration_s, figures, analysis_s, build_s, analysis_s / 5 + 1, size_mb, *in_browser


def data_set_row(results, out_dir):
    count = RECORDINGS_IN_DATA_SET
    measures = results.measures
    copies = (
        measures.with_columns(
            pl.col("value") * (0.5 + n / count),
            participant_id=pl.lit(f"sub-{n // 2}"),
            session=pl.lit(("pre", "post")[n % 2]),
            task=pl.lit("fixation"),
        )
        for n in range(count)
    )
    write_tsv(out_dir / "measures.tsv", pl.concat(copies))
    specs = {name: result.specs for name, result in results.by_analyser.items()}
    build_s = cpu_seconds(lambda: write_dataset_page(out_dir, specs, {}), 1, warm=False)
    file = out_dir / "index.html"
    return count, build_s, file.stat().st_size / 1e6, *browser_seconds(file, "th.number")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, nargs="+", default=[10, 60, 600, 3600])
    lengths_s = parser.parse_args().seconds
    warm = nystkit.analyse(simulated(20))
    with tempfile.TemporaryDirectory() as folder:
        out_dir = Path(folder)
        header = ["Length (s)", "Figures", "Analysis (s)", "Page (s)", "Target (s)", "Size (MB)"]
        header += ["Open (s)", "Zoom to 1 s (s)", "Zoom out (s)"]
        print_table(header, (recording_row(length_s, out_dir) for length_s in lengths_s))
        header = ["Recordings", "Page (s)", "Size (MB)", "Open (s)", "Sort (s)"]
        print_table(header, [data_set_row(warm, out_dir)])
        assets_mb = sum(file.stat().st_size for file in (out_dir / "assets").iterdir()) / 1e6
        print(f"Assets, stored once: {assets_mb:.1f} MB")


if __name__ == "__main__":
    main()
