"""Reads a recording of a BIDS data set, given the sample file of any of its eyes."""

import re
import zlib

from nystkit.plugin import Head, Reader, hookimpl

NYSTKIT_API_VERSION = 1

_GZIP_MAGIC = b"\x1f\x8b"
_ROW = re.compile(rb"(\xef\xbb\xbf)?[-+.\deE]+(\t([-+.\deE]+|n/a)){2}")


def recognises(head: Head) -> bool:
    """A gzip file that has the name of BIDS samples, or starts with a timestamp, x and y."""
    if head.data.startswith(_GZIP_MAGIC) and head.path.name.endswith("_physio.tsv.gz"):
        return True
    try:
        start = zlib.decompressobj(wbits=16 + zlib.MAX_WBITS).decompress(head.data, 256)
    except zlib.error:
        return False
    return _ROW.match(start) is not None


@hookimpl
def nystkit_readers() -> list[Reader]:
    return [
        Reader(
            name="bids",
            summary="A BIDS eye-tracking physio file, with its other eye, events, calibration "
            "and curation.",
            recognises=recognises,
            read="nystkit_plugins.readers.bids.physio:read",
        )
    ]
