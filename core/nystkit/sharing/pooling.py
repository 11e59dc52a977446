"""Pools bundles into one data set. Nothing that the pool holds is lost to a bundle."""

import contextlib
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path

import attrs
import filelock

from nystkit.bids import (
    StoredRecording,
    ensure_dataset,
    find_recordings,
    read_description,
    read_recording,
    write_recording,
)
from nystkit.bids.dataset import DESCRIPTION, writers_lock
from nystkit.cohort.cells import folded, parse_age_years
from nystkit.cohort.tables import Row, read_participants, sessions_file
from nystkit.cohort.visits import DAYS_COLUMN
from nystkit.errors import InputError, UsageError
from nystkit.sharing.incoming import Incoming, open_bundle
from nystkit.sharing.ledger import Fingerprint, Received, new_entry, read_ledger, store_entry
from nystkit.sharing.listing import read_listing, write_listing
from nystkit.storage.documents import write_json

_README = """\
Eye-movement recordings of several sites in the BIDS eye-tracking format, pooled with nystkit.

participants.tsv gives each participant's site, and sourcedata/sites each site's licence.
Participants have pseudonyms, but these are still personal data: do not try to identify anyone.
"""
_UPDATE = "merge with --update to take the site's"


@attrs.define
class Merged:
    """What one bundle did to the pool.

    Parameters
    ----------
    added, unchanged
        Recordings.
    updated, conflicts
        What differed and was taken, and what differed and was left as the pool has it.
    absent
        The site's recordings in the pool that this bundle lacks. If it is the site's latest, they
        have since been rejected, or consent has been withdrawn.
    """

    bundle: Path
    site: str
    added: list[str] = attrs.field(factory=list)
    unchanged: list[str] = attrs.field(factory=list)
    updated: list[str] = attrs.field(factory=list)
    conflicts: list[str] = attrs.field(factory=list)
    absent: list[str] = attrs.field(factory=list)


