"""Applies the artefact detector to each eye of a recording."""

import attrs
import numpy as np
from numpy.typing import NDArray

from nystkit import Context, Event, Eye, Recording
from nystkit.signal.blinks import classify_artefacts
from nystkit.signal.gaps import true_runs
from nystkit_plugins.preprocessors.blinks import BlinkParameters

MAX_BLINK_S = 3.0
"""A longer loss is called an artefact: the eyes were shut, or the tracker lost them."""


def _during(recording: Recording, eye: Eye, *kinds: str) -> NDArray[np.bool_]:
    mask = np.zeros(recording.sample_count, dtype=np.bool_)
    for event in recording.events:
        if event.kind in kinds and event.eye in (None, eye):
            mask[recording.samples_within(event.onset_s, event.end_s)] = True
    return mask


def _events(recording: Recording, eye: Eye, parameters: BlinkParameters) -> list[Event]:
    rate_hz = recording.sampling_rate_hz
    recorded = [axis for own, axis in recording.traces if own == eye]
    # Torsion is noisier, fails on its own, and may be in another unit.
    axes = [axis for axis in recorded if axis != "torsion"] or recorded
    found = classify_artefacts(
        np.array([recording.trace(eye, axis) for axis in axes]).T,
        rate_hz,
        degrees=recording.unit(axes[0]) == "deg",
        pupil=recording.channels.get(f"{eye}_pupil") if parameters.use_pupil else None,
        marked=_during(recording, eye, "blink"),
        explained=_during(recording, eye, "pause", "exclusion", "saturation"),
        margin_s=parameters.margin_s,
    )
    return [
        Event(
            onset_s, end_s - onset_s, "blink" if end_s - onset_s <= longest_s else "artefact", eye
        )
        for mask, longest_s in ((found.blinks, MAX_BLINK_S), (found.faults, 0))
        for onset_s, end_s in (true_runs(mask) / rate_hz).tolist()
    ]


def clean(recording: Recording, parameters: BlinkParameters, _: Context) -> Recording:
    """The recording with blinks and artefacts missing, and an event for each.

    A blink that the tracker marked is replaced by one that includes its disturbed edges.
    """
    found = [event for eye in recording.eyes for event in _events(recording, eye, parameters)]
    events = [*(event for event in recording.events if event.kind != "blink"), *found]
    unsound = (event for event in events if event.kind in ("blink", "artefact"))
    return attrs.evolve(recording.blanked(unsound), events=events)
