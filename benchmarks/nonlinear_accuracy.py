"""The four nonlinear analysers against signals of known dynamics, through the whole pipeline."""

import argparse
import collections

import numpy as np
from scipy.io import loadmat

from benchmarks.nonlinear_signals import KINDS, TRACKERS, logistic_map, movement, record
from benchmarks.timing import RECORDINGS, print_table
from nystkit import Protocol, Recording, analyse
from nystkit.simulation import Behaviour, Oscillation, Tracker, simulate
from nystkit_plugins.analysers.upo.orbits import find_orbits
from nystkit_plugins.analysers.upo.surrogates import surrogate_test

OSCILLATIONS = [kind for kind in KINDS if kind != "fixation"]


def drawn(kind, seed, disturbed):
    """A frequency of 0.5 to 5 Hz, and 20 to 60 s of a movement with an SD of 0.6 to 2 deg."""
    rng = np.random.default_rng([seed, 7])
    frequency_hz, duration_s, sd_deg = 0.5 * 10 ** rng.random(), *rng.uniform((20, 0.6), (60, 2))
    return frequency_hz, movement(kind, frequency_hz, duration_s, seed, sd_deg, disturbed)


def value(results, analyser, measure):
    found = results[analyser].measure(measure).value
    return np.nan if found is None else found


def classes_and_frequencies(seeds):
    trackers, rows, right = list(TRACKERS.values()), [], collections.defaultdict(list)
    errors = collections.defaultdict(list)
    for kind, (truth, _) in KINDS.items():
        row = [kind, truth]
        for disturbed in (False, True):
            labels = []
            for seed in seeds:
                frequency_hz, x = drawn(kind, seed, disturbed)
                recording = record(x, *trackers[seed % len(trackers)], seed=seed)
                results = analyse(recording, ["attractor", "fourier"])
                labels.append(results["attractor"].measure("class").label or "not assessable")
                for name, measure in (("fourier", "peak_frequency"), ("upo", "frequency")):
                    error = abs(value(results, name, measure) / frequency_hz - 1)
                    errors[name, truth, disturbed].append(error)
            right[disturbed] += [label == truth for label in labels]
            others = collections.Counter(label for label in labels if label != truth)
            row.append(
                ", ".join([str(labels.count(truth)), *(f"{n} {k}" for k, n in others.items())])
            )
        rows.append(row)
    rows.append(["all", "", *(f"{np.mean(right[d]):.1%}" for d in (False, True))])
    print_table(["signal", "class", f"right of {len(seeds)}", "with drift, shifts, blinks"], rows)
    print_table(
        ["analyser", "disturbed", "limit cycles within 3%", "within 5%", "fixations with a value"],
        [
            (
                name,
                disturbed,
                *(f"{np.mean(np.array(found) <= limit):.1%}" for limit in (0.03, 0.05)),
                int(np.isfinite(errors[name, "fixed_point", disturbed]).sum()),
            )
            for (name, truth, disturbed), found in sorted(errors.items())
            if truth == "limit_cycle"
        ],
    )


def entropies(seeds):
    rows = []
    measures = ("permutation_entropy", "permutation_entropy_as_published")
    for kind in OSCILLATIONS:
        row = [kind]
        for disturbed in (False, True):
            found = []
            for seed, frequency_hz in zip(seeds, np.geomspace(0.5, 5, len(seeds)), strict=True):
                x = movement(kind, frequency_hz, 60, seed, 0.8, disturbed)
                runs = [analyse(record(x, *t, seed=seed), ["entropy"]) for t in TRACKERS.values()]
                found.append([[value(r, "entropy", m) for r in runs] for m in measures])
            ours, published = np.swapaxes(found, 0, 1)
            spread = np.nanmax(np.nanmax(ours, axis=1) - np.nanmin(ours, axis=1))
            row += [f"{np.nanmin(ours):.2f} to {np.nanmax(ours):.2f}", f"{spread:.3f}"]
            row += [int(np.isnan(ours).sum())] if disturbed else []
        rows.append([*row, f"{np.nanmax(np.ptp(published, axis=1)):.2f}"])
    header = ["signal", "entropy", "widest spread", "disturbed", "widest spread", "not assessable"]
    print_table([*header, "widest spread as published"], rows)


