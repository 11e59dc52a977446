"""What may leave of a recording: its samples, and what the lists here name."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import attrs

from nystkit.bids.sidecars import is_number
from nystkit.events import Event, Review
from nystkit.recording import AXES, EYES, Recording
from nystkit.sharing import vocabulary
from nystkit.sharing.labels import Labels

NAMED_KEYS: Mapping[str, Sequence[str]] = {
    "Manufacturer": vocabulary.MANUFACTURERS,
    "ManufacturersModelName": vocabulary.MODELS,
    "EyeTrackingMethod": vocabulary.METHODS,
    "PupilFitMethod": vocabulary.PUPIL_FITS,
    "CalibrationType": vocabulary.CALIBRATIONS,
    "PupilMeasure": ("diameter", "area"),
    "PupilUnits": ("mm", "px", "pixel", "a.u."),
}
"""Sidecar keys that hold text, and the names that may leave in each."""
NUMERIC_KEYS = {
    "MeasuredSamplingFrequency": 50_000,
    "AverageCalibrationError": 90,
    "MaximalCalibrationError": 90,
    "EyeTrackerDistance": 20,
}
"""Sidecar keys that hold a number, and the largest that is a measurement and no serial number."""
_MARGIN_S = 600.0
"""A target may appear before the first sample. An event further out is timed by a clock."""
_REVIEWER = "withheld"


def allowed_recording(recording: Recording, labels: Labels, left_out: Counter[str]) -> Recording:
    """A new recording of the same samples and verdict. What is dropped is counted in `left_out`."""
    review = recording.review
    if review:
        left_out["reviewers' names and notes"] += 1
    return Recording(
        recording.sampling_rate_hz,
        recording.units,
        recording.channels,
        _events(recording, labels, left_out),
        dict(_metadata(recording.metadata, labels, left_out)),
        review=review and Review(_REVIEWER, review.decision),
    )


def _known_name(text: str, names: Sequence[str]) -> str | None:
    """The longest of `names` that the text holds. The list's spelling leaves, never the text."""
    for name in sorted(names, key=len, reverse=True):
        pattern = r"[\W_]*".join(re.findall(r"\w+", name))
        if re.search(rf"\b{pattern}(?![\w^²])", text, re.IGNORECASE):
            return name
    return None


def _metadata(
    metadata: Mapping[str, Any], labels: Labels, left_out: Counter[str]
) -> Iterator[tuple[str, Any]]:
    for key, value in metadata.items():
        allowed: object = None
        if key in NAMED_KEYS and isinstance(value, str):
            exact = value in NAMED_KEYS[key] or labels.vouches_for(value)
            allowed = value if exact else _known_name(value, NAMED_KEYS[key])
        elif key in NUMERIC_KEYS and is_number(value) and 0 <= value <= NUMERIC_KEYS[key]:
            allowed = value
        elif key == "Simulated" and isinstance(value, bool):
            allowed = value  # Or made-up data could pass for a patient's in the pool.
        if allowed is None:
            left_out[f"sidecar key {key}"] += 1
        else:
            yield key, allowed


def _events(recording: Recording, labels: Labels, left_out: Counter[str]) -> Iterator[Event]:
    first_s, last_s = -_MARGIN_S, recording.duration_s + _MARGIN_S
    for event in recording.events:
        if event.kind in ("message", ""):
            left_out["tracker messages"] += 1
            continue
        if event.end_s < first_s or event.onset_s > last_s:
            left_out["events far outside their recording"] += 1
            continue
        if event.onset_s < first_s or event.end_s > last_s:
            onset_s = max(event.onset_s, first_s)
            duration_s = min(event.end_s, last_s) - onset_s
            event = attrs.evolve(event, onset_s=onset_s, duration_s=duration_s)
        text = event.text if event.text in AXES else ""  # The axis that saturated.
        if text != event.text:
            left_out["texts of events and reasons for exclusions"] += 1
        x, y = (v if v is not None and abs(v) <= 180 else None for v in (event.x_deg, event.y_deg))
        kind = labels.value("event type", event.kind)
        eye = event.eye if event.eye in EYES else None
        yield Event(event.onset_s, event.duration_s, kind, eye, text, x, y)
