"""Calibrates a data set: decides whose map serves which recording, and stores it."""

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from typing import Literal

import attrs
import numpy as np

from nystkit.bids.dataset import writers_lock
from nystkit.bids.layout import StoredRecording, find_recordings, recording_named
from nystkit.bids.linear_map import TraceMap, calibration_entry
from nystkit.bids.reading import read_contents
from nystkit.bids.review import curated
from nystkit.bids.sidecars import CALIBRATION_KEY, set_for_all_eyes
from nystkit.calibration.fitting import Calibration, fit_calibration
from nystkit.entities import Entities
from nystkit.errors import InputError, NotAssessable
from nystkit.recording import Floats

MAX_GAIN_DISAGREEMENT = 0.1
MAX_OFFSET_DISAGREEMENT_DEG = 2.0
"""Calibration runs that differ more were made with the tracker set up differently."""
_RIG_KEYS = ("Manufacturer", "ManufacturersModelName", "DeviceSerialNumber")


@attrs.frozen
class Calibrated:
    """What became of one recording.

    Parameters
    ----------
    status
        ``calibrated`` if it now has `maps`; ``skipped`` if it is in degrees and no map is on
        offer; ``failed`` if it, or one of its traces, should have had a map and got none.
    notes
        What the maps rest on, and why any trace has none.
    """

    recording: str
    status: Literal["calibrated", "skipped", "failed"]
    maps: tuple[TraceMap, ...] = ()
    notes: tuple[str, ...] = ()


@attrs.frozen
class _Member:
    """What is kept of a recording while the rest of its session is read.

    `traces` holds the median of each x and y trace.
    """

    stored: StoredRecording
    digest: str
    units: str
    rig: tuple[object, ...]
    traces: Mapping[str, float]
    had_map: bool
    own: Calibration


def _is_calibration_run(entities: Entities) -> bool:
    return entities.task.lower() == "cal" or "calib" in entities.task.lower()


def _median(x: Floats) -> float:
    return np.nan if np.isnan(x).all() else float(np.nanmedian(x))


def _member(stored: StoredRecording, is_source: bool) -> _Member:
    contents = read_contents(stored)
    recording = curated(contents.recording, contents.sidecars, contents.digest)
    rejected = recording.review and recording.review.decision == "reject"
    own = fit_calibration(recording) if is_source and not rejected else Calibration()
    maps = tuple(attrs.evolve(one, source=stored.entities.stem) for one in own.maps)
    device = (recording.metadata.get(key) for key in _RIG_KEYS)
    return _Member(
        stored,
        contents.digest,
        recording.units,
        (recording.units, round(recording.sampling_rate_hz), *device),
        {f"{e}_{a}": _median(recording.trace(e, a)) for e, a in recording.traces if a != "torsion"},
        any(sidecar.keys.get(CALIBRATION_KEY) for sidecar in contents.sidecars),
        attrs.evolve(own, maps=maps),
    )


def _agree(a: TraceMap, b: TraceMap, typical: Mapping[str, float]) -> bool:
    """Whether two maps have about the same gain, and put a typical position in the same place."""
    gain_a, gain_b = (one.gain_x if one.axis == "x" else one.gain_y for one in (a, b))
    at_a, at_b = (
        one.offset_deg + sum(gain * typical[trace] for trace, gain in one.terms.items())
        for one in (a, b)
    )
    return (
        abs(gain_a - gain_b) <= MAX_GAIN_DISAGREEMENT * abs(gain_a)
        and not abs(at_a - at_b) > MAX_OFFSET_DISAGREEMENT_DEG  # NaN for a trace without samples.
    )


def _lends_to(source: _Member, entities: Entities) -> bool:
    """A tracker's degrees give way only to a calibration run: other tasks may test the eye."""
    own = source.stored.entities
    trusted = _is_calibration_run(own) or source.units != "deg"
    return trusted and own.acquisition in (None, entities.acquisition)


