import numpy as np
import pytest
from scipy.io import loadmat

from benchmarks.nonlinear_signals import KINDS, movement, record
from nystkit import Recording, analyse
from nystkit_plugins.analysers.attractor.embedding import delay_vectors, principal_components


def attractor(recording):
    return analyse(recording, ["attractor"])["attractor"]


def label(recording):
    found = attractor(recording).measure("class")
    assert found.status == "ok", found.reason
    return found.label


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("frequency_hz", "tracker", "disturbed"),
    [(1.1, (200, 0.01, 0.1), False), (4, (1000, 0.3), False), (2, (400, 0.05), True)],
)
def test_class(kind, frequency_hz, tracker, disturbed):
    x = movement(kind, frequency_hz, 60, 11, disturbed=disturbed)
    assert label(record(x, *tracker)) == KINDS[kind][0]


@pytest.mark.parametrize("kind", ["jerk", "two sines", "band noise", "fixation"])
def test_uncalibrated_and_mirrored_data_get_the_same_class(kind):
    x = record(movement(kind, 1.5, 40, 12), 500, 0.05).trace("left", "x")
    recording = Recording.from_arrays(sampling_rate_hz=500, units="px", left_x=400 - 30 * x)
    assert label(recording) == KINDS[kind][0]


def test_beats_that_alternate_in_size_are_a_limit_cycle():
    t = np.arange(60_000) / 2000 * 2 * np.pi * 3
    assert label(record(np.sin(t) * (1 + 0.4 * np.sin(t / 2)))) == "limit_cycle"


def test_a_torus_returns_when_both_rhythms_do():
    t = np.arange(80_000) / 2000 * 2 * np.pi
    found = attractor(record(np.sin(2 * t) + 0.6 * np.sin(2 * 2**0.5 * t)))
    turns = found.measure("return_time").value * np.array([2, 2 * 2**0.5])
    np.testing.assert_allclose(turns, np.round(turns), atol=0.05)


def test_white_noise_is_a_fixed_point_and_a_few_cycles_have_no_class():
    assert label(record(np.zeros(60_000), 1000, 0.3)) == "fixed_point"
    found = attractor(record(movement("sine", 0.8, 6, 0))).measure("class")
    assert (found.status, found.label) == ("not_assessable", None)


def test_real_recordings(recordings):
    x = loadmat(recordings / "infantile-jerk" / "ts_example.mat")["ts"].ravel()
    assert (
        label(Recording.from_arrays(sampling_rate_hz=200, units="deg", left_x=x)) == "limit_cycle"
    )
    file = recordings / "healthy-lund" / "UH21_img_Rome_labelled_MN.mat"
    x = loadmat(file, simplify_cells=True)["ETdata"]["pos"][:, 3] / 31.5
    assert (
        label(Recording.from_arrays(sampling_rate_hz=500, units="deg", left_x=x)) == "fixed_point"
    )


def test_a_sine_embeds_as_a_flat_ellipse():
    x = np.sin(2 * np.pi * np.arange(600) / 50)
    vectors = delay_vectors(x, np.arange(500.0), 7, 5)
    components = principal_components(vectors, vectors)
    np.testing.assert_allclose(components[:, 2], 0, atol=1e-9)
    np.testing.assert_allclose((components[:, :2] ** 2 / components.var(axis=0)[:2]).sum(axis=1), 2)


def test_no_delay_vector_spans_a_gap():
    x = np.arange(30.0)
    x[12] = np.nan
    vectors = delay_vectors(x, np.array([0.5, 3, 13, 25]), 3, 5)
    np.testing.assert_array_equal(
        vectors, [[0.5, 5.5, 10.5], [np.nan] * 3, [13, 18, 23], [np.nan] * 3]
    )


def test_the_portrait_picks_out_the_orbit_and_stays_small():
    figure = attractor(record(movement("Rossler", 4, 120, 0))).figures[0]
    whole, orbit = figure.layers
    assert 0 < np.isfinite(orbit.z).sum() < np.isfinite(whole.z).sum()
    assert 3 * (len(whole.x) + len(orbit.x)) < 5000


def test_the_beat_of_sampling_is_no_second_rhythm():
    assert label(record(movement("sawtooth", 9.1, 20, 1), 200, 0.02)) == "limit_cycle"
    found = attractor(record(movement("sine", 5.03, 20, 1), 25, 0.02)).measure("class")
    assert found.status == "not_assessable"
