"""The accuracy of the default CSC-PCT fit: ``python -m benchmarks.csc_pct_accuracy``."""

import functools

import numpy as np
from scipy import io

from benchmarks.csc_pct_signals import Signal, error, irregular_signal, paper_signal, rho
from benchmarks.timing import RECORDINGS, print_table
from nystkit.simulation import Behaviour, Oscillation, simulate
from nystkit_plugins.analysers.csc_pct import fit

FIRST_SEED = 1000
"""The fit was developed on seeds below 100."""
PAPER = {
    "saccade width 5 ms": {},
    "saccade width 20 ms": {"width_s": 0.02},
    "instantaneous saccades": {"width_s": 0},
    "drift up to 1.5 Hz": {"drift_hz": 1.5},
    "amplitudes as peak to peak": {"amplitude": "p2p"},
}
BEHAVIOUR = Behaviour(drift_deg=0.5, gaze_shifts_per_min=30, blinks_per_min=12)


def simulated_signal(seed):
    """The irregular cycles of nystkit's own simulator: pendular, and each shape of jerk."""
    rng = np.random.default_rng(seed)
    oscillation = Oscillation(
        "jerk" if seed % 4 else "pendular",
        rng.uniform(1.2, 5.5),
        rng.uniform(2, 8),
        int(rng.choice([-1, 1])),
        ("linear", "linear", "accelerating", "decelerating")[seed % 4],
        period_cv=0.08,
        amplitude_cv=0.12,
    )
    simulation = simulate(oscillation, duration_s=20, seed=seed, behaviour=BEHAVIOUR)
    x, rate_hz = simulation.recording.trace("left", "x"), simulation.recording.sampling_rate_hz
    truth = simulation.truth
    # Only the cycle's length and size are known.
    cycle = np.linspace(
        0, np.median(truth.cycle_amplitudes_deg), round(rate_hz / truth.frequency_hz)
    )
    return Signal(x, truth.nystagmus["left_x"], cycle, rate_hz)


def row(name, make, count, running_mean=False, shaped=True):
    found = []
    for seed in range(FIRST_SEED, FIRST_SEED + count):
        signal = make(seed)
        model = fit(signal.x, signal.sampling_rate_hz)
        size = model.amplitude / np.ptp(signal.waveform) - 1
        shape = rho(signal.waveform, model.waveform)
        found.append((shape, error(signal, model.nystagmus, running_mean), size))
    shapes, errors, sizes = np.array(found).T
    return [
        name,
        f"{np.count_nonzero(~np.isnan(sizes))} of {count}",
        "{:.4f} / {:.4f}".format(*np.quantile(shapes, [0.5, 0.1])) if shaped else "",
        "{:.3f} / {:.3f}".format(*np.quantile(errors, [0.5, 0.9])),
        "{:.1%} / {:.1%}".format(*np.nanquantile(np.abs(sizes), [0.5, 0.9])),
    ]


def coverage(count=200):
    """How often the intervals hold the values that the cycles were drawn around."""
    held = []
    for seed in range(FIRST_SEED, FIRST_SEED + count):
        frequency_hz = 1.2 + 4.3 * (seed % 10) / 9
        signal = irregular_signal(seed, frequency_hz)
        model = fit(signal.x, signal.sampling_rate_hz)
        if model.frequency_ci and model.amplitude_ci:
            pairs = (
                (model.frequency_ci, frequency_hz),
                (model.amplitude_ci, np.ptp(signal.waveform)),
            )
            held.append([low <= truth <= high for (low, high), truth in pairs])
    frequency, amplitude = np.mean(held, axis=0)
    print(f"Of {len(held)} intervals, {frequency:.0%} (frequency) and {amplitude:.0%} (amplitude)")


def main():
    rows = [row(f"Paper, {n}", functools.partial(paper_signal, **o), 160) for n, o in PAPER.items()]
    busy = functools.partial(irregular_signal, shifts_hz=1, shift_deg=20, noise_deg=0.3)
    slow = functools.partial(
        irregular_signal,
        frequency_hz=0.25,
        duration_s=60,
        rate_hz=250,
        drift_hz=0.08,
        shifts_hz=0.2,
    )
    rows += [
        row("Irregular", irregular_signal, 90, True),
        row("Irregular, a 20 deg shift a second", busy, 90, True),
        row("Irregular, 0.25 Hz", slow, 30, True),
        row("Irregular, nystkit's simulator", simulated_signal, 80, True, shaped=False),
    ]
    print_table(["Signals", "Found", "rho", "Error", "Amplitude error"], rows)
    coverage()

    folder = RECORDINGS / "infantile-jerk"
    model = fit(io.loadmat(folder / "ts_example.mat")["ts"].ravel(), 200)
    (cycle,) = (v.ravel() for k, v in io.loadmat(folder / "target1.mat").items() if k[0] != "_")
    print(
        f"infantile-jerk: rho {rho(cycle, model.waveform):.4f}, {model.frequency_hz:.2f} Hz, "
        f"{model.amplitude:.2f} deg, variance explained {model.variance_explained:.3f}"
    )


if __name__ == "__main__":
    main()