def _map_for(
    trace: str, member: _Member, sources: Sequence[_Member], named: bool
) -> TraceMap | None:
    """A trace's own map, else that of the same run, else the best of maps that agree."""
    if trace in member.own.refusals:
        raise NotAssessable(member.own.refusals[trace])
    entities = member.stored.entities
    offers = [
        (source, one)
        for source in sources
        for one in source.own.maps
        if f"{one.eye}_{one.axis}" == trace
        and set(one.terms).issubset(member.traces)
        and source.rig == member.rig
        and (named or source is member or _lends_to(source, entities))
    ]
    maps = (
        [one for source, one in offers if source is member]
        or [
            one
            for source, one in offers
            if entities.run and source.stored.entities.run == entities.run
        ]
        or [one for _, one in offers]
    )
    if not maps:
        return None
    best = min(maps, key=lambda one: one.error_deg / np.sqrt(one.points))
    if other := next((one for one in maps if not _agree(best, one, member.traces)), None):
        raise NotAssessable(f"{best.source} and {other.source} disagree; choose one with --from")
    return best


def _calibrated(
    member: _Member, session: Sequence[_Member], named: bool, dry_run: bool
) -> Calibrated:
    maps, refusals, bare = [], {}, []
    for trace in member.traces:
        try:
            if one := _map_for(trace, member, session, named):
                maps.append(one)
            else:
                bare.append(trace)
        except NotAssessable as refusal:
            refusals[trace] = str(refusal)
    in_degrees = member.units == "deg"
    notes = [f"{eye} eye: from {basis}" for eye, basis in member.own.bases.items() if maps]
    notes += [f"{trace}: no map, as {why}" for trace, why in refusals.items()]
    if maps:
        fate = "keeps the tracker's degrees" if in_degrees else "counts as missing from now on"
        notes += [f"{trace}: {fate}, for want of a map" for trace in (*refusals, *bare)]
        if not dry_run:
            entry = calibration_entry(maps, member.units, member.digest)
            with writers_lock():
                set_for_all_eyes(member.stored, CALIBRATION_KEY, entry)
    else:
        notes += [] if refusals else ["no recording of its session and rig gives a map"]
        notes.append(
            "it keeps its earlier map" if member.had_map else f"it stays in {member.units}"
        )
    failed = refusals or not (maps or in_degrees or member.had_map)
    status: Literal["calibrated", "skipped"] = "calibrated" if maps else "skipped"
    stem = member.stored.entities.stem
    return Calibrated(stem, "failed" if failed else status, tuple(maps), tuple(notes))


def calibrate(
    bids_dir: str | PathLike[str],
    *,
    participants: Iterable[str] = (),
    sources: Iterable[str] = (),
    dry_run: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> list[Calibrated]:
    """Fit linear maps to degrees, and store each with the recordings that it serves.

    A session's maps come from its calibration runs, whose task is ``cal`` or holds ``calib``, or
    without one from any recording whose target varies. They serve the session's recordings from
    the same rig. The samples stay as they are; reading a recording applies its maps.

    Parameters
    ----------
    participants
        Labels. None given means all.
    sources
        The names of the recordings to fit. Only their sessions are calibrated.
    dry_run
        Fit and report, but store nothing.
    """
    named = {recording_named(bids_dir, stem).entities for stem in sources}
    found = find_recordings(bids_dir, participants)
    if named:
        found = [s for s in found if s.entities.folder in {entities.folder for entities in named}]
    found.sort(key=lambda stored: stored.entities.folder)
    outcomes: list[Calibrated] = []
    for _, grouped in itertools.groupby(found, lambda stored: stored.entities.folder):
        session, members = list(grouped), []
        chosen = named or {s.entities for s in session if _is_calibration_run(s.entities)}
        done = len(outcomes)
        for count, stored in enumerate(session, done + 1):
            try:
                members.append(_member(stored, not chosen or stored.entities in chosen))
            except InputError as error:
                outcomes.append(Calibrated(stored.entities.stem, "failed", notes=(str(error),)))
            if progress:
                progress(count, len(found))
        outcomes += [_calibrated(member, members, bool(named), dry_run) for member in members]
    return sorted(outcomes, key=lambda outcome: outcome.recording)


def undo_calibration(
    bids_dir: str | PathLike[str], *, participants: Iterable[str] = ()
) -> list[str]:
    """Remove the stored maps, and return the names of the recordings that had any."""
    found = find_recordings(bids_dir, participants)
    with writers_lock():
        return [s.entities.stem for s in found if set_for_all_eyes(s, CALIBRATION_KEY, None)]
