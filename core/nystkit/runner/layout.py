"""Where one recording's results go in the derivative data set."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import attrs
import polars as pl

from nystkit.entities import Entities
from nystkit.storage.documents import write_json
from nystkit.storage.tsv import write_tsv
from nystkit.versions import BIDS_VERSION_KEY, FORMAT_VERSION

STATUS_SUFFIX = "_status.json"
RESULT_SUFFIX = "_result.json"


def column_descriptions(columns: Mapping[str, str]) -> dict[str, dict[str, str]]:
    """The entries of a BIDS sidecar that describe a table's columns."""
    return {column: {"Description": text} for column, text in columns.items()}


@attrs.frozen
class Place:
    """The files of one recording under `out_dir`."""

    out_dir: Path
    entities: Entities

    @property
    def folder(self) -> Path:
        """Where its tables and records are."""
        return self.out_dir / self.entities.folder / "beh"

    @property
    def page(self) -> Path:
        """Its report."""
        return self.out_dir / f"{self.entities.stem}.html"

    @property
    def status(self) -> Path:
        """The mark that its results are whole."""
        return self.folder / f"{self.entities.stem}{STATUS_SUFFIX}"

    @property
    def measures(self) -> Path:
        """Its rows of ``measures.tsv``."""
        return self._named("measures", "_beh.tsv")

    @property
    def own_files(self) -> list[Path]:
        """What it has besides the analysers' results and its mark."""
        tables = (self.measures, self._named("beats", "_events.tsv"))
        return [self.page, *tables, *(t.with_suffix(".json") for t in tables)]

    def read_rows(self) -> bytes:
        """Its rows without the header, as they stand in ``measures.tsv``."""
        return self.measures.read_bytes().partition(b"\n")[2]

    def result(self, analyser: str) -> Path:
        """One analyser's record."""
        return self._named(analyser, RESULT_SUFFIX)

    def results(self) -> list[Path]:
        """The analysers' records that are there."""
        return sorted(self.folder.glob(self.result("*").name))

    def write_table(
        self,
        label: str,
        table: pl.DataFrame,
        description: str,
        inputs: Iterable[str],
        columns: Mapping[str, str] | None = None,
    ) -> Path:
        """Write a table with its sidecar: as events if it has onsets and durations."""
        timed = {"onset", "duration"} <= set(table.columns)
        if timed:
            table = table.select("onset", "duration", pl.exclude("onset", "duration"))
            table = table.sort("onset", maintain_order=True)
        file = self._named(label, "_events.tsv" if timed else "_beh.tsv")
        write_tsv(file, table)
        sidecar = {
            **column_descriptions(columns or {}),
            "Description": description,
            "TaskName": self.entities.task,
            "Sources": [f"bids:raw:{source}" for source in inputs if "_physio.tsv" in source],
            BIDS_VERSION_KEY: FORMAT_VERSION,
        }
        write_json(file.with_suffix(".json"), sidecar)
        return file

    def _named(self, label: str, suffix: str) -> Path:
        # A BIDS label may hold a plus sign but no hyphen.
        return self.folder / f"{self.entities.stem}_desc-{label.replace('-', '+')}{suffix}"
