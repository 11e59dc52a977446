"""Gzipped tables without a header row, as BIDS keeps samples and their events."""

import codecs
import gzip
import io
from collections.abc import Iterable, Iterator
from pathlib import Path

from isal import igzip, isal_zlib

from nystkit.errors import InputError
from nystkit.limits import require_size

BLOCK_BYTES = 8 * 2**20
"""How much is unpacked at a time, and so the longest line."""
MAX_PACKING_RATIO = 250
"""Rows that differ only in their timestamp pack about 50 to 1; endless repeats pack 1000 to 1."""


class Oversized(InputError):
    """A file that unpacks past a limit, which no other program should be handed either."""


def pack(blocks: Iterable[bytes]) -> bytes:
    """Gzip with no name or time in the header, so that equal content gives equal bytes."""
    packed = io.BytesIO()
    # Level 1 is six times as fast as the usual level, and a quarter larger. zlib packs, since
    # the bytes that isal gives may depend on the processor.
    with gzip.GzipFile(filename="", mode="wb", compresslevel=1, fileobj=packed, mtime=0) as stream:
        for block in blocks:
            stream.write(block)
    return packed.getvalue()


def unpack(file: Path, max_bytes: int) -> Iterator[bytes]:
    """The content in blocks of whole lines, refused as soon as it passes a limit."""
    require_size(file)
    remedy = "Check that it is the right file, or split the recording."
    try:
        with file.open("rb") as packed, igzip.open(packed) as stream:  # type: ignore[no-untyped-call]
            total = 0
            while block := stream.read(BLOCK_BYTES):
                rest = stream.readline(BLOCK_BYTES)
                block = (block if total else block.removeprefix(codecs.BOM_UTF8)) + rest
                total += len(block)
                limit = min(max_bytes, max(BLOCK_BYTES, MAX_PACKING_RATIO * packed.tell()))
                if total > limit or len(rest) == BLOCK_BYTES:
                    cause = (
                        f"it unpacks past the limit of {max_bytes / 2**20:,.0f} MiB, "
                        f"{MAX_PACKING_RATIO} times its size or {BLOCK_BYTES // 2**20} MiB a line"
                    )
                    raise Oversized(cause, remedy, file)
                yield block
    except (gzip.BadGzipFile, EOFError, isal_zlib.error) as error:  # type: ignore[misc]
        raise InputError(
            f"it is truncated or is not a gzip file ({error})",
            "Copy, fetch or import it again.",
            file,
        ) from error
