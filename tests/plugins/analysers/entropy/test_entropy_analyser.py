import numpy as np
import pytest

from benchmarks.nonlinear_signals import TRACKERS, movement, record
from nystkit import NotAssessable, Recording, analyse
from nystkit_plugins.analysers.entropy.standardised import standardised_entropy


def entropy(recording):
    return analyse(recording, ["entropy"])["entropy"]


def across_trackers(x, measure="permutation_entropy"):
    return [entropy(record(x, *tracker)).measure(measure).value for tracker in TRACKERS.values()]


@pytest.mark.parametrize("frequency_hz", [0.5, 5])
def test_the_ranking_holds_across_all_trackers(frequency_hz):
    t = np.arange(120_000) / 2000 * 2 * np.pi * frequency_hz
    periodic = across_trackers(np.sin(t) + 0.25 * np.sin(2 * t))
    torus = across_trackers(np.sin(t) + 0.5 * np.sin(0.618 * t + 1))
    random = across_trackers(movement("band noise", frequency_hz, 60, 1, 0.8))
    assert max(np.ptp(periodic), np.ptp(torus), np.ptp(random)) <= 0.03
    assert max(periodic) < min(torus) <= max(torus) < min(random)


@pytest.mark.parametrize("frequency_hz", [0.7, 5])
def test_a_foveating_jerk_with_blinks_is_the_same_on_every_tracker(frequency_hz):
    x = movement("foveating jerk", frequency_hz, 60, 2, 0.7, disturbed=True)
    assert np.ptp(across_trackers(x)) <= 0.03


@pytest.mark.parametrize(("rate_hz", "expected"), [(200, 0.263), (1000, 0.745)])
def test_the_published_entropy_of_a_sine_follows_the_tracker(rate_hz, expected):
    found = entropy(record(movement("sine", 1.41, 40, 0, 2.6 / 8**0.5), rate_hz, 0.01))
    published = found.measure("permutation_entropy_as_published").value
    assert published == pytest.approx(expected, abs=0.02)
    assert found.measure("permutation_entropy_as_published_mad").value < 0.005


def test_frequent_blinks_leave_both_entropies():
    x = movement("sine", 0.5, 60, 0)
    clean = entropy(record(x)).measure("permutation_entropy").value
    x[np.arange(len(x)) / 2000 % 3.1 < 0.3] = np.nan
    found = entropy(record(x))
    assert found.measure("permutation_entropy").value == pytest.approx(clean, abs=0.02)
    assert found.measure("permutation_entropy_as_published").status == "ok"


def test_noise_that_hides_the_signal_gives_no_number():
    hidden = record(movement("sine", 3, 30, 0, sd_deg=0.1), 200, 0.3)
    assert entropy(hidden).measure("permutation_entropy").status == "not_assessable"
    with pytest.raises(NotAssessable, match="noise hides"):
        standardised_entropy(hidden.trace("left", "x"), 200, 3, noise=0.3)


def test_the_course_shows_when_the_waveform_turns_irregular():
    x = np.concatenate([movement("sine", 3, 30, 0), movement("band noise", 3, 30, 0)])
    found = entropy(record(x))
    times_s, course = found.tables["course"].select("time_s", "permutation_entropy").to_numpy().T
    assert course[times_s < 25].max() + 0.04 < course[times_s > 35].min()
    assert found.tables["windows"]["onset"].to_list() == pytest.approx([0, 25.2])


def test_mirror_offset_and_units_change_nothing():
    x = record(movement("jerk", 3, 30, 3), 200, 0.01, 0.1).trace("left", "x")
    values = [
        [m.value for m in entropy(recording).measures]
        for units, samples in (("deg", x), ("deg", 7.3 - x), ("px", 35 * x))
        for recording in [Recording.from_arrays(sampling_rate_hz=200, units=units, left_x=samples)]
    ]
    np.testing.assert_allclose(values[1:], [values[0]] * 2, atol=1e-4)


def test_stretches_without_the_oscillation_are_left_out():
    x = movement("jerk", 3, 30, 0)
    alone = entropy(record(x, 500, 0.05)).measure("permutation_entropy").value
    with_rest = entropy(record(np.append(x, np.full(120_000, x[-1])), 500, 0.05))
    assert with_rest.measure("permutation_entropy").value == pytest.approx(alone, abs=0.03)
