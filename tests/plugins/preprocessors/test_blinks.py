import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import blink_references as real
from benchmarks.blinks import SHAPES, blanked
from nystkit import Event, Recording
from nystkit.signal.blinks import find_artefacts
from nystkit.simulation import BROOMHEAD, Behaviour, Oscillation, Tracker, simulate
from nystkit_plugins.preprocessors.blinks import BlinkParameters
from nystkit_plugins.preprocessors.blinks.clean import clean

RATE_HZ = 500
T = np.arange(20 * RATE_HZ) / RATE_HZ
NOISE = np.random.default_rng(0).normal(0, 0.05, (3, len(T)))
JERK = np.interp(T * 3.3 % 1, [0, 0.88, 1], [0, -3, 0]) + NOISE[0]


def during(onset_s, end_s):
    return (onset_s <= T) & (end_s > T)


def cleaned(events=(), units="deg", **channels):
    recording = Recording.from_arrays(
        sampling_rate_hz=RATE_HZ, units=units, events=events, **channels
    )
    return clean(recording, BlinkParameters(), None)


def assert_only(done, kind, onset_s, end_s, slack_s):
    (event,) = done.events
    assert (event.kind, event.eye) == (kind, "left")
    assert onset_s - slack_s <= event.onset_s <= onset_s + 1e-9
    assert end_s - 1e-9 <= event.end_s <= end_s + slack_s
    assert np.isnan(done.trace("left", "x")).sum() == round(event.duration_s * RATE_HZ)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("size_deg", "length_s"), [(5, 0.08), (-5, 0.4), (40, 0.08), (-40, 0.4)])
@pytest.mark.parametrize(("units", "gain"), [("deg", 1), ("V", 0.02)])
def test_an_excursion_on_one_axis_blanks_both_of_that_eye(shape, size_deg, length_s, units, gain):
    y, blink = NOISE[1].copy(), during(7, 7 + length_s)
    y[blink] += size_deg * SHAPES[shape](np.linspace(0, 1, blink.sum()))
    done = cleaned(units=units, left_x=gain * JERK, left_y=gain * y, right_x=gain * JERK)
    assert_only(done, "blink", 7.01, 7 + length_s - 0.01, 0.15)
    assert not np.isnan(done.trace("right", "x")).any()


def test_regular_blinks_on_the_axis_of_the_nystagmus():
    phase = (T - 1) % 2.5 / 0.2
    mask = find_artefacts(JERK + np.where(phase < 1, 12 * np.sin(np.pi * phase), 0), RATE_HZ)
    assert mask[phase < 1].all()
    assert mask.mean() < 0.16


def test_the_edges_of_a_marked_gap_go_with_it():
    x = JERK + np.interp(T, [4.9, 5, 5.1, 5.3], [0, 20, 20, 0])
    x[during(5, 5.1)] = np.nan
    assert_only(cleaned([Event(5, 0.1, "blink")], left_x=x), "blink", 4.9, 5.3, 0.1)


def test_a_marked_blink_that_still_has_positions():
    assert_only(cleaned([Event(5, 0.2, "blink")], left_x=JERK), "blink", 5, 5.2, 0.1)


def test_dropped_samples_and_pauses_are_not_blinks():
    x = np.where(during(8, 9), np.nan, JERK)
    x[::97] = np.nan
    done = cleaned([Event(8, 1, "pause")], left_x=x)
    np.testing.assert_array_equal(done.trace("left", "x"), x)
    assert [event.kind for event in done.events] == ["pause"]


@pytest.mark.parametrize("samples", [1, 3])
def test_a_spike(samples):
    x = JERK.copy()
    x[2050 : 2050 + samples] += 2
    assert_only(cleaned(left_x=x), "artefact", 4.1, 4.1 + samples / RATE_HZ, 0.001)


