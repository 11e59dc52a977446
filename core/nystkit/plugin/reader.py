"""What a reader declares."""

from pathlib import Path

import attrs

from nystkit.plugin.descriptor import Code, Descriptor


@attrs.frozen
class Head:
    """The start of a file, from which readers tell whether it is theirs.

    Parameters
    ----------
    path
        The file.
    data
        Its first 64 KiB.
    text
        The same as text, with a line feed at each line end. Empty for a binary file.
    """

    path: Path
    data: bytes = attrs.field(repr=False)
    text: str = attrs.field(repr=False)


@attrs.frozen(kw_only=True)
class Reader(Descriptor):
    """Opens one kind of tracker file.

    Parameters
    ----------
    recognises
        ``recognises(head: Head) -> bool``.
    read
        ``read(path, parameters) -> nystkit.reading.Source``: the file's columns and what it says
        of them. The core applies the channel map, units, signs, gains, screen geometry and time
        grid. A format that states all of those may return a finished ``Recording`` instead.
    general
        True for a container such as delimited text, which takes a file only if no device's
        reader recognises it.
    """

    recognises: Code
    read: Code
    general: bool = False
