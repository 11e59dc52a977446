import struct
import zlib

import h5py
import numpy as np
import pytest
import scipy.io
from numpy.testing import assert_array_equal

import nystkit
from nystkit import InputError

X = np.sin(np.arange(50.0))
OPTIONS = {"rate": 200, "units": "deg"}


@pytest.mark.parametrize("compressed", [False, True])
@pytest.mark.parametrize(
    ("variables", "column"),
    [
        ({"ts": X}, "ts"),
        ({"ts": X[:, None], "note": "text", "z": 1j * X, "none": []}, "ts"),
        ({"m": np.column_stack([0 * X, X])}, "m:2"),
        ({"m": np.vstack([0 * X, X])}, "m(:,2)"),
        ({"a": {"b": {"c": X}}}, "a.b.c"),
        ({"trials": np.array([{"x": 0 * X}, {"x": X}])}, "trials(2).x"),
        (
            {"Data": np.column_stack([X, 0 * X]), "DataNames": np.array(["Col", "Row"], "O")},
            "Data:Col",
        ),
    ],
)
def test_signals_are_found_by_their_matlab_names(tmp_path, variables, column, compressed):
    scipy.io.savemat(tmp_path / "f.mat", variables, do_compression=compressed)
    recording = nystkit.read(tmp_path / "f.mat", channels={"left_x": column}, **OPTIONS)
    assert_array_equal(recording.trace("left", "x"), X)


def test_names_within_a_struct_speak_for_themselves(tmp_path):
    scipy.io.savemat(tmp_path / "f.mat", {"data": {"right_y_deg": np.int16(99 * X), "Fs": 250}})
    recording = nystkit.read(tmp_path / "f.mat")
    assert (recording.sampling_rate_hz, recording.units) == (250, "deg")
    assert_array_equal(recording.trace("right", "y"), np.int16(99 * X))


def save_v73(file, fill):
    with h5py.File(file, "w", userblock_size=512) as content:
        fill(content)
    with file.open("r+b") as stream:
        stream.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")
    return file


def test_v73(tmp_path):
    def fill(file):
        file["ET/pos"] = np.vstack([np.arange(50) * 5, X])
        file["ET/fs"] = [[200.0]]
        for name in ("t", "left_x"):
            file[f"#refs#/{name}"] = np.array([[ord(c)] for c in name], np.uint16)
            file[f"#refs#/{name}"].attrs["MATLAB_class"] = np.bytes_("char")
        links = [[file["#refs#/t"].ref], [file["#refs#/left_x"].ref]]
        file.create_dataset("ET/labels", data=links, dtype=h5py.ref_dtype)

    recording = nystkit.read(save_v73(tmp_path / "f.mat", fill), units="deg")
    assert recording.metadata["MeasuredSamplingFrequency"] == 200
    assert_array_equal(recording.trace("left", "x"), X)


@pytest.mark.parametrize(
    "fill",
    [
        lambda file: file.create_dataset("x", (10**6, 10**6), "f8", chunks=(10, 10)),
        lambda file: file.create_group("a").__setitem__("loop", file["a"]),
    ],
    ids=["size", "nesting"],
)
def test_v73_past_the_limits(tmp_path, fill):
    with pytest.raises(InputError, match="past the limit"):
        nystkit.read(save_v73(tmp_path / "f.mat", fill))


def test_v5_past_the_limits(tmp_path):
    nested = X
    for _ in range(40):
        nested = {"a": nested}
    scipy.io.savemat(tmp_path / "f.mat", nested)
    with pytest.raises(InputError, match="nested more than"):
        nystkit.read(tmp_path / "f.mat")
    packed = zlib.compress(struct.pack("<II", 14, 2**32 - 8) + bytes(100))
    header = (tmp_path / "f.mat").read_bytes()[:128]
    (tmp_path / "f.mat").write_bytes(header + struct.pack("<II", 15, len(packed)) + packed)
    with pytest.raises(InputError, match="unpacks past the limit"):
        nystkit.read(tmp_path / "f.mat")
