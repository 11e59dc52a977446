"""How well velocity survives the time grid. Run ``python -m benchmarks.time_grid``."""

import numpy as np

import nystkit
from benchmarks.timing import RECORDINGS, print_table
from nystkit.reading import time_grid

RATE_HZ = 200
COUNT = 60 * RATE_HZ


def wave(t):
    return 3 * np.sin(2 * np.pi * 4 * t)


def velocity_error(x, true):
    return f"{np.nanstd(np.diff(x - true)) / np.std(np.diff(true)):.1%}"


def jitter_rows():
    even = np.arange(COUNT) / RATE_HZ
    for jitter in (0.05, 0.2, 0.35):
        stamps = even + np.random.default_rng(2024).uniform(-jitter, jitter, COUNT) / RATE_HZ
        errors = []
        for x in (wave(stamps), wave(even)):
            grid = time_grid(stamps, signals=[x])
            placed = grid.place(x)
            kept = np.array_equal(placed, x)
            times = even if kept else grid.start_s + np.arange(len(placed)) * grid.period_s
            errors.append(velocity_error(placed, wave(times)))
        yield f"{jitter:.0%}", *errors, velocity_error(wave(stamps), wave(even))


def phone_rows():
    for side, axis in (("left", "x"), ("right", "x"), ("up", "y"), ("down", "y")):
        file = RECORDINGS / "optokinetic-phone" / f"stimulus-{side}.csv"
        t, x = np.loadtxt(file, delimiter=",", skiprows=1, usecols=(0, 1 + (axis == "y"))).T
        steps_ms = np.rint(np.diff(t) * 1000).astype(int)
        usual = (steps_ms > 10) & (steps_ms < 30)
        raw = np.median(np.repeat((np.diff(x) / np.diff(t))[usual], steps_ms[usual]))
        recording = nystkit.read(file)
        velocity = np.diff(recording.trace("left", axis)) * recording.sampling_rate_hz
        yield side, float(raw), float(np.nanmedian(velocity))


if __name__ == "__main__":
    header = ["Jitter (of a period)", "Uneven samples", "Even samples", "Uneven, stamps ignored"]
    print_table(header, jitter_rows())
    print_table(["Stimulus", "In the file (deg/s)", "On the grid (deg/s)"], phone_rows())
