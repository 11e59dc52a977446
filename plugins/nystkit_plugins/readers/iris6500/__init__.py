"""The Skalar IRIS 6500. Its output is analogue, so its files are those of a digitiser."""

from nystkit.plugin import Reader, hookimpl

NYSTKIT_API_VERSION = 1


@hookimpl
def nystkit_readers() -> list[Reader]:
    """The IRIS 6500 reader. Nothing in a file shows this tracker, so it has to be named."""
    return [
        Reader(
            name="iris6500",
            summary="IRIS 6500 voltages or counts in a digitiser's text, MATLAB or European Data "
            "Format file. The profile gives the channels and gains.",
            recognises=lambda head: False,
            read=f"{__name__}.digitiser:read",
        )
    ]
