"""The container: a BagIt bag in a zip file, and the limits on one that comes in."""

import io
import logging
import re
import shutil
import stat
import zipfile
import zlib
from pathlib import Path

import attrs
import bagit

from nystkit.errors import InputError
from nystkit.limits import MAX_DOCUMENT_BYTES, MAX_FILE_BYTES, require_size
from nystkit.storage.atomic import atomic_write
from nystkit.versions import FORMAT_VERSION, __version__, require_readable

MAX_BUNDLE_BYTES = 64 * 2**30
"""Packed or unpacked. A thousand binocular one-minute recordings at 1000 Hz take under 2 GiB."""
MAX_BUNDLE_FILES = 200_000
MAX_PATH_LENGTH = 240
MAX_EXPANSION = 20
"""Unpacked size over packed size. The samples are compressed already, so zip gains little."""
_SMALL_BYTES = 16 * 2**20
"""Up to this size any expansion is harmless, and a bag of sidecars may well reach it."""

_MAX_INDEX_BYTES = 2**26
"""Room for the most files with the longest paths."""
_INDEX_ENTRY = b"PK\x01\x02"

_VERSION_TAG, _KEY_TAG = "Nystkit-Format-Version", "Nystkit-Key-Identifier"
_SITE_TAG, _LICENCE_TAG = "Source-Organization", "Nystkit-Licence"
_TAG_FILES = ("bagit.txt", "bag-info.txt", "manifest-sha256.txt", "tagmanifest-sha256.txt")
_LABEL = "[0-9a-zA-Z+]+"
_PAYLOAD = re.compile(
    r"data/(README|dataset_description\.json|participants\.(tsv|json)|sessions\.json|"
    rf"sub-{_LABEL}/(ses-{_LABEL}/)?(beh/)?sub-[0-9a-zA-Z+_-]+\.(json|tsv|tsv\.gz))"
)
SITE_NAME = re.compile(r"\w([\w .,'\N{RIGHT SINGLE QUOTATION MARK}&()-]{0,62}[\w.)])?")
LICENCE_NAME = re.compile(r"[0-9a-zA-Z][0-9a-zA-Z.+-]{0,63}")
ASK_AGAIN = "Ask the site to send it again, as nystkit share made it."

# Whatever bagit logs, it also raises.
logging.getLogger(bagit.__name__).addHandler(logging.NullHandler())


@attrs.frozen
class Origin:
    """Who made a bundle, with which key, and on what terms."""

    site: str
    key_identifier: str
    licence: str


class _BoundedIndex(io.BufferedReader):
    """Refuses a zip's index that is too long, before zipfile makes an object of each entry."""

    def read(self, size: int | None = -1) -> bytes:
        data = super().read(size) if (size or 0) <= _MAX_INDEX_BYTES else None
        if data is None or data.count(_INDEX_ENTRY) > MAX_BUNDLE_FILES:
            cause = f"its index is over the limit of {MAX_BUNDLE_FILES:,} files"
            raise InputError(cause, ASK_AGAIN, Path(self.name))
        return data


def pack(folder: Path, origin: Origin, bundle: Path) -> None:
    """Turn a data set's folder into a bag, and write it as a zip that holds no time or owner."""
    info = {
        "Bag-Software-Agent": f"nystkit {__version__}",
        _VERSION_TAG: str(FORMAT_VERSION),
        _SITE_TAG: origin.site,
        _KEY_TAG: origin.key_identifier,
        _LICENCE_TAG: origin.licence,
    }
    bag = bagit.make_bag(str(folder), info, checksums=["sha256"])
    del bag.info["Bagging-Date"]  # Often the day of the last visit.
    bag.save()
    tags = folder / "tagmanifest-sha256.txt"  # bagit lists them in the file system's order.
    tags.write_bytes(b"".join(sorted(tags.read_bytes().splitlines(keepends=True))))

    entries = []
    for name in sorted(f.relative_to(folder).as_posix() for f in folder.rglob("*") if f.is_file()):
        entry = zipfile.ZipInfo(name)
        entry.create_system, entry.external_attr = 3, (stat.S_IFREG | 0o644) << 16
        entry.file_size = (folder / name).stat().st_size
        entries.append(entry)
    if fault := _fault(entries, MAX_BUNDLE_BYTES):
        raise InputError(fault, "Share fewer participants at a time.", bundle)
    with atomic_write(bundle) as stream, zipfile.ZipFile(stream, "w") as archive:
        for entry in entries:
            with (folder / entry.filename).open("rb") as source, archive.open(entry, "w") as target:
                shutil.copyfileobj(source, target)


