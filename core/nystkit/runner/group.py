"""The group level: ``measures.tsv``, rebuilt from the stored results of each recording."""

import contextlib
import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path

import attrs
import filelock
import polars as pl

from nystkit.bids import StoredRecording, find_recordings
from nystkit.errors import InputError
from nystkit.plugin import MeasureSpec
from nystkit.provenance import Step
from nystkit.report import write_dataset_page
from nystkit.results import MEASURE_COLUMNS, MEASURE_SCHEMA
from nystkit.runner.derivative import source_of
from nystkit.runner.keys import file_digest, input_digests
from nystkit.runner.layout import STATUS_SUFFIX, Place, column_descriptions
from nystkit.runner.status import Status, discard, read_status
from nystkit.runner.stored_result import ResultRecord
from nystkit.storage.atomic import atomic_write
from nystkit.storage.documents import read_json, write_json
from nystkit.storage.records import read_record
from nystkit.storage.settings import structure
from nystkit.storage.tsv import format_tsv, scan_own_tsv
from nystkit.versions import BIDS_VERSION_KEY, FORMAT_VERSION, require_readable

_NAMES_SHOWN = 5
_MADE_FROM_TABLE = ("index.html", "compare_by-*.html", "comparisons/by-*")


@attrs.frozen
class Applied:
    """One way in which an analyser ran, and the recordings that it ran on."""

    steps: tuple[Step, ...]
    specs: tuple[MeasureSpec, ...]
    recordings: list[str]


@attrs.frozen
class Methods:
    """The ``Nystkit`` key of ``measures.json``: for each analyser, its protocols by their hash."""

    analysers: dict[str, dict[str, Applied]]

    @property
    def specs(self) -> dict[str, tuple[MeasureSpec, ...]]:
        """What each analyser's measures mean."""
        return {name: a.specs for name, ways in self.analysers.items() for a in ways.values()}


@attrs.frozen(eq=False)
class Group:
    """The results of a data set.

    Parameters
    ----------
    measures
        ``measures.tsv``.
    specs
        What each analyser's measures mean.
    protocols
        For each analyser, the recordings by the hash of the steps, parameters and versions used.
    source
        The raw data set, or None if it is no longer where it was.
    """

    measures: pl.DataFrame
    specs: Mapping[str, tuple[MeasureSpec, ...]]
    protocols: Mapping[str, Mapping[str, Sequence[str]]]
    source: Path | None


@attrs.frozen
class Gathered:
    """What the group level met: errors by recording, and what a reader of the table must know."""

    failures: dict[str, tuple[str, ...]]
    notices: tuple[str, ...]


def write_group(
    raw: Path, out_dir: Path, failures: Mapping[str, tuple[str, ...]], report: bool
) -> Gathered:
    """Gather the rows that still hold, one recording at a time, and write the data set's page.

    Runs that end side by side take turns, so that the last one has the rows of all.
    """
    with filelock.FileLock(out_dir / ".nystkit.lock"):
        recordings = find_recordings(raw)
        _discard_removed(recordings, out_dir)
        failed, left_out, decisions, methods = dict(failures), [], {}, Methods({})
        with _replacing_table(out_dir) as append:
            for stored in recordings:
                stem = stored.entities.stem
                found = _current(stored, Place(out_dir, stored.entities), methods)
                if found is None:
                    left_out += [] if stem in failed else [stem]
                    continue
                status, rows = found
                append(rows)
                if status.errors:
                    failed[stem] = status.errors
                if status.decision:
                    decisions[stem] = status.decision
        about = {BIDS_VERSION_KEY: FORMAT_VERSION, "Nystkit": attrs.asdict(methods)}
        write_json(out_dir / "measures.json", column_descriptions(MEASURE_COLUMNS) | about)
        notices = tuple(_notices(left_out, methods))
        if report:
            messages = {stem: "; ".join(errors) for stem, errors in failed.items()}
            write_dataset_page(
                out_dir, methods.specs, messages, notices, source=raw, decisions=decisions
            )
    return Gathered(failed, notices)


