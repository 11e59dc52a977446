"""What a user states with the options alone opens a file, and never opens it wrongly."""

import re
import shlex

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import nystkit
from nystkit import InputError

SMI = "Time [ms],L POR X [px],L POR Y [px]\n" + "".join(f"{2 * i},5,{i}\n" for i in range(9))


def chronos(formats, eye, shift=0):
    rows = [[frame, x + shift, *rest] for frame, x, *rest in formats.chronos_rows()]
    return formats.chronos(rows, eye)


@pytest.mark.parametrize("kind", ["chronos", "openiris", "ics", "smi"])
def test_the_options_that_an_error_spells_out_open_the_file(cli, formats, saved, tmp_path, kind):
    texts = {"chronos": chronos(formats, 2), "openiris": formats.openiris(), "ics": formats.ics()}
    call = ["import", saved(texts.get(kind, SMI)), tmp_path / "raw", "--subject", "1"]
    call += ["--rate", 200] * (kind == "chronos")
    refused = cli(*call)
    assert refused.exit_code == 1
    options = shlex.split(re.search(r"give (--channel .*?); if not", refused.stderr)[1])
    assert cli(*call, *options).exit_code == 0


def test_chronos_column_numbers_are_those_of_the_file_that_is_opened(formats, saved):
    saved(chronos(formats, 2), "a_L.dat")
    right = saved(chronos(formats, 1, shift=10), "a_R.dat")
    x = nystkit.read(right, rate=200, channels={"right_x": 2}).trace("right", "x")
    assert_array_equal(x, formats.movement(np.arange(200) / 200)[0] + 10)


def test_a_channel_gives_the_eye_that_a_chronos_header_lacks(formats, saved):
    file = saved(chronos(formats, "?"))
    with pytest.raises(InputError, match="does not show which eye"):
        nystkit.read(file, rate=200)
    assert nystkit.read(file, rate=200, channels={"right_y": "y"}).traces == (("right", "y"),)


def test_eyefant_stamps_that_contradict_its_usual_rate_need_the_rate(formats, saved):
    text = re.sub(r"(?m)^(\d+),0\t", lambda m: f"{2 * int(m[1])}\t", formats.eyefant())
    options = {"units": "deg", "channels": {"left_x": "HL"}}
    with pytest.raises(InputError, match=r"--rate.*steps by 2 "):
        nystkit.read(saved(text), **options)
    assert nystkit.read(saved(text), rate=500, **options).duration_s == 0.4


@pytest.mark.parametrize(
    ("kind", "channels", "lost"),
    [("openiris", {"right_x": "RightPupilX"}, 30), ("neon", {"cyclopean_x": "azimuth"}, 9)],
)
def test_a_column_that_is_named_still_loses_its_lost_samples(formats, saved, kind, channels, lost):
    (x,) = nystkit.read(saved(getattr(formats, kind)()), channels=channels).channels.values()
    assert np.flatnonzero(np.isnan(x)).tolist() == [lost]


def test_frames_that_a_counter_skips_are_gaps(saved):
    text = "Frame no.,left_x_deg\n" + "".join(f"{i},{i}\n" for i in range(7, 40) if i != 20)
    expected = [np.nan if i == 20 else i for i in range(7, 40)]
    assert_array_equal(nystkit.read(saved(text), rate=100).trace("left", "x"), expected)