def is_bundle(file: Path) -> bool:
    """Whether a file is a zipped bag, without checking its content."""
    try:
        with zipfile.ZipFile(file) as archive:
            return "bagit.txt" in archive.namelist()
    except (zipfile.BadZipFile, OSError):
        return False


def unpack(bundle: Path, folder: Path) -> Origin:
    """Unpack a bundle and verify every checksum. Its data set is then ``folder/data``.

    Names and sizes are checked before anything is written.
    """
    require_size(bundle, MAX_BUNDLE_BYTES)
    size = bundle.stat().st_size
    try:
        with _BoundedIndex(io.FileIO(bundle)) as stream, zipfile.ZipFile(stream) as archive:
            entries = [entry for entry in archive.infolist() if not entry.is_dir()]
            if any(not 0 <= entry.header_offset < size for entry in entries):
                raise zipfile.BadZipFile("its index points outside it")
            _require_version(archive, bundle)
            if fault := _fault(entries, size):
                raise InputError(fault, ASK_AGAIN, bundle)
            if sum(entry.file_size for entry in entries) > shutil.disk_usage(folder.parent).free:
                raise InputError("the disk has no room to unpack it", "Free some space.", bundle)
            # zipfile never yields more of an entry than its stated size.
            archive.extractall(folder, entries)
        bag = bagit.Bag(str(folder))
        bag.validate()
    except InputError:
        raise
    except (
        bagit.BagError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        ValueError,
    ) as e:
        raise InputError(f"it is damaged ({str(e)[:300]!r})", ASK_AGAIN, bundle) from e
    origin = Origin(*(str(bag.info.get(tag, "")) for tag in (_SITE_TAG, _KEY_TAG, _LICENCE_TAG)))
    if not (
        set(_TAG_FILES[:3]) <= set(bag.entries)
        and SITE_NAME.fullmatch(origin.site)
        and LICENCE_NAME.fullmatch(origin.licence)
        and origin.key_identifier.isalnum()
    ):
        raise InputError("it does not state its site, key and licence", ASK_AGAIN, bundle)
    return origin


def _require_version(archive: zipfile.ZipFile, bundle: Path) -> None:
    """Read ahead of all other checks, since a newer format may lay its files out otherwise."""
    info = b""
    if "bag-info.txt" in archive.namelist() and _is_plain(archive.getinfo("bag-info.txt")):
        with archive.open("bag-info.txt") as stream:
            info = stream.read(MAX_DOCUMENT_BYTES)
    stated = re.search(rf"^{_VERSION_TAG}: *(\d{{1,9}})\s*$".encode(), info, re.MULTILINE)
    if not stated:
        raise InputError("it is not a nystkit bundle", ASK_AGAIN, bundle)
    require_readable(int(stated[1]), bundle)


def _is_plain(entry: zipfile.ZipInfo) -> bool:
    return stat.S_IFMT(entry.external_attr >> 16) in (0, stat.S_IFREG) and entry.compress_type in (
        zipfile.ZIP_STORED,
        zipfile.ZIP_DEFLATED,
    )


def _fault(entries: list[zipfile.ZipInfo], packed_bytes: int) -> str | None:
    """The first way in which a bundle's files go outside the limits."""
    if len(entries) > MAX_BUNDLE_FILES:
        return f"it holds {len(entries):,} files, over the limit of {MAX_BUNDLE_FILES:,}"
    allowed = min(MAX_BUNDLE_BYTES, max(_SMALL_BYTES, MAX_EXPANSION * packed_bytes))
    if (total := sum(entry.file_size for entry in entries)) > allowed:
        return (
            f"it unpacks to {total / 2**20:,.0f} MiB, over its limit of {allowed / 2**20:,.0f} MiB"
        )
    seen = set()
    for entry in entries:
        name = entry.filename
        if len(name) > MAX_PATH_LENGTH or not (name in _TAG_FILES or _PAYLOAD.fullmatch(name)):
            return f"it holds the path {name[:MAX_PATH_LENGTH]!r}, which no bundle may have"
        if not _is_plain(entry):
            return f"{name} is a link, or is not stored as a plain file"
        if entry.file_size > MAX_FILE_BYTES:
            return f"{name} is over the limit of {MAX_FILE_BYTES / 2**20:,.0f} MiB for one file"
        if name.casefold() in seen:  # One file to Windows and macOS.
            return f"it holds {name} twice"
        seen.add(name.casefold())
    missing = [name for name in _TAG_FILES if name not in seen]
    return f"it lacks {missing[0]}" if missing else None
