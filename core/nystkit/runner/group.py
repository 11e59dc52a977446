"""The group level: ``measures.tsv``, rebuilt from the stored results of each recording."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path

import attrs
import polars as pl

from nystkit.bids import StoredRecording
from nystkit.errors import InputError
from nystkit.plugin import MeasureSpec
from nystkit.provenance import Step
from nystkit.report import write_dataset_page
from nystkit.results import MEASURE_COLUMNS, MEASURE_SCHEMA
from nystkit.runner.derivative import source_of
from nystkit.runner.keys import file_digest, input_digests
from nystkit.runner.layout import STATUS_SUFFIX, Place, column_descriptions
from nystkit.runner.status import discard, read_status
from nystkit.runner.stored_result import ResultRecord
from nystkit.storage.atomic import atomic_write
from nystkit.storage.documents import read_json, write_json
from nystkit.storage.records import read_record
from nystkit.storage.settings import structure
from nystkit.storage.tsv import format_tsv, scan_own_tsv
from nystkit.versions import BIDS_VERSION_KEY, FORMAT_VERSION, require_readable

_NAMES_SHOWN = 5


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
    recordings: Sequence[StoredRecording],
    out_dir: Path,
    failures: Mapping[str, tuple[str, ...]],
    report: bool,
) -> Gathered:
    """Gather the rows that still hold, one recording at a time, and write the data set's page."""
    _discard_removed(recordings, out_dir)
    table, sidecar, page = (
        out_dir / "measures.tsv",
        out_dir / "measures.json",
        out_dir / "index.html",
    )
    before = file_digest(table)
    failed, left_out, methods = dict(failures), [], Methods({})
    with atomic_write(table) as stream:
        stream.write(format_tsv(MEASURE_SCHEMA.to_frame()))
        for stored in recordings:
            place, stem = Place(out_dir, stored.entities), stored.entities.stem
            status = read_status(place.status)
            if not (
                status
                and status.is_whole(out_dir, but=place.page)
                and status.inputs == input_digests(stored)
            ):
                left_out += [] if stem in failed else [stem]
                continue
            if status.errors:
                failed[stem] = status.errors
            stream.write(place.measures.read_bytes().partition(b"\n")[2])
            for name, method in status.methods.items():
                ways = methods.analysers.setdefault(name, {})
                if method.protocol not in ways:
                    record = read_record(ResultRecord, place.result(name))
                    ways[method.protocol] = Applied(
                        (*record.chain, record.analyser), record.specs, []
                    )
                ways[method.protocol].recordings.append(stem)
        # A kill between the two writes must not leave the new table with the old methods.
        sidecar.unlink(missing_ok=True)
    about = {BIDS_VERSION_KEY: FORMAT_VERSION, "Nystkit": attrs.asdict(methods)}
    write_json(sidecar, column_descriptions(MEASURE_COLUMNS) | about)
    if file_digest(table) != before:
        page.unlink(missing_ok=True)
    notices = tuple(_notices(left_out, methods))
    if report:
        messages = {stem: "; ".join(errors) for stem, errors in failed.items()}
        write_dataset_page(out_dir, methods.specs, messages, notices)
    return Gathered(failed, notices)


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
