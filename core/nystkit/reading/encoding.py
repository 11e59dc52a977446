"""Turns the bytes of a text file into text."""

import re
from pathlib import Path

import charset_normalizer

from nystkit.errors import InputError
from nystkit.limits import MAX_FILE_BYTES, require_size

# What Windows, spreadsheets and trackers write. Among more, a lone degree sign is anyone's guess.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
_JUDGED_CHARACTERS = 4096
_MAX_CONTROL_SHARE = 0.02
"""Control characters make up a tenth of random bytes, and are stray ones in text."""


def decode(content: bytes) -> str | None:
    """The text, with a line feed at each line end and no DOS end mark, or None if it is binary."""
    # A table of numbers looks like a mess to the detector, so no amount of mess rules it out.
    match = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=10.0).best()
    if match is None:
        return None
    text = str(match).lstrip("\ufeff").rstrip("\x1a\0")
    start = text[:_JUDGED_CHARACTERS]
    if len(re.findall(r"[\0-\x08\x0e-\x1f]", start)) > _MAX_CONTROL_SHARE * len(start):
        return None
    if "\r" not in text:
        return text
    return text.replace("\r", "") if re.match(r"[^\r\n]*\r*\n", text) else text.replace("\r", "\n")


def read_text(file: Path, max_bytes: int = MAX_FILE_BYTES) -> str:
    """A whole text file in UTF-8, UTF-16 or Windows-1252, with a line feed at each line end."""
    require_size(file, max_bytes)
    text = decode(file.read_bytes())
    if text is None:
        raise InputError("it is not a text file", "Export it as CSV or tab-separated text.", file)
    return text
