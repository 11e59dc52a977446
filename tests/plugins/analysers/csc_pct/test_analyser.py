import numpy as np
import pytest

import nystkit
from benchmarks.csc_pct_signals import shape

TIME_S = np.arange(6000) / 500
NOISE = np.random.default_rng(0).normal(0, 0.03, (3, len(TIME_S)))
JERK = 4 * shape(3 * TIME_S % 1, True) + 9 * (TIME_S > 5.1) + NOISE[0]


def analyse(units="deg", protocol=None, **traces):
    recording = nystkit.Recording.from_arrays(sampling_rate_hz=500, units=units, **traces)
    return nystkit.analyse(recording, ["csc-pct"], protocol)["csc-pct"]


def test_each_eye_and_axis_is_fitted_on_its_own():
    output = analyse(left_x=JERK, left_y=NOISE[1], right_y=np.sin(3 * np.pi * TIME_S) + NOISE[2])
    for place, frequency_hz, amplitude_deg in ((("left", "x"), 3, 4), (("right", "y"), 1.5, 2)):
        for name, truth in (("frequency", frequency_hz), ("amplitude", amplitude_deg)):
            measure = output.measure(name, *place)
            assert measure.value == pytest.approx(truth, rel=0.02)
            assert measure.ci[0] < measure.value < measure.ci[1]
        assert output.measure("variance_explained", *place).value > 0.99
        assert output.measure("waveform_count", *place).value == 1
    assert output.measure("frequency", "left", "y").reason == "no nystagmus"
    assert [figure.name for figure in output.figures] == ["waveform", "split"] * 2
    assert len(output.arrays["left_x_nystagmus"]) == len(JERK)
    assert output.tables["cycles"].filter(eye="left")["duration"].median() == pytest.approx(
        1 / 3, rel=0.01
    )


def test_uncalibrated_data_give_a_frequency_and_no_amplitude():
    output = analyse("px", left_x=30 * JERK)
    assert output.measure("frequency").value == pytest.approx(3, rel=0.01)
    assert output.measure("amplitude").status == "not_assessable"


def test_the_protocol_can_ask_for_algorithm_1(tmp_path):
    protocol = tmp_path / "protocol.toml"
    protocol.write_text("[analysers.csc-pct.published]\natoms = 2\nmax_iterations = 10\n")
    output = analyse(protocol=protocol, left_x=JERK)
    assert output.arrays["left_x_atoms"].shape == (2, 250)
    assert output.measure("frequency").value == pytest.approx(3, rel=0.02)
