"""Joins the files of the two eyes by frame number."""

import re
from pathlib import Path

import numpy as np

from nystkit import Floats, InputError
from nystkit.reading import Source
from nystkit_plugins.readers.chronos import ChronosParameters
from nystkit_plugins.readers.chronos.eye_file import read_eye_file

_NOTE = "A Chronos file states neither its rate (50, 100, 200 or 400 Hz) nor its signs."
_UNKNOWN_EYE = "Its header does not show which eye it holds."


def _partner(path: Path) -> Path | None:
    side = re.search(r"(?<=[_ -])[LRlr]$", path.stem)
    if side is None:
        return None
    partner = path.with_stem(path.stem[:-1] + side[0].translate(str.maketrans("LRlr", "RLrl")))
    return partner if partner.is_file() else None


def _source(columns: dict[str, Floats], *notes: str) -> Source:
    return Source(
        columns,
        channels={"time": "frame"},
        column_units=dict.fromkeys(columns, "deg") | {"frame": "samples"},
        units="deg",
        time_unit="samples",
        signs_known=False,
        metadata={"Manufacturer": "Chronos Vision", "ManufacturersModelName": "C-ETD"},
        notes=[*notes, _NOTE],
    )


def read(path: Path, parameters: ChronosParameters) -> Source:
    """The file's eye, and the other one if its file lies beside it."""
    opened = read_eye_file(path, parameters)
    eye = parameters.eye or opened.eye
    if eye is None:
        return _source({"frame": opened.frames, **opened.traces}, _UNKNOWN_EYE)
    files = {eye: opened}
    if parameters.both_eyes and (partner := _partner(path)):
        try:
            other = read_eye_file(partner, parameters)
        except InputError as error:
            raise InputError(error.cause, error.remedy, partner) from error
        if other.eye == eye:
            raise InputError(
                f"it and {partner.name} both hold the {eye} eye",
                "Check the two files, or set both_eyes = false under [parameters] in the profile.",
            )
        files["left" if eye == "right" else "right"] = other

    frames = np.unique(np.concatenate([file.frames for file in files.values()]))
    columns = {"frame": frames}
    # The opened file comes first, so that its columns keep their numbers.
    for eye, file in files.items():
        for axis, trace in file.traces.items():
            columns[f"{eye}_{axis}"] = np.full(len(frames), np.nan)
            columns[f"{eye}_{axis}"][np.searchsorted(frames, file.frames)] = trace
    return _source(columns)
