"""Brings trackers' files into a data set."""

import datetime
from collections.abc import Callable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import attrs

from nystkit.bids.dataset import writers_lock
from nystkit.bids.file_names import without_file_name
from nystkit.bids.import_table import Entry, read_import_table
from nystkit.bids.layout import StoredRecording, recording_at
from nystkit.bids.listings import listed_time, updated_listings
from nystkit.bids.names import TABLE
from nystkit.bids.reading import read_contents
from nystkit.bids.writing import files_in_the_way, require_free, write_recording
from nystkit.entities import Entities
from nystkit.errors import InputError, UsageError
from nystkit.reading.opening import read
from nystkit.recording import Recording
from nystkit.storage.atomic import write_bytes

Action = Literal["imported", "replaced", "dated", "unchanged", "failed"]


@attrs.frozen
class Imported:
    """What became of one file, or would in a dry run.

    Parameters
    ----------
    action
        ``unchanged`` if the data set has the same recording, ``dated`` if it lacked only the date.
    detail
        The recording in a few words, or why it failed.
    """

    file: Path
    entities: Entities
    action: Action
    detail: str


def _same_as_stored(recording: Recording, root: Path, old: list[Path]) -> StoredRecording | None:
    """The stored recording, if it is this one but for a later calibration or curation."""
    physio = [file for file in old if file.name.endswith("_physio" + TABLE)]
    if not physio:
        return None
    try:
        stored = recording_at(physio[0], root)
        alone = attrs.evolve(stored, task_events=None, stimulus=None)
        there = read_contents(alone).recording
    except InputError:
        return None
    events = tuple(event for event in recording.events if event.kind != "exclusion")
    # The stored one may inherit further keys, or have gained them by hand.
    known = all(there.metadata.get(key) == value for key, value in recording.metadata.items())
    same = known and there.events == events and there.digest() == recording.digest()
    return stored if same else None


def _date(stored: StoredRecording, when: str | None, overwrite: bool, dry_run: bool) -> Action:
    listed = listed_time(stored.root, stored.entities, stored.physio[0]) if when else None
    if listed == when:
        return "unchanged"
    if listed and not overwrite:
        raise InputError(
            f"{stored.entities.stem} is dated {listed}, not {when}",
            "Leave the date out, or replace it with --overwrite.",
            stored.root,
        )
    if not dry_run:
        with writers_lock():
            tables = updated_listings(stored.root, stored.entities, stored.physio, acq_time=when)
            for file, content in tables.items():
                write_bytes(file, content)
    return "dated"


def store_recording(
    recording: Recording,
    root: str | PathLike[str],
    entities: Entities,
    *,
    acq_time: datetime.datetime | None = None,
    overwrite: bool = False,
    dry_run: bool = False,
) -> Action:
    """As `write_recording`, but where the data set has this very recording, it is left alone."""
    root = Path(root)
    old = files_in_the_way(root, entities)
    if stored := _same_as_stored(recording, root, old):
        return _date(stored, acq_time.isoformat() if acq_time else None, overwrite, dry_run)
    if dry_run:
        require_free(root, entities, overwrite)
    else:
        write_recording(recording, root, entities, overwrite=overwrite, acq_time=acq_time)
    return "replaced" if old else "imported"


def _import(
    entry: Entry, root: Path, overwrite: bool, dry_run: bool, options: Mapping[str, Any]
) -> Imported:
    if entry.profile:
        options = {**options, "profile": entry.profile}
    recording = without_file_name(read(entry.file, **options), entry.file)
    action = store_recording(
        recording,
        root,
        entry.entities,
        acq_time=entry.acq_time,
        overwrite=overwrite,
        dry_run=dry_run,
    )
    detail = (
        f"{recording.duration_s:.1f} s at {recording.sampling_rate_hz:g} Hz in {recording.units}; "
        + ", ".join(recording.channels)
    )
    return Imported(entry.file, entry.entities, action, detail)


def import_file(
    file: str | PathLike[str],
    bids_dir: str | PathLike[str],
    entities: Entities,
    *,
    acq_time: datetime.datetime | None = None,
    overwrite: bool = False,
    dry_run: bool = False,
    **reader_options: Any,
) -> Imported:
    """Read a tracker's file and store it in a data set, which is made if need be.

    If the data set has this very recording already, it is left as it is, with its curation and
    calibration. The file's name is stored nowhere.

    Parameters
    ----------
    acq_time
        When it was recorded.
    overwrite
        Replace a different recording of the same name.
    dry_run
        Read and check, but write nothing.
    **reader_options
        As for `nystkit.read`.
    """
    entry = Entry(Path(file), entities, acq_time)
    return _import(entry, Path(bids_dir), overwrite, dry_run, reader_options)


def import_folder(
    folder: str | PathLike[str],
    bids_dir: str | PathLike[str],
    table: str | PathLike[str],
    *,
    defaults: Mapping[str, str] | None = None,
    overwrite: bool = False,
    dry_run: bool = False,
    progress: Callable[[int, int], None] | None = None,
    **reader_options: Any,
) -> list[Imported]:
    """Import the files that a table lists, each as `import_file` does.

    A mistake in the table stops it before any import. A file that fails costs only itself.

    Parameters
    ----------
    table
        With the columns ``file`` (within `folder`) and ``subject``, and any of ``session``,
        ``task``, ``acquisition``, ``run``, ``date`` and ``profile`` (beside the table).
    defaults
        The value for each empty cell of a column.
    """
    if not Path(folder).is_dir():
        raise UsageError("it is not a folder", "Give the folder that holds the files.", folder)
    entries = read_import_table(Path(table), Path(folder), defaults or {})
    outcomes = []
    for entry in entries:
        try:
            outcomes.append(_import(entry, Path(bids_dir), overwrite, dry_run, reader_options))
        except (InputError, UsageError) as error:
            if isinstance(error, UsageError) and not entry.profile:
                raise  # A wrong option is wrong for every file.
            outcomes.append(Imported(entry.file, entry.entities, "failed", str(error)))
        if progress:
            progress(len(outcomes), len(entries))
    return outcomes
