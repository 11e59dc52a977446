"""To and from MNE-Python, and through it European Data Format, BrainVision and FIF files."""

import importlib
import re
from typing import TYPE_CHECKING, Any

from nystkit.plugin import Head, Reader, hookimpl

if TYPE_CHECKING:
    from nystkit_plugins.readers.mne.raw import from_raw, to_raw

__all__ = ["from_raw", "to_raw"]

NYSTKIT_API_VERSION = 1


def file_format(start: bytes) -> str | None:
    """The format of a file that begins with these bytes: edf, bdf, brainvision or fif."""
    if re.match(rb"(?s)0 {7}.{176}\d[\d ]{7}", start):
        return "edf"
    if start.startswith(b"\xffBIOSEMI"):
        return "bdf"
    if re.match(rb"(?:\xef\xbb\xbf)?Brain ?Vision[\w -]* Header File", start):
        return "brainvision"
    return "fif" if start.startswith(b"\0\0\0\x64\0\0\0\x1f") else None


def _recognises(head: Head) -> bool:
    return file_format(head.data) is not None


@hookimpl
def nystkit_readers() -> list[Reader]:
    """The reader of the formats that MNE-Python opens."""
    return [
        Reader(
            name="mne",
            summary="European Data Format (EDF, BDF), BrainVision (.vhdr) and FIF files.",
            recognises=_recognises,
            read=f"{__name__}.files:read",
        )
    ]


def __getattr__(name: str) -> Any:
    """Load the converters, and MNE with them, on first use."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.raw"), name)
