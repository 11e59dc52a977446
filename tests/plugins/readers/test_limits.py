"""Small files that declare or imply far more than they hold are refused within a cap."""

import gzip
import json
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import edfio
import h5py
import mne
import numpy as np
import pytest
import scipy.io

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are those of Linux")

CAP_BYTES = 2**30
CAP_CPU_S = 60
YEAR_S = 365 * 86_400
# The cap is on what reading adds, since libraries reserve much that they never use.
READ_UNDER_CAP = f"""
import json, re, resource, sys
import h5py, mne.io, nystkit, polars, scipy.io
polars.read_csv(b"a\\n1\\n")
used = 1024 * int(re.search(r"VmData:\\s*(\\d+)", open("/proc/self/status").read())[1])
resource.setrlimit(resource.RLIMIT_DATA, (used + {CAP_BYTES},) * 2)
resource.setrlimit(resource.RLIMIT_CPU, ({CAP_CPU_S},) * 2)
for name, (file, options) in json.load(sys.stdin).items():
    try:
        said = repr(nystkit.read(file, **options))
    except nystkit.NystkitError as error:
        said = error.cause
    print(json.dumps([name, said]), flush=True)
"""
CASES = {}


def case(expected, file_name="file", **options):
    def register(write):
        CASES[write.__name__] = (write, file_name, options, expected)
        return write

    return register


def bids_sidecar(file, text=None):
    keys = {
        "SamplingFrequency": 1000,
        "RecordedEye": "left",
        "PhysioType": "eyetrack",
        "Columns": ["timestamp", "x_coordinate", "y_coordinate"],
        "timestamp": {"Units": "s"},
    } | {name: {"Units": "deg"} for name in ("x_coordinate", "y_coordinate")}
    file.with_name(file.name.replace(".tsv.gz", ".json")).write_text(text or json.dumps(keys))


def edf_with(file, start, text):
    edfio.Edf([edfio.EdfSignal(np.sin(np.arange(400)), 200, label="left_x")]).write(file)
    content = bytearray(file.read_bytes())
    content[start : start + len(text)] = text
    file.write_bytes(content)


PHYSIO = "sub-1_task-a_recording-eye1_physio.tsv.gz"


@case("over the limit")
def text_a_year_apart(file):
    file.write_text(f"time_s,left_x_deg\n0,1\n0.001,1\n0.002,1\n{YEAR_S},2\n")


@case("over the limit")
def text_a_day_at_the_top_rate(file):
    file.write_text("time_s,left_x_deg\n0,1\n0.00002,1\n0.00004,1\n80000,2\n")


@case("over the limit", rate=400)
def counter_that_leaps(file):
    file.write_text("frame,left_x_deg\n0,1\n1,1\n2,1\n3,1\n1000000000000,2\n")


@case("over the limit")
def asc_a_year_apart(file):
    rows = "".join(f"{ms}\t1.0\t1.0\t1.0\t...\n" for ms in (1, 2, 3, 1000 * YEAR_S))
    file.write_text(f"START 1 LEFT SAMPLES\nSAMPLES GAZE LEFT RATE 1000.00\n{rows}")


@case("over the limit", PHYSIO)
def bids_a_year_apart(file):
    bids_sidecar(file)
    file.write_bytes(gzip.compress(f"0\t1\t1\n0.001\t1\t1\n0.002\t1\t1\n{YEAR_S}\t1\t1\n".encode()))


@case("over the limit of 2,000 columns")
def text_on_one_line(file):
    file.write_bytes(b"1," * 400_000)


@case("a line")
def text_with_one_enormous_row(file):
    file.write_bytes(b"time_s,left_x_deg\n" + b"0,1\n" * 1000 + b"1," * 30_000_000 + b"\n")


@case("a line")
def asc_with_one_enormous_row(file):
    file.write_bytes(b"START 1 LEFT SAMPLES\nSAMPLES GAZE LEFT\n" + b"1\t" * 30_000_000 + b"\n")


@case("more lines than", rate=500)
def text_of_empty_lines(file):
    file.write_bytes(b"left_x_deg\n" + b"1\n" * 1000 + b"\n" * 50_000_000 + b"1\n")


@case("over the limit")
def sparse_file(file):
    with file.open("wb") as stream:
        stream.truncate(5 * 2**30)


@case("unpacks past the limit", PHYSIO)
def gzip_of_repeats(file):
    bids_sidecar(file)
    file.write_bytes(gzip.compress(b"0\t0\t0\n" * 2_000_000) * 500)


@case("unpacks past the limit", PHYSIO)
def gzip_of_one_line(file):
    bids_sidecar(file)
    file.write_bytes(gzip.compress(b"0" * 10_000_000) * 500)


@case("nested more than", PHYSIO)
def deep_sidecar(file):
    bids_sidecar(file, '{"a":' * 100_000)
    file.write_bytes(gzip.compress(b"0\t1\t1\n"))


@case("unpacks past the limit")
def matlab_of_zeros(file):
    scipy.io.savemat(file, {}, appendmat=False)
    packed = zlib.compress(struct.pack("<II", 14, 3 * 2**30) + bytes(2**20))
    file.write_bytes(file.read_bytes() + struct.pack("<II", 15, len(packed)) + packed)


@case("damaged")
def matlab_with_a_huge_shape(file):
    scipy.io.savemat(file, {"x": np.ones((3, 5))}, appendmat=False)
    file.write_bytes(file.read_bytes().replace(struct.pack("<2i", 3, 5), b"\xff\xff\xff\x7f" * 2))


@case("nested more than")
def deep_matlab(file):
    value = {"x": np.ones(5)}
    for _ in range(40):
        value = {"a": value}
    scipy.io.savemat(file, value, appendmat=False)


@case("unpacks past the limit")
def hdf5_that_is_all_fill(file):
    with h5py.File(file, "w", userblock_size=512) as hdf5:
        hdf5.create_dataset("left_x", (400_000_000,), "f8", chunks=True)
    with file.open("r+b") as stream:
        stream.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")


@case("damaged or incomplete MATLAB")
def hdf5_cut_short(file):
    hdf5_that_is_all_fill(file)
    file.write_bytes(file.read_bytes()[:900])


@case("damaged or incomplete European", units="deg")
def edf_with_many_records(file):
    edf_with(file, 236, b"99999999")


@case("damaged or incomplete European", units="deg")
def edf_with_long_records(file):
    edf_with(file, 256 + 216, b"99999999")


@case("damaged or incomplete European", units="deg")
def edf_with_many_signals(file):
    edf_with(file, 252, b"9999")


@case("damaged or incomplete FIF", "a_raw.fif", units="deg")
def fif_cut_short(file):
    info = mne.create_info(["left_x"], 200, "misc")
    mne.io.RawArray(np.ones((1, 2000)), info, verbose="error").save(file, verbose="error")
    file.write_bytes(file.read_bytes()[:-3000])


@pytest.fixture(scope="module")
def answers(tmp_path_factory):
    calls = {}
    for name, (write, file_name, options, _) in CASES.items():
        write(file := tmp_path_factory.mktemp(name) / file_name)
        calls[name] = (str(file), options)
    command = [sys.executable, "-c", READ_UNDER_CAP]
    done = subprocess.run(command, input=json.dumps(calls), capture_output=True, text=True)
    for file, _ in calls.values():
        Path(file).unlink()
    return dict(map(json.loads, done.stdout.splitlines())), done.stderr


@pytest.mark.parametrize("name", CASES)
def test_refusal_within_the_cap(answers, name):
    said, stderr = answers
    assert CASES[name][-1] in said.get(name, f"the process died: {stderr[-200:]}")
