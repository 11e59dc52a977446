"""Checks that a run's table still stands for the raw data set."""

from collections.abc import Collection
from pathlib import Path

from nystkit.bids import StoredRecording, find_recordings
from nystkit.errors import InputError
from nystkit.runner.keys import input_digests
from nystkit.runner.layout import Place
from nystkit.runner.status import read_status


def require_current(out_dir: Path, source: Path, stems: Collection[str]) -> list[str]:
    """Refuse a table with the rows of a recording that has since been changed or removed.

    Parameters
    ----------
    stems
        The recordings in the table.

    Returns
    -------
    list of str
        The data set's recordings that the table lacks.
    """
    found = {stored.entities.stem: stored for stored in find_recordings(source)}
    remedy = "Run 'nystkit run BIDS_DIR OUT_DIR' again; it redoes only what has changed."
    if removed := sorted(set(stems) - found.keys()):
        raise InputError(f"{removed[0]} has left the data set since the run", remedy, out_dir)
    table, offset = (out_dir / "measures.tsv").read_bytes(), 0
    for stem, stored in found.items():
        place = Place(out_dir, stored.entities)
        if stem not in stems or not place.measures.is_file():
            continue
        if _has_changed(stored, place):
            raise InputError(f"{stem} has been curated or changed since the run", remedy, out_dir)
        # The table holds each recording's own rows, in this order.
        offset = table.find(place.read_rows(), offset)
        if offset < 0:
            raise InputError(f"measures.tsv lacks the latest results of {stem}", remedy, out_dir)
    return [stem for stem in found if stem not in stems]


def _has_changed(stored: StoredRecording, place: Place) -> bool:
    status, now = read_status(place.status), input_digests(stored)
    if status is None:
        return False
    # A file whose content has not been fetched, as in git-annex, has no digest to differ.
    return status.inputs != {name: d or status.inputs.get(name) for name, d in now.items()}
