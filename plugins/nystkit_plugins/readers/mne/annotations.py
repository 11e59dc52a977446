"""Events as MNE's annotations, and back."""

from collections.abc import Iterator, Sequence
from typing import Any

import mne

from nystkit import Event

_PAUSE = "BAD_ACQ_SKIP"
_BAD_KINDS = ("blink", "artefact", "saturation", "exclusion")
_KINDS = {_PAUSE: "pause", "saccade": "saccade", "fixation": "fixation"} | {
    f"BAD_{kind}": kind for kind in _BAD_KINDS
}
_DESCRIPTIONS = {kind: description for description, kind in _KINDS.items()}
_EXTRAS = ("kind", "eye", "text", "x_deg", "y_deg")


def to_annotations(events: Sequence[Event], names: Sequence[str]) -> Any:
    """Annotations under MNE's usual descriptions, each tied to the channels of its eye."""
    return mne.Annotations(
        [event.onset_s for event in events],
        [event.duration_s for event in events],
        [_DESCRIPTIONS.get(e.kind) or (e.kind == "message" and e.text) or e.kind for e in events],
        ch_names=[[name for name in names if e.eye and name.startswith(e.eye)] for e in events],
        extras=[{f"nystkit_{key}": getattr(event, key) for key in _EXTRAS} for event in events],
    )


def to_events(raw: Any, eye_of: dict[str, str]) -> Iterator[Event]:
    """The annotations as events, timed from the first sample. `eye_of` has each channel's eye."""
    for annotation in raw.annotations:
        onset_s = round(annotation["onset"] - raw.first_time, 9)
        duration_s, description = annotation["duration"], str(annotation["description"])
        extras = annotation.get("extras") or {}
        if "nystkit_kind" in extras:
            yield Event(onset_s, duration_s, *(extras[f"nystkit_{key}"] for key in _EXTRAS))
            continue
        eyes = {eye_of[name] for name in annotation.get("ch_names", ()) if name in eye_of}
        kind = _KINDS.get(description)
        text = "" if kind else description
        kind = kind or ("artefact" if description.upper().startswith("BAD") else "message")
        yield Event(onset_s, duration_s, kind, eyes.pop() if len(eyes) == 1 else None, text)
