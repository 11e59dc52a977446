"""The text export of the EyeFant tracker (Ober Consulting)."""

import re

import attrs

from nystkit.plugin import Reader, hookimpl, parameter

NYSTKIT_API_VERSION = 1

SIGNAL_COUNT = re.compile(r"number\s+of\s+signals[^\w\n]*(\d{1,4})", re.IGNORECASE)


@attrs.frozen
class EyefantParameters:
    """How the rows of an EyeFant export relate to its samples."""

    rows_per_sample: int | None = parameter(
        None,
        "Rows for each sample of eye position. By default 8 if the file has seven signals or "
        "holds its values for eight rows, else 1.",
        at_least=1,
    )


@hookimpl
def nystkit_readers() -> list[Reader]:
    """The EyeFant reader."""
    return [
        Reader(
            name="eyefant",
            summary="An EyeFant text export. You give the channels and units.",
            recognises=lambda head: bool(SIGNAL_COUNT.search(head.text[:1024])),
            read=f"{__name__}.export:read",
            parameters=EyefantParameters,
        )
    ]
