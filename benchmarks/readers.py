"""Time the text, MATLAB and EyeLink readers beside their fastest peers.

Run ``python -m benchmarks.readers [SECONDS ...]``. Each file is binocular, at 1000 Hz. Ours is the
whole of `nystkit.read`; pandas and scipy only parse, and make no time grid.
"""

import sys
import tempfile
import warnings
from pathlib import Path

import mne
import numpy as np
import pandas as pd
import polars as pl
import pymovements
import scipy.io

import nystkit
from benchmarks.timing import cpu_seconds, print_table

NAMES = ["left_x_deg", "left_y_deg", "right_x_deg", "right_y_deg"]
SLOW_PEERS_UP_TO_S = 600
ASC_HEADER = """** DATE: Wed Aug 20 07:31:15 2014
** TYPE: EDF_FILE BINARY EVENT SAMPLE TAGGED
** VERSION: EYELINK II 1
** SOURCE: EYELINK CL
** EYELINK II CL v5.03 Jul  3 2014
**
MSG\t999990 DISPLAY_COORDS 0 0 1023 767
MSG\t999999 RECCFG CR 1000 2 1 LR
MSG\t999999 GAZE_COORDS 0.00 0.00 1023.00 767.00
START\t1000000 \tLEFT\tRIGHT\tSAMPLES\tEVENTS
PRESCALER\t1
VPRESCALER\t1
PUPIL\tAREA
EVENTS\tGAZE\tLEFT\tRIGHT\tRATE\t1000.00\tTRACKING\tCR\tFILTER\t2
SAMPLES\tGAZE\tLEFT\tRIGHT\tRATE\t1000.00\tTRACKING\tCR\tFILTER\t2
"""


def positions(count):
    noise = np.random.default_rng(0).normal(0, 0.05, (4, count))
    return (3 * np.sin(np.arange(count) / 40) + noise).round(4)


def write_asc(file, count):
    """Rows as the converter writes them, with four fixations a second and a blink every five."""
    with file.open("w") as stream:
        stream.write(ASC_HEADER)
        for i, (a, b, c, d) in enumerate((500 + 35 * positions(count)).T.tolist()):
            t = 1_000_000 + i
            if i % 5000 >= 4900:
                stream.write(f"{t}" + "\t   .\t   .\t    0.0" * 2 + "\t.....\n")
            else:
                stream.write(
                    f"{t}\t{a:7.1f}\t{b:7.1f}\t  900.0\t{c:7.1f}\t{d:7.1f}\t  910.0\t.....\n"
                )
            for eye in "LR" if i % 250 == 249 else "":
                stream.write(f"EFIX {eye}   {t - 249}\t{t}\t250\t  500.0\t  500.0\t    900\n")
                if i % 5000 == 4999:
                    stream.write(f"EBLINK {eye} {t - 99}\t{t}\t100\n")
                stream.write(f"SFIX {eye}   {t + 1}\n")
        stream.write(f"END\t{1_000_000 + count} \tSAMPLES\tEVENTS\tRES\t  35.00\t  35.00\n")


def cases(folder, seconds):
    count = 1000 * seconds
    columns = {"time_ms": np.arange(count)} | dict(zip(NAMES, positions(count), strict=True))
    asc, csv, european, mat = (folder / name for name in ("a.asc", "a.csv", "b.csv", "a.mat"))
    write_asc(asc, count)
    pl.DataFrame(columns).write_csv(csv)
    pl.DataFrame(columns).write_csv(european, separator=";", decimal_comma=True)
    scipy.io.savemat(mat, columns, do_compression=True)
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
