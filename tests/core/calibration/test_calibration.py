import json

import attrs
import numpy as np
import pytest

from nystkit import Entities, Event, InputError, Recording, Review
from nystkit.bids import read_recording, recording_named, write_recording
from nystkit.calibration import apply_maps, calibrate, fit_calibration
from nystkit.curation import curate
from nystkit.simulation import Behaviour, Oscillation, Tracker, simulate

RATE_HZ = 200
LINE = [(0, 0), (-10, 0), (10, 0), (-20, 0), (20, 0), (0, 0)]
GRID = [(x, y) for x in (0, -10, 10) for y in (0, 8, -8)]


def jerk(times_s):
    """On target for a third of each cycle, then 6 deg away: its mean is 2 deg off."""
    return np.interp(times_s * 3.3 % 1, [0, 0.33, 0.9, 1], [0, 0, 6, 0])


def viewing(places=LINE, hold_s=3, wave=jerk):
    """The targets, and the eye that reaches each after 0.22 s. Shapes are (samples, 2)."""
    times_s = np.arange(round(len(places) * hold_s * RATE_HZ)) / RATE_HZ
    targets, eye = (
        np.array(places, float)[((times_s - lag_s).clip(0) // hold_s).astype(int)]
        for lag_s in (0, 0.22)
    )
    eye[:, 0] += wave(times_s)
    return targets, eye


def in_volts(eye, targets=None, mixing=((-0.2, 0), (0, 0.1)), axes="x", **fields):
    volts = (eye + np.random.default_rng(0).normal(0, 0.03, eye.shape)) @ np.array(mixing) + 1.5
    channels = {f"left_{axis}": volts[:, "xy".index(axis)] for axis in axes}
    if targets is not None:
        channels |= {"target_x": targets[:, 0], "target_y": targets[:, 1]}
    return Recording(RATE_HZ, "V", channels, **fields)


def error_deg(recording, eye):
    assert recording.units == "deg"
    found = np.column_stack([recording.trace(*trace) for trace in recording.traces])
    return np.linalg.norm(found - eye[:, : found.shape[1]], axis=1).mean()


def self_calibrated(recording):
    return apply_maps(recording, fit_calibration(recording).maps)


@pytest.mark.parametrize(
    "oscillation",
    [
        Oscillation("jerk", 3, 8, shape="accelerating", foveation_share=0.2, foveation_sd_deg=0.2),
        Oscillation("jerk", 4, 5, direction=-1),
        Oscillation("jerk", 3, 5, shape="decelerating"),
        Oscillation("jerk", 3, 6, shape="accelerating", null_deg=10, null_gain=0),
        Oscillation("pendular", 4, 5),
        Oscillation("pendular", 3, 5, foveation_share=0.2),
        Oscillation("stochastic"),
        Oscillation("none"),
    ],
)
def test_simulated_nystagmus_is_calibrated_to_a_fifth_of_a_degree(oscillation):
    tracker = Tracker(500, units="counts", gain=-37, offset=2048)
    behaviour = Behaviour(blinks_per_min=10, targets_deg=tuple(LINE))
    made = simulate(oscillation, tracker, duration_s=24, seed=77, behaviour=behaviour)
    (found,) = fit_calibration(made.recording).maps
    assert found.gain_x == pytest.approx(-1 / 37, rel=0.01)
    assert abs(found.gain_x * 2048 + found.offset_deg) < 0.2


def test_a_tilted_tracker_is_set_straight():
    targets, eye = viewing(GRID)
    recording = in_volts(eye, targets, ((0.2, 0.03), (-0.04, 0.1)), "xy")
    assert error_deg(self_calibrated(recording), eye) < 0.1


def test_targets_as_events_without_durations():
    events = [Event(3 * i, 0, "target", x_deg=x) for i, (x, _) in enumerate(LINE)]
    _, eye = viewing()
    assert error_deg(self_calibrated(in_volts(eye, events=events)), eye) < 0.1


@pytest.mark.parametrize("wave", [jerk, np.zeros_like])
def test_a_moving_target_that_the_eye_trails(wave):
    times_s = np.arange(20 * RATE_HZ) / RATE_HZ
    targets, eye = (np.outer(np.sin(2 * (times_s - lag_s)), [10, 0]) for lag_s in (0, 0.1))
    eye[:, 0] += wave(times_s)
    assert error_deg(self_calibrated(in_volts(eye, targets)), eye) < 0.1


def test_the_reported_error_is_the_scatter_about_the_targets():
    targets, eye = viewing([(-10, 0), (10, 0)] * 4)
    eye[:, 0] += np.repeat([0.5, 0.5, -0.5, -0.5] * 2, 3 * RATE_HZ)
    (found,) = fit_calibration(in_volts(eye, targets)).maps
    assert found.error_deg == pytest.approx(0.5 * np.sqrt(8 / 6), abs=0.03)


def test_a_target_that_was_not_looked_at_is_left_out():
    targets, eye = viewing()
    eye[targets[:, 0] == 20, 0] -= 12
    (found,) = fit_calibration(in_volts(eye, targets)).maps
    assert (found.points, found.missed) == (5, 1)
    assert found.gain_x == pytest.approx(-5, rel=0.01)


@pytest.mark.parametrize(
    ("places", "hold_s", "change", "cause"),
    [
        (LINE[:2], 3, lambda eye: eye, "it takes 3 targets"),
        (LINE, 0.5, lambda eye: eye, "no target is in view"),
        (LINE * 2, 0.8, lambda eye: eye, "it takes 3 targets|no cycles show"),
        (LINE, 3, np.zeros_like, "does not keep to"),
        (LINE, 3, np.abs, "does not keep to"),
        (LINE, 3, lambda eye: eye * np.nan, "no valid samples"),
        (
            [(-2, 0), (0, 0), (2, 0)],
            3,
            lambda e: e + np.repeat([0, 1, 0], 600)[:, None],
            "uncertain",
        ),
    ],
)
def test_a_fit_that_the_data_cannot_support_is_refused(places, hold_s, change, cause):
    targets, eye = viewing(places, hold_s)
    found = fit_calibration(in_volts(change(eye), targets))
    assert found.maps == ()
    assert any(part in found.refusals["left_x"] for part in cause.split("|"))


TARGETS, EYE = viewing()
FIXATING = viewing([(3, 0)])[1]
RUN, TEST = Entities("01", "a", "calibration"), Entities("01", "a")


def read(root, entities):
    return read_recording(recording_named(root, entities.stem))


@pytest.fixture
def raw(tmp_path):
    write_recording(in_volts(EYE, TARGETS), tmp_path / "raw", RUN)
    write_recording(in_volts(FIXATING), tmp_path / "raw", TEST)
    return tmp_path / "raw"


def test_a_calibration_run_serves_its_session(cli, raw, snapshot):
    before = snapshot(raw)
    assert "error 0.0" in cli("calibrate", raw, "--dry-run").stdout
    assert snapshot(raw) == before
    assert cli("calibrate", raw).exit_code == 0
    assert error_deg(read(raw, TEST), FIXATING) < 0.1
    once = snapshot(raw)
    assert all(name.endswith(".json") for name in once if once[name] != before[name])
    cli("calibrate", raw)
    assert snapshot(raw) == once
    assert cli("calibrate", raw, "--undo").exit_code == 0
    assert snapshot(raw) == before


def test_it_serves_no_other_session_participant_or_rig(cli, raw):
    others = {
        Entities("01", "b"): {},
        Entities("02", "a"): {},
        Entities("01", "a", run="2"): {"Manufacturer": "another"},
    }
    for entities, metadata in others.items():
        write_recording(in_volts(FIXATING, metadata=metadata), raw, entities)
    assert cli("calibrate", raw).exit_code == 1
    assert [read(raw, entities).units for entities in (TEST, *others)] == ["deg", "V", "V", "V"]


def test_between_runs_that_disagree_the_user_chooses(raw):
    second = attrs.evolve(RUN, run="2")
    write_recording(in_volts(2 * EYE, TARGETS), raw, second)
    outcome = calibrate(raw)[-1]
    assert (outcome.status, "disagree" in outcome.notes[0]) == ("failed", True)
    calibrate(raw, sources=[second.stem])
    assert error_deg(read(raw, TEST), FIXATING / 2) < 0.1


def test_a_task_with_targets_does_not_override_the_degrees_of_its_neighbours(tmp_path):
    gaze, fixation = (attrs.evolve(r, units="deg") for r in (in_volts(EYE, TARGETS), in_volts(EYE)))
    write_recording(gaze, tmp_path, Entities("01", "a", "gaze"))
    write_recording(fixation, tmp_path, TEST)
    assert [outcome.status for outcome in calibrate(tmp_path)] == ["skipped", "calibrated"]
    assert read(tmp_path, TEST) == fixation


def test_a_rejected_run_gives_no_map(cli, raw):
    write_recording(in_volts(EYE, TARGETS, review=Review("AB", "reject")), raw, RUN, overwrite=True)
    assert "Nothing was calibrated" in cli("calibrate", raw).stderr


def test_an_axis_without_a_map_is_never_passed_off_as_degrees(raw):
    write_recording(in_volts(FIXATING, axes="xy"), raw, TEST, overwrite=True)
    assert "left_y: counts as missing" in " ".join(calibrate(raw)[-1].notes)
    found = read(raw, TEST)
    assert np.isnan(found.trace("left", "y")).all()
    (why,) = (event for event in found.events if event.kind == "withheld")
    assert (why.eye, why.text.startswith("y: the calibration has no map")) == ("left", True)


def test_a_map_never_applies_to_new_samples(raw):
    calibrate(raw)
    new = in_volts(2 * FIXATING)
    stored = write_recording(new, raw, TEST, overwrite=True)
    assert read(raw, TEST) == new
    recording_named(raw, RUN.stem).physio[0].write_bytes(
        write_recording(in_volts(2 * EYE, TARGETS), raw.parent / "other", RUN)
        .physio[0]
        .read_bytes()
    )
    with pytest.raises(InputError, match="changed since"):
        read(raw, RUN)
    assert read_recording(stored).units == "V"


def test_curation_and_calibration_go_together(raw, tmp_path):
    calibrate(raw)
    curation = {"format": "nystkit-curation", "format_version": 1, "recording": TEST.stem}
    curation |= {"samples_sha256": read(raw, TEST).digest(), "reviewer": "AB"}
    (tmp_path / "curation.json").write_text(json.dumps(curation))
    curate(raw, tmp_path / "curation.json")
    both = read(raw, TEST)
    assert (both.units, both.review.reviewer) == ("deg", "AB")
    assert read_recording(write_recording(both, tmp_path / "bundle", TEST)) == both
