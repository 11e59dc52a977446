"""Times finding, writing and reading BIDS recordings: ``python -m benchmarks.bids``."""

import functools
import gzip
import json
import tempfile
import warnings
from pathlib import Path

import attrs
import numpy as np
import pandas as pd
import polars as pl
import pymovements
from bids import BIDSLayout

from benchmarks.timing import cpu_seconds, print_table
from nystkit import Entities
from nystkit.bids import find_recordings, read_recording, write_recording
from nystkit.simulation import Behaviour, Oscillation, Tracker, simulate

TRACKER = Tracker(1000, resolution_deg=0.001, eyes=("left", "right"), axes=("x", "y"))
RECORDINGS = 1000


def columns_of(file):
    return json.loads(file.with_suffix("").with_suffix(".json").read_text())["Columns"]


def polars_options(file):
    schema = dict.fromkeys(columns_of(file), pl.Float64)
    return {"separator": "\t", "has_header": False, "null_values": "n/a", "schema": schema}


def with_pymovements(files):
    for file in files:
        pymovements.gaze.from_csv(
            file,
            time_column="timestamp",
            time_unit="s",
            position_columns=["x_coordinate", "y_coordinate"],
            read_csv_kwargs=polars_options(file),
        )


def with_polars(files):
    return [pl.read_csv(file, **polars_options(file)) for file in files]


def write_with_pandas(recording, folder):
    for eye in recording.eyes:
        table = pd.DataFrame({"t": recording.times_s} | {a: recording.trace(eye, a) for a in "xy"})
        with gzip.open(folder / f"{eye}.tsv.gz", "wt", compresslevel=1) as stream:
            table.to_csv(stream, sep="\t", na_rep="n/a", header=False, index=False)


def times_ms(recording, folder):
    root, repeats = folder / "raw", 7 if recording.duration_s < 100 else 3
    write = functools.partial(write_recording, recording, root, Entities("01"), overwrite=True)
    stored = write()
    indexed = BIDSLayout(root).get(suffix="physio", extension=".tsv.gz")
    works = [
        lambda: read_recording(stored),
        lambda: with_pymovements(stored.physio),
        lambda: [file.get_df() for file in indexed],
        lambda: with_polars(stored.physio),
        write,
    ]
    times = [cpu_seconds(work, repeats) for work in works]
    times.append(cpu_seconds(lambda: write_with_pandas(recording, folder), 1, warm=False))
    return [round(1000 * seconds, 1) for seconds in times]


def main():
    warnings.simplefilter("ignore")
    behaviour = Behaviour(blinks_per_min=10, drift_deg=1)
    rows = []
    for duration_s in (10, 60, 600, 3600):
        made = simulate(Oscillation(), TRACKER, duration_s=duration_s, seed=1, behaviour=behaviour)
        with tempfile.TemporaryDirectory() as folder:
            read, *peers, bare, write, pandas = times_ms(made.recording, Path(folder))
        figures = (read, *peers, bare, write, pandas)
        rows.append((duration_s, *(f"{ms:.0f}" for ms in figures), min(peers) / read))
    readers = ["Read (ms)", "pymovements", "pybids", "polars alone"]
    print_table(["Length (s)", *readers, "Write (ms)", "pandas", "Fastest peer / read"], rows)

    small = attrs.evolve(made.recording, channels=dict.fromkeys(["left_x", "right_x"], np.zeros(9)))
    small = attrs.evolve(small, events=small.events[:1])
    with tempfile.TemporaryDirectory() as root:
        for number in range(RECORDINGS):
            write_recording(small, root, Entities(str(number // 4), str(number % 4)))
        seconds = cpu_seconds(lambda: [stored.inputs for stored in find_recordings(root)])
    print_table(
        ["Recordings", "Find, with inputs (ms each)"], [(RECORDINGS, 1000 * seconds / RECORDINGS)]
    )


if __name__ == "__main__":
    main()
