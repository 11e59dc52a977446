"""The clock and the table that the benchmarks share."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

RECORDINGS = Path(__file__).resolve().parents[2] / "shared" / "recordings"
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss)
"""


def cpu_seconds(work: Callable[[], object], repeats: int = 5, warm: bool = True) -> float:
    """The median CPU time of a call, after one untimed call if `warm`."""
    if warm:
        work()
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return statistics.median(times)


def run_command(*words: object) -> tuple[float, float, float]:
    """Run ``nystkit WORDS`` as a user would: wall and CPU seconds, and peak MB. POSIX only."""
    program = Path(sys.executable).with_name("nystkit")
    return run_process(program, *words)


def run_process(*words: object) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds, and the peak MB of the largest process of a command."""
    # A child's peak memory starts from its parent's, so a small process stands between.
    between = [sys.executable, "-c", _MEASURE, *map(str, words)]
    wall, cpu, peak = map(float, subprocess.check_output(between).split())
    return wall, cpu, peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, ready for the docs."""
    for row in (header, ["---"] * len(header), *rows):
        cells = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
    print()
