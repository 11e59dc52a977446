"""One tracker file, straight to results and a report."""

from collections.abc import Callable, Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from nystkit.bids import store_recording, without_file_name
from nystkit.entities import Entities
from nystkit.pipeline.protocol import Protocol, as_protocol, make_plan
from nystkit.reading import read
from nystkit.runner.derivative import prepare_derivative
from nystkit.runner.run import RunSummary, run

RAW_FOLDER = "sourcedata/raw"
"""Where BIDS keeps, within a derivative data set, the data that it was made from."""


def analyse_file(
    file: str | PathLike[str],
    out_dir: str | PathLike[str],
    entities: Entities | None = None,
    *,
    overwrite: bool = False,
    analysers: Iterable[str] = (),
    protocol: Protocol | str | PathLike[str] | None = None,
    report: bool = True,
    progress: Callable[[int, int], None] | None = None,
    **reader_options: Any,
) -> RunSummary:
    """Import a file into ``out_dir/sourcedata/raw``, and run a protocol on it into `out_dir`.

    Parameters
    ----------
    entities
        The recording's labels. By default it is ``sub-01``, whatever the file is called.
    overwrite
        Replace another recording that `out_dir` holds under those labels.
    reader_options
        As for `nystkit.read`. The other parameters are those of `nystkit.run`.
    """
    out, entities = Path(out_dir).resolve(), entities or Entities("01")
    protocol = as_protocol(protocol)
    make_plan(protocol, analysers)
    recording = without_file_name(read(file, **reader_options), Path(file))
    prepare_derivative(out, out / RAW_FOLDER)
    store_recording(recording, out / RAW_FOLDER, entities, overwrite=overwrite)
    return run(
        out / RAW_FOLDER,
        out,
        participants=entities.subject,
        analysers=analysers,
        protocol=protocol,
        report=report,
        progress=progress,
    )
