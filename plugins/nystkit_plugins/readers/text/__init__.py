"""Delimited text: any table of samples, and the exports of trackers that write one."""

import re
from collections.abc import Callable

import attrs

from nystkit.plugin import Head, Reader, hookimpl, parameter

NYSTKIT_API_VERSION = 1

TOBII_TITLE = r"(?m)^(?=.*recording\W+timestamp)(?=.*gaze\W+(?:point|direction))"
NEON_TITLE = r"(?m)^(?=.*timestamp\W+ns)(?=.*azimuth\W+deg)"
OPENIRIS_TITLE = r"LeftSeconds\W+LeftPupilX"
ICS_TITLE = r"<Time>\W*<\w+>"


@attrs.frozen
class IcsImpulseParameters:
    """Which part of an ICS Impulse export to read."""

    test: int | None = parameter(
        None, "The test to read, counted from 1. Needed if the file holds several.", at_least=1
    )


def _is_table(head: Head) -> bool:
    has_rows = bool(re.search(r'[0-9]"?[\s,;|]|[\s,;|]"?[0-9]', head.text))
    return has_rows and not re.match(r"\s*[{<]|MATLAB \d", head.text)


def _titled(title: str) -> Callable[[Head], bool]:
    return lambda head: bool(re.search(title, head.text[:8192], re.IGNORECASE))


@hookimpl
def nystkit_readers() -> list[Reader]:
    """The reader of plain tables, and one for each tracker's export."""
    return [
        Reader(
            name="text",
            summary="A table of samples: CSV, or text with tabs, semicolons or spaces.",
            recognises=_is_table,
            read=f"{__name__}.plain:read",
            general=True,
        ),
        Reader(
            name="tobii",
            summary="A Tobii Pro Lab data export.",
            recognises=_titled(TOBII_TITLE),
            read=f"{__name__}.tobii:read",
        ),
        Reader(
            name="neon",
            summary="The gaze.csv of a Pupil Labs Neon recording.",
            recognises=_titled(NEON_TITLE),
            read=f"{__name__}.neon:read",
        ),
        Reader(
            name="openiris",
            summary="The data file that OpenIris records.",
            recognises=_titled(OPENIRIS_TITLE),
            read=f"{__name__}.openiris:read",
        ),
        Reader(
            name="ics-impulse",
            summary="The raw data export of ICS Impulse goggles.",
            recognises=_titled(ICS_TITLE),
            read=f"{__name__}.ics_impulse:read",
            parameters=IcsImpulseParameters,
        ),
    ]
