"""Turns the bytes of a text file into text."""

import re
from pathlib import Path

import charset_normalizer

from nystkit.errors import InputError
from nystkit.limits import MAX_FILE_BYTES, MAX_SAMPLES, require_size

MAX_LINE_BYTES = 2**20
"""A row of the widest table that is read, at 2000 numbers, takes a twentieth of this."""
# What Windows, spreadsheets and trackers write. Among more, a lone degree sign is anyone's guess.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
_JUDGED_BYTES = 4096
_MAX_CONTROL_SHARE = 0.02
"""Control characters make up a tenth of random bytes, and are stray ones in text."""


def as_utf8(content: bytes) -> bytes | None:
    """The text, with a line feed at each line end and no DOS end mark, or None if it is binary."""
    # ASCII is UTF-8 already, and converting it would take as long as parsing its numbers.
    if not content.isascii() or b"\0" in content[:_JUDGED_BYTES]:
        # A table of numbers looks like a mess to the detector, so no amount of mess rules it out.
        found = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=10.0)
        if (match := found.best()) is None:
            return None
        content = str(match).lstrip("\ufeff").encode(errors="replace")
    text = content.rstrip(b"\x1a\0")
    start = text[:_JUDGED_BYTES]
    if len(re.findall(rb"[\0-\x08\x0e-\x1f]", start)) > _MAX_CONTROL_SHARE * len(start):
        return None
    if b"\r" not in text:
        return text
    return text.replace(b"\r", b"" if re.match(rb"[^\r\n]*\r*\n", text) else b"\n")


def _require_sound_lines(text: bytes, file: Path) -> None:
    """Split into lines or cells, a text takes many times its size, so these are refused first."""
    remedy = "Save one recording, with one sample in each row and one signal in each column."
    starts = range(0, len(text) - MAX_LINE_BYTES, MAX_LINE_BYTES // 8)
    if any(text.find(b"\n", start, start + MAX_LINE_BYTES) < 0 for start in starts):
        cause = f"a line is over the limit of {MAX_LINE_BYTES // 2**20} MiB"
        raise InputError(cause, remedy, file)
    if len(text) > MAX_SAMPLES and text.count(b"\n") > MAX_SAMPLES:
        raise InputError(f"it has more lines than the limit of {MAX_SAMPLES:,}", remedy, file)


def read_utf8(file: Path, max_bytes: int = MAX_FILE_BYTES) -> bytes:
    """What `read_text` gives, as UTF-8 bytes, which saves a large file two copies."""
    require_size(file, max_bytes)
    text = as_utf8(file.read_bytes())
    if text is None:
        raise InputError("it is not a text file", "Export it as CSV or tab-separated text.", file)
    _require_sound_lines(text, file)
    return text


def read_text(file: Path, max_bytes: int = MAX_FILE_BYTES) -> str:
    """A whole text file in UTF-8, UTF-16 or Windows-1252, with a line feed at each line end."""
    return read_utf8(file, max_bytes).decode()
