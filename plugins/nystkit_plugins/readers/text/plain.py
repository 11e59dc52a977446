"""A table of samples from no tracker in particular."""

from pathlib import Path

from nystkit.reading import Source, read_columns


def read(path: Path, parameters: object) -> Source:
    """The table's columns. Their names are all that it says of them."""
    return Source(read_columns(path))
