"""SR Research EyeLink files: .asc text, and .edf with the extra ``eyelink-edf``."""

import re

import attrs

from nystkit.plugin import Head, Reader, hookimpl, parameter

NYSTKIT_API_VERSION = 1

EDF_MAGIC = b"SR_RESEARCH"
_ASC_LINE = re.compile(
    r"(?m)^(?:\*\* (?:CONVERTED FROM|TYPE: EDF_FILE|VERSION: EYELINK|SOURCE: EYELINK)"
    r"|START[ \t]+[\d.]+[ \t]+(?:LEFT|RIGHT)|SAMPLES[ \t]+(?:GAZE|HREF|PUPIL))"
)


@attrs.frozen
class EyelinkParameters:
    """What to take from an EyeLink file."""

    blocks: tuple[int, ...] = parameter((), "The blocks to read, counted from 1. By default, all.")
    messages: bool = parameter(True, "Whether to keep the experiment's messages as events.")


def _recognises(head: Head) -> bool:
    return head.data.startswith(EDF_MAGIC) or bool(_ASC_LINE.search(head.text))


@hookimpl
def nystkit_readers() -> list[Reader]:
    """The EyeLink reader."""
    return [
        Reader(
            name="eyelink",
            summary="An EyeLink .asc or .edf file. Its blocks become one recording with gaps.",
            recognises=_recognises,
            read=f"{__name__}.blocks:read",
            parameters=EyelinkParameters,
        )
    ]
