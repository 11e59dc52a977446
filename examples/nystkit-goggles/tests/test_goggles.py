from pathlib import Path

import numpy as np
import pytest

import nystkit
from nystkit.testing import check_reader

# A simulated left-beating jerk of 3 Hz, with two dropped frames and a blink.
SAMPLE = Path(__file__).with_name("sample.gog")


def test_it_keeps_the_contract_and_the_gaps():
    x = check_reader("goggles", SAMPLE).trace("left", "x")
    assert np.flatnonzero(np.isnan(x)).tolist() == [300, 301, *range(600, 620)]


def test_time_and_sign_are_right():
    clinical = nystkit.analyse(nystkit.read(SAMPLE), ["clinical"])["clinical"]
    assert clinical.measure("frequency", "left", "x").value == pytest.approx(3, rel=0.05)
    assert clinical.measure("beat_direction", "left", "x").label == "left"
