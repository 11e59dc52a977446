"""Finds the recordings of a data set, and every file that each depends on."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path

import attrs

from nystkit.bids.dataset import require_known_version
from nystkit.bids.names import TABLE, Name, entities_of, parse_name, unfinished_marker
from nystkit.entities import Entities
from nystkit.errors import InputError, UsageError, suggest
from nystkit.storage.documents import read_json

_ENDINGS = tuple(
    suffix + extension
    for suffix, table in [("physio", TABLE), ("events", TABLE), ("events", ".tsv"), ("stim", TABLE)]
    for extension in (table, ".json")
)


@attrs.frozen
class EyeFiles:
    """One eye's files. Sidecars run from the data set's root down, the order of merging."""

    samples: Path
    sidecars: tuple[Path, ...]
    events: Path | None
    event_sidecars: tuple[Path, ...]

    @property
    def own_sidecar(self) -> Path:
        """The sidecar that applies to this file alone. It need not exist."""
        return self.samples.with_name(self.samples.name.removesuffix(TABLE) + ".json")


@attrs.frozen
class StoredRecording:
    """Where a recording lies in a data set. `read_recording` opens it.

    Parameters
    ----------
    datatype
        The folder that holds it, such as ``beh`` or ``func``.
    task_events, task_sidecars
        The ``events.tsv`` that applies, and its sidecars, which hold the screen's geometry.
    stimulus, stimulus_sidecars
        The ``stim.tsv.gz`` that applies, which may hold the target at a rate of its own.
    marker
        What an interrupted write left beside it.
    misnamed
        Whether its name breaks the rules of BIDS, so that `entities` is only the nearest valid one.
    """

    root: Path
    entities: Entities
    datatype: str
    eyes: tuple[EyeFiles, ...]
    task_events: Path | None = None
    task_sidecars: tuple[Path, ...] = ()
    stimulus: Path | None = None
    stimulus_sidecars: tuple[Path, ...] = ()
    marker: Path | None = None
    misnamed: bool = False

    @property
    def physio(self) -> tuple[Path, ...]:
        """The sample files, one for each eye."""
        return tuple(eye.samples for eye in self.eyes)

    @property
    def inputs(self) -> tuple[Path, ...]:
        """Every file that reading depends on: samples, sidecars, events, curation, calibration."""
        files = [
            f for e in self.eyes for f in (e.samples, *e.sidecars, e.events, *e.event_sidecars)
        ]
        files += [self.task_events, *self.task_sidecars, self.marker]
        files += [self.stimulus, *self.stimulus_sidecars]
        return tuple(dict.fromkeys(file for file in files if file is not None))


class _Folder:
    """One listing of a folder, which all the recordings in and below it share."""

    def __init__(self, path: Path, parent: "_Folder | None" = None) -> None:
        self.path = path
        self.parent = parent
        self.folders: list[str] = []
        self.hidden: set[str] = set()
        self.files: dict[tuple[str, str], list[tuple[Name, Path]]] = defaultdict(list)
        with os.scandir(path) as entries:
            for entry in entries:
                if entry.name.startswith("."):
                    self.hidden.add(entry.name)
                elif entry.name.endswith(_ENDINGS):
                    name = parse_name(entry.name)
                    self.files[name.suffix, name.extension].append((name, path / entry.name))
                elif entry.is_dir():
                    self.folders.append(entry.name)
        for files in self.files.values():
            files.sort(key=lambda file: (len(file[0].labels), file[0].text))

    def inherited(self, name: Name, suffix: str, extension: str) -> tuple[Path, ...]:
        """The files of a kind that apply to `name`, the most general first."""
        above = self.parent.inherited(name, suffix, extension) if self.parent else ()
        files = self.files.get((suffix, extension), ())
        found = [(other, path) for other, path in files if other.applies_to(name)]
        if suffix.startswith("physio") and any(other.labels != name.labels for other, _ in found):
            # By name, the sidecar of a recording without a run would apply to every run beside it.
            owners = (other.labels for other, _ in self.files.get((suffix, TABLE), ()))
            taken = [own for own in owners if own != name.labels]
            found = [(other, path) for other, path in found if other.labels not in taken]
        return (*above, *(path for _, path in found))

    def walk(self) -> Iterator["_Folder"]:
        """A participant's folder, its sessions, and the datatype folders of both."""
        yield self
        if self.path.name.startswith(("sub-", "ses-")):
            for name in self.folders:
                if not name.startswith("sub-") and name[:4] != self.path.name[:4]:
                    yield from _Folder(self.path / name, self).walk()


def _tracks_an_eye(name: Name, sidecars: tuple[Path, ...]) -> bool:
    if name.names_an_eye:
        return True
    try:
        stated = (read_json(sidecar).get("PhysioType") for sidecar in reversed(sidecars))
        return next(filter(None, stated), None) == "eyetrack"
    except (InputError, OSError):
        return True  # It may be one, and reading it will say what is wrong.


