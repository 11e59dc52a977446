import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from nystkit import InputError
from nystkit.reading import time_grid


def wave(t):
    return 3 * np.sin(2 * np.pi * 4 * t)


@pytest.mark.parametrize("rate", [30, 60, 120, 250, 300, 400, 600, 750, 1000, 1024, 1200, 2000])
@pytest.mark.parametrize("stated", [False, True])
def test_times_rounded_to_milliseconds_leave_every_sample_as_it_is(rate, stated):
    t = np.arange(10 * rate) / rate
    grid = time_grid(np.floor(t * 1000 + 1e-6) / 1000 + 1234, rate if stated else None)
    assert grid.sampling_rate_hz == rate
    np.testing.assert_array_equal(grid.place(wave(t)), wave(t))


@given(
    rate=st.sampled_from([50, 120, 500, 1000]),
    lost=st.sets(st.integers(1, 598), max_size=50),
    start_s=st.sampled_from([0, -3.5, 1.7e9]),
)
def test_lost_frames_become_gaps_and_nothing_else_changes(rate, lost, start_s):
    t = np.arange(600) / rate
    kept = np.delete(np.arange(600), sorted(lost))
    grid = time_grid(t[kept] + start_s)
    expected = wave(t)
    expected[sorted(lost)] = np.nan
    assert grid.sampling_rate_hz == rate
    np.testing.assert_array_equal(grid.place(wave(t)[kept]), expected)


@pytest.mark.parametrize("jitter", [0.05, 0.2, 0.35])
def test_velocity_survives_uneven_sampling(jitter):
    t = (np.arange(4000) + np.random.default_rng(1).uniform(-jitter, jitter, 4000)) / 200
    grid = time_grid(t, signals=[wave(t)])
    assert grid.sampling_rate_hz == 200
    placed = grid.place(wave(t))
    true = wave(grid.start_s + np.arange(len(placed)) * grid.period_s)
    assert np.isnan(placed).mean() < 0.002
    error = np.nanstd(np.diff(placed) - np.diff(true)) / np.std(np.diff(true))
    assert error < 0.01


@pytest.mark.parametrize("jitter", [0.05, 0.2, 0.35])
def test_even_samples_with_jittery_stamps_are_kept_as_they_are(jitter):
    rng = np.random.default_rng(3)
    x = wave(np.arange(4000) / 200) + rng.normal(0, 0.05, 4000)
    stamps = (np.arange(4000) + rng.uniform(-jitter, jitter, 4000)) / 200
    np.testing.assert_array_equal(time_grid(stamps, signals=[x]).place(x), x)


def test_a_stated_rate_tells_rare_long_steps_from_lost_frames():
    stamps = np.round(np.arange(2000) / 960, 3)
    assert time_grid(stamps, 960).sample_count == 2000
    assert time_grid(stamps, 1000).sample_count == 2083


def test_a_tracker_that_slows_down_keeps_its_velocity():
    t = np.append(np.arange(900) / 60, 15 + np.arange(400) / 38)
    grid = time_grid(t)
    assert grid.sampling_rate_hz == 60
    np.testing.assert_allclose(np.diff(grid.place(20 * t)) * 60, 20, rtol=1e-3)


def test_frames_stamped_all_at_once_after_a_stall_are_left_out():
    taken = np.arange(300) / 60
    stamped = taken.copy()
    stamped[100:104] = taken[104] - [0.008, 0.006, 0.004, 0.002]
    placed = time_grid(stamped).place(20 * taken)
    assert np.flatnonzero(np.isnan(placed)).tolist() == [100, 101, 102, 103]
    assert np.nanmax(np.diff(placed)) * 60 == pytest.approx(20)


def test_interpolation_makes_up_nothing_at_a_missing_sample_and_does_not_overshoot():
    t = (np.arange(400) + np.random.default_rng(2).uniform(-0.25, 0.25, 400)) / 100
    x = np.where(t > 2, 10.0, 0.0)
    x[50:60] = np.nan
    placed = time_grid(t, 100).place(x)
    assert np.isnan(placed[50:60]).all()
    assert (np.nanmin(placed), np.nanmax(placed)) == (0, 10)


def test_a_pause_is_marked_and_events_keep_their_place():
    grid = time_grid(np.append(np.arange(100), np.arange(300, 400)) / 100 + 7)
    (pause,) = grid.pauses()
    assert (pause.onset_s, pause.duration_s, pause.kind) == (1, 2, "pause")
    assert grid.seconds(10.5) == 3.5


def test_a_repeated_row_is_kept_once():
    rows = np.insert(np.arange(500), [40, 200], [40, 200])
    np.testing.assert_array_equal(time_grid(rows / 250).place(rows), np.arange(500))


@pytest.mark.parametrize(
    ("times", "rate", "cause"),
    [
        ([0, 0.01, 0.03, 0.02], None, "backwards at sample 4"),
        (np.arange(100) / 200, 500, "show 200 Hz, but the stated rate is 500"),
        ([5, 5, 5], None, "does not advance"),
        ([np.nan], 100, "no row has a time"),
        ([0, 0.001, 0.002, 0.003, 80_000], None, "over the limit"),
        (np.arange(100) * 5.0, None, "outside"),
        (np.arange(400) // 8 * 0.032 + np.arange(400) % 8 * 1e-4, None, "bursts"),
    ],
)
def test_refusals(times, rate, cause):
    with pytest.raises(InputError, match=cause):
        time_grid(times, rate)


@given(st.lists(st.sampled_from([0, 1e-4, 1e-3, 2e-3, 4e-3, 0.0051, 0.011, 0.3]), min_size=1))
@example([0, 0.002, 0.0001, 0.002, 0.001])
def test_any_times_give_a_grid_within_the_values_or_an_error(steps):
    times = np.cumsum(steps)
    try:
        grid = time_grid(times)
    except InputError:
        return
    placed = grid.place(times)
    valid = placed[~np.isnan(placed)]
    assert len(placed) == grid.sample_count
    assert (np.diff(valid) >= -1e-12).all()
    assert times[0] <= valid.min() <= valid.max() <= times[-1] + 1e-12
