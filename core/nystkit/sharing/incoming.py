"""A bundle that has been unpacked and found sound, down to its last sample."""

from collections.abc import Callable, Mapping
from pathlib import Path

import attrs

from nystkit.bids import StoredRecording, find_recordings, read_description, read_recording
from nystkit.cohort.tables import Row, column_name, sessions_file
from nystkit.cohort.visits import DAYS_COLUMN
from nystkit.errors import InputError
from nystkit.sharing import bag
from nystkit.sharing.allowed_columns import MAX_AGE_YEARS
from nystkit.sharing.ledger import Fingerprint
from nystkit.sharing.listing import read_listing

_VALID: Mapping[str, Callable[[str], bool]] = {
    "age": lambda cell: cell.replace(".", "", 1).isdecimal() and float(cell) <= MAX_AGE_YEARS,
    "sex": lambda cell: cell in ("F", "M", "O"),
    "handedness": lambda cell: cell in ("L", "R", "A"),
    DAYS_COLUMN: lambda cell: cell.removeprefix("-").isdecimal() and len(cell) < 7,
}


@attrs.frozen
class Incoming:
    """A bundle's recordings with their fingerprints, and its rows by participant and session."""

    bundle: Path
    origin: bag.Origin
    recordings: Mapping[StoredRecording, Fingerprint]
    participants: Mapping[str, Row]
    sessions: Mapping[str, Mapping[str, Row]]


def open_bundle(
    bundle: Path, folder: Path, progress: Callable[[int, int], None] | None
) -> Incoming:
    """Unpack a bundle into `folder` and read all of it, so that no fault shows halfway in."""
    origin = bag.unpack(bundle, folder)
    root = folder / "data"
    try:
        read_description(root)
        found = find_recordings(root)
        recordings: dict[StoredRecording, Fingerprint] = {}
        for stored in found:
            if progress:
                progress(len(recordings), len(found))
            recordings[stored] = Fingerprint.of(read_recording(stored))
        if not found or len({s.entities.stem.casefold() for s in found}) < len(found):
            raise InputError("it holds no recording, or one twice", "")
        visited: dict[str, set[str]] = {stored.entities.subject: set() for stored in found}
        for stored in found:
            if stored.entities.session:
                visited[stored.entities.subject].add(f"ses-{stored.entities.session}")
        participants = _rows(
            root / "participants.tsv", "participant_id", {f"sub-{s}" for s in visited}
        )
        sessions = {s: _rows(sessions_file(root, s), "session_id", v) for s, v in visited.items()}
    except InputError as error:
        where = f"{Path(error.file).name}: " if error.file else ""
        remedy = error.remedy if "format version" in error.cause else bag.ASK_AGAIN
        raise InputError(where + error.cause, remedy, bundle) from error
    return Incoming(bundle, origin, recordings, participants, sessions)


def _rows(file: Path, key: str, names: set[str]) -> dict[str, Row]:
    listed = read_listing(file, key)
    rows = {n: {c: cell for c, cell in listed.get(n, {}).items() if cell} for n in sorted(names)}
    for row in rows.values():
        for column, cell in row.items():
            if column != column_name(column) or not _VALID.get(column, bool)(cell):
                raise InputError(f"{column!r} is {cell!r:.80}, which no bundle may hold", "", file)
    return rows
