"""Saccades in healthy viewing, against two labellers and beside REMoDNaV.

python -m benchmarks.saccades
"""

import logging

import numpy as np
from remodnav import EyegazeClassifier

from benchmarks.blink_references import lund
from benchmarks.timing import RECORDINGS, cpu_seconds, print_table
from nystkit.segmentation import segment_eye
from nystkit.signal.blinks import find_artefacts
from nystkit.signal.gaps import true_runs, valid_runs

SACCADE = 2
EDGE_SAMPLES = 20
LABELLERS = ("MN", "RA")


def _mask(spans_s, recording):
    mask = np.zeros(recording.sample_count, dtype=bool)
    for onset_s, end_s in spans_s:
        mask[recording.samples_within(onset_s, end_s)] = True
    return mask


def ours(recording):
    """The cleaning of blinks and the whole segmentation, its search for nystagmus included."""
    both = np.column_stack([recording.trace("left", axis) for axis in "xy"])
    blinks = find_artefacts(both, recording.sampling_rate_hz, degrees=True)
    cleaned = recording.map_traces(lambda x, *_: np.where(blinks, np.nan, x))
    found = segment_eye(cleaned, "left")
    return _mask(np.vstack([s.gaze_shifts for s in found.values()]), recording)


def remodnav(recording):
    """Its preprocessing and classification, with its defaults."""
    rate_hz = recording.sampling_rate_hz
    data = np.rec.fromarrays([recording.trace("left", axis) for axis in "xy"], names="x,y")
    # Its smoothing fails on a gap near either end, so it gets the part between such gaps.
    start, stop = valid_runs(data.x, EDGE_SAMPLES)[[0, -1], [0, 1]]
    classifier = EyegazeClassifier(px2deg=1, sampling_rate=rate_hz)
    events = classifier(classifier.preproc(data[start:stop]))
    spans_s = [(e["start_time"], e["end_time"]) for e in events if e["label"] in ("SACC", "ISAC")]
    return _mask(np.array(spans_s) + start / rate_hz, recording)


def kappa(a, b):
    """Cohen's kappa of two yes-or-no labellings."""
    chance = a.mean() * b.mean() + (1 - a.mean()) * (1 - b.mean())
    return float((np.mean(a == b) - chance) / (1 - chance))


def event_f1(a, b):
    """The F1 score of whole saccades, each matched to at most one that it overlaps."""
    ones, others = true_runs(a).tolist(), true_runs(b).tolist()
    matched = i = j = 0
    while i < len(ones) and j < len(others):
        if ones[i][0] < others[j][1] and others[j][0] < ones[i][1]:
            matched, i, j = matched + 1, i + 1, j + 1
        elif ones[i][1] <= others[j][0]:
            i += 1
        else:
            j += 1
    return 2 * matched / (len(ones) + len(others))


def main():
    logging.getLogger("remodnav").setLevel(logging.ERROR)
    _, recordings, labels = zip(*lund(RECORDINGS), strict=True)
    truths = np.hstack(labels) == SACCADE
    rows = []
    for name, detect in (("nystkit", ours), ("REMoDNaV", remodnav)):
        found = np.concatenate([detect(recording) for recording in recordings])
        scores = [score(found, truth) for score in (kappa, event_f1) for truth in truths]
        seconds = cpu_seconds(lambda detect=detect: [detect(r) for r in recordings], warm=False)
        rows.append([name, *scores, seconds])
    between = kappa(*truths), event_f1(*truths)
    header = [f"{score}, {who}" for score in ("Sample kappa", "Event F1") for who in LABELLERS]
    print_table(["Detector", *header, "CPU s"], rows)
    print(f"The labellers agree with kappa {between[0]:.3f} and F1 {between[1]:.3f}.")
    print(f"nystkit is {rows[1][-1] / rows[0][-1]:.1f} times as fast.")


if __name__ == "__main__":
    main()
