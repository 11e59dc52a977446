import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nystkit
from benchmarks.blink_references import infantile
from benchmarks.foveation import BUSY, TRACKERS
from nystkit import Protocol, Recording, UsageError
from nystkit.simulation import Behaviour, Oscillation, Tracker, simulate
from nystkit.testing import check_analyser
from nystkit_plugins.analysers.foveation.bcea import bcea
from nystkit_plugins.analysers.foveation.formula import nafx, tau_s
from nystkit_plugins.analysers.foveation.periods import nafx_periods, noff_periods

FOVEATING = Oscillation(
    "jerk", 3, 5, shape="accelerating", foveation_share=0.4, foveation_sd_deg=0.1
)
T = np.arange(10_000) / 500


def analysed(recording, **parameters):
    return nystkit.analyse(recording, protocol=Protocol(analysers={"foveation": parameters}))[
        "foveation"
    ]


def from_x(x, units="deg", **others):
    return Recording.from_arrays(sampling_rate_hz=500, units=units, left_x=x, **others)


def recorded(oscillation=FOVEATING, tracker=Tracker(), behaviour=BUSY):  # noqa: B008
    return simulate(oscillation, tracker, duration_s=30, seed=3, behaviour=behaviour).recording


def test_the_two_worked_examples_of_omtools():
    assert nafx(1.1938, 2.2807, 0.064 / 6, 2.5, 4, version=1) == pytest.approx(0.2222, abs=5e-5)
    assert nafx(1.1938, None, 0.064 / 6, 2.5, 4, version=1) == pytest.approx(0.2295, abs=5e-5)
    assert nafx(0.464, 3.38, 0.190 / 8, 1, 6, version=1) == pytest.approx(0.279, abs=5e-4)


def test_tau_is_never_interpolated():
    assert tau_s([0.5, 6], [4, 10]) == pytest.approx([0.0333, 0.08126])
    with pytest.raises(UsageError):
        tau_s(0.6, 4)


def pattern(*lengths):
    return np.repeat(np.arange(len(lengths)) % 2 == 1, lengths)


def test_nafx_bridges_first_and_noff_prunes_first():
    visits = pattern(5, 3, 17, 3, 18, 4, 40)
    assert np.flatnonzero(nafx_periods(visits, np.zeros(90))).tolist() == list(range(5, 28))
    assert np.flatnonzero(noff_periods(visits, np.zeros(90, bool))).tolist() == list(range(46, 50))


def test_no_bridge_crosses_a_saccade_or_a_gap():
    visits, middle = pattern(5, 10, 8, 10, 5), np.arange(38) == 19
    assert (
        nafx_periods(visits, np.zeros(38)).sum() == noff_periods(visits, middle & False).sum() == 28
    )
    assert nafx_periods(visits, 2e5 * middle).sum() == noff_periods(visits, middle).sum() == 20


def test_a_sine_against_its_closed_form():
    size, omega = 1.5, 2 * np.pi * 1.03
    reach = np.arcsin(4 / (size * omega))
    phase = np.linspace(-reach, reach, 999)
    time_s = 2 * reach / omega
    spread = np.sqrt((np.var(size * np.cos(phase)) + np.var(size * omega * np.sin(phase) / 8)) / 2)
    output = analysed(from_x(size * np.cos(omega * T)))
    assert output.measure("foveation_time").value == pytest.approx(time_s, rel=0.02)
    expected = (1 - spread) * (1 - np.exp(-time_s / 0.0333))
    assert output.measure("nafx").value == pytest.approx(expected, abs=0.005)
    assert [output.measure(n).value for n in ("position_limit", "velocity_limit")] == [0.5, 4]
    assert output.measure("tau_version").label == "2"
    assert 18 <= output.measure("cycle_count").value <= 20


def test_noff_of_a_large_sine_is_centred_on_its_foveations():
    recording = from_x(4 * np.cos(2 * np.pi * T))
    share = np.arcsin(6 / (8 * np.pi)) / np.pi
    output = analysed(recording)
    assert output.measure("noff_share").value == pytest.approx(share, abs=0.002)
    assert output.measure("noff").value == pytest.approx(np.log(share / (1 - share)), abs=0.03)
    on_median = analysed(recording, noff_on_median=True)
    assert on_median.measure("noff_share").value == 0
    assert "never foveates" in on_median.measure("noff").reason


