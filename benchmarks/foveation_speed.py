"""BCEA beside pymovements, and the cost of the simulator, the cleaning and three analysers.

``python -m benchmarks.foveation_speed``
"""

import functools
import math

import numpy as np
import polars as pl
from pymovements.measure.samples import bcea as peer_bcea

from benchmarks.timing import cpu_seconds, print_table
from nystkit import Context, Protocol
from nystkit.pipeline.analysis import run_analyser
from nystkit.pipeline.protocol import make_plan
from nystkit.simulation import EYEFANT, Behaviour, Oscillation, simulate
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


def steps(duration_s):
    """Milliseconds for oblique nystagmus in both eyes, so that all four traces are scored."""
    oscillation = Oscillation(shape="accelerating", foveation_share=0.3, null_deg=8, angle_deg=30)
    targets = tuple((n % 11 * 5 - 25, 0) for n in range(max(3, duration_s // 5)))
    behaviour = Behaviour(blinks_per_min=12, targets_deg=targets)
    make = functools.partial(
        simulate, oscillation, EYEFANT, duration_s=duration_s, seed=1, behaviour=behaviour
    )
    recording, plan = make().recording, make_plan(Protocol(), ["quality", "null-zone"])
    context, repeats = Context(recording, plan.cleaning), 5 if duration_s < 100 else 1
    work = {"simulate": make, "blinks": lambda: Context(recording, plan.cleaning).cleaned}
    outputs = {}
    for name in ("quality", "foveation", "null-zone"):
        work[name] = functools.partial(run_analyser, plan, name, context, outputs)
        outputs[name] = work[name]()
    return {name: round(1000 * cpu_seconds(call, repeats, False)) for name, call in work.items()}


if __name__ == "__main__":
    against_pymovements()
    times = {duration_s: steps(duration_s) for duration_s in (10, 60, 600, 3600)}
    print_table(("Seconds", *times[10]), [(s, *ms.values()) for s, ms in times.items()])
