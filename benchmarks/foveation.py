"""NAFX of one signal through five trackers, and its intervals.

``python -m benchmarks.foveation [FIRST_SEED]``
"""

import sys

import numpy as np

import nystkit
from benchmarks.timing import print_table
from nystkit.simulation import BROOMHEAD, Behaviour, Oscillation, Tracker, simulate

TRACKERS = {
    "200 Hz, 0.01 deg, rounded": Tracker(200, 0.01, 0.1),
    "400 Hz, 0.04 deg, rounded": Tracker(400, 0.04, 0.1),
    "500 Hz, 0.02 deg": Tracker(500, 0.02),
    "1000 Hz, 0.1 deg, rounded": Tracker(1000, 0.1, 0.1),
    "1000 Hz, 0.3 deg": Tracker(1000, 0.3),
}
IDEAL = Tracker(1000, 0)
BUSY = Behaviour(drift_deg=0.5, gaze_shifts_per_min=6, max_gaze_shift_deg=30, blinks_per_min=12)
SIGNALS = 120


def draw(seed):
    rng = np.random.default_rng(seed)
    return Oscillation(
        ("jerk", "jerk", "jerk", "pendular", "bidirectional_jerk", "broomhead")[seed % 6],
        frequency_hz=rng.uniform(1.5, 6),
        amplitude_deg=rng.uniform(1.5, 10),
        direction=rng.choice([-1, 1]),
        shape=rng.choice(["linear", "accelerating", "accelerating", "decelerating"]),
        foveation_share=rng.choice([0, 0.1, 0.2, 0.3, 0.5]),
        foveation_sd_deg=rng.uniform(0, 0.5),
        period_cv=rng.uniform(0.03, 0.12),
        amplitude_cv=rng.uniform(0.03, 0.12),
        model=rng.choice(list(BROOMHEAD.values())),
    )


def foveation(oscillation, tracker, seed, duration_s=30, **window):
    made = simulate(oscillation, tracker, duration_s=duration_s, seed=seed, behaviour=BUSY)
    protocol = nystkit.Protocol(analysers={"foveation": window})
    return nystkit.analyse(made.recording, protocol=protocol)["foveation"]


def across_trackers(first_seed, **window):
    scores = np.array(
        [
            [
                foveation(draw(seed), t, seed, **window).measure("nafx").value
                for t in (IDEAL, *TRACKERS.values())
            ]
            for seed in range(first_seed, first_seed + SIGNALS)
        ],
        dtype=float,
    )
    rows = []
    for number, name in enumerate(TRACKERS, 1):
        error = scores[:, number] - scores[:, 0]
        error = error[~np.isnan(error)]
        figures = (error.mean(), np.abs(error).max()) if len(error) else ("", "")
        rows.append((name, np.sum(~np.isnan(scores[:, number])), *figures))
    print_table(("Tracker", "Scored", "Mean error", "Worst"), rows)
    spread = np.fmax.reduce(scores[:, 1:], axis=1) - np.fmin.reduce(scores[:, 1:], axis=1)
    print(
        f"Range across trackers within 0.03 for {np.sum(spread <= 0.03)} of "
        f"{np.sum(~np.isnan(spread))} signals; median {np.nanmedian(spread):.3f}, "
        f"worst {np.nanmax(spread):.3f}\n"
    )


def coverage(first_seed):
    """The truth is the same process's value over ten minutes, without noise."""
    covered = {(name, s): [] for name in ("nafx", "foveation_time") for s in (10, 30)}
    trackers = list(TRACKERS.values())[:4]
    for seed in range(first_seed, first_seed + 24):
        truth = foveation(draw(seed), Tracker(500, 0), seed, 600)
        for repeat in range(8):
            duration_s = (10, 30)[repeat // 4]
            output = foveation(draw(seed), trackers[repeat % 4], 100 * seed + repeat, duration_s)
            for name in ("nafx", "foveation_time"):
                ci, true = output.measure(name).ci, truth.measure(name).value
                if ci and true is not None:
                    covered[name, duration_s].append(ci[0] <= true <= ci[1])
    rows = [(*key, len(hits), 100 * np.mean(hits)) for key, hits in covered.items()]
    print_table(("Measure", "Seconds", "Intervals", "% that cover"), rows)


if __name__ == "__main__":
    seed = int(sys.argv[1]) if sys.argv[1:] else 31000
    across_trackers(seed)
    print("In a fixed window of 1 deg and 10 deg/s:\n")
    across_trackers(seed, position_limit_deg=1, velocity_limit_deg_s=10)
    coverage(seed)
