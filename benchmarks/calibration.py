"""How close calibration comes to the true eye position: ``python -m benchmarks.calibration``."""

import argparse

import attrs
import numpy as np

from benchmarks.timing import print_table
from nystkit.calibration import apply_maps, fit_calibration
from nystkit.simulation import Behaviour, Oscillation, Tracker, simulate

GRID = tuple((x, y) for y in (0, 8, -8) for x in (0, -15, 15))
LINE = ((0, 0), (-10, 0), (10, 0), (-20, 0), (20, 0))
HOLD_S = 4
PURSUIT_S = 30
WAVEFORMS = {
    "jerk with foveation": {"kind": "jerk", "shape": "accelerating", "foveation_share": 0.25},
    "jerk, accelerating": {"kind": "jerk", "shape": "accelerating"},
    "jerk, linear": {"kind": "jerk", "shape": "linear"},
    "jerk, decelerating": {"kind": "jerk", "shape": "decelerating"},
    "bidirectional jerk": {"kind": "bidirectional_jerk", "foveation_share": 0.2},
    "pendular": {"kind": "pendular"},
    "pendular with foveation": {"kind": "pendular", "foveation_share": 0.25},
    "no nystagmus": {"kind": "none"},
}


def case(waveform, protocol, seed):
    """A recording in volts through an unknown map, and the true positions in degrees."""
    rng = np.random.default_rng(seed)
    oscillation = Oscillation(
        frequency_hz=rng.uniform(2, 6),
        amplitude_deg=rng.uniform(1.5, 10),
        direction=int(rng.choice([-1, 1])),
        angle_deg=rng.choice([0, 0, 15]),
        period_cv=0.1,
        amplitude_cv=0.1,
        foveation_sd_deg=0.25,
        **WAVEFORMS[waveform],
    )
    axes = ("x",) if protocol == "5 on a line" else ("x", "y")
    tracker = Tracker(rng.choice([200, 500, 1000]), noise_deg=rng.choice([0.02, 0.1]), axes=axes)
    targets = {"3 x 3 grid": GRID, "5 on a line": LINE, "moving": ()}[protocol]
    behaviour = Behaviour(blinks_per_min=10, targets_deg=targets)
    duration_s = HOLD_S * len(targets) or PURSUIT_S
    made = simulate(oscillation, tracker, duration_s=duration_s, seed=seed, behaviour=behaviour)
    recording, names = made.recording, [f"left_{axis}" for axis in axes]
    seen = np.column_stack([recording.channels[name] for name in names])
    true = np.column_stack([made.truth.nystagmus[n] + made.truth.trend[n] for n in names])
    channels = dict(recording.channels)
    if not targets:

        def path(times_s):
            return np.sin(2 * np.pi * times_s[:, None] * [0.2, 0.13]) * [12, 8]

        channels["target_x"], channels["target_y"] = path(recording.times_s).T
        pursuit = path(recording.times_s - rng.uniform(0, 0.12))
        seen, true = seen + pursuit, true + pursuit
    mixing = np.diag(rng.uniform(0.05, 0.5, len(axes)) * rng.choice([-1, 1], len(axes)))
    mixing = (np.eye(len(axes)) + rng.normal(0, 0.05, mixing.shape)) @ mixing
    offset = rng.normal(0, 2, len(axes))

    def in_volts(degrees):
        volts = dict(zip(names, (degrees @ mixing + offset).T, strict=True))
        return attrs.evolve(recording, units="V", channels=channels | volts)

    return in_volts(seen), in_volts(true), true


def errors(waveform, protocol, seed):
    """The mean distance from the true position, the worst gain error, and the reported error."""
    recording, noiseless, true = case(waveform, protocol, seed)
    maps = fit_calibration(recording).maps
    if len(maps) < true.shape[1]:
        return np.nan, np.nan, np.nan
    calibrated = apply_maps(noiseless, maps)
    found = np.column_stack([calibrated.trace(*trace) for trace in calibrated.traces])
    gains = found.std(axis=0) / true.std(axis=0)
    reported = np.linalg.norm([one.error_deg for one in maps])
    return np.linalg.norm(found - true, axis=1).mean(), np.abs(gains - 1).max(), reported


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-seed", type=int, default=1000)
    parser.add_argument("--seeds", type=int, default=10)
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    rows = []
    for protocol in ("3 x 3 grid", "5 on a line", "moving"):
        for waveform in WAVEFORMS:
            distance, gain, reported = np.transpose([errors(waveform, protocol, s) for s in seeds])
            figures = np.nanmean(distance), np.nanmax(distance), 100 * np.nanmax(gain)
            refused = int(np.isnan(distance).sum())
            rows.append((protocol, waveform, *figures, np.nanmean(reported), refused))
    header = ["Targets", "Waveform", "Mean error (deg)", "Worst (deg)", "Worst gain error (%)"]
    print_table([*header, "Reported (deg)", "Refused"], rows)


if __name__ == "__main__":
    main()