def test_a_held_value():
    x = np.where(during(6, 6.3), JERK[3000], JERK)
    assert_only(cleaned(left_x=x), "artefact", 6, 6.3, 0.001)


@pytest.mark.parametrize("size", [0, np.nan, 1.5])
def test_pupil_loss(size):
    pupil = np.where(during(6, 6.15), size, 4 + np.sin(T) + NOISE[2])
    assert_only(cleaned(left_x=JERK, left_pupil=pupil), "blink", 6, 6.15, 0.1)


@pytest.mark.parametrize("pupil", [0 * T, np.nan * T, NOISE[2], np.where(T % 5 < 3, 6.0, 2.5)])
def test_a_pupil_channel_that_shows_no_blink(pupil):
    assert not cleaned(left_x=JERK, left_pupil=pupil).events


@pytest.mark.parametrize(
    ("oscillation", "behaviour"),
    [
        (Oscillation("jerk", 8, 20), Behaviour(gaze_shifts_per_min=12, max_gaze_shift_deg=30)),
        (Oscillation("jerk", 0.4, 12, shape="decelerating"), Behaviour(drift_deg=1)),
        (Oscillation("jerk", 1, 8, shape="accelerating", foveation_share=0.6), Behaviour()),
        (Oscillation("pendular", 12, 10, foveation_share=0.3), Behaviour()),
        (Oscillation("jerk", alternation_period_s=15), Behaviour()),
        (Oscillation("broomhead", model=BROOMHEAD["left_jerk_foveating"]), Behaviour()),
        (Oscillation("none"), Behaviour(square_wave_jerks_per_min=20, square_wave_jerk_deg=5)),
        (Oscillation("none"), Behaviour("reading")),
        (Oscillation("none"), Behaviour("scanning")),
    ],
)
@pytest.mark.parametrize(
    "tracker", [Tracker(1000, 0), Tracker(200, 0, 0.5), Tracker(500, 0.1, 0.1)]
)
def test_eye_movements_are_spared(oscillation, behaviour, tracker):
    made = simulate(oscillation, tracker, duration_s=20, seed=5, behaviour=behaviour)
    assert not blanked(made.recording).any()


@given(st.floats(0.01, 100), st.sampled_from([-1, 1]), st.floats(-100, 100))
def test_the_unit_sign_and_offset_do_not_matter(gain, sign, offset):
    x = JERK + 15 * np.exp(-(((T - 9) / 0.05) ** 2))
    mask = find_artefacts(x, RATE_HZ, degrees=True)
    assert mask[4500]
    np.testing.assert_array_equal(find_artefacts(sign * gain * x + offset, RATE_HZ), mask)


@given(st.lists(st.one_of(st.floats(-1e6, 1e6), st.just(np.nan)), min_size=1, max_size=80))
def test_any_samples_are_kept_or_blanked_never_changed(values):
    x = cleaned(left_x=values, left_pupil=values).trace("left", "x")
    assert ((x == values) | np.isnan(x)).all()


def test_the_patient_s_nystagmus_is_untouched(recordings):
    assert not blanked(real.infantile(recordings)).any()


def test_blinks_that_two_people_labelled(recordings):
    _, made, labels = zip(*real.lund(recordings), strict=True)
    mask, labels = np.concatenate([blanked(r) for r in made]), np.hstack(labels)
    assert mask[(labels == real.LUND_BLINK).all(axis=0)].mean() > 0.98
    assert mask[(labels < real.LUND_BLINK).all(axis=0)].mean() < 0.03


def test_positions_under_a_closing_lid_are_blanked(recordings):
    recording, openness = real.tobii(recordings)
    y, mask = recording.trace("left", "y"), blanked(recording)
    assert mask[openness < 0.5 * np.nanmax(openness)].mean() > 0.98
    assert np.nanmin(y) < -15 < -6 < y[~mask].min()
    assert mask[(openness > 0.85 * np.nanmax(openness)) & ~np.isnan(y)].mean() < 0.15
