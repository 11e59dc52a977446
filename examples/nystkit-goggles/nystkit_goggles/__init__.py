"""Reads the files of an invented pair of goggles, whose camera faces the participant."""

import re
from pathlib import Path

from nystkit.plugin import Head, NoParameters, Reader, hookimpl

NYSTKIT_API_VERSION = 1


def recognises(head: Head) -> bool:
    return head.text.startswith("GOGGLES v1")


def read(path: Path, parameters: NoParameters) -> object:
    from nystkit.reading import Source, read_columns

    table = read_columns(path)
    rate = re.search(r"^rate: (\d+) Hz", table.preamble, re.MULTILINE)
    channels = {"time": "frame", "left_x": "-LH", "right_x": "-RH"}
    hz = float(rate[1]) if rate else None
    return Source(table, channels=channels, units="deg", time_unit="samples", sampling_rate_hz=hz)


@hookimpl
def nystkit_readers() -> list[Reader]:
    return [Reader(name="goggles", summary="Example goggles.", recognises=recognises, read=read)]
