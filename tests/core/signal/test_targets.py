import numpy as np

from nystkit import Event, Recording
from nystkit.signal.targets import target_moves, target_periods


def recording(events=(), **targets):
    return Recording.from_arrays(
        sampling_rate_hz=100, units="deg", left_x=np.zeros(600), events=events, **targets
    )


def test_a_noisy_channel_with_a_gap():
    steps = np.repeat([-10, np.nan, 5], 200) + np.random.default_rng(0).normal(0, 0.02, 600)
    found = target_periods(recording(target_x=steps))
    np.testing.assert_allclose(found, [(0, 2, -10, 0), (4, 6, 5, 0)], atol=0.02)


def test_an_event_without_a_duration_lasts_until_the_next():
    shown = recording([Event(1, 0, "target", x_deg=3), Event(4, 0, "target", x_deg=6, y_deg=-2)])
    assert target_periods(shown).tolist() == [[1, 4, 3, 0], [4, 6, 6, -2]]
    assert target_moves(shown)


def test_pursuit_has_no_still_period():
    pursuit = recording(target_x=np.linspace(0, 6, 600))
    assert not len(target_periods(pursuit))
    assert target_moves(pursuit)


def test_no_target():
    for plain in (recording(), recording(target_x=np.full(600, np.nan))):
        assert target_periods(plain).shape == (0, 4)
        assert not target_moves(plain)