@contextlib.contextmanager
def _replacing_table(out_dir: Path) -> Iterator[Callable[[bytes], None]]:
    """Take the rows of a new ``measures.tsv``. What was made from another table goes first."""
    table, content = out_dir / "measures.tsv", hashlib.sha256()
    with atomic_write(table) as stream:

        def append(rows: bytes) -> None:
            stream.write(rows)
            content.update(rows)

        append(format_tsv(MEASURE_SCHEMA.to_frame()))
        yield append
        outdated = [out_dir / "measures.json"]
        if content.hexdigest() != file_digest(table):
            outdated += [file for pattern in _MADE_FROM_TABLE for file in out_dir.glob(pattern)]
        for file in outdated:
            file.unlink(missing_ok=True)


def _current(
    stored: StoredRecording, place: Place, methods: Methods
) -> tuple[Status, bytes] | None:
    """A recording's mark and rows, if they still hold. It is then added to `methods`."""
    status = read_status(place.status)
    if not (
        status
        and status.is_whole(place.out_dir, but=place.page)
        and status.inputs == input_digests(stored)
    ):
        return None
    try:
        rows = place.read_rows()
        new = {
            name: read_record(ResultRecord, place.result(name))
            for name, method in status.methods.items()
            if method not in methods.analysers.get(name, {})
        }
    except (InputError, FileNotFoundError):  # A run beside this one has begun on it.
        return None
    for name, method in status.methods.items():
        ways = methods.analysers.setdefault(name, {})
        if record := new.get(name):
            ways[method] = Applied((*record.chain, record.analyser), record.specs, [])
        ways[method].recordings.append(stored.entities.stem)
    return status, rows


def _notices(left_out: Sequence[str], methods: Methods) -> Iterator[str]:
    if left_out:
        more = len(left_out) - _NAMES_SHOWN
        names = ", ".join(left_out[:_NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")
        yield f"Not in the table, for lack of current results: {names}. Run them to add them."
    if mixed := [name for name, ways in methods.analysers.items() if len(ways) > 1]:
        yield (
            f"The rows of {', '.join(mixed)} come from more than one protocol or version. "
            "Run all participants with one before you pool them."
        )


def _discard_removed(recordings: Sequence[StoredRecording], out_dir: Path) -> None:
    current = {Place(out_dir, stored.entities).status for stored in recordings}
    for file in set(out_dir.glob(f"sub-*/**/*{STATUS_SUFFIX}")) - current:
        if status := read_status(file):
            place = Place(out_dir, status.recording)
            discard(place)
            place.status.unlink()
            with contextlib.suppress(OSError):  # Each goes only if it is empty.
                for folder in (place.folder, *place.folder.parents):
                    if folder == out_dir:
                        break
                    folder.rmdir()


def read_group(out_dir: str | PathLike[str]) -> Group:
    """Open the results of a run."""
    root = Path(out_dir)
    table, sidecar = root / "measures.tsv", root / "measures.json"
    remedy = "Give the output folder of 'nystkit run', after its group level has finished."
    if not (table.is_file() and sidecar.is_file()):
        raise InputError("it has no measures.tsv with its measures.json", remedy, root)
    about = read_json(sidecar)
    require_readable(about.get(BIDS_VERSION_KEY), sidecar)
    methods = structure(Methods, about.get("Nystkit"), "Nystkit", sidecar, InputError)
    try:
        measures = scan_own_tsv(table).select(MEASURE_SCHEMA.names()).cast(MEASURE_SCHEMA).collect()
    except pl.exceptions.PolarsError as error:
        raise InputError(
            "a column is missing, or holds text where numbers belong",
            "Rebuild it with 'nystkit run BIDS_DIR OUT_DIR group'.",
            table,
        ) from error
    protocols = {
        name: {key: applied.recordings for key, applied in ways.items()}
        for name, ways in methods.analysers.items()
    }
    return Group(measures, methods.specs, protocols, source_of(root))
