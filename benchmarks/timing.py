"""The clock and the table that the benchmarks share."""

import statistics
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


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, ready for the docs."""
    for row in (header, ["---"] * len(header), *rows):
        cells = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
    print()
