import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nystkit
from nystkit import InputError

EYEFANT = {"units": "deg", "channels": {"left_x": "HL", "left_y": "-VL"}}
CHRONOS = {"sampling_rate_hz": 200, "signs": {"left_x": -1, "left_y": 1, "left_torsion": 1}}
RIGHT = {"signs": {"right_x": 1, "right_y": -1, "right_torsion": 1}}


def gaps(x):
    return np.flatnonzero(np.isnan(x)).tolist()


@pytest.mark.parametrize(("signals", "repeat"), [(4, 1), (6, 1), (7, 8), (6, 8)])
def test_eyefant_has_one_sample_a_millisecond(formats, saved, signals, repeat):
    file = saved(formats.eyefant(signals=signals, repeat=repeat), encoding="latin-1")
    recording = nystkit.read(file, **EYEFANT)
    x, y = formats.movement(np.arange(200) / 1000)
    assert (recording.sampling_rate_hz, recording.history[0].name) == (1000, "eyefant")
    assert_array_equal([recording.trace("left", axis) for axis in "xy"], [x, -y])
    assert "Müller" not in repr((recording.metadata, recording.history, recording.events))


def test_eyefant_lost_rows_are_gaps_and_signals_have_numbers(formats, saved):
    file = saved(formats.eyefant(lost=(50, 51)))
    x = nystkit.read(file, units="deg", channels={"left_x": 3}).trace("left", "x")
    assert gaps(x) == [50, 51]
    assert x[-1] == formats.movement(0.199)[0]


def test_eyefant_says_what_it_needs(formats, saved):
    with pytest.raises(InputError, match=r"depends on the set-up.*nystkit inspect"):
        nystkit.read(saved(formats.eyefant()))
    with pytest.raises(InputError, match="announces 5 signals"):
        nystkit.read(saved(formats.eyefant().replace("signals:\t6", "signals:\t5")), **EYEFANT)


def test_chronos_codes_repeats_and_torsion(formats, saved):
    rows = formats.chronos_rows()
    rows[10][1:] = [-999] * 9
    rows[11][5:8:2] = [0.5, 0.1]
    for row in rows[100:130]:
        row[1:] = [-777] * 9
    rows[60:60] = [[frame, 50, 50, *rows[0][3:]] for frame in (60, 61, 62)]
    del rows[20]
    recording = nystkit.read(saved(formats.chronos(rows)), profile=CHRONOS)
    x = -formats.movement(np.arange(200) / 200)[0]
    x[[10, 20, *range(100, 130)]] = np.nan
    assert_array_equal(recording.trace("left", "x"), x)
    torsion = recording.trace("left", "torsion")
    assert gaps(torsion)[:3] == [10, 11, 20]
    assert torsion[0] == pytest.approx((1 * 0.9 + 2 * 0.8) / 1.7)
    assert [(e.kind, e.onset_s, e.duration_s) for e in recording.events] == [("pause", 0.5, 0.15)]


def test_chronos_joins_the_eyes_by_frame_and_trusts_the_header(formats, saved):
    saved(formats.chronos(formats.chronos_rows()[5:], eye=2), "a_R.dat")
    file = saved(formats.chronos(formats.chronos_rows(), eye=1), "a_L.dat")
    signs = CHRONOS["signs"] | RIGHT["signs"]
    recording = nystkit.read(file, rate=400, profile={"signs": signs})
    assert gaps(recording.trace("left", "x")) == [0, 1, 2, 3, 4]
    assert_array_equal(recording.trace("left", "x")[5:], -recording.trace("right", "x")[5:])
    alone = {"signs": signs, "parameters": {"both_eyes": False, "skip_blocks": 1}}
    recording = nystkit.read(file, rate=400, profile=alone)
    assert (recording.eyes, recording.sample_count) == (("right",), 150)


def test_chronos_guesses_neither_signs_nor_rate(formats, saved):
    file = saved(formats.chronos(formats.chronos_rows()))
    with pytest.raises(InputError, match=r"direction of left_x.*\[signs\]"):
        nystkit.read(file, rate=200)
    with pytest.raises(InputError, match="sampling rate"):
        nystkit.read(file, profile={"signs": CHRONOS["signs"]})
    with pytest.raises(InputError, match="does not count frames"):
        nystkit.read(saved(formats.chronos(formats.chronos_rows() * 2)), profile=CHRONOS)


