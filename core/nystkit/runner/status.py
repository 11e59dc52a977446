"""The completion mark of one recording: what its stored results were made from."""

import contextlib
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Literal

import attrs

from nystkit.entities import Entities
from nystkit.errors import InputError
from nystkit.runner.layout import Place
from nystkit.runner.stored_result import ResultRecord
from nystkit.storage.documents import write_json
from nystkit.storage.records import read_record
from nystkit.versions import FORMAT_VERSION


@attrs.frozen
class Status:
    """What a recording's stored results were made from. It is written after all that it lists.

    Parameters
    ----------
    inputs
        The SHA-256 of each raw file that was read.
    methods
        Of each analyser that has rows.
    files
        The size of each file written, by its path from the derivative's root.
    errors
        What failed. A recording with errors is tried again by the next run.
    decision
        The reviewer's, if it has been curated.
    """

    format_version: int
    recording: Entities
    inputs: dict[str, str | None]
    methods: dict[str, str]
    files: dict[str, int]
    errors: tuple[str, ...] = ()
    decision: Literal["accept", "reject", "undecided"] | None = None

    def is_whole(self, out_dir: Path, but: Path | None = None) -> bool:
        """Whether every file that it lists, `but` one, is there at its size."""
        files = {out_dir / name: size for name, size in self.files.items()}
        try:
            return all(file == but or file.stat().st_size == size for file, size in files.items())
        except OSError:
            return False

    def covers(self, wanted: Collection[str], allowed: Mapping[str, str]) -> bool:
        """Whether it has the wanted analysers, and no rows that another method made."""
        return (
            not self.errors
            and all(name in self.methods for name in wanted)
            and all(allowed.get(name) == method for name, method in self.methods.items())
        )


def read_status(file: Path) -> Status | None:
    """A recording's mark, or None if it has none that can be read."""
    try:
        return read_record(Status, file)
    except InputError:
        return None


def write_status(place: Place, status: Status) -> None:
    """Store a recording's mark."""
    write_json(place.status, attrs.asdict(status))


def discard(place: Place, keep: Collection[str] = ()) -> None:
    """Remove a recording's stored results, but for those of the analysers in `keep`.

    It leaves a mark that matches no input, and each file goes before the one that lists it, so
    the next run can always find and finish what a kill left.
    """
    write_status(place, Status(FORMAT_VERSION, place.entities, {}, {}, {}))
    files = []
    for record in sorted(set(place.results()) - {place.result(name) for name in keep}):
        with contextlib.suppress(InputError):
            files += read_record(ResultRecord, record).parts(record)
        files.append(record)
    for file in (*files, *place.own_files):
        if file.name.startswith(place.entities.stem):
            file.unlink(missing_ok=True)
