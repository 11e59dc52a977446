import numpy as np
import pytest
import scipy.io

import nystkit
from nystkit import InputError

LUND = {"right_x": "ETdata.pos:4", "right_y": "ETdata.pos:5"}


@pytest.mark.parametrize(
    ("name", "rate", "rows", "pauses"),
    [("mono2000", 2000, 8976, 3), ("mono500", 500, 1834, 3), ("binoRemote250", 250, 5125, 3)],
)
def test_eyelink_keeps_every_row(recordings, name, rate, rows, pauses):
    file = recordings / "eyelink" / f"{name}.asc"
    recording = nystkit.read(file)
    x = recording.trace(*recording.traces[0])
    written = [
        float(line.split()[1]) for line in file.read_text().split("\n") if line[:1].isdigit()
    ]
    assert (recording.sampling_rate_hz, len(written)) == (rate, rows)
    assert x[~np.isnan(x)].tolist() == written
    assert sum(event.kind == "pause" for event in recording.events) == pauses


def test_eyelink_edf_agrees_with_eyelinkio(recordings, tmp_path):
    eyelinkio = pytest.importorskip("eyelinkio")
    content = (recordings / "eyelink" / "test_raw.edf").read_bytes()
    (tmp_path / "é.bin").write_bytes(content)
    recording = nystkit.read(tmp_path / "é.bin")
    ours = recording.trace("left", "x")
    theirs = eyelinkio.read_edf(recordings / "eyelink" / "test_raw.edf")["samples"][0]
    np.testing.assert_array_equal(ours[~np.isnan(ours)], theirs[~np.isnan(theirs)])
    blinks = [event for event in recording.events if event.kind == "blink"]
    assert len(blinks) == 7
    assert all(np.isnan(ours[recording.samples_within(b.onset_s, b.end_s)]).all() for b in blinks)
    (tmp_path / "é.bin").write_bytes(content[:200])
    with pytest.raises(InputError, match=r"could not read it|no samples"):
        nystkit.read(tmp_path / "é.bin")


@pytest.mark.parametrize("side", ["left", "right", "up", "down"])
def test_the_grid_keeps_a_phones_velocity(recordings, side):
    file = recordings / "optokinetic-phone" / f"stimulus-{side}.csv"
    axis = "x" if side in ("left", "right") else "y"
    t, raw = np.loadtxt(file, delimiter=",", skiprows=1, usecols=(0, 1 + (axis == "y"))).T
    recording = nystkit.read(file)
    velocity = np.diff(recording.trace("left", axis)) * recording.sampling_rate_hz
    steps = np.diff(t)
    usual = (steps > 0.01) & (steps < 0.03)
    true = np.repeat((np.diff(raw) / steps)[usual], np.rint(steps[usual] * 1000).astype(int))
    assert recording.sampling_rate_hz == pytest.approx(60, abs=0.2)
    assert np.nanmedian(velocity) == pytest.approx(np.median(true), rel=0.05)


def test_lund(recordings):
    files = sorted((recordings / "healthy-lund").glob("*_MN.mat"))
    assert len(files) == 8
    for file in files:
        if "UH47" in file.name:
            with pytest.raises(InputError, match=r"show 200 Hz.*500 Hz.*--rate 200"):
                nystkit.read(file, channels=LUND)
        recording = nystkit.read(file, channels=LUND, rate=200 if "UH47" in file.name else None)
        rows = scipy.io.loadmat(file, simplify_cells=True)["ETdata"]["pos"]
        x, y = rows[rows[:, 0] > 0, 3:5].T
        expected = np.degrees(np.arctan((384 - y) / 768 * 0.3 / 0.67))
        expected[(x == 0) & (y == 0)] = np.nan
        np.testing.assert_allclose(recording.trace("right", "y"), expected, atol=1e-9)


def test_tobii_angles_agree_with_its_gaze_points(recordings):
    file = recordings / "tobii-blinks" / "slow_blinks.tsv"
    recording, table = nystkit.read(file), nystkit.reading.read_columns(file)
    eye = [table[f"Eye position left {axis} (DACSmm)"] for axis in "XYZ"]
    right, down = (table[f"Gaze point left {axis} (DACSmm)"] for axis in "XY")
    expected = np.degrees(np.arctan([(right - eye[0]) / eye[2], (eye[1] - down) / eye[2]]))
    assert (recording.sampling_rate_hz, recording.eyes) == (120, ("left", "right"))
    error = [recording.trace("left", axis) for axis in "xy"] - expected
    assert np.nanpercentile(np.abs(error), 99) < 0.1


def test_mouse_and_infant(recordings):
    (file,) = (recordings / "optokinetic-mouse").glob("*.csv")
    mouse = nystkit.read(file, rate=100, units="deg", channels={"left_x": "epxWave"})
    assert (mouse.sample_count, mouse.trace("left", "x")[0]) == (30300, -7.60454)
    file = recordings / "infantile-jerk" / "ts_example.mat"
    infant = nystkit.read(file, rate=200, units="deg", channels={"left_x": "ts"})
    np.testing.assert_array_equal(infant.trace("left", "x"), scipy.io.loadmat(file)["ts"][:, 0])
