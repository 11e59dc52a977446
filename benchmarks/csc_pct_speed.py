"""CSC-PCT against alphacsc and prox_tv, and by length: ``python -m benchmarks.csc_pct_speed``.

With the argument ``lengths`` it leaves out the reference solver.
"""

import functools
import sys
import time
import tracemalloc

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.csc_pct_signals import atom_rho, error, irregular_signal, paper_signal, rho
from benchmarks.timing import cpu_seconds, print_table
from nystkit_plugins.analysers.csc_pct import PublishedParameters, fit, fit_published
from nystkit_plugins.analysers.csc_pct_reference.solver import reference_solver

SEEDS = range(1000, 1016)
TREND_WEIGHT_DEG = 50


def published(signal, solver):
    parameters = PublishedParameters(
        atom_length_s=1.5 * signal.period_s, trend_weight=TREND_WEIGHT_DEG
    )
    start = time.process_time()
    solution = fit_published(signal.x, signal.sampling_rate_hz, parameters, solver=solver)
    seconds = time.process_time() - start
    shape = atom_rho(signal.waveform, solution.atoms[0])
    return solution.objective[-1], (seconds, shape, error(signal, solution.nystagmus))


def against_reference():
    reference, found, excess = reference_solver(), [], []
    for solver in (reference, None):
        published(paper_signal(0, duration_s=2), solver)
    for signal in map(paper_signal, SEEDS):
        theirs, their_row = published(signal, reference)
        ours, our_row = published(signal, None)
        excess.append(100 * (ours / theirs - 1))
        default = functools.partial(fit, signal.x, signal.sampling_rate_hz)
        model = default()
        shape = rho(signal.waveform, model.waveform)
        row = cpu_seconds(default, 3, warm=False), shape, error(signal, model.nystagmus)
        found.append([their_row, our_row, row])
    medians = np.median(found, axis=0)
    names = ("Reference (`lgcd`)", "Algorithm 1", "Default fit")
    print_table(
        ["Solver", "CPU (s)", "Speed-up", "rho", "Error"],
        [
            [name, seconds, f"{medians[0, 0] / seconds:.0f}x", f"{shape:.4f}", wrong]
            for name, (seconds, shape, wrong) in zip(names, medians, strict=True)
        ],
    )
    print(f"Our objective over the reference's: {min(excess):+.4f}% to {max(excess):+.4f}%\n")


def by_length():
    rows = []
    for duration_s in (6, 60, 600, 3600):
        signal = irregular_signal(1001, 4.0, duration_s)
        work = functools.partial(fit, signal.x, signal.sampling_rate_hz)
        seconds = cpu_seconds(work, 5 if duration_s < 600 else 1, warm=duration_s < 600)
        tracemalloc.start()
        work()
        rows.append([duration_s, seconds, tracemalloc.get_traced_memory()[1] / 2**20])
        tracemalloc.stop()
    print_table(["Length (s)", "CPU (s)", "Peak memory (MiB)"], rows)


if __name__ == "__main__":
    with threadpool_limits(1):
        if sys.argv[1:] != ["lengths"]:
            against_reference()
        by_length()
