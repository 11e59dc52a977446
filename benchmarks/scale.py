"""A study at scale: the gain from a second worker, the cost of a repeat run, and peak memory.

    python -m benchmarks.scale [RECORDINGS]

Each recording is 60 s of one eye at 200 Hz, with its own seed. Runs go through the command line
with the default protocol and reports, and are timed by the wall clock: use an idle machine.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.timing import print_table, run_command
from nystkit import Entities
from nystkit.bids import write_recording
from nystkit.simulation import Oscillation, Tracker, simulate


def add_recordings(root, indices):
    for index in indices:
        rng = np.random.default_rng(index)
        oscillation = Oscillation(frequency_hz=rng.uniform(2, 5), amplitude_deg=rng.uniform(2, 8))
        made = simulate(oscillation, Tracker(sampling_rate_hz=200), duration_s=60, seed=index)
        write_recording(made.recording, root, Entities(f"{index:04}"))


def main(count):
    with tempfile.TemporaryDirectory() as folder:
        raw, out = Path(folder, "raw"), Path(folder)
        few = count // 10
        add_recordings(raw, range(few))
        run_command("run", raw, out / "warm", "participant", "--participant-label", "0000")
        runs = {f"{few} recordings, one worker": run_command("run", raw, out / "few")}
        add_recordings(raw, range(few, count))
        runs[f"{count}, one worker"] = one = run_command("run", raw, out / "one")
        runs[f"{count}, two workers"] = two = run_command("run", raw, out / "two", "--jobs", 2)
        runs[f"{count}, nothing changed"] = again = run_command(
            "run", raw, out / "two", "--jobs", 2
        )
        tables = [(out / name / "measures.tsv").read_bytes() for name in ("one", "two")]
    rows = [(name, f"{wall:.1f}", f"{peak:.0f}") for name, (wall, _, peak) in runs.items()]
    print_table(["Run", "Wall time (s)", "Largest process (MB)"], rows)
    print(f"Two workers: {one[0] / two[0]:.2f}x. The same table: {tables[0] == tables[1]}.")
    print(f"Nothing changed: {again[0] / two[0]:.1%} of the run with two workers.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
