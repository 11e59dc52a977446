"""The entropy and orbit kernels beside their peers, and sliding entropy against length."""

import antropy
import numpy as np
import ordpy

from benchmarks import upo_oracle
from benchmarks.nonlinear_signals import movement, record
from benchmarks.timing import cpu_seconds, print_table
from nystkit_plugins.analysers.entropy.ordinal import (
    ordinal_patterns,
    permutation_entropy,
    sliding_entropy,
)
from nystkit_plugins.analysers.upo.surrogates import surrogate_test

WINDOW = 5040


def all_windows(x, window=WINDOW):
    return sliding_entropy(ordinal_patterns(x), 7, window - 6)


def peer_rows():
    x = record(movement("sine", 1.41, 60, 0)).trace("left", "x").copy()
    starts = range(len(x) - WINDOW + 1)
    peer = cpu_seconds(lambda: [antropy.perm_entropy(x[i : i + WINDOW], 7) for i in starts], 1)
    yield "all windows of 60 s at 200 Hz", "antropy", peer, cpu_seconds(lambda: all_windows(x), 51)
    noise = np.random.default_rng(0).standard_normal(WINDOW)
    for name, one in (("an oscillation", x[:WINDOW]), ("white noise", noise)):
        peers = {
            "antropy": cpu_seconds(lambda one=one: antropy.perm_entropy(one, 7), 201),
            "ordpy": cpu_seconds(lambda one=one: ordpy.permutation_entropy(one, dx=7)),
        }
        faster = min(peers, key=peers.get)
        ours = cpu_seconds(lambda one=one: permutation_entropy(one), 201)
        yield f"one window of {name}", faster, peers[faster], ours
    for count in (45, 200, 2000):
        q = np.random.default_rng(count).normal(0.3, 0.02, count)
        peer = cpu_seconds(lambda q=q: upo_oracle.p_value(q), 11)
        ours = cpu_seconds(lambda q=q: surrogate_test(q), 51)
        yield f"orbit test, {count} intervals, 999 surrogates", "numpy", peer, ours


def main():
    print_table(
        ["work", "peer", "peer (ms)", "nystkit (ms)", "ratio"],
        [(w, p, 1000 * a, 1000 * b, f"{a / b:.1f}x") for w, p, a, b in peer_rows()],
    )
    x = np.random.default_rng(0).standard_normal(3_600_000)
    print_table(
        ["samples", "window", "sliding entropy (ms)"],
        [
            (n, w, 1000 * cpu_seconds(lambda n=n, w=w: all_windows(x[:n], w)))
            for n in (360_000, 3_600_000)
            for w in (504, 5040, 50_400)
        ],
    )


if __name__ == "__main__":
    main()
