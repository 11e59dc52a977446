"""The output folder as a BIDS derivative data set, and the checks that it is safe to write to."""

import contextlib
import os
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from nystkit.bids import read_description, write_description
from nystkit.errors import UsageError
from nystkit.storage.atomic import PARTIAL_GLOB, write_text
from nystkit.versions import BIDS_VERSION_KEY

_README = """\
Results of nystkit, which measures nystagmus in eye-tracker recordings.

index.html     the data set's page, which leads to each recording's
measures.tsv   one row for each recording, eye, axis and measure; measures.json describes it
sub-*/         each recording's beats, tables and arrays, with the parameters and versions used

They describe waveforms for research and give no diagnosis.
"""
_IGNORED = ("*.html", "assets", "comparisons", "measures.*", "*_result.*", "*_status.json")
_WRITTEN_AT_TOP = ("README", ".bidsignore", "measures.*", "index.html", "assets", "sub-*")
_ABANDONED_AFTER_S = 3600


def require_own_folder(out_dir: Path) -> dict[str, Any]:
    """Refuse a folder in which a run would overwrite others' files. Returns its description."""
    remedy = "Give a new or empty folder for the results."
    if out_dir.is_file():
        raise UsageError("it is a file, not a folder", remedy, out_dir)
    # Listed first: a run beside this one writes the description before anything else.
    taken = [file.name for pattern in _WRITTEN_AT_TOP for file in out_dir.glob(pattern)]
    if (out_dir / "dataset_description.json").exists():
        description = read_description(out_dir)
        if description.get("DatasetType") != "derivative" or BIDS_VERSION_KEY not in description:
            raise UsageError("it is a data set that holds no nystkit results", remedy, out_dir)
        return description
    if taken:
        raise UsageError(f"it holds {taken[0]}, which a run could overwrite", remedy, out_dir)
    return {}


def prepare_derivative(out_dir: Path, raw: Path) -> None:
    """Make `out_dir` the derivative data set of `raw`. Both paths are resolved."""
    if out_dir.is_relative_to(raw) and not out_dir.is_relative_to(raw / "derivatives"):
        raise UsageError(
            "the output folder lies within the raw data set, which a run never changes",
            "Give a folder outside it, or under its 'derivatives' folder.",
            out_dir,
        )
    earlier = require_own_folder(out_dir)
    if earlier and (source := source_of(out_dir)) not in (None, raw):
        raise UsageError(
            f"it holds the results of another data set, {source}",
            "Give each data set an output folder of its own.",
            out_dir,
        )
    try:
        link = quote(Path(os.path.relpath(raw, out_dir)).as_posix())
    except ValueError:  # On another drive.
        link = quote(raw.as_posix(), safe="/:")
    kept = {k: v for k, v in earlier.items() if k not in ("GeneratedBy", BIDS_VERSION_KEY)}
    links = {"SourceDatasets": [{"URL": link}], "DatasetLinks": {"raw": link}}
    write_description(out_dir, "nystkit results", dataset_type="derivative", extra=kept | links)
    for name, text in {"README": _README, ".bidsignore": "\n".join(_IGNORED) + "\n"}.items():
        if not (out_dir / name).exists():
            write_text(out_dir / name, text)


def source_of(out_dir: Path) -> Path | None:
    """The raw data set behind a derivative, or None if it is no longer where it was."""
    links = read_description(out_dir).get("DatasetLinks")
    link = links.get("raw") if isinstance(links, dict) else None
    source = (out_dir / unquote(link)).resolve() if isinstance(link, str) else None
    return source if source and any(source.glob("sub-*")) else None


def remove_partial_files(out_dir: Path, own_folders: Iterable[Path]) -> None:
    """Remove what killed writes left. At the top, a recent one may be another run's."""
    for folder in own_folders:
        for file in folder.glob(PARTIAL_GLOB):
            file.unlink(missing_ok=True)
    for file in out_dir.glob(PARTIAL_GLOB):
        with contextlib.suppress(OSError):
            if time.time() - file.stat().st_mtime > _ABANDONED_AFTER_S:
                file.unlink()