@pytest.mark.parametrize("container", ["text", "matlab", "edf"])
def test_iris_counts_with_two_gains_and_saturation(tmp_path, container):
    degrees = 14 * np.sin(2 * np.pi * 3 * np.arange(1000) / 200 + 0.1)
    counts = np.rint(2048 + degrees / np.where(degrees > 0, 0.005, 0.01)).clip(0, 4095)
    file = tmp_path / "digitiser"
    if container == "text":
        np.savetxt(file, np.column_stack([0 * counts, counts]), fmt="%d")
    elif container == "matlab":
        pytest.importorskip("scipy.io").savemat(file, {"a": [0 * counts, counts]}, appendmat=False)
    else:
        edfio = pytest.importorskip("edfio")
        limits = {"physical_range": (0, 4095), "digital_range": (0, 4095)}
        edfio.Edf([edfio.EdfSignal(x, 200, **limits) for x in (0 * counts, counts)]).write(file)
    gains = {"left_x": {"offset": 2048, "gain": 0.005, "gain_below": 0.01}}
    profile = {"reader": "iris6500", "channels": {"left_x": 2}, "calibration": gains}
    recording = nystkit.read(file, rate=200, profile=profile)
    assert_allclose(
        recording.trace("left", "x"), np.where(counts < 4095, degrees, np.nan), atol=0.01
    )
    assert [event.kind for event in recording.events] == ["saturation"] * 15


def test_iris_takes_no_real_foveation_for_saturation(recordings):
    file = recordings / "infantile-jerk" / "ts_example.mat"
    recording = nystkit.read(file, reader="iris6500", rate=200, units="V", channels={"left_x": 1})
    assert not gaps(recording.trace("left", "x"))


@pytest.mark.parametrize("step", [1e6 / 120, 1e3 / 120], ids=["us", "ms"])
def test_tobii_directions_become_degrees(formats, saved, step):
    recording = nystkit.read(saved(formats.tobii(step=step)))
    x, y = formats.movement(np.arange(200) / 120)
    x[20] = y[20] = np.nan
    assert (recording.sampling_rate_hz, recording.units) == (120, "deg")
    assert_allclose([recording.trace("left", axis) for axis in "xy"], [x, y], atol=1e-3)


def test_tobii_gaze_points_need_the_screen(saved):
    text = "Recording timestamp [ms]\tGaze point X [DACS px]\tGaze point Y [DACS px]\n"
    file = saved(text + "".join(f"{10 * i}\t1000\t0\n" for i in range(20)))
    screen = {"distance_m": 0.5, "width_m": 1, "height_m": 1, "width_px": 1000, "height_px": 1000}
    assert nystkit.read(file).units == "px"
    recording = nystkit.read(file, profile={"screen": screen})
    assert_allclose([recording.trace("cyclopean", axis) for axis in "xy"], 45)


def test_neon(formats, saved):
    recording = nystkit.read(saved(formats.neon()))
    x, y = formats.movement(np.arange(200) / 200)
    x[9] = y[9] = np.nan
    assert recording.sampling_rate_hz == 200
    assert_array_equal([recording.trace("cyclopean", axis) for axis in "xy"], [x, y])
    (blink,) = recording.events
    assert (blink.onset_s, blink.duration_s) == pytest.approx((0.2, 0.1), abs=1e-5)


def test_openiris_leaves_out_the_absent_eye(formats, saved):
    recording = nystkit.read(saved(formats.openiris()), profile=RIGHT)
    y = -200 - formats.movement(np.arange(200) / 100)[1]
    y[30] = np.nan
    assert (recording.eyes, recording.units, recording.sampling_rate_hz) == (("right",), "px", 100)
    assert_allclose(recording.trace("right", "y"), y)


def test_ics_impulse_tests_are_chosen_by_number(formats, saved):
    file = saved(formats.ics(100) + "\n" + formats.ics(200))
    with pytest.raises(InputError, match="holds 2 tests"):
        nystkit.read(file, profile=RIGHT)
    for test in (1, 2):
        recording = nystkit.read(file, profile=RIGHT | {"parameters": {"test": test}})
        assert (recording.sampling_rate_hz, recording.units) == (250, "a.u.")
        x, _ = formats.movement(np.arange(100 * test) / 250)
        assert_array_equal(recording.trace("right", "x"), x)
