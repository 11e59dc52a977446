"""What the blinks step finds and what it spares: ``python -m benchmarks.blinks [FIRST_SEED]``."""

import sys

import attrs
import numpy as np

from benchmarks import blink_references as real
from benchmarks.timing import RECORDINGS, print_table
from nystkit.signal.gaps import true_runs
from nystkit.simulation import BROOMHEAD, Behaviour, Oscillation, Tracker, simulate
from nystkit_plugins.preprocessors.blinks import BlinkParameters
from nystkit_plugins.preprocessors.blinks.clean import clean

SHAPES = {
    "half-sine": lambda u: np.sin(np.pi * u),
    "Gaussian": lambda u: np.exp(-0.5 * ((u - 0.5) * 6) ** 2),
    "box": np.ones_like,
}
KINDS = (
    *("jerk", "bidirectional_jerk", "pendular", "quasiperiodic", "chaotic", "stochastic"),
    *("broomhead", "square waves", "reading", "scanning"),
)
COUNT = 40


def blanked(recording):
    return np.isnan(clean(recording, BlinkParameters(), None).trace(*recording.traces[0]))


def draw(kind, seed, blinks_per_min=0, max_amplitude_deg=25):
    rng = np.random.default_rng(seed)
    healthy = kind in KINDS[-3:]
    oscillation = Oscillation(
        "none" if healthy else kind,
        frequency_hz=np.exp(rng.uniform(np.log(0.3), np.log(12))),
        amplitude_deg=np.exp(rng.uniform(0, np.log(max_amplitude_deg))),
        shape=rng.choice(["linear", "accelerating", "decelerating"]),
        foveation_share=rng.choice([0, 0.3]),
        period_cv=rng.uniform(0, 0.15),
        amplitude_cv=rng.uniform(0, 0.15),
        angle_deg=rng.choice([0, 0, 30, 90]),
        model=rng.choice(list(BROOMHEAD.values())),
    )
    behaviour = Behaviour(
        kind if kind in KINDS[-2:] else "fixation",
        drift_deg=rng.choice([0, 1]),
        gaze_shifts_per_min=rng.choice([0, 10]),
        max_gaze_shift_deg=30,
        square_wave_jerks_per_min=30 * (kind == "square waves"),
        square_wave_jerk_deg=rng.uniform(0.5, 8),
        blinks_per_min=blinks_per_min,
    )
    tracker = Tracker(
        rng.choice([60, 120, 200, 500, 1000]),
        rng.choice([0, 0.01, 0.1, 0.3]),
        rng.choice([0, 0.1, 0.5]),
        axes=("x", "y")[: rng.integers(1, 3)],
    )
    return simulate(oscillation, tracker, duration_s=30, seed=seed, behaviour=behaviour)


def in_pixels(recording):
    return attrs.evolve(recording.map_traces(lambda x, *_: 35 * x + 512), units="px")


def with_excursions(recording, shape, seed):
    """The recording with excursions of 5 to 40 deg and 80 to 400 ms, and their spans."""
    rng = np.random.default_rng(seed)
    channels = {name: x.copy() for name, x in recording.channels.items()}
    onsets_s = np.arange(2, recording.duration_s - 2, 4)
    onsets_s = onsets_s + rng.uniform(0, 1.5, len(onsets_s))
    spans = np.column_stack([onsets_s, onsets_s + rng.uniform(0.08, 0.4, len(onsets_s))])
    for span in spans:
        during = recording.samples_within(*span)
        bump = SHAPES[shape](np.linspace(0, 1, during.stop - during.start))
        for name in rng.permutation(list(channels))[: rng.integers(1, 3)]:
            channels[name][during] += rng.choice([-1, 1]) * rng.uniform(5, 40) * bump
    return attrs.evolve(recording, channels=channels), spans


def shares_blanked(recording, spans):
    mask = blanked(recording)
    return [mask[recording.samples_within(*span)].mean() for span in spans]


def spared(first_seed):
    rows = []
    for kind in KINDS:
        made = [draw(kind, first_seed + n).recording for n in range(COUNT)]
        lost = 100 * np.array([[blanked(r).mean(), blanked(in_pixels(r)).mean()] for r in made])
        rows.append((kind, *np.ravel([lost.mean(axis=0), lost.max(axis=0)], "F")))
    print_table(("No blinks: % lost", "deg, mean", "deg, worst", "px, mean", "px, worst"), rows)


def found(first_seed):
    rows = []
    for shape in ("simulator", *SHAPES):
        shares = []
        for n in range(3 * COUNT):
            kind = ("jerk", "pendular", "square waves")[n % 3]
            made = draw(kind, first_seed + n, 15 * (shape == "simulator"), 10)
            recording, spans = made.recording, made.truth.blinks
            if shape in SHAPES:
                recording, spans = with_excursions(recording, shape, first_seed + n)
            both = (shares_blanked(r, spans) for r in (recording, in_pixels(recording)))
            shares += zip(*both, strict=True)
        rows.append((shape, len(shares), *100 * np.mean(np.array(shares) >= 0.9, axis=0)))
    print_table(("Blink shape", "Blinks", "% removed, deg", "% removed, px"), rows)


def on_real_recordings():
    rows = []
    for eye in ("left", "right"):
        recording, openness = real.tobii(RECORDINGS, eye)
        mask, wide = blanked(recording), np.nanquantile(openness, 0.9)
        tracked = ~np.isnan(recording.trace(eye, "x"))
        # The tracker loses the pupil at half closure, so few samples are both covered and placed.
        shut, clear = tracked & (openness < 0.5 * wide), tracked & (openness > 0.9 * wide)
        rows.append(
            (f"Tobii, {eye} eye", shut.sum(), *(100 * mask[m].mean() for m in (shut, clear)))
        )
    _, recordings, labels = zip(*real.lund(RECORDINGS), strict=True)
    labels = np.hstack(labels)
    tracked = np.concatenate([~np.isnan(r.trace("left", "x")) for r in recordings])
    blink = tracked & (labels == real.LUND_BLINK).all(axis=0)
    clear = tracked & (labels < real.LUND_BLINK).all(axis=0)
    for name, change in {
        "Lund": lambda r: r,
        "Lund, no pupil": lambda r: attrs.evolve(
            r, channels={c: r.channels[c] for c in ("left_x", "left_y")}
        ),
    }.items():
        mask = np.concatenate([blanked(change(r)) for r in recordings])
        rows.append((name, blink.sum(), 100 * mask[blink].mean(), 100 * mask[clear].mean()))
        caught = [mask[a:b].mean() > 0.5 for a, b in true_runs((labels == real.LUND_BLINK).all(0))]
        print(f"{name}: {sum(caught)} of {len(caught)} blinks found")
    rows.append(("Infantile jerk", 0, "", 100 * blanked(real.infantile(RECORDINGS)).mean()))
    header = ("Recording", "Blink samples with a position", "% of them blanked", "% of clear ones")
    print_table(header, rows)


if __name__ == "__main__":
    seed = int(sys.argv[1]) if sys.argv[1:] else 7000
    spared(seed)
    found(seed)
    on_real_recordings()
