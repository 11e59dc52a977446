"""The tables that list participants, sessions and scans, kept in step with the recordings."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from nystkit.entities import Entities
from nystkit.errors import InputError
from nystkit.storage.tsv import read_tsv


def scans_file(root: Path, entities: Entities) -> Path:
    """The table of the files of a recording's session."""
    return root / entities.folder / f"{entities.folder.replace('/', '_')}_scans.tsv"


def _updated(
    file: Path, key: str, rows: Mapping[str, Mapping[str, str]], dropped: Collection[str] = ()
) -> dict[Path, bytes]:
    """The file with `rows` added or amended, if that changes it. People's cells stay as typed."""
    lines = [key]
    if file.exists():
        if key not in read_tsv(file).columns:
            raise InputError(f"it has no {key} column", "Add it, with tabs between columns.", file)
        lines = file.read_text(encoding="utf-8-sig").split("\n")
    before = [line.split("\t") for line in lines if line.strip()]
    header = [name.strip() for name in before[0]]
    header += sorted({name for cells in rows.values() for name in cells}.difference(header))
    at = header.index(key)
    after = [header]
    listed = set()
    for old in before[1:]:
        row = old + ["n/a"] * (len(header) - len(old))
        label = row[at].strip()
        listed.add(label)
        if label in rows:
            row = [rows[label].get(name, cell) for name, cell in zip(header, row, strict=False)]
        if label not in dropped:
            after.append(row)
    for label in sorted(rows.keys() - listed):
        after.append([{**rows[label], key: label}.get(name, "n/a") for name in header])
    return {} if after == before else {file: "".join("\t".join(r) + "\n" for r in after).encode()}


def updated_listings(
    root: Path,
    entities: Entities,
    physio: Sequence[Path],
    removed: Collection[Path] = (),
    acq_time: str | None = None,
) -> dict[Path, bytes]:
    """The new content of each table that must change for a recording with the files `physio`."""
    participant = entities.participant_id
    tables = _updated(root / "participants.tsv", "participant_id", {participant: {}})
    sessions = root / participant / f"{participant}_sessions.tsv"
    if entities.session and sessions.exists():
        tables |= _updated(sessions, "session_id", {f"ses-{entities.session}": {}})
    scans = scans_file(root, entities)
    if acq_time or scans.exists():
        kept, gone = ([f"{f.parent.name}/{f.name}" for f in files] for files in (physio, removed))
        # The date of a recording that is replaced says nothing about the new one.
        stale = not acq_time and listed_time(root, entities, physio[0])
        cells = {"acq_time": acq_time or "n/a"} if acq_time or stale else {}
        tables |= _updated(scans, "filename", dict.fromkeys(kept, cells), gone)
    return tables


def listed_time(root: Path, entities: Entities, physio: Path) -> str | None:
    """When a sample file was recorded, as its session's table has it."""
    scans = scans_file(root, entities)
    rows = read_tsv(scans).to_dicts() if scans.exists() else []
    name = f"{physio.parent.name}/{physio.name}"
    return next((row.get("acq_time") for row in rows if row.get("filename") == name), None)
