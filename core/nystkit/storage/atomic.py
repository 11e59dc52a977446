"""Writes that leave either the old file or the whole new one."""

import contextlib
import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from nystkit.errors import NystkitError

PARTIAL_GLOB = ".nystkit-*.partial"
"""What a killed write leaves behind. BIDS tools pass over names that start with a dot."""


@contextlib.contextmanager
def atomic_write(file: Path) -> Iterator[BinaryIO]:
    """Open a hidden file for writing, and put it in the place of `file` once it is complete."""
    partial = file.with_name(PARTIAL_GLOB.replace("*", secrets.token_hex(8)))
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("xb") as stream:
            yield stream
        partial.replace(file)
    except OSError as error:
        raise NystkitError(
            f"it could not be written ({error.strerror or error})",
            "Check that the folder is writable and that the disk has room, then try again.",
            file,
        ) from error
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()


def write_bytes(file: Path, content: bytes) -> None:
    """Write a whole file atomically."""
    with atomic_write(file) as stream:
        stream.write(content)


def write_text(file: Path, text: str) -> None:
    """Write a whole UTF-8 file atomically."""
    write_bytes(file, text.encode())
