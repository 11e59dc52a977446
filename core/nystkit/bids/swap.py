"""Replaces several files as one step."""

import contextlib
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from nystkit.errors import NystkitError


def swap_in(files: Mapping[Path, bytes], removed: Iterable[Path], marker: Path) -> None:
    """Write `files` and delete `removed`. The caller holds the writers' lock.

    All content is on disk under hidden names before anything visible changes, so a full disk
    costs nothing. `marker` exists during the renames that follow, and readers refuse what it marks.
    """
    stage = marker.with_suffix(".partial")
    new_folders = [folder for folder in marker.parents if not folder.exists()]
    try:
        stage.mkdir(parents=True, exist_ok=True)
        for index, content in enumerate(files.values()):
            (stage / str(index)).write_bytes(content)
        marker.touch()
        for index, file in enumerate(files):
            (stage / str(index)).replace(file)
        for file in removed:
            file.unlink()
        marker.unlink()
    except OSError as error:
        raise NystkitError(
            f"the recording could not be written ({error.strerror or error})",
            "Check that the folder is writable and that the disk has room, then try again.",
            marker.parent,
        ) from error
    finally:
        shutil.rmtree(stage, ignore_errors=True)
        with contextlib.suppress(OSError):
            for folder in new_folders:
                folder.rmdir()
