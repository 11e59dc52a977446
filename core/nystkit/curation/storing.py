"""Stores a curation file in a data set, and takes it out again."""

import contextlib
from os import PathLike
from pathlib import Path

import attrs

from nystkit.bids.dataset import writers_lock
from nystkit.bids.layout import recording_named
from nystkit.bids.linear_map import calibrated
from nystkit.bids.reading import Contents, read_contents
from nystkit.bids.review import curation_entries, curation_entry
from nystkit.bids.sidecars import CURATION_KEY, set_for_all_eyes, sidecars_of
from nystkit.curation.file import Curation, read_curation
from nystkit.errors import InputError


@attrs.frozen
class Curated:
    """What a call did: whether it changed the recording, and what is now in force."""

    recording: str
    changed: bool
    reviewer: str | None
    decision: str | None
    exclusions: int


def _outcome(name: str, changed: bool, entries: list[dict[str, object]]) -> Curated:
    last = entries[-1] if entries else {}
    reviewer, decision = (str(last[k]) if k in last else None for k in ("Reviewer", "Decision"))
    spans = last.get("Exclusions")
    return Curated(name, changed, reviewer, decision, len(spans) if isinstance(spans, list) else 0)


def _require_same_samples(curation: Curation, contents: Contents, file: Path) -> None:
    # A page built before calibration showed the same samples at the same times.
    digests = {contents.recording.digest()}
    with contextlib.suppress(InputError):
        digests.add(calibrated(contents.recording, contents.sidecars, contents.digest).digest())
    if curation.samples_sha256 not in digests:
        raise InputError(
            f"it was made for other samples than those of {curation.recording} in this data set",
            "Check the data set. If the recording has been replaced or calibrated anew, run "
            "nystkit again and review its new page.",
            file,
        )
    duration_s = contents.recording.duration_s
    for span in curation.exclusions:
        if span.onset_s > duration_s:
            raise InputError(
                f"an exclusion starts at {span.onset_s:g} s, after the end at {duration_s:g} s",
                "Give times in seconds from the first sample.",
                file,
            )


def curate(bids_dir: str | PathLike[str], file: str | PathLike[str]) -> Curated:
    """Store a curation file with the recording that it names. The samples stay as they are.

    It takes the place of the curation in force, which `undo_curation` brings back. A file made for
    other samples is refused, and storing the same file again changes nothing.
    """
    curation = read_curation(file)
    with writers_lock():
        stored = recording_named(bids_dir, curation.recording)
        contents = read_contents(stored)
        _require_same_samples(curation, contents, Path(file))
        entry = curation_entry(curation.review, curation.events, contents.digest)
        entries = curation_entries(contents.sidecars)
        entries = [old for old in entries if old.get("SamplesSHA256") == contents.digest]
        if entries[-1:] != [entry]:
            entries.append(entry)
        changed = set_for_all_eyes(stored, CURATION_KEY, entries)
    return _outcome(curation.recording, changed, entries)


def undo_curation(bids_dir: str | PathLike[str], which: str | PathLike[str]) -> Curated:
    """Take back a recording's latest curation, so that the one before it, if any, is in force.

    Parameters
    ----------
    which
        The curation file that was stored last, or the recording's name.
    """
    is_name = str(which).startswith("sub-") and "." not in str(which) and not Path(which).is_file()
    curation = None if is_name else read_curation(which)
    name = curation.recording if curation else str(which)
    with writers_lock():
        stored = recording_named(bids_dir, name)
        entries = curation_entries(sidecars_of(stored))
        if entries and curation:
            digest = entries[-1].get("SamplesSHA256", "")
            if entries[-1] != curation_entry(curation.review, curation.events, digest):
                raise InputError(
                    f"it is not the curation that is in force for {name}",
                    f"To undo that one, give {name} in place of the file.",
                    which,
                )
        changed = set_for_all_eyes(stored, CURATION_KEY, entries[:-1] or None)
    return _outcome(name, changed, entries[:-1])
