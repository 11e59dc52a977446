"""Reads back the versioned JSON records that nystkit itself writes."""

from pathlib import Path
from typing import TypeVar

from nystkit.errors import InputError
from nystkit.storage.documents import read_json
from nystkit.storage.settings import structure
from nystkit.versions import require_readable

T = TypeVar("T")


def read_record(kind: type[T], file: Path) -> T:
    """Read a JSON file with a ``format_version`` into its attrs class."""
    document = read_json(file)
    require_readable(document.get("format_version"), file)
    return structure(kind, document, "the record", file, InputError)
