"""Changes that leave the eye movement as it is must leave the results as they are."""

import functools

import attrs
import numpy as np
import pytest

import nystkit
from nystkit.simulation import Behaviour, Oscillation, Tracker, simulate

LIFELIKE = Behaviour(drift_deg=0.3, gaze_shifts_per_min=4, blinks_per_min=6)
OPPOSITE = {"left": "right", "right": "left", "up": "down", "down": "up"}
POSITIONS = {"position_mean"}
DIRECTED = {"slow_phase_velocity", "peak_slow_phase_velocity", "drift", *POSITIONS}
# The accuracy that the manual states: (relative, absolute).
ACCURACY = {
    ("clinical", "frequency"): (0.02, 0),
    ("clinical", "amplitude"): (0.05, 0),
    ("clinical", "slow_phase_velocity"): (0.05, 0),
    ("csc-pct", "frequency"): (0.02, 0),
    ("csc-pct", "amplitude"): (0.05, 0),
    ("fourier", "peak_frequency"): (0.02, 0),
    ("upo", "frequency"): (0.05, 0),
    ("entropy", "permutation_entropy"): (0, 0.03),
    ("foveation", "nafx"): (0, 0.03),
    **{
        ("clinical", m): (0, 0)
        for m in ("nystagmus", "waveform", "beat_direction", "slow_phase_shape")
    },
    ("attractor", "class"): (0, 0),
}

FORMS = [
    {"kind": "jerk", "shape": "accelerating", "foveation_share": 0.3},
    {"kind": "jerk", "shape": "linear", "direction": -1},
    {"kind": "jerk", "shape": "decelerating"},
    {"kind": "pendular"},
]


def drawn(seed):
    frequency_hz, amplitude_deg = np.random.default_rng(seed).uniform([1.5, 2], [5, 8])
    sizes = {"frequency_hz": frequency_hz, "amplitude_deg": amplitude_deg, "right_gain": 0.6}
    return Oscillation(**FORMS[seed % len(FORMS)], **sizes), seed


cases = pytest.mark.parametrize(("oscillation", "seed"), [drawn(seed) for seed in range(8)])


@functools.cache
def recorded(oscillation, seed, rate_hz=250):
    tracker = Tracker(rate_hz, eyes=("left", "right"))
    return simulate(oscillation, tracker, duration_s=30, seed=seed, behaviour=LIFELIKE).recording


def rows(recording):
    measures = nystkit.analyse(recording).measures
    assert "failed" not in measures["status"]
    return {(r["analyser"], r["measure"], r["eye"]): r for r in measures.to_dicts()}


def differences(found, expected, tolerances=None):
    """The rows that differ: by more than rounding can explain, or among those with a tolerance."""
    assert found.keys() == expected.keys()
    differing = {}
    for key in expected:
        if tolerances is None or key[:2] in tolerances:
            relative, absolute = tolerances[key[:2]] if tolerances else (1e-3, 1e-6)
            a, b = (
                [side[key][c] for c in ("status", "label", "value")] for side in (found, expected)
            )
            if a[:2] != b[:2] or (
                b[2] is not None and a[2] != pytest.approx(b[2], relative, absolute)
            ):
                differing[key] = (a, b)
    return differing


@cases
def test_mirroring_mirrors_directions_and_nothing_else(oscillation, seed):
    recording = recorded(oscillation, seed)
    expected = rows(recording)
    for (_, name, _), row in expected.items():
        if name in DIRECTED and row["value"] is not None:
            row["value"] *= -1
        if name == "beat_direction":
            row["label"] = OPPOSITE.get(row["label"], row["label"])
    assert differences(rows(recording.map_traces(lambda x, *_: -x)), expected) == {}


@cases
def test_an_offset_changes_only_position(oscillation, seed):
    recording = recorded(oscillation, seed)
    expected = rows(recording)
    for (_, name, _), row in expected.items():
        if name in POSITIONS:
            row["value"] += 7.3
    assert differences(rows(recording.map_traces(lambda x, *_: x + 7.3)), expected) == {}


@cases
def test_swapping_the_eyes_swaps_the_rows(oscillation, seed):
    recording = recorded(oscillation, seed)
    swapped = attrs.evolve(
        recording,
        channels={f"{OPPOSITE[e]}_x": recording.trace(e, "x") for e in recording.eyes},
        events=[attrs.evolve(e, eye=OPPOSITE.get(e.eye)) for e in recording.events],
    )
    expected = {(a, m, OPPOSITE.get(eye, eye)): row for (a, m, eye), row in rows(recording).items()}
    assert differences(rows(swapped), expected) == {}


@cases
def test_other_units_give_the_same_answer_and_nothing_in_degrees(oscillation, seed):
    recording = recorded(oscillation, seed)
    volts = attrs.evolve(recording.map_traces(lambda x, *_: 2.5 + 0.013 * x), units="V")
    found = rows(volts)
    in_degrees = ("amplitude", "slow_phase_velocity", "nafx")
    unitless = {m: tolerance for m, tolerance in ACCURACY.items() if m[1] not in in_degrees}
    assert differences(found, rows(recording), unitless) == {}
    assert {row["status"] for row in found.values() if "deg" in (row["unit"] or "")} == {
        "not_assessable"
    }


@cases
def test_another_rate_gives_the_same_answer(oscillation, seed):
    found, expected = rows(recorded(oscillation, seed, 1000)), rows(recorded(oscillation, seed))
    assert differences(found, expected, ACCURACY) == {}
