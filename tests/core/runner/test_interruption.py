"""After a kill or a full disk at any point, the next run ends as an unbroken one does."""

import errno
import itertools
import shutil
from pathlib import Path

import pytest

import nystkit
from nystkit import Entities


class Killed(BaseException):
    pass


def run(raw, out):
    return nystkit.run(raw, out, analysers="fourier", report=False)


def results(out):
    return {f.relative_to(out): f.read_bytes() for f in out.glob("**/[!.]*") if f.is_file()}


def breaking(patch, error, after):
    """From the given change to the disk on, every change fails. Returns the failures so far."""
    count, failed = itertools.count(), []

    def guard(change):
        def guarded(path, *args, **options):
            if path.exists() and next(count) >= after:
                failed.append(path)
                raise error
            return change(path, *args, **options)

        return guarded

    patch.setattr(Path, "replace", guard(Path.replace))
    if isinstance(error, Killed):
        patch.setattr(Path, "unlink", guard(Path.unlink))
    return failed


@pytest.mark.parametrize("error", [Killed(), OSError(errno.ENOSPC, "No space left on device")])
def test_every_point_of_failure(tmp_path, add_recording, error):
    raw, old = tmp_path / "raw", tmp_path / "old"
    add_recording(raw, Entities("01"), 2)
    add_recording(raw, Entities("02"), 2)
    run(raw, old)
    add_recording(raw, Entities("01"), 3)
    shutil.rmtree(raw / "sub-02")
    run(raw, tmp_path / "unbroken")
    for point in itertools.count():
        out = shutil.copytree(old, tmp_path / f"out{point}")
        with pytest.MonkeyPatch.context() as patch:
            failed = breaking(patch, error, point)
            try:
                run(raw, out)
                assert not failed, "the failure was passed over"
                break
            except (Killed, nystkit.NystkitError):
                pass
        assert not run(raw, out).failures
        assert results(out) == results(tmp_path / "unbroken"), point
    assert point > 8
