"""The text files of the Chronos eye tracker (C-ETD), one for each eye."""

import re
from typing import Literal

import attrs

from nystkit.plugin import Head, Reader, hookimpl, parameter

NYSTKIT_API_VERSION = 1

RECORDED_BLOCKS = re.compile(r"(?im)^[^\w\n]+blocks\s+recorded[^\w\n]+$")


@attrs.frozen
class ChronosParameters:
    """What to take from a Chronos recording."""

    eye: Literal["left", "right"] | None = parameter(
        None, "The eye in the file that is opened, if its header does not show it."
    )
    both_eyes: bool = parameter(
        True, "Whether a file whose name ends in _L or _R brings in the other eye's file."
    )
    min_correlation: float = parameter(
        0.7,
        "Torsion is the mean of the iris segments that correlate better than this with the "
        "reference image, weighted by their correlation.",
        at_least=0,
        at_most=1,
    )
    skip_blocks: int = parameter(
        0, "Recorded blocks to leave out at the start, such as a calibration.", at_least=0
    )


def _recognises(head: Head) -> bool:
    if RECORDED_BLOCKS.search(head.text):
        return True
    # The header's wording is not known for certain, but these are the things that it counts.
    words = ("segment", "frames", "blocks")
    return all(word in head.text[:4096].lower() for word in words)


@hookimpl
def nystkit_readers() -> list[Reader]:
    """The Chronos reader."""
    return [
        Reader(
            name="chronos",
            summary="Chronos (C-ETD) text files, with torsion. You give the rate and signs.",
            recognises=_recognises,
            read=f"{__name__}.eyes:read",
            parameters=ChronosParameters,
        )
    ]