def test_five_trackers_agree_or_decline():
    *scores, noisy = (analysed(recorded(tracker=t)).measure("nafx") for t in TRACKERS.values())
    assert np.ptp([score.value for score in scores]) < 0.03
    assert all(0 < score.ci[1] - score.ci[0] < 0.1 for score in scores)
    assert noisy.status == "not_assessable"
    assert "noise" in noisy.reason


def test_longer_and_steadier_foveations_score_higher():
    worse = (
        attrs.evolve(FOVEATING, foveation_share=0.15),
        attrs.evolve(FOVEATING, foveation_sd_deg=0.8),
    )
    best, brief, scattered = (analysed(recorded(o)) for o in (FOVEATING, *worse))
    assert brief.measure("nafx").value < best.measure("nafx").value - 0.1
    assert scattered.measure("position_limit").value > best.measure("position_limit").value


def test_gaze_shifts_and_blinks_do_not_lower_it():
    calm, busy = (
        analysed(recorded(behaviour=b)).measure("nafx").value
        for b in (Behaviour(), attrs.evolve(BUSY, drift_deg=0))
    )
    assert busy == pytest.approx(calm, abs=0.015)


def test_mirror_and_offset_change_nothing():
    recording = recorded(tracker=Tracker(400, 0.04))
    one, other = analysed(recording), analysed(recording.map_traces(lambda x, *_: 9 - x))
    for name in ("nafx", "noff", "foveation_time"):
        assert other.measure(name).value == pytest.approx(one.measure(name).value, abs=1e-6)


def test_a_fixed_window_and_the_table_behind_the_score():
    output = analysed(recorded(), position_limit_deg=1, velocity_limit_deg_s=6, tau_version=1)
    table = output.tables["epochs"]
    assert set(table["position_limit_deg"]) == {1}
    assert set(table["velocity_limit_deg_s"]) == {6}
    columns = table.select("position_sd_deg", "velocity_sd_deg_s", "foveation_time_s").to_numpy().T
    again = np.average(nafx(*columns, 1, 6, 1), weights=table["cycles"])
    assert output.measure("nafx").value == pytest.approx(again)
    window = output.figures[0].layers[0]
    assert (window.x.tolist(), window.high.tolist()) == ([-1, 1], [6, 6])
    with pytest.raises(UsageError, match="position_limit_deg"):
        analysed(recorded(), position_limit_deg=0.6)


@pytest.mark.parametrize(
    ("oscillation", "tracker", "why"),
    [
        (Oscillation("none"), Tracker(), "no nystagmus"),
        (FOVEATING, Tracker(units="V"), "not calibrated"),
        (FOVEATING, Tracker(60), "60 Hz"),
        (FOVEATING, Tracker(1000, 0, 0.5), "noise"),
    ],
)
def test_no_number_without_grounds(oscillation, tracker, why):
    assert why in analysed(recorded(oscillation, tracker)).measure("nafx").reason


@given(st.floats(0.1, 3), st.floats(0.1, 3), st.floats(0, np.pi), st.sampled_from([0.6827, 0.95]))
def test_bcea_is_the_area_that_holds_its_share_of_a_gaussian(a, b, angle, share):
    z = np.random.default_rng(0).standard_normal((2, 20_000))
    turned = (a * z[0] + 1j * b * z[1]) * np.exp(1j * angle) + 5
    area = np.pi * a * b * np.quantile((z**2).sum(axis=0), share)
    assert bcea(np.append(turned.real, 99), np.append(turned.imag, np.nan), share) == pytest.approx(
        area, rel=0.04
    )


def test_bcea_of_a_recording():
    x, y = np.random.default_rng(1).normal(0, 0.2, (2, len(T)))
    low, high = analysed(from_x(x, left_y=y)).measure("bcea").ci
    assert low < 2.296 * np.pi * 0.04 < high < 1.1 * low
    assert "target moves" in analysed(from_x(x, left_y=y, target_x=T)).measure("bcea").reason
    assert "both" in analysed(from_x(x)).measure("bcea").reason


def test_the_patient_foveates_at_the_end_of_the_quick_phase(recordings):
    recording = infantile(recordings)
    output = analysed(recording)
    assert output.measure("nafx").status == "ok"
    assert (
        output.tables["epochs"]["centre_deg"] > np.quantile(recording.trace("left", "x"), 0.6)
    ).all()


def test_the_contract():
    check_analyser("foveation")
