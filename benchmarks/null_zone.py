"""The null zone against the simulator's: ``python -m benchmarks.null_zone [FIRST_SEED]``."""

import collections
import sys

import numpy as np

import nystkit
from benchmarks.timing import print_table
from nystkit.simulation import Behaviour, Oscillation, Tracker, simulate

COUNT = 60


def run(seed, null_deg):
    rng = np.random.default_rng(seed)
    oscillation = Oscillation(
        rng.choice(["jerk", "jerk", "pendular"]),
        rng.uniform(2, 6),
        rng.uniform(3, 10),
        shape="accelerating",
        foveation_share=rng.choice([0, 0.3]),
        period_cv=0.08,
        amplitude_cv=rng.uniform(0.05, 0.15),
        null_deg=null_deg,
        null_width_deg=rng.uniform(10, 20),
        null_gain=rng.uniform(0, 0.4),
    )
    targets = tuple((x, 0) for x in range(-30, 31, rng.choice([3, 5])))
    behaviour = Behaviour(drift_deg=0.2, blinks_per_min=10, targets_deg=targets)
    tracker = Tracker(rng.choice([200, 500]), rng.choice([0.02, 0.05, 0.2]))
    made = simulate(
        oscillation, tracker, duration_s=5 * len(targets), seed=seed, behaviour=behaviour
    )
    return oscillation, nystkit.analyse(made.recording, ["null-zone"])["null-zone"]


def main(first_seed):
    seeds = range(first_seed, first_seed + COUNT)
    inside = [run(seed, np.random.default_rng([seed, 1]).uniform(-12, 12)) for seed in seeds]
    cases = {
        "within 12 deg of straight ahead": inside,
        "at 35 deg, beyond the targets": [run(seed, 35) for seed in seeds[:20]],
        "none": [run(seed, None) for seed in seeds[:20]],
    }
    labels = ("found", "at_edge", "none", None)
    rows = []
    for name, results in cases.items():
        tally = collections.Counter(output.measure("null_zone").label for _, output in results)
        rows.append((name, *(tally[label] for label in labels)))
    print_table(("True null", *labels[:3], "not assessable"), rows)
    rows = []
    for name, field in (("null_position", "null_deg"), ("null_width", "null_width_deg")):
        pairs = [(getattr(o, field), output.measure(name)) for o, output in inside]
        errors = np.abs([m.value - true for true, m in pairs if m.ci])
        covered = np.mean([m.ci[0] <= true <= m.ci[1] for true, m in pairs if m.ci])
        rows.append((name, *np.quantile(errors, [0.5, 0.9, 1]), 100 * covered))
    print_table(
        ("Error in deg", "Median", "Nine in ten", "Worst", "% of intervals that cover"), rows
    )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 7000)
