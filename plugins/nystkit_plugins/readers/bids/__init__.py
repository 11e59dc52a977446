"""Reads a recording of a BIDS data set, given the sample file of any of its eyes."""

from nystkit.plugin import Head, Reader, hookimpl

NYSTKIT_API_VERSION = 1

_GZIP_MAGIC = b"\x1f\x8b"


def recognises(head: Head) -> bool:
    """The samples have no header, so only their name leads to the sidecar that explains them."""
    return head.data.startswith(_GZIP_MAGIC) and head.path.name.endswith("_physio.tsv.gz")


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
