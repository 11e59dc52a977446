"""Makes a bundle. Each recording is read and written anew, so no file is ever copied."""

import os
import re
import tempfile
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path

import attrs

from nystkit.bids import (
    StoredRecording,
    ensure_dataset,
    find_recordings,
    read_description,
    read_recording,
    write_recording,
)
from nystkit.cohort.tables import (
    Table,
    column_name,
    read_participants,
    read_sessions,
    sessions_file,
)
from nystkit.cohort.visits import DATE_COLUMNS, DAYS_COLUMN, read_visits
from nystkit.entities import Entities
from nystkit.errors import InputError, UsageError, describe, suggest
from nystkit.sharing import bag, consent
from nystkit.sharing.allowed_columns import Columns
from nystkit.sharing.allowed_recording import allowed_recording
from nystkit.sharing.key import load_key
from nystkit.sharing.labels import Labels
from nystkit.sharing.listing import write_listing
from nystkit.sharing.vocabulary import LICENCES, RESTRICTED

_README = f"""\
Eye-movement recordings in the BIDS eye-tracking format, shared with nystkit.

Participants have pseudonyms, and a label that starts with x may be a code for one that stayed at
its site. Dates are days since the participant's first visit, and ages are capped at 89. These are
still personal data: do not try to identify anyone.

The licence is in dataset_description.json. {RESTRICTED} grants nothing beyond your
agreement with the site.
"""


@attrs.frozen
class Shared:
    """What left and what stayed. It holds the site's own labels, so it is for the site alone.

    Parameters
    ----------
    leaving
        Each recording's name at the site, and in the bundle.
    staying, unreadable
        The recordings that stay, each with the reason or the error.
    replaced
        The code of each label that was replaced, by its kind and the label.
    left_out
        What else stays, and how often it occurs.
    columns, consent_columns
        The columns that leave, and those that were taken to speak of consent.
    """

    origin: bag.Origin
    leaving: Mapping[str, str]
    staying: Mapping[str, str]
    unreadable: Mapping[str, str]
    replaced: Mapping[tuple[str, str], str]
    left_out: Mapping[str, int]
    columns: Sequence[str]
    consent_columns: Sequence[str]


