"""BCEA beside pymovements.

``python -m benchmarks.bcea``
"""

import functools
import math

import numpy as np
import polars as pl
from pymovements.measure.samples import bcea as peer_bcea

from benchmarks.timing import cpu_seconds, print_table
from nystkit_plugins.analysers.foveation.bcea import bcea


def against_pymovements():
    rows = []
    for count in (10_000, 60_000, 600_000, 3_600_000):
        positions = np.random.default_rng(0).normal(size=(count, 2)) @ [[1, 0.4], [0, 0.5]]
        x, y = positions.T.copy()
        frame = pl.DataFrame({"position": pl.Series(positions).arr.to_list()})
        ours = functools.partial(bcea, x, y)
        theirs = functools.partial(frame.select, peer_bcea(confidence=68.27))
        assert math.isclose(ours(), theirs().item(), rel_tol=1e-9)
        our_s, their_s = cpu_seconds(ours, 15), cpu_seconds(theirs, 15)
        rows.append((count, 1000 * our_s, 1000 * their_s, their_s / our_s))
    print_table(("Samples", "BCEA (ms)", "pymovements (ms)", "Ratio"), rows)


if __name__ == "__main__":
    against_pymovements()
