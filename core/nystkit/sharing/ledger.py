"""What a pool has received from each site, so that it can tell the site's changes from its own."""

import hashlib
import json
from pathlib import Path

import attrs

from nystkit.cohort.cells import folded
from nystkit.recording import Recording
from nystkit.storage.documents import write_json
from nystkit.storage.records import read_record
from nystkit.versions import FORMAT_VERSION

_DIGEST_LENGTH = 20


@attrs.frozen
class Fingerprint:
    """The digests of a recording's samples, and of its curation, events and metadata."""

    samples: str
    annotations: str

    @classmethod
    def of(cls, recording: Recording) -> "Fingerprint":
        """The fingerprint of a recording."""
        events = sorted(json.dumps(attrs.astuple(event)) for event in recording.events)
        review = recording.review and attrs.astuple(recording.review)
        text = json.dumps([events, review, recording.metadata], sort_keys=True)
        digests = recording.digest(), hashlib.sha256(text.encode()).hexdigest()
        return cls(*(digest[:_DIGEST_LENGTH] for digest in digests))


@attrs.define
class Received:
    """One site's entry: its terms, and each version of each recording that the pool took."""

    format_version: int
    site: str
    key_identifier: str
    licences: list[str]
    recordings: dict[str, list[Fingerprint]]


def _file(root: Path, site: str) -> Path:
    name = hashlib.sha256(folded(site).encode()).hexdigest()[:_DIGEST_LENGTH]
    return root / "sourcedata" / "sites" / f"{name}.json"


def read_ledger(root: Path) -> dict[str, Received]:
    """Each site's entry, by its folded name."""
    files = sorted(_file(root, "").parent.glob("?" * _DIGEST_LENGTH + ".json"))
    entries = (read_record(Received, file) for file in files)
    return {folded(entry.site): entry for entry in entries}


def new_entry(site: str, key_identifier: str) -> Received:
    """The entry of a site that has sent nothing yet."""
    return Received(FORMAT_VERSION, site, key_identifier, [], {})


def store_entry(root: Path, entry: Received) -> None:
    """Write a site's entry, unless it is there already."""
    file = _file(root, entry.site)
    if not file.exists() or read_record(Received, file) != entry:
        write_json(file, attrs.asdict(entry))