def merge(
    bundles: str | PathLike[str] | Iterable[str | PathLike[str]],
    bids_dir: str | PathLike[str],
    *,
    update: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> list[Merged]:
    """Add bundles to a data set, which is made if need be. Merging one again changes nothing.

    Parameters
    ----------
    update
        Take a site's changes to curation, events and table cells, which are otherwise conflicts.
        Samples, and curation that was done in the pool, are never replaced.

    Raises
    ------
    InputError
        If any bundle is refused. The data set is then as it was.
    """
    root = Path(bids_dir)
    files = [Path(bundles)] if isinstance(bundles, str | PathLike) else list(map(Path, bundles))
    if not files:
        raise UsageError("no bundle was given", "Name one or more, then the data set's folder.")
    _require_pool(root)
    # Beside the pool, since the system's temporary folder is often small.
    near = next(folder for folder in (root, *root.absolute().parents) if folder.is_dir())
    with tempfile.TemporaryDirectory(prefix=".nystkit-", dir=near) as stage:
        opened = [open_bundle(f, Path(stage, str(i)), progress) for i, f in enumerate(files)]
        _require_own_participants(opened, root)
        ensure_dataset(root, "Pooled eye-movement recordings", readme=_README)
        with filelock.FileLock(root / ".nystkit-merge.lock"):
            return [_pool(incoming, root, update, progress) for incoming in opened]


def _require_pool(root: Path) -> None:
    remedy = "Give the pool's folder, or a new one, after the bundles."
    if (root / DESCRIPTION).exists():
        if read_description(root).get("DatasetType") == "derivative":
            raise UsageError("it holds results, not recordings", remedy, root)
        unit = read_participants(root).described.get("age", {}).get("Units", "years")
        if parse_age_years("1", str(unit)) != 1:
            raise UsageError(f"its ages are in {unit}, and a bundle's are in years", remedy, root)
    elif root.is_file() or root.suffix == ".zip" or any(root.glob("[!.]*")):
        raise UsageError("it is not a BIDS data set or an empty folder", remedy, root)


def _require_own_participants(opened: Sequence[Incoming], root: Path) -> None:
    """Refuse a bundle that would count one person twice, or make two people one."""
    keys = {site: entry.key_identifier for site, entry in read_ledger(root).items()}
    listed = read_listing(root / "participants.tsv", "participant_id")
    sites = {name.casefold(): folded(row.get("site") or "") for name, row in listed.items()}
    for incoming in opened:
        site, key = incoming.origin.site, incoming.origin.key_identifier
        if keys.setdefault(folded(site), key) != key:
            raise InputError(
                f"it was made with another key than the other bundles of {site}, so the same "
                "people would enter the pool under new pseudonyms",
                "Ask the site to use its first key or, if these are other people, another name.",
                incoming.bundle,
            )
        for name in incoming.participants:
            if sites.get(name.casefold()) not in (None, "", folded(site)):
                raise InputError(
                    f"{name} already belongs to another site",
                    "Restore the participant's site in participants.tsv, if it was changed.",
                    incoming.bundle,
                )
            sites[name.casefold()] = folded(site)
        for subject in incoming.sessions:
            read_listing(sessions_file(root, subject), "session_id")


def _pool(
    incoming: Incoming, root: Path, update: bool, progress: Callable[[int, int], None] | None
) -> Merged:
    origin, ledger = incoming.origin, read_ledger(root)
    entry = ledger.setdefault(folded(origin.site), new_entry(origin.site, origin.key_identifier))
    entry.licences = sorted({*entry.licences, origin.licence})
    store_entry(root, entry)
    _state_licences(root, ledger.values())

    merged = Merged(incoming.bundle, entry.site)
    held = {s.entities.stem: s for s in find_recordings(root) if not s.marker}
    sent = {stored.entities.stem for stored in incoming.recordings}
    merged.absent = sorted((entry.recordings.keys() & held.keys()) - sent)
    former_names = {entry.recordings[stem][0].samples: stem for stem in merged.absent}
    present = defaultdict(set)
    for done, (stored, new) in enumerate(incoming.recordings.items()):
        if progress:
            progress(done, len(incoming.recordings))
        entities, stem = stored.entities, stored.entities.stem
        if stem not in held and new.samples in former_names:
            merged.conflicts.append(
                f"{stem}: the pool has its samples as {former_names[new.samples]}"
            )
            continue
        present[entities.subject].add(f"ses-{entities.session}")
        taken = entry.recordings.get(stem, [])
        outcome, note = _decide(held.get(stem), new, taken, update)
        getattr(merged, outcome).append(f"{stem}: {note}" if note else stem)
        if outcome in ("added", "updated"):
            write_recording(read_recording(stored), root, entities, overwrite=outcome == "updated")
        if outcome != "conflicts" and new not in taken:
            entry.recordings[stem] = [*taken, new]

    with writers_lock():
        rows = {
            f"sub-{s}": incoming.participants[f"sub-{s}"] | {"site": entry.site} for s in present
        }
        file = root / "participants.tsv"
        _pool_rows(file, "participant_id", rows, root / "participants.json", merged, update)
        for subject, labels in present.items():
            rows = {name: row for name, row in incoming.sessions[subject].items() if name in labels}
            file = sessions_file(root, subject)
            _pool_rows(file, "session_id", rows, root / "sessions.json", merged, update)
    store_entry(root, entry)
    return merged


def _decide(
    held: StoredRecording | None, new: Fingerprint, taken: Sequence[Fingerprint], update: bool
) -> tuple[str, str]:
    """The list of `Merged` that a recording belongs in, and why."""
    if held is None:
        return "added", ""
    try:
        current = Fingerprint.of(read_recording(held))
    except InputError as error:
        return "conflicts", f"the pool's copy cannot be read ({error.cause})"
    if current.samples != new.samples:
        return "conflicts", "its samples differ from the pool's"
    if current == new or (new in taken and not (update and current in taken)):
        return "unchanged", ""
    if current not in taken:
        return "conflicts", "its curation has changed both at the site and in the pool"
    if update:
        return "updated", "curation, events or sidecar"
    return "conflicts", f"its curation, events or sidecar differ from the pool's; {_UPDATE}"


def _pool_rows(
    file: Path, key: str, rows: Mapping[str, Row], sidecar: Path, merged: Merged, update: bool
) -> None:
    before = read_listing(file, key)
    after = {name: dict(row) for name, row in before.items()}
    rows = _on_one_timeline(after, rows)
    for name, row in rows.items():
        own = after.setdefault(name, {})
        for column, cell in row.items():
            old = own.get(column)
            if old is None:
                own[column] = cell
            elif folded(old) != folded(cell):
                change = f"{file.name}: {column} of {name} is {cell!r}, and was {old!r} in the pool"
                if update:
                    own[column] = cell
                    merged.updated.append(change)
                else:
                    merged.conflicts.append(f"{change}; {_UPDATE}")
    if after != before:
        write_listing(file, key, after, sidecar)


def _on_one_timeline(
    held: Mapping[str, dict[str, str | None]], rows: Mapping[str, Row]
) -> Mapping[str, Row]:
    """Count both tables' days from the earlier first visit, shifting `held` in place if need be.

    A site that adds an earlier visit moves day 0, but no interval changes, so it is no conflict.
    """
    days = {}
    for name, row in held.items():
        with contextlib.suppress(ValueError):
            days[name] = int(row.get(DAYS_COLUMN) or "")
    new = {name: int(row[DAYS_COLUMN]) for name, row in rows.items() if DAYS_COLUMN in row}
    shifts = {new[name] - days[name] for name in days.keys() & new.keys()}
    if len(shifts) != 1:
        return rows
    shift = shifts.pop()
    if shift > 0:
        for name, day in days.items():
            held[name][DAYS_COLUMN] = str(day + shift)
        return rows
    moved = {name: rows[name] | {DAYS_COLUMN: str(day - shift)} for name, day in new.items()}
    return {**rows, **moved}


def _state_licences(root: Path, entries: Iterable[Received]) -> None:
    """All sites' terms bind the pool, and so do those that it stated before."""
    description = read_description(root)
    stated = set(filter(None, str(description.get("License", "")).split(" AND ")))
    licences = stated.union(*(entry.licences for entry in entries))
    if licences != stated:
        write_json(root / DESCRIPTION, description | {"License": " AND ".join(sorted(licences))})