def simulated_entropies(seeds):
    """The tracker's effect on nystkit's simulated jerks, with the small saccades of fixation."""
    busy = Behaviour(
        drift_deg=0.5,
        gaze_shifts_per_min=4,
        blinks_per_min=12,
        microsaccades_per_min=40,
        square_wave_jerks_per_min=10,
    )
    trackers, rows = (Tracker(200, 0.01, 0.1), Tracker(1000, 0.3)), []
    for shape, foveation_share in (("linear", 0), ("accelerating", 0.4), ("decelerating", 0.2)):
        differences = []
        for seed, frequency_hz in zip(seeds, np.geomspace(0.5, 5, len(seeds)), strict=True):
            jerk = Oscillation(
                "jerk", frequency_hz, 3, shape=shape, foveation_share=foveation_share
            )
            runs = (simulate(jerk, t, duration_s=60, seed=seed, behaviour=busy) for t in trackers)
            results = (analyse(run.recording, ["entropy"]) for run in runs)
            quiet, noisy = (value(found, "entropy", "permutation_entropy") for found in results)
            differences.append(noisy - quiet)
        rows.append((shape, f"{np.mean(differences):+.3f}", f"{np.abs(differences).max():.3f}"))
    print_table(["slow phase", "noisy less quiet tracker, mean", "largest"], rows)


def orbit_test(seed):
    rng = np.random.default_rng(seed)
    draws = {
        "normal": lambda n: rng.normal(0.3, 0.02, n),
        "skewed": lambda n: rng.lognormal(0, 0.3, n),
        "normal, a break every 8": lambda n: np.where(
            np.arange(n) % 8, rng.normal(2, 0.1, n), np.nan
        ),
    }
    rows = []
    for name, draw in draws.items():
        p = [[surrogate_test(draw(n), seed=s).p_value for s in range(2000)] for n in (20, 60, 200)]
        rows.append([name, *(f"{share:.1%}" for share in np.mean(np.array(p) <= 0.05, axis=1))])
    print_table(["independent intervals, 2,000 runs", "20", "60", "200"], rows)
    for kind in ("jerk", "pendular"):
        runs = (record(drawn(kind, seed + s, False)[1], 500, 0.02, seed=s) for s in range(300))
        p = np.array([value(analyse(run, ["upo"]), "upo", "p_value") for run in runs])
        print(f"Recorded {kind} with independent cycles: {np.mean(p <= 0.05):.1%} of 300 runs.")
    found = [find_orbits(logistic_map(201, start=s))[0][0] for s in rng.uniform(0.1, 0.9, 200)]
    hits = sum(abs(o.period_s - (1 - 1 / 3.92)) <= 0.01 and o.p_value <= 0.01 for o in found)
    print(f"Logistic map: the fixed point within 0.01, at p <= 0.01, in {hits} of 200 runs.\n")


def real_recording():
    x = loadmat(RECORDINGS / "infantile-jerk" / "ts_example.mat")["ts"].ravel()
    recording = Recording.from_arrays(sampling_rate_hz=200, units="deg", left_x=x)
    table = analyse(recording, ["fourier", "attractor", "entropy"]).measures
    rows = table.select("analyser", "measure", "value", "label", "reason").rows()
    print_table(["analyser", "measure", "value"], [(a, m, v or c or r) for a, m, v, c, r in rows])
    sweep = []
    for threshold in (30, 45, 60, 75):
        protocol = Protocol(analysers={"upo": {"signal": "velocity", "threshold": threshold}})
        sweep.append((threshold, value(analyse(recording, protocol=protocol), "upo", "period")))
    print_table(["threshold (deg/s)", "period (s)"], sweep)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-seed", type=int, default=7000, help="Most tuning used lower ones.")
    parser.add_argument("--runs", type=int, default=48, help="For each kind of signal.")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.runs)
    classes_and_frequencies(seeds)
    entropies(seeds[:5])
    simulated_entropies(seeds[:12])
    orbit_test(options.first_seed)
    if RECORDINGS.is_dir():
        real_recording()


if __name__ == "__main__":
    main()
