"""Damaged files end in a recording or in an error that one of our own checks worded."""

import io

import numpy as np
import pytest
import scipy.io
from hypothesis import given, settings
from hypothesis import strategies as st

import nystkit

PIECES = [b"", b"\n", b"\t", b",", b";", b" ", b'"', b".", b"-", b"\0", b"\xff", b"#", b"x", b"0"]
PIECES += [
    b"9" * 25,
    b"1e308",
    b"nan",
    b"-777",
    b"\nEND\n",
    b"\nSTART 1 LEFT RIGHT\n",
    b"<Time><a>",
]
EDITS = st.lists(
    st.tuples(
        st.floats(0, 1),
        st.sampled_from([0, 1, 4, 30, 10**6]),
        st.sampled_from(PIECES) | st.binary(min_size=1, max_size=4),
    ),
    min_size=1,
    max_size=4,
)
SIGNS = {f"{eye}_{axis}": 1 for eye in ("left", "right") for axis in ("x", "y", "torsion")}


def sound_files(formats):
    matlab = io.BytesIO()
    cells = np.array(["a", np.ones(2)], "O")
    scipy.io.savemat(matlab, {"s": {"left_x_deg": np.arange(4.0), "fs": 9, "c": cells}})
    log = "MSG\t1001 GAZE_COORDS 0 0 9 9\nEBLINK L 1002 1004 2\n"
    texts = {
        "text": "A\ntime_s,left_x_deg\n" + "".join(f"{i / 100},{i % 7}.5\n" for i in range(12)),
        "eyelink": log + formats.asc_block(count=6) + formats.asc_block(1100, 6, "LEFT\tRIGHT"),
        "eyefant": formats.eyefant(12),
        "chronos": formats.chronos(formats.chronos_rows(12)),
        "tobii": formats.tobii(22),
        "neon": formats.neon(45),
        "openiris": formats.openiris(32),
        "ics-impulse": formats.ics(12),
    }
    return {name: text.encode() for name, text in texts.items()} | {"matlab": matlab.getvalue()}


def read_damaged(file, reader, content, edits):
    for place, length, piece in edits:
        at = int(place * len(content))
        # Most damage to a binary file's structure needs its bytes to stay in place.
        content = (
            content[:at] + piece + content[at + (len(piece) if reader == "matlab" else length) :]
        )
    file.write_bytes(content)
    options = {
        "eyefant": {"units": "deg", "channels": {"left_x": 3}},
        "chronos": {"rate": 200, "profile": {"signs": SIGNS}},
        "openiris": {"profile": {"signs": SIGNS}},
        "ics-impulse": {"profile": {"signs": SIGNS}},
    }
    try:
        assert nystkit.read(file, reader=reader, **options.get(reader, {})).sample_count
    except nystkit.InputError as error:
        assert error.file == file
        assert "the reader failed" not in error.cause


@pytest.mark.parametrize(
    "reader",
    ["text", "eyelink", "eyefant", "chronos", "tobii", "neon", "openiris", "ics-impulse", "matlab"],
)
def test_damaged_files(formats, tmp_path, reader):
    content = sound_files(formats)[reader]

    @settings(max_examples=40)
    @given(EDITS)
    def check(edits):
        read_damaged(tmp_path / "file", reader, content, edits)

    check()
