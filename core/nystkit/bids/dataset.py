"""The files that describe a whole data set, and the lock that writers share."""

import hashlib
import os
import tempfile
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import filelock

from nystkit.errors import InputError, UsageError
from nystkit.storage.atomic import write_text
from nystkit.storage.documents import read_json, write_json
from nystkit.versions import BIDS_VERSION_KEY, FORMAT_VERSION, __version__, require_readable

BIDS_VERSION = "1.11.1"
DESCRIPTION = "dataset_description.json"

_README = """\
Eye-movement recordings in the BIDS eye-tracking format, written by nystkit.

Each eye has a physio file of its own. Positive is the participant's right, up, and the upper pole
turning to the participant's right. A missing sample is n/a.

Describe the study, its participants and its tasks here.
"""


def write_description(
    root: Path,
    name: str,
    *,
    dataset_type: Literal["raw", "derivative"] = "raw",
    extra: Mapping[str, Any] | None = None,
) -> None:
    """Write ``dataset_description.json``, in the place of any that is there.

    Parameters
    ----------
    extra
        Further keys, such as ``License``, ``Authors``, ``SourceDatasets`` or ``DatasetLinks``.
    """
    description = {
        "Name": name,
        "BIDSVersion": BIDS_VERSION,
        "DatasetType": dataset_type,
        "GeneratedBy": [{"Name": "nystkit", "Version": __version__}],
        BIDS_VERSION_KEY: FORMAT_VERSION,
    }
    write_json(root / DESCRIPTION, description | dict(extra or {}))


def read_description(root: Path) -> dict[str, Any]:
    """Read ``dataset_description.json``, refusing a data set of a newer format version."""
    description = read_json(root / DESCRIPTION)
    require_readable(description.get(BIDS_VERSION_KEY, FORMAT_VERSION), root / DESCRIPTION)
    return description


def require_known_version(root: Path) -> None:
    """Refuse a data set of a newer format. An absent or damaged description stops no reading."""
    try:
        description = read_json(root / DESCRIPTION)
    except InputError:
        return
    require_readable(description.get(BIDS_VERSION_KEY, FORMAT_VERSION), root / DESCRIPTION)


def ensure_dataset(
    root: str | PathLike[str],
    name: str = "Eye-movement recordings",
    *,
    readme: str = _README,
    extra: Mapping[str, Any] | None = None,
) -> None:
    """Make `root` a raw BIDS data set, unless it is a data set already. Nothing is overwritten.

    Parameters
    ----------
    extra
        Further keys for ``dataset_description.json``, such as ``License`` and ``Authors``.
    """
    root = Path(root)
    if (root / DESCRIPTION).exists():
        read_description(root)
        return
    if root.is_file():
        raise UsageError("it is a file, not a folder", "Give a folder for the data set.", root)
    if not any(root.glob("README*")):
        write_text(root / "README", readme)
    write_description(root, name, extra=extra)


def writers_lock() -> filelock.BaseFileLock:
    """What a user's processes hold while they change a data set. A killed one frees it.

    It lies outside the data sets, which therefore hold nothing but data.
    """
    user = hashlib.sha256(os.fsencode(Path.home())).hexdigest()[:16]
    return filelock.FileLock(Path(tempfile.gettempdir(), f"nystkit-{user}.lock"))
