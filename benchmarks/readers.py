"""Time the text, MATLAB and EyeLink readers beside their fastest peers.

Run ``python -m benchmarks.readers [SECONDS ...]``. Each file is binocular, at 1000 Hz. Ours is the
whole of `nystkit.read`; pandas and scipy only parse, and make no time grid.
"""

import sys
import tempfile
import warnings
from pathlib import Path

import mne
import pandas as pd
import pymovements
import scipy.io

import nystkit
from benchmarks.timing import cpu_seconds, print_table
from benchmarks.tracker_files import TRACES, movement, text, write_all

NAMES = [f"{trace}_deg" for trace in TRACES]
SLOW_PEERS_UP_TO_S = 600


def cases(folder, seconds):
    csv, mat, asc = (f for _, f, _ in write_all(folder, seconds, ["text", "matlab", "eyelink"]))
    european = folder / "european.csv"
    text(european, movement(seconds), separator=";", decimal_comma=True)
    eyelink_peers = {
        "MNE": lambda: mne.io.read_raw_eyelink(asc, verbose="error"),
        "pymovements": lambda: pymovements.gaze.from_asc(asc),
    }
    yield "EyeLink .asc", asc, eyelink_peers if seconds <= SLOW_PEERS_UP_TO_S else {}
    gaze = {"time_column": "time_ms", "time_unit": "ms", "position_columns": NAMES}
    text_peers = {
        "pymovements": lambda: pymovements.gaze.from_csv(csv, **gaze),
        "pandas": lambda: pd.read_csv(csv),
    }
    yield "CSV", csv, text_peers
    yield (
        "CSV, decimal commas",
        european,
        {"pandas": lambda: pd.read_csv(european, sep=";", decimal=",")},
    )
    yield "MATLAB v7", mat, {"scipy": lambda: scipy.io.loadmat(mat)}


def rows(lengths_s):
    for seconds in lengths_s:
        with tempfile.TemporaryDirectory() as folder:
            for label, file, peers in cases(Path(folder), seconds):
                ours = cpu_seconds(lambda file=file: nystkit.read(file), repeats=3)
                once = file.suffix == ".asc" and seconds > 60
                times = {
                    n: cpu_seconds(p, 1 if once else 3, warm=not once) for n, p in peers.items()
                }
                listed = ", ".join(f"{name} {time:.3g}" for name, time in times.items())
                yield label, seconds, ours, listed, min(times.values()) / ours if times else ""


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    header = ["File", "Length (s)", "nystkit (s)", "Peers (s)", "Fastest peer / nystkit"]
    print_table(header, rows([int(s) for s in sys.argv[1:]] or [10, 60, 600, 3600]))
