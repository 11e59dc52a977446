"""A site's secret key, and the codes made from it."""

import base64
import hmac
import json
import os
import re
import secrets
import stat
from pathlib import Path

import attrs

from nystkit.cohort.cells import folded
from nystkit.errors import InputError
from nystkit.storage.documents import format_json, read_json
from nystkit.versions import FORMAT_VERSION, require_readable

_FORMAT = "nystkit-key"
_OWNER_ONLY = stat.S_IRUSR | stat.S_IWUSR
_CODE_LETTERS = 10
"""50 bits: among 100,000 participants, two share a pseudonym with a chance of 1 in 200,000."""


@attrs.frozen
class Key:
    """Makes codes that stay the same, and that nobody can match to a label without the secret.

    The site's name goes into every code, so two sites that hold the same secret still differ.
    """

    secret: bytes = attrs.field(repr=False)
    site: str

    def _digest(self, *parts: str) -> bytes:
        return hmac.digest(self.secret, json.dumps([folded(self.site), *parts]).encode(), "sha256")

    def code(self, *parts: str) -> str:
        """Ten lower-case letters and digits that stand for the given texts."""
        return base64.b32encode(self._digest(*parts))[:_CODE_LETTERS].decode().lower()

    def number(self, *parts: str) -> str:
        """Nine digits that stand for the given texts, for a label that must be a number."""
        return str(9 * 10**8 + int.from_bytes(self._digest(*parts)) % 10**8)

    def pseudonym(self, subject: str) -> str:
        """The label that a participant has outside the site."""
        return self.code("participant", subject)

    @property
    def identifier(self) -> str:
        """Lets a pool notice that a site has changed its key. It tells nothing of the secret."""
        return self.code("key")


def load_key(file: Path, site: str, *, save: bool = True) -> Key:
    """Read a key, or make one if there is no such file.

    With `save`, a new key is written, and the file is left readable by its owner alone.
    """
    if not file.exists():
        secret = secrets.token_bytes(32)
        if save:
            _create(file, secret)
        return Key(secret, site)
    not_a_key = InputError(
        "it is not a nystkit key",
        "Give the key of your earlier shares, or a new file name to have one made.",
        file,
    )
    try:
        document = read_json(file)
    except InputError:
        raise not_a_key from None
    if document.get("format") != _FORMAT:
        raise not_a_key
    require_readable(document.get("format_version"), file)
    if not re.fullmatch("[0-9a-f]{64}", str(document.get("secret"))):
        raise not_a_key
    if save and file.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO):
        file.chmod(file.stat().st_mode & _OWNER_ONLY)
    return Key(bytes.fromhex(str(document["secret"])), site)


def _create(file: Path, secret: bytes) -> None:
    document = {"format": _FORMAT, "format_version": FORMAT_VERSION, "secret": secret.hex()}
    file.parent.mkdir(parents=True, exist_ok=True)
    # Private from its first moment, and never in the place of a key that another share just made.
    with open(file, "xb", opener=lambda path, flags: os.open(path, flags, _OWNER_ONLY)) as stream:
        stream.write(format_json(document).encode())
        stream.flush()
        os.fsync(stream.fileno())