def _eyes_by_stem(folder: _Folder) -> dict[str, list[tuple[Name, EyeFiles]]]:
    present = folder.files.get(("physio", TABLE), [])
    stems = defaultdict(list)
    for name, _ in present:
        stems[name.stem].append(name)
    # A sidecar without its samples, beside the other eye's: the recording has lost an eye.
    lost = [
        (name, path.with_suffix(TABLE))
        for name, path in folder.files.get(("physio", ".json"), ())
        if name.stem in stems and not any(map(name.applies_to, stems[name.stem]))
    ]
    events = folder.files.get(("physioevents", TABLE), ())
    found = defaultdict(list)
    for name, path in (*present, *lost):
        sidecars = folder.inherited(name, "physio", ".json")
        if _tracks_an_eye(name, sidecars):
            own = next((file for other, file in events if other.labels == name.labels), None)
            described = folder.inherited(name, "physioevents", ".json") if own else ()
            found[name.stem].append((name, EyeFiles(path, sidecars, own, described)))
    return found


def _recordings_in(folder: _Folder, root: Path) -> Iterator[StoredRecording]:
    for stem, eyes in _eyes_by_stem(folder).items():
        name = eyes[0][0]
        entities, valid = entities_of(name)
        task_events = folder.inherited(name, "events", ".tsv")
        stimuli = folder.inherited(name, "stim", TABLE)
        marker = unfinished_marker(stem)
        yield StoredRecording(
            root,
            entities,
            folder.path.name,
            tuple(files for _, files in sorted(eyes, key=lambda eye: eye[0].text)),
            task_events[-1] if task_events else None,
            folder.inherited(name, "events", ".json"),
            stimuli[-1] if stimuli else None,
            folder.inherited(name, "stim", ".json") if stimuli else (),
            folder.path / marker if marker in folder.hidden else None,
            misnamed=not valid,
        )


def _told_apart(found: list[StoredRecording]) -> Iterator[StoredRecording]:
    uses = Counter(stored.entities for stored in found)
    for stored in found:
        if uses[stored.entities] > 1 and stored.datatype != "beh":
            entities, _ = entities_of(parse_name(stored.physio[0].name), stored.datatype)
            stored = attrs.evolve(stored, entities=entities)
        yield stored


def find_recordings(
    root: str | PathLike[str], participants: Iterable[str] = ()
) -> list[StoredRecording]:
    """List the eye-tracking recordings of a BIDS data set, sorted by name, without opening them.

    A damaged recording is listed like any other; reading it says what is wrong.

    Parameters
    ----------
    participants
        Labels, with or without ``sub-``. None given means all.
    """
    root = Path(root)
    if not root.is_dir():
        raise UsageError("there is no such folder", "Give the folder of a BIDS data set.", root)
    require_known_version(root)
    top = _Folder(root)
    labels = {name.removeprefix("sub-") for name in top.folders if name.startswith("sub-")}
    wanted = {label.removeprefix("sub-") for label in participants}
    if unknown := sorted(wanted - labels):
        remedy = suggest(unknown[0], labels) if labels else "Import a recording first."
        raise UsageError(f"there is no participant {unknown[0]!r}", remedy, root)
    found = []
    for label in wanted or labels:
        for folder in _Folder(root / f"sub-{label}", top).walk():
            for stored in _recordings_in(folder, root):
                astray = stored.entities.subject != label
                found.append(attrs.evolve(stored, misnamed=True) if astray else stored)
    return sorted(_told_apart(found), key=lambda s: (s.entities.stem, s.physio))


def recording_at(file: Path, root: Path | None = None) -> StoredRecording:
    """The recording that a sample file belongs to, in a data set or copied out of one."""
    if root is None:
        # Not resolved: git-annex keeps a file's content behind a link, far from its sidecars.
        file = Path(os.path.abspath(file))  # noqa: PTH100
        subjects = (folder for folder in file.parents[:3] if folder.name.startswith("sub-"))
        root = next(subjects, file).parent
    folder = _Folder(root)
    for part in file.parent.relative_to(root).parts:
        folder = _Folder(folder.path / part, folder)
    for stored in _recordings_in(folder, root):
        if file in stored.physio:
            return attrs.evolve(stored, misnamed=False)
    raise InputError(
        "it is not the sample file of a BIDS eye-tracking recording",
        'Give a file named *_physio.tsv.gz whose sidecar has "PhysioType": "eyetrack".',
        file,
    )


def recording_named(root: str | PathLike[str], stem: str) -> StoredRecording:
    """The recording whose files start with `stem`, such as ``sub-01_task-fixation``."""
    subject = stem.partition("_")[0]
    known = subject.startswith("sub-") and subject in (p.name for p in Path(root).glob("sub-*"))
    found = {s.entities.stem: s for s in find_recordings(root, [subject] if known else [])}
    if stem not in found:
        remedy = suggest(stem, found) if known and found else "Check that it is the right data set."
        raise InputError(f"the data set has no recording {stem!r}", remedy, root)
    return found[stem]
