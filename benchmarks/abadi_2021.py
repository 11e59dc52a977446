"""Runs the code of docs/abadi-2021.md, and draws that page's figures from its results."""

import contextlib
import io
import re
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from PIL import Image

from nystkit.figures import Bars, Line

ROOT = Path(__file__).resolve().parents[1]
COLOURS = {"data": "0.7", "main": "C0", "second": "C1", "third": "C2", "reference": "0.3"}
SHOWN_S, SHOWN_DEG = 30, 5


def run_page():
    names, page = {}, (ROOT / "docs" / "abadi-2021.md").read_text("utf-8")
    with contextlib.chdir(ROOT):
        for block in re.findall(r"^```python\n(.*?)^```", page, re.M | re.S):
            exec(block, names)
    return names["results"], names["windows"]


def draw(axes, output, name):
    """One of an analyser's figures of the oscillating trace."""
    figure = next(f for f in output.figures if (f.name, f.eye, f.axis) == (name, "left", "y"))
    for layer in figure.layers:
        style = {"color": COLOURS[layer.role], "label": layer.name}
        if isinstance(layer, Bars):
            axes.bar(layer.x, layer.y, np.diff(layer.x).min(initial=1), **style)
        elif isinstance(layer, Line):
            depth = () if layer.z is None else (layer.z,)
            dashes = "--" if layer.role == "reference" else "-"
            axes.plot(layer.x, layer.y, *depth, linewidth=0.8, linestyle=dashes, **style)
        else:
            axes.plot(layer.x, layer.y, ".", **style)
    return figure


def save(figure, number):
    figure.suptitle("Simulated data")
    picture = io.BytesIO()
    figure.savefig(picture, dpi=80)
    small = Image.open(picture).convert("RGB").quantize(64, Image.Quantize.FASTOCTREE)
    small.save(ROOT / "docs" / "images" / f"abadi-2021-figure-{number}.png", optimize=True)


def figure_5(results):
    figure, rows = plt.subplots(5, 3, figsize=(11, 8), layout="constrained")
    for (subject, found), (trace, spectrum, orbits) in zip(results.items(), rows, strict=True):
        shown = found.recording.samples_within(0, SHOWN_S)
        trace.plot(
            found.recording.times_s[shown], found.recording.trace("left", "y")[shown], lw=0.8
        )
        middle = np.nanmedian(found.recording.trace("left", "y"))
        trace.set_ylim(middle - SHOWN_DEG, middle + SHOWN_DEG)
        trace.set_ylabel(f"subject {subject} (deg)")
        spectrum.set_ylabel(draw(spectrum, found["fourier"], "spectrum").y_label)
        orbits.set_ylabel(draw(orbits, found["upo"], "histogram").y_label)
    labels = ("time (s)", "frequency (Hz)", "transformed cycle length (s)")
    for axes, label in zip(rows[-1], labels, strict=True):
        axes.set_xlabel(label)
    rows[1, 2].legend(fontsize=7)
    save(figure, 5)


def figure_6(results):
    figure = plt.figure(figsize=(12, 5), layout="constrained")
    for column, (subject, found) in enumerate(results.items(), 1):
        cycles = figure.add_subplot(2, 5, column, title=f"subject {subject}", xlabel="time (s)")
        cycles.set_ylabel("deg" if column == 1 else "")
        draw(cycles, found["upo"], "cycles")
        space = figure.add_subplot(2, 5, 5 + column, projection="3d", elev=60, azim=-80)
        title = draw(space, found["attractor"], "attractor").title
        space.set(title=title, xticklabels=[], yticklabels=[], zticklabels=[])
    save(figure, 6)


def figure_7(results, windows):
    figure, (published, standard) = plt.subplots(1, 2, figsize=(9, 3.2), layout="constrained")
    published.boxplot([w.to_numpy() for w in windows.values()], tick_labels=list(windows))
    published.set(xlabel="subject", ylabel="entropy as published")
    values = [
        r["entropy"].measure("permutation_entropy", "left", "y").value for r in results.values()
    ]
    standard.plot(list(results), values, "o")
    standard.set(xlabel="subject", ylabel="standardised entropy", xticks=list(results))
    save(figure, 7)


def main():
    results, windows = run_page()
    figure_5(results)
    figure_6(results)
    figure_7(results, windows)


if __name__ == "__main__":
    main()
