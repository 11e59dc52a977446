import mne
import numpy as np
import pytest
from numpy.testing import assert_allclose

import nystkit
from nystkit import Event, InputError, Recording
from nystkit_plugins.readers.mne import from_raw, to_raw

X = 5 * np.sin(np.arange(400) / 9)
EVENTS = (
    Event(0.1, 0.2, "blink", "left"),
    Event(0.5, 0, "message", text="look, left"),
    Event(1.0, 0.5, "target", x_deg=10.0, y_deg=-5.0),
)


def recording(units):
    gapped = np.where(np.arange(400) // 10 == 3, np.nan, X)
    channels = {"left_x": gapped, "left_y": X + 1, "cyclopean_y": X - 1, "left_pupil": X + 9}
    channels |= {"left_torsion": X / 2, "target_x": X / 3}
    return Recording.from_arrays(sampling_rate_hz=200, units=units, events=EVENTS, **channels)


@pytest.mark.parametrize("units", ["deg", "px", "V", "a.u."])
@pytest.mark.parametrize("on_disk", [False, True])
def test_round_trip(tmp_path, units, on_disk):
    original = recording(units)
    if on_disk:
        to_raw(original).save(tmp_path / "a_raw.fif", fmt="double", verbose="error")
    back = nystkit.read(tmp_path / "a_raw.fif") if on_disk else from_raw(to_raw(original))
    assert (back.units, list(back.channels)) == (units, list(original.channels))
    assert_allclose(list(back.channels.values()), list(original.channels.values()), atol=1e-12)
    assert [(e.kind, e.eye, e.text, e.x_deg) for e in back.events] == [
        (e.kind, e.eye, e.text, e.x_deg) for e in EVENTS
    ]
    assert_allclose([e.end_s for e in back.events], [e.end_s for e in EVENTS], atol=1e-6)


def test_a_raw_has_mne_types_units_and_annotations():
    raw = to_raw(recording("deg"))
    assert raw.get_channel_types(["left_x", "left_pupil"]) == ["eyegaze", "pupil"]
    assert_allclose(raw.get_data("left_y")[0], -np.radians(X + 1))
    assert raw.annotations.description[0] == "BAD_blink"
    assert "left_x" in raw.annotations.ch_names[0]


def test_a_fif_file_whose_tags_run_in_a_circle(tmp_path):
    file = tmp_path / "a_raw.fif"
    to_raw(recording("deg")).save(file, verbose="error")
    content = bytearray(file.read_bytes())
    content[68:72] = (36).to_bytes(4, "big")  # The third tag leads back to the second.
    file.write_bytes(content)
    with pytest.raises(InputError, match="damaged or incomplete FIF"):
        nystkit.read(file)


@pytest.mark.filterwarnings("ignore:The inplace keyword")
def test_mne_and_our_eyelink_reader_agree(recordings):
    pytest.importorskip("pandas")
    file = recordings / "eyelink" / "eyelink_binocular_example.asc"
    theirs = from_raw(mne.io.read_raw_eyelink(file, verbose="error"))
    ours = nystkit.read(file)
    assert theirs.traces == ours.traces
    for trace in ours.traces:
        assert_allclose(theirs.trace(*trace), ours.trace(*trace))
    assert [e.eye for e in theirs.events if e.kind == "blink"] == ["left", "right"]


@pytest.fixture
def edf(tmp_path):
    edfio = pytest.importorskip("edfio")
    signals = [
        edfio.EdfSignal(X, 200, label="Left X", physical_dimension="deg"),
        edfio.EdfSignal(100 * X, 200, label="EOG", physical_dimension="uV"),
        edfio.EdfSignal(np.arange(2000.0), 1000, label="Sound"),
    ]
    notes = [edfio.EdfAnnotation(0.5, None, "go à gauche")]
    edfio.Edf(signals, patient=edfio.Patient(name="Doe"), annotations=notes).write(tmp_path / "f")
    return tmp_path / "f"


def test_european_data_format_keeps_each_signals_rate_and_unit(edf):
    found = nystkit.read(edf)
    assert (found.sampling_rate_hz, found.units) == (200, "deg")
    assert_allclose(found.trace("left", "x"), X, atol=1e-3)
    assert [(e.onset_s, e.text) for e in found.events] == [(0.5, "go à gauche")]
    assert "Doe" not in repr((found.metadata, found.history))
    found = nystkit.read(edf, channels={"right_y": "EOG"})
    assert found.units == "uV"
    assert_allclose(found.trace("right", "y"), 100 * X, atol=0.1)


def test_gaps_of_a_discontinuous_file_are_not_closed(edf):
    edf.write_bytes(edf.read_bytes().replace(b"EDF+C", b"EDF+D"))
    with pytest.raises(InputError, match="discontinuous"):
        nystkit.read(edf)


@pytest.mark.filterwarnings("ignore")
def test_brainvision(tmp_path):
    pytest.importorskip("pybv").write_brainvision(
        data=np.array([X, X * 1e-6]),
        sfreq=200,
        ch_names=["right_x", "EOG"],
        unit=["deg", "µV"],
        fname_base="a",
        folder_out=tmp_path,
    )
    for channels, units in ((None, "deg"), ({"right_x": "EOG"}, "uV")):
        found = nystkit.read(tmp_path / "a.vhdr", channels=channels)
        assert (found.sampling_rate_hz, found.units) == (200, units)
        assert_allclose(found.trace("right", "x"), X, atol=1e-5)
