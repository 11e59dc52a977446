"""The clinical measures of public recordings, through the readers and the default protocol.

python -m benchmarks.real_recordings
"""

from collections import Counter

import nystkit
from benchmarks.timing import RECORDINGS, print_table

SHOWN = (
    "waveform",
    "beat_direction",
    "frequency",
    "amplitude",
    "slow_phase_velocity",
    "cycle_count",
)
LUND_CHANNELS = {"right_x": "ETdata.pos:4", "right_y": "ETdata.pos:5"}


def with_nystagmus(folder):
    """Each recording's name, the recording, and the axis and direction in which it beats."""
    file = folder / "infantile-jerk" / "ts_example.mat"
    recording = nystkit.read(file, rate=200, units="deg", channels={"left_x": "ts"})
    yield "infantile-jerk", recording, "x", "right"
    beats = {
        "left": ("x", "right"),
        "right": ("x", "left"),
        "up": ("y", "down"),
        "down": ("y", "up"),
    }
    for stimulus, (axis, direction) in beats.items():
        recording = nystkit.read(folder / "optokinetic-phone" / f"stimulus-{stimulus}.csv")
        yield f"optokinetic-phone, stimulus {stimulus}", recording, axis, direction
    (file,) = (folder / "optokinetic-mouse").glob("*.csv")
    channels = {"left_x": "epxWave", "left_y": "epyWave"}
    yield (
        "optokinetic-mouse",
        nystkit.read(file, rate=100, units="deg", channels=channels),
        "x",
        "left",
    )


def healthy(folder):
    """Each recording's collection, and the recording."""
    for file in sorted((folder / "healthy-lund").glob("*_MN.mat")):
        rate = 200 if file.name.startswith("UH47") else None
        yield "healthy-lund", nystkit.read(file, channels=LUND_CHANNELS, rate=rate)
    yield "tobii-blinks", nystkit.read(folder / "tobii-blinks" / "slow_blinks.tsv")
    for name in ("binoRemote250.asc", "mono500.asc", "mono2000.asc"):
        yield "eyelink, uncalibrated", nystkit.read(folder / "eyelink" / name)


def clinical(recording):
    return nystkit.analyse(recording, ["clinical"])["clinical"]


def main():
    rows = []
    for name, recording, axis, direction in with_nystagmus(RECORDINGS):
        output = clinical(recording)
        found = [output.measure(measure, axis=axis) for measure in SHOWN]
        findings = (m for m in output.measures if m.name == "nystagmus")
        others = [m.label or m.status for m in findings if m.axis != axis]
        rows.append([name, direction, *(m.label or m.value for m in found), *(others or ["n/a"])])
    print_table(["Recording", "Known beat", *SHOWN, "Other axis"], rows)
    counts = {}
    for name, recording in healthy(RECORDINGS):
        findings = (
            m.label or m.status for m in clinical(recording).measures if m.name == "nystagmus"
        )
        counts.setdefault(name, Counter()).update(findings)
    kinds = ("absent", "not_assessable", "present")
    print_table(
        ["Healthy traces", *kinds], [[n, *(c[k] for k in kinds)] for n, c in counts.items()]
    )


if __name__ == "__main__":
    main()
