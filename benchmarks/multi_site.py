"""A simulated study at several sites: what pooling recovers, and what it costs.

``python -m benchmarks.multi_site`` gives the accuracy, and with ``speed`` the timings.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import attrs
import numpy as np
import polars as pl

import nystkit
from benchmarks.timing import cpu_seconds, print_table, run_command
from nystkit.bids import write_recording
from nystkit.comparison.effects import compare_means
from nystkit.simulation import CHRONOS, EYEFANT, IRIS_6500, Behaviour, Oscillation, simulate

TRACKERS = {"EyeFant": EYEFANT, "IRIS": IRIS_6500, "Chronos": CHRONOS}
SITE_BOUNDS = (
    ("frequency", "percent_change", 2),
    ("amplitude", "percent_change", 5),
    ("permutation_entropy", "difference", 0.03),
)


def _patient(rng):
    return Oscillation(
        str(rng.choice(["jerk", "jerk", "pendular"])),
        rng.uniform(2, 6),
        rng.uniform(2, 10),
        direction=int(rng.choice([-1, 1])),
        shape=str(rng.choice(["linear", "accelerating", "decelerating"])),
    )


def accuracy(folder, patients=10):
    """The same patients visit every site, and their eyes move anew each time."""
    behaviour = Behaviour(drift_deg=0.5, gaze_shifts_per_min=4, blinks_per_min=10)
    seeds = iter(range(7000, 8000))
    for site, tracker in TRACKERS.items():
        rng = np.random.default_rng(2027)
        tracker = attrs.evolve(tracker, axes=("x",))
        for subject in range(patients):
            before = _patient(rng)
            after = attrs.evolve(before, amplitude_deg=0.75 * before.amplitude_deg)
            for session, oscillation in (("pre", before), ("post", after)):
                made = simulate(
                    oscillation, tracker, duration_s=30, seed=next(seeds), behaviour=behaviour
                )
                write_recording(
                    made.recording, folder / site, nystkit.Entities(str(subject), session)
                )
        nystkit.share(folder / site, folder / f"{site}.zip", site=site, key=folder / f"{site}.key")
    nystkit.merge(sorted(folder.glob("*.zip")), folder / "pool")
    out = folder / "out"
    run_command(
        "run",
        folder / "pool",
        out,
        "--analyser",
        "clinical",
        "--analyser",
        "entropy",
        "--no-report",
    )
    (fall,) = nystkit.compare(out, "session", measures=["intensity"]).effects.to_dicts()
    interval = "{percent_change:.1f}% ({percent_change_low:.1f} to {percent_change_high:.1f})"
    rows = [("change in intensity", "-25%", interval.format(**fall))]
    sites = nystkit.compare(out, "site").effects
    for measure, column, bound in SITE_BOUNDS:
        unit = "%" if column == "percent_change" else ""
        largest = sites.filter(measure=measure)[column].abs().max()
        rows.append(
            (f"largest site effect in {measure}", f"under {bound}{unit}", f"{largest:.2g}{unit}")
        )
    print_table(("What", "Target", "Found"), rows)


def coverage(studies=4000):
    """How often the intervals hold a true 25% fall, with skewed values as intensities have."""
    rng, rows = np.random.default_rng(2028), []
    for paired in (True, False):
        for count in (3, 10, 30):
            held = np.zeros(2)
            for _ in range(studies):
                a, other = rng.lognormal(-0.125, 0.5, (2, count))  # The mean is 1.
                b = 0.75 * (a * rng.lognormal(-0.02, 0.2, count) if paired else other)
                effect = compare_means(a, b, paired=paired)
                for i, (found, truth) in enumerate(
                    ((effect.difference, -0.25), (effect.percent_change, -25))
                ):
                    held[i] += found.low is None or found.low <= truth <= found.high
            rows.append(
                ("paired" if paired else "two groups", count, *(f"{h / studies:.1%}" for h in held))
            )
    print_table(("Design", "Participants", "Difference", "Per cent change"), rows)


def speed(folder):
    rows = []
    for count, duration_s in ((1, 10), (20, 60), (1, 600), (1, 3600)):
        raw, bundle, pool = (
            folder / f"{count}-{duration_s}-{name}" for name in ("raw", "b", "pool")
        )
        recording = simulate(Oscillation(), EYEFANT, duration_s=duration_s, seed=0).recording
        for subject in range(count):
            write_recording(recording, raw, nystkit.Entities(str(subject)))
        costs = (
            run_command("share", raw, bundle, "--site", "A", "--key", folder / "key"),
            run_command("merge", bundle, pool),
        )
        rows.append(
            (f"{count} of {duration_s} s", *(f"{cpu:.1f} s, {mb:.0f} MB" for _, cpu, mb in costs))
        )
    print_table(("Recordings", "share", "merge"), rows)

    raw, out, rows = folder / "raw", folder / "out", []
    recording = simulate(Oscillation(angle_deg=30), IRIS_6500, duration_s=20, seed=0).recording
    write_recording(recording, raw, nystkit.Entities("0", "pre"))
    run_command("run", raw, out, "--no-report")
    shutil.rmtree(raw)  # The copies below have no raw files to be checked against.
    one, rng = (
        pl.read_csv(
            out / "measures.tsv", separator="\t", null_values="n/a", infer_schema_length=None
        ),
        np.random.default_rng(0),
    )
    for count in (20, 1000):
        copies = pl.concat(
            one.with_columns(
                participant_id=pl.lit(f"sub-{i // 2}"),
                session=pl.lit(("pre", "post")[i % 2]),
                value=pl.col("value") * rng.normal(1, 0.1),
            )
            for i in range(count)
        )
        copies.write_csv(out / "measures.tsv", separator="\t", null_value="n/a")
        rows.append((count, f"{cpu_seconds(lambda: nystkit.compare(out, 'session'), 1):.2f} s"))
    print_table(("Recordings", "compare"), rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        if sys.argv[1:] == ["speed"]:
            speed(Path(scratch))
        else:
            accuracy(Path(scratch))
            coverage()
