"""Figures 3 and 4 of Lalanne et al. (2020): ``python -m benchmarks.csc_pct_paper [3|4]``."""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from scipy import io

from benchmarks.csc_pct_signals import atom_rho, paper_signal, papers_rho
from benchmarks.timing import RECORDINGS, print_table
from nystkit_plugins.analysers.csc_pct import PublishedParameters, fit, fit_published

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"
SIGNALS = 160
RATIOS = (0.01, 0.05, 0.3, 0.9)
COLOURS = {"none": "tab:green", "initial": "tab:orange", "joint": "tab:blue"}


def scores(signals, mode, ratio):
    """The paper's score and our signed one-period one, shape (2, signals)."""
    found = []
    for seed, signal in enumerate(signals):
        parameters = PublishedParameters(
            mode=mode,
            atom_length_s=1.5 * signal.period_s,
            trend_ratio=ratio,
            seed=seed,
            max_iterations=40,
        )
        (atom,) = fit_published(signal.x, signal.sampling_rate_hz, parameters).atoms
        found.append([score(signal.waveform, atom) for score in (papers_rho, atom_rho)])
    return np.array(found).T


def figure_3():
    signals = [paper_signal(1000 + seed, width_s=0) for seed in range(SIGNALS)]
    figure, axes = plt.subplots(figsize=(5.5, 3.2), layout="constrained")
    rows = []
    for mode, colour in COLOURS.items():
        if mode == "none":
            found = [scores(signals, mode, RATIOS[0])] * len(RATIOS)
        else:
            found = [scores(signals, mode, ratio) for ratio in RATIOS]
        low, median, high = np.quantile(np.array(found)[:, 0], [0.25, 0.5, 0.75], axis=1)
        axes.semilogx(RATIOS, median, "o-", color=colour, label=mode)
        axes.fill_between(RATIOS, low, high, color=colour, alpha=0.2, linewidth=0)
        rows.append([mode, *("{:.3f} ({:.3f})".format(*np.median(f, axis=1)) for f in found)])
    axes.set(xlabel="trend_ratio", ylabel="rho (median and quartiles)", ylim=(0, 1.02))
    axes.legend(loc="lower right", frameon=False)
    figure.savefig(IMAGES / "csc-pct-recovery.png", dpi=100)
    print_table(["Paper's rho (signed, one period), by trend_ratio", *map(str, RATIOS)], rows)


def figure_4():
    x = io.loadmat(RECORDINGS / "infantile-jerk" / "ts_example.mat")["ts"].ravel()
    model, time_s = fit(x, 200), np.arange(len(x)) / 200
    figure, axes = plt.subplot_mosaic("abc;ddd", figsize=(8, 4.6), layout="constrained")
    for key, mode in (("a", "joint"), ("b", "none")):
        parameters = PublishedParameters(
            mode=mode, atoms=3, atom_length_s=0.41, sparsity_ratio=0.5, trend_weight=9
        )
        solution = fit_published(x, 200, parameters)
        for atom in solution.atoms[solution.activations.any(axis=1)]:
            axes[key].plot(time_s[: len(atom)], atom)
        axes[key].set(title=f"Algorithm 1, {mode}", xlabel="s", ylabel="unit norm")
        if mode == "joint":
            published = solution.nystagmus
    axes["c"].plot(time_s[: len(model.waveform)], model.waveform, "tab:red")
    axes["c"].set(title="Default fit", xlabel="s", ylabel="deg")
    shown = (time_s >= 3) & (time_s < 7)
    for values, colour, name in (
        (x, "0.6", "recording"),
        (model.trend, "k", "trend"),
        (model.nystagmus, "tab:red", "nystagmus"),
        (published, "tab:blue", "nystagmus, Algorithm 1"),
    ):
        axes["d"].plot(time_s[shown], values[shown], color=colour, linewidth=1, label=name)
    axes["d"].set(xlabel="s", ylabel="deg")
    figure.legend(loc="outside lower center", ncols=4, frameon=False)
    figure.savefig(IMAGES / "csc-pct-infantile-jerk.png", dpi=100)


if __name__ == "__main__":
    for number in sys.argv[1:] or "34":
        {"3": figure_3, "4": figure_4}[number]()
