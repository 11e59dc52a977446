"""MATLAB files."""

from nystkit.plugin import Reader, hookimpl

NYSTKIT_API_VERSION = 1


@hookimpl
def nystkit_readers() -> list[Reader]:
    """The reader of MATLAB files."""
    return [
        Reader(
            name="matlab",
            summary="Vectors and matrices in a MATLAB file (v5 to v7.3), also within structs.",
            recognises=lambda head: head.data.startswith(b"MATLAB ") and b"\0" in head.data,
            read=f"{__name__}.variables:read",
            general=True,
        )
    ]
