"""A recording's curation as its sidecars hold it: a list of entries, the last one in force."""

from collections.abc import Sequence
from typing import Any, Literal

import attrs

from nystkit.bids.sidecars import CURATION_KEY, Sidecar, holder_of
from nystkit.errors import InputError
from nystkit.events import Event, Review
from nystkit.recording import Eye, Recording
from nystkit.storage.settings import structure
from nystkit.versions import FORMAT_VERSION, require_readable


@attrs.frozen
class _Span:
    Onset: float
    Duration: float = attrs.field(validator=attrs.validators.ge(0))
    Reason: str = ""
    RecordedEye: Eye | None = None


@attrs.frozen
class _Entry:
    FormatVersion: int
    SamplesSHA256: str
    Reviewer: str | None = None
    Decision: Literal["accept", "reject", "undecided"] = "undecided"
    Note: str = ""
    Exclusions: tuple[_Span, ...] = ()


def curation_entry(review: Review | None, events: Sequence[Event], digest: str) -> dict[str, Any]:
    """The entry for a verdict and the exclusions among `events`, of the samples with `digest`."""
    entry: dict[str, Any] = {"FormatVersion": FORMAT_VERSION, "SamplesSHA256": digest}
    if review:
        entry |= {"Reviewer": review.reviewer, "Decision": review.decision, "Note": review.note}
    entry["Exclusions"] = [
        {"Onset": e.onset_s, "Duration": e.duration_s, "Reason": e.text}
        | ({"RecordedEye": e.eye} if e.eye else {})
        for e in events
        if e.kind == "exclusion"
    ]
    return entry


def curation_entries(sidecars: Sequence[Sidecar]) -> list[dict[str, Any]]:
    """All entries, oldest first."""
    sidecar = holder_of(CURATION_KEY, sidecars)
    entries = sidecar.keys.get(CURATION_KEY) or []
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise sidecar.fault(CURATION_KEY, "a list of curation entries, or remove it")
    for entry in entries:
        require_readable(entry.get("FormatVersion"), sidecar.file)
    return entries


def curated(recording: Recording, sidecars: Sequence[Sidecar], digest: str) -> Recording:
    """The recording with the verdict and exclusions in force. `digest` is of the stored samples."""
    entries, sidecar = curation_entries(sidecars), holder_of(CURATION_KEY, sidecars)
    if not entries:
        return recording
    entry = structure(_Entry, entries[-1], CURATION_KEY, sidecar.file, InputError)
    if entry.SamplesSHA256 != digest:
        raise InputError(
            "the samples, their rate or their units have changed since the recording was curated",
            "Restore them, or remove the curation with: nystkit curate BIDS_DIR NAME --undo",
            sidecar.file,
        )
    spans = (
        Event(s.Onset, s.Duration, "exclusion", s.RecordedEye, s.Reason) for s in entry.Exclusions
    )
    review = None if entry.Reviewer is None else Review(entry.Reviewer, entry.Decision, entry.Note)
    return attrs.evolve(recording, events=(*recording.events, *spans), review=review)
