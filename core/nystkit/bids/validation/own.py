"""The checks that the official validator leaves out."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from nystkit.bids.dataset import DESCRIPTION, read_description
from nystkit.bids.layout import StoredRecording, find_recordings
from nystkit.bids.names import TABLE, parse_name, unfinished_marker
from nystkit.bids.packed import Oversized, unpack
from nystkit.bids.reading import read_recording
from nystkit.bids.screen import is_on_screen, missing_geometry
from nystkit.bids.sidecars import Sidecar, sidecars_of
from nystkit.bids.validation.findings import Issue
from nystkit.errors import InputError
from nystkit.limits import MAX_UNPACKED_BYTES
from nystkit.storage.documents import read_json

OVERSIZED = "NYSTKIT_OVERSIZED"
_Fault = tuple[str, Path, str]
"""A code, a file and a message."""


def _fault_of(error: InputError, code: str, file: Path) -> _Fault:
    message = f"{error.cause[0].upper()}{error.cause[1:].rstrip('.')}. {error.remedy}"
    return OVERSIZED if isinstance(error, Oversized) else code, Path(error.file or file), message


def _recording_faults(stored: StoredRecording) -> Iterator[_Fault]:
    for file in stored.physio:
        if "recording" not in parse_name(file.name).labels:
            remedy = "Put _recording-eye1 before _physio in the names of its files."
            yield "NYSTKIT_NO_RECORDING_LABEL", file, f"The name has no recording label. {remedy}"
    try:
        if any(map(is_on_screen, sidecars_of(stored))):
            lacking = missing_geometry(Sidecar.merged(stored.task_sidecars, stored.physio[0]))
            if lacking := lacking if stored.task_events else ["an events.tsv", *lacking]:
                message = (
                    f"Gaze on a screen lacks {', '.join(lacking)}. Describe the screen under "
                    "StimulusPresentation in the sidecar of an events.tsv."
                )
                yield "NYSTKIT_NO_SCREEN", stored.physio[0], message
        read_recording(stored)
    except InputError as error:
        yield _fault_of(error, "NYSTKIT_UNREADABLE", stored.physio[0])


def _stray_faults(root: Path, recordings: list[StoredRecording]) -> Iterator[_Fault]:
    """Faults in the files that belong to no recording."""
    used = {file for stored in recordings for file in stored.inputs}
    for file in (file for file in root.glob("sub-*/**/*") if file not in used):
        name = parse_name(file.name)
        if file.match(unfinished_marker("*")):
            yield "NYSTKIT_UNFINISHED", file, "A write was interrupted. Import the recording again."
        elif (name.suffix, name.extension) == ("physio", ".json") and name.names_an_eye:
            yield "NYSTKIT_NO_SAMPLES", file, "It describes no file. Restore the samples."
        elif name.extension == TABLE:
            try:
                for _ in unpack(file, MAX_UNPACKED_BYTES):
                    pass
            except InputError as error:
                yield _fault_of(error, "NYSTKIT_UNREADABLE", file)


def _is_found(source: str, root: Path, links: Mapping[str, Any]) -> bool:
    """Whether a source exists. One in a data set that is not on this machine cannot be judged."""
    if not source.startswith("bids:"):
        return bool(urlsplit(source).scheme) or any(
            (base / source.lstrip("/")).exists() for base in (root, root.resolve().parent.parent)
        )
    dataset, _, path = source.removeprefix("bids:").partition(":")
    if dataset and not isinstance(links.get(dataset), str):
        return False
    link = urlsplit(links[dataset] if dataset else ".")
    if link.scheme not in ("", "file"):
        return True
    from urllib.request import url2pathname  # It loads ssl and http, which import does not need.

    base = root / url2pathname(link.path)
    return not base.is_dir() or (base / path).exists() or (base / path).is_symlink()


def _provenance_faults(root: Path) -> Iterator[_Fault]:
    try:
        description = read_description(root)
    except InputError as error:
        yield _fault_of(error, "NYSTKIT_UNREADABLE", root / DESCRIPTION)
        return
    if description.get("DatasetType") == "derivative" and not description.get("GeneratedBy"):
        message = "A derivative must name the program that made it. Add GeneratedBy."
        yield "NYSTKIT_NO_GENERATED_BY", root / DESCRIPTION, message
    links = description.get("DatasetLinks")
    for file in root.glob("sub-*/**/[!.]*.json"):
        # What is not JSON or not a path is for the official validator to report.
        with contextlib.suppress(ValueError, OSError):
            sources = read_json(file).get("Sources")
            for source in map(str, sources) if isinstance(sources, list) else ():
                if not _is_found(source, root, links if isinstance(links, dict) else {}):
                    remedy = "Correct Sources or DatasetLinks, or make the derivative again."
                    yield "NYSTKIT_NO_SOURCE", file, f"Its source {source} is not there. {remedy}"


def own_issues(root: Path, progress: Callable[[int, int], None] | None) -> Iterator[Issue]:
    """The errors in a data set and in those of its ``derivatives`` folder."""
    nested = [file.parent for file in root.glob(f"derivatives/*/{DESCRIPTION}")]
    found = {dataset: find_recordings(dataset) for dataset in (root, *nested)}
    faults = []
    for dataset, recordings in found.items():
        faults += [*_provenance_faults(dataset), *_stray_faults(dataset, recordings)]
    everything = [stored for recordings in found.values() for stored in recordings]
    for done, stored in enumerate(everything, 1):
        faults += _recording_faults(stored)
        if progress:
            progress(done, len(everything) + 1)  # The official validator is still to come.
    for code, file, message in faults:
        yield Issue("error", code, file.relative_to(root).as_posix(), message)
