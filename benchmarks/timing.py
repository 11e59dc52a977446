"""The clock and the table that the benchmarks share."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

RECORDINGS = Path(__file__).resolve().parents[2] / "shared" / "recordings"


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
    start = time.perf_counter()
    with subprocess.Popen([str(word) for word in words], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{words} ended with {os.waitstatus_to_exitcode(status)}")
    peak_mb = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak_mb


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, ready for the docs."""
    for row in (header, ["---"] * len(header), *rows):
        cells = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
    print()