def share(
    bids_dir: str | PathLike[str],
    bundle: str | PathLike[str],
    *,
    site: str,
    key: str | PathLike[str],
    licence: str | None = None,
    participants: Iterable[str] = (),
    keep_labels: Iterable[str] = (),
    keep_columns: Iterable[str] = (),
    dry_run: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> Shared:
    """Write a pseudonymised bundle of a data set. The same input and key give the same bytes.

    Parameters
    ----------
    site
        The site's name in the pool. Pseudonyms depend on it.
    key
        The site's key file, which is made if there is none.
    licence
        An SPDX identifier. By default the data set's own, if it is a known one.
    participants
        Share these alone. None given means all who consent.
    keep_labels
        Labels and cells that name nobody, to leave as they are and not as codes.
    keep_columns
        Further columns of the tables of participants and sessions.
    dry_run
        Write neither the bundle nor a key.
    """
    root, bundle, key = Path(bids_dir), Path(bundle), Path(key)
    site = unicodedata.normalize("NFC", " ".join(site.split()))
    recordings = find_recordings(root, participants)
    _require_safe_call(root, bundle, key, site, licence)
    if not recordings:
        raise InputError("it holds no eye-tracking recordings", "Import some first.", root)
    licence = licence or _known_licence(read_description(root).get("License"))

    people = read_participants(root)
    sessions = {s: read_sessions(root, s) for s in sorted({r.entities.subject for r in recordings})}
    kept = _kept_columns(keep_columns, [people, *sessions.values()])
    tables = consent.consent_tables(root, people)
    objections = consent.objections(tables, sessions)
    visits = read_visits({s: own for s, own in sessions.items() if s not in objections})

    labels = Labels(load_key(key, site, save=not dry_run), keep_labels)
    origin = bag.Origin(site, labels.key.identifier, licence)
    left_out = _other_files(root, recordings)
    left_out.update(f"unreadable dates in {file.name}" for file in visits.unreadable)
    strays = (typed for table in (people, *sessions.values()) for typed, _ in table.strays)
    left_out.update(f"row {typed!r}, which names no folder" for typed in strays)
    names: dict[Entities, Entities] = {}
    staying, unreadable = {}, {}
    if not dry_run:
        bundle.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(
        prefix=".nystkit-", dir=None if dry_run else bundle.parent
    ) as t:
        folder = Path(t)
        about = {"License": licence, "Authors": [site]}
        ensure_dataset(folder, f"Eye-movement recordings from {site}", readme=_README, extra=about)
        for done, stored in enumerate(recordings):
            if progress:
                progress(done, len(recordings))
            stem = stored.entities.stem
            if why := objections.get(stored.entities.subject) or _link(stored):
                staying[stem] = why
                continue
            try:
                recording = read_recording(stored)
            except InputError as error:
                unreadable[stem] = describe(error)
                continue
            if recording.review and recording.review.decision == "reject":
                staying[stem] = "rejected in curation"
                continue
            names[stored.entities] = labels.entities(stored.entities)
            recording = allowed_recording(recording, labels, left_out)
            if not dry_run:
                write_recording(recording, folder, names[stored.entities])
        columns = Columns(labels, kept, left_out)
        written = _write_tables(folder, names, people, sessions, visits.days, columns)
        if not dry_run:
            if not names:
                stem, why = next(iter((staying | unreadable).items()))
                raise InputError(
                    f"no recording may leave ({stem}: {why})", "A dry run gives each reason.", root
                )
            bag.pack(folder, origin, bundle)

    leaving = {own.stem: new.stem for own, new in names.items()}
    asked = {c for t in (*tables, *sessions.values()) for c in consent.consent_columns(t.columns)}
    return Shared(
        origin, leaving, staying, unreadable, labels.replaced, left_out, written, sorted(asked)
    )


def _require_safe_call(root: Path, bundle: Path, key: Path, site: str, licence: str | None) -> None:
    if not bag.SITE_NAME.fullmatch(site):
        raise UsageError(
            f"{site!r} cannot be a site's name",
            "Use up to 64 letters, digits, spaces and . , ' & ( ) -",
        )
    if licence is not None and not bag.LICENCE_NAME.fullmatch(licence):
        raise UsageError(f"{licence!r} is not an SPDX identifier", suggest(licence, LICENCES))
    for what, file in (("key", key), ("bundle", bundle)):
        if any(p.is_relative_to(root.resolve()) for p in (file.resolve(), file.parent.resolve())):
            raise UsageError(f"the {what} would lie inside the data set", "Keep it outside.", file)
    if key.resolve() == bundle.resolve() or (bundle.exists() and not bag.is_bundle(bundle)):
        raise UsageError(
            "the bundle would take the place of something else", "Give a new file name.", bundle
        )


def _known_licence(stated: object) -> str:
    def bare(name: str) -> str:
        return re.sub(r"\W|1\.0$|\.0$", "", name.strip().casefold())

    return next((name for name in LICENCES if bare(name) == bare(str(stated))), RESTRICTED)


def _kept_columns(titles: Iterable[str], tables: Sequence[Table]) -> frozenset[str]:
    present = {column for table in tables for column in table.columns}
    kept = frozenset(map(column_name, titles))
    for column in sorted(kept):
        if column not in present:
            raise UsageError(f"no table has a column {column!r}", suggest(column, present))
        if column in ("site", DAYS_COLUMN, *DATE_COLUMNS):
            raise UsageError(f"the column {column} cannot leave as it is", "Leave the option out.")
    return kept


def _link(stored: StoredRecording) -> str | None:
    """A link could lead to anyone's data, unless it leads into the data set's git-annex store."""
    root = stored.root.resolve()
    for file in stored.inputs:
        within, real = file.relative_to(stored.root), file.resolve()
        if real != root / within and not real.is_relative_to(root / ".git" / "annex"):
            return f"{within.as_posix()} is reached through a link"
    return None


def _other_files(root: Path, recordings: Sequence[StoredRecording]) -> Counter[str]:
    """The files and folders that no recording is read from."""
    used = {file for stored in recordings for file in stored.inputs}
    found: Counter[str] = Counter()
    for entry in sorted(root.iterdir()):
        if entry.name.startswith("sub-") and entry.is_dir():
            files = (Path(folder, name) for folder, _, names in os.walk(entry) for name in names)
            found.update(
                "files in participants' folders that belong to no listed recording"
                for file in files
                if file not in used and not file.name.endswith(("_sessions.tsv", "_scans.tsv"))
            )
        elif entry not in used and not entry.name.startswith((".nystkit", "participants.")):
            found[f"folder {entry.name}" if entry.is_dir() else f"file {entry.name}"] += 1
    return found


def _write_tables(
    folder: Path,
    names: Mapping[Entities, Entities],
    people: Table,
    sessions: Mapping[str, Table],
    days: Mapping[tuple[str, str], int],
    columns: Columns,
) -> list[str]:
    """Write the tables of participants and sessions, and return the columns in them."""
    site = {"site": columns.labels.key.site}
    pseudonyms = {own.subject: new.subject for own, new in names.items()}
    rows = {f"sub-{new}": site | columns.row(people, own) for own, new in pseudonyms.items()}
    write_listing(folder / "participants.tsv", "participant_id", rows, folder / "participants.json")
    written = {column for row in rows.values() for column in row}

    visited: dict[str, dict[str, str]] = defaultdict(dict)
    for own, new in names.items():
        if own.session:
            visited[own.subject][own.session] = f"ses-{new.session}"
    for subject, labels in visited.items():
        rows = {label: columns.row(sessions[subject], session) for session, label in labels.items()}
        for session, label in labels.items():
            if (subject, session) in days:
                rows[label][DAYS_COLUMN] = str(days[subject, session])
            elif label != f"ses-{session}" and len(labels) > 1:
                columns.left_out["the order of coded sessions that have no readable date"] += 1
        file = sessions_file(folder, pseudonyms[subject])
        write_listing(file, "session_id", rows, folder / "sessions.json")
        written.update(*rows.values())
    return sorted(written)
