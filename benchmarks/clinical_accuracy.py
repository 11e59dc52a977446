"""The clinical measures against the truth, through the default protocol.

python -m benchmarks.clinical_accuracy [FIRST_SEED [COUNT]]

Seeds under 31000 served the development.
"""

import sys

import numpy as np

import nystkit
from benchmarks import cohorts, hard_cohorts
from benchmarks.timing import print_table

WITH_NYSTAGMUS = {  # and how many times COUNT recordings
    cohorts.clinic: 3,
    cohorts.textbook: 1,
    cohorts.broomhead: 1,
    cohorts.extremes: 1,
    cohorts.restless: 1,
    cohorts.aperiodic: 1,
    hard_cohorts.sluggish: 1,
    hard_cohorts.skewed: 1,
    hard_cohorts.riding: 1,
    hard_cohorts.roving: 1,
}
FINDING_ONLY = {cohorts.healthy: 4, cohorts.lookalikes: 4, hard_cohorts.scant: 2}


def measured(cohort, first_seed, count):
    """Each case, and a function that gives its measure of a name."""
    for seed in range(first_seed, first_seed + count):
        case = cohort(seed)
        yield case, nystkit.analyse(case.recording, ["clinical"])["clinical"].measure


def _share(hits):
    return f"{100 * np.mean(hits):.1f}%" if len(hits) else "n/a"


def _errors(results, name, truth):
    """The relative errors. A measure that was not given counts as wholly wrong."""
    return np.array([abs((m(name).value or 0) / getattr(c, truth) - 1) for c, m in results])


def _right(results, name, truth):
    return _share([m(name).label == getattr(c, truth) for c, m in results if getattr(c, truth)])


def _coverage(results, name, truth):
    intervals = [(m(name).ci, truth(case)) for case, m in results if np.isfinite(truth(case))]
    return _share([ci is not None and ci[0] <= true <= ci[1] for ci, true in intervals])


def accuracy(first_seed, count):
    rows, intervals = [], []
    for cohort, times in WITH_NYSTAGMUS.items():
        results = list(measured(cohort, first_seed, times * count))
        frequency = _errors(results, "frequency", "frequency_hz")
        amplitude = _errors(results, "amplitude", "amplitude_deg")
        rows.append(
            [
                cohort.__name__,
                len(results),
                _share([m("nystagmus").label == "present" for _, m in results]),
                *(f"{100 * np.quantile(errors, 0.9):.1f}%" for errors in (frequency, amplitude)),
                _right(results, "waveform", "family"),
                _right(results, "beat_direction", "direction"),
                _right(results, "slow_phase_shape", "shape"),
            ]
        )
        if cohort in (cohorts.clinic, cohorts.extremes):
            truths = {
                "process": (lambda c: c.nominal[0], lambda c: c.nominal[1]),
                "recording": (lambda c: c.frequency_hz, lambda c: c.amplitude_deg),
            }
            intervals += [
                [
                    cohort.__name__,
                    of,
                    _coverage(results, "frequency", f),
                    _coverage(results, "amplitude", a),
                    _coverage(results, "intensity", lambda c, f=f, a=a: f(c) * a(c)),
                ]
                for of, (f, a) in truths.items()
            ]
    errors = ["Frequency error, 9 in 10", "Amplitude error, 9 in 10"]
    print_table(["Cohort", "n", "Present", *errors, "Waveform", "Direction", "Shape"], rows)
    print_table(["Cohort", "Median of the", "Frequency", "Amplitude", "Intensity"], intervals)


def findings(first_seed, count):
    rows = []
    for cohort, times in FINDING_ONLY.items():
        labels = [m("nystagmus").label for _, m in measured(cohort, first_seed, times * count)]
        kinds = ("absent", None, "present")
        shares = (_share([label == kind for label in labels]) for kind in kinds)
        rows.append([cohort.__name__, len(labels), *shares])
    print_table(["Cohort", "n", "Absent", "Not assessable", "Present"], rows)


def main(first_seed=31000, count=100):
    accuracy(first_seed, count)
    findings(first_seed, count)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
