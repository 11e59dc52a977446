"""The JSON sidecar of one eye's samples."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import attrs

from nystkit.bids.layout import StoredRecording
from nystkit.errors import InputError
from nystkit.provenance import Step
from nystkit.recording import EYES, Recording
from nystkit.storage.documents import read_json, write_json
from nystkit.units import POSITION_UNITS, SECONDS_PER_UNIT, canonical_time_unit
from nystkit.versions import BIDS_VERSION_KEY, FORMAT_VERSION, require_readable

EYE_COLUMNS = {
    "x": "x_coordinate",
    "y": "y_coordinate",
    "pupil": "pupil_size",
    "torsion": "torsion",
}
TARGET_COLUMNS = ("target_x", "target_y")
COLUMNS = ("timestamp", *EYE_COLUMNS.values(), *TARGET_COLUMNS)

ABSENT_KEY = "NystkitAbsentColumns"
CALIBRATION_KEY = "NystkitCalibration"
CURATION_KEY = "NystkitCuration"
HISTORY_KEY = "NystkitHistory"
_DISPLACED_KEY = "NystkitMetadata"
_LAYOUT_KEYS = frozenset(
    {"TaskName", "PhysioType", "SamplingFrequency", "StartTime", "RecordedEye", "Columns"}
    | {"SampleCoordinateSystem", *COLUMNS, BIDS_VERSION_KEY, _DISPLACED_KEY}
    | {ABSENT_KEY, CALIBRATION_KEY, CURATION_KEY, HISTORY_KEY}
)
"""The keys that say how a file is laid out. All others are the recording's metadata."""

_PUPIL_MEASURES = ("area", "diameter")
_DESCRIPTIONS = {
    "timestamp": "Time since the first sample",
    "x_coordinate": "Horizontal eye position; positive to the participant's right",
    "y_coordinate": "Vertical eye position; positive up",
    "pupil_size": "Pupil diameter or area, as the tracker gave it",
    "torsion": "Torsion; positive when the upper pole turns to the participant's right",
    "target_x": "Horizontal target position; positive to the participant's right",
    "target_y": "Vertical target position; positive up",
}


def describe_eye(
    recording: Recording, task: str, eye: str, columns: Iterable[str]
) -> dict[str, Any]:
    """The sidecar for one eye's `columns`."""
    metadata = dict(sorted(recording.metadata.items()))
    units = dict.fromkeys(COLUMNS, "deg") | {"timestamp": "s"}
    units["pupil_size"] = str(metadata.get("PupilUnits", "a.u."))
    units |= dict.fromkeys(("x_coordinate", "y_coordinate"), recording.units)
    described = {c: {"Description": _DESCRIPTIONS[c], "Units": units[c]} for c in columns}
    if "pupil_size" in described and metadata.get("PupilMeasure") in _PUPIL_MEASURES:
        described["pupil_size"]["Description"] = f"Pupil {metadata['PupilMeasure']}"
    optional = {
        ABSENT_KEY: [EYE_COLUMNS[a] for a in "xy" if f"{eye}_{a}" not in recording.channels],
        # Not the steps' parameters, which may hold a file's name.
        HISTORY_KEY: [{"Name": step.name, "Version": step.version} for step in recording.history],
        _DISPLACED_KEY: {k: v for k, v in metadata.items() if k in _LAYOUT_KEYS},
    }
    return {
        "TaskName": task,
        "PhysioType": "eyetrack",
        "SamplingFrequency": recording.sampling_rate_hz,
        "StartTime": 0,
        "RecordedEye": eye,
        "SampleCoordinateSystem": "eye-in-head" if recording.units == "deg" else "custom",
        "Columns": list(described),
        **described,
        **{k: v for k, v in metadata.items() if k not in _LAYOUT_KEYS},
        BIDS_VERSION_KEY: FORMAT_VERSION,
        **{k: v for k, v in optional.items() if v},
    }


@attrs.frozen
class Sidecar:
    """The keys that apply to a file, merged from the root down. Errors name `file`."""

    keys: Mapping[str, Any]
    file: Path

    @classmethod
    def merged(cls, sidecars: tuple[Path, ...], described: Path) -> "Sidecar":
        """Read the sidecars that apply to a file. nystkit's own keys are never inherited."""
        keys: dict[str, Any] = {}
        for file in sidecars:
            own = read_json(file)
            require_readable(own.get(BIDS_VERSION_KEY, FORMAT_VERSION), file)
            inherited = file.stem != described.name.partition(".")[0]
            keys |= {k: v for k, v in own.items() if not (inherited and k.startswith("Nystkit"))}
        return cls(keys, sidecars[-1] if sidecars else described)

    @classmethod
    def required(cls, sidecars: tuple[Path, ...], described: Path) -> "Sidecar":
        """The same for a file that cannot be read without one."""
        if not sidecars:
            name = described.name.partition(".")[0]
            raise InputError(
                "it has no JSON sidecar to name its columns", f"Restore {name}.json.", described
            )
        return cls.merged(sidecars, described)

    def fault(self, key: str, wanted: str) -> InputError:
        """The error for a key that is absent or does not hold what is `wanted`."""
        found = f"is {self.keys[key]!r:.80}" if key in self.keys else "is missing"
        return InputError(f"{key} {found}", f"Set it to {wanted}.", self.file)

    def number(self, key: str, wanted: str, default: float | None = None) -> float:
        """A key's value, which must be a finite number."""
        value = self.keys.get(key, default)
        if not is_number(value):
            raise self.fault(key, wanted)
        return float(value)

    def units(self, column: str) -> str | None:
        """A column's unit, if one is stated."""
        described = self.keys.get(column)
        unit = described.get("Units") if isinstance(described, dict) else None
        return unit if isinstance(unit, str) and unit.strip() not in ("", "n/a") else None

    def position_units(self, column: str) -> str:
        """The unit of a column of eye positions, as nystkit spells it."""
        units = POSITION_UNITS.get((self.units(column) or "").strip().casefold())
        if units is None:
            raise InputError(
                f"{column} has the Units {self.units(column) or 'n/a'!r:.40}",
                "Set them to deg, rad, pixel, mm or V, or to a.u. if it is not calibrated.",
                self.file,
            )
        return units

    def seconds_per_unit(self, column: str) -> float | None:
        """The unit of a column of times, if one is stated."""
        units = self.units(column)
        try:
            return SECONDS_PER_UNIT[canonical_time_unit(units)] if units else None
        except (InputError, KeyError):
            remedy = "Set them to s, ms, us or ns."
            raise InputError(f"{column} has the Units {units!r:.40}", remedy, self.file) from None

    @property
    def is_ours(self) -> bool:
        """Whether nystkit wrote the file that it describes."""
        return BIDS_VERSION_KEY in self.keys

    @property
    def columns(self) -> list[str]:
        """The names of the file's columns."""
        names = self.keys.get("Columns")
        texts = isinstance(names, list) and all(isinstance(name, str) for name in names)
        if not names or not texts or len(set(names)) < len(names):
            raise self.fault("Columns", "the list of the columns' names, each once")
        return list(names)

    @property
    def eye(self) -> str:
        """The side that was recorded."""
        eye = str(self.keys.get("RecordedEye")).strip().lower()
        if eye not in EYES:
            raise self.fault("RecordedEye", "left, right or cyclopean")
        return eye

    @property
    def metadata(self) -> dict[str, Any]:
        """What it says about the recording, as opposed to the file's layout."""
        layout = _LAYOUT_KEYS.union(self.columns)
        displaced = self.keys.get(_DISPLACED_KEY)
        metadata = {key: value for key, value in self.keys.items() if key not in layout}
        if not self.is_ours and "pupil_size" in self.columns:
            described = str(self.keys.get("pupil_size")).lower()
            measures = [measure for measure in _PUPIL_MEASURES if measure in described]
            pupil = {"PupilUnits": self.units("pupil_size")}
            pupil["PupilMeasure"] = measures[0] if len(measures) == 1 else None
            metadata |= {key: value for key, value in pupil.items() if value}
        return metadata | (displaced if isinstance(displaced, dict) else {})

    @property
    def history(self) -> tuple[Step, ...]:
        """The steps that made the samples, by name and version."""
        steps = self.keys.get(HISTORY_KEY)
        listed = (s for s in steps if isinstance(s, dict)) if isinstance(steps, list) else ()
        return tuple(Step(str(step.get("Name")), str(step.get("Version"))) for step in listed)


def is_number(value: Any) -> bool:
    """Whether a JSON value is a number that a float can hold."""
    return type(value) in (int, float) and abs(value) < 1e300


def holder_of(key: str, sidecars: Sequence[Sidecar]) -> Sidecar:
    """The sidecar that counts for a key that concerns all eyes: the first that has it."""
    return next((sidecar for sidecar in sidecars if sidecar.keys.get(key)), sidecars[0])


def set_for_all_eyes(stored: StoredRecording, key: str, value: object) -> bool:
    """Set such a key, or remove it with None. Returns whether anything changed.

    The order makes it one step for readers: the first eye gains it first, and loses it last.
    """
    changed = False
    for eye in stored.eyes if value else reversed(stored.eyes):
        file = eye.own_sidecar
        old = read_json(file) if file.exists() else {}
        if old.get(key) == value:
            continue
        changed = True
        new = old | {key: value} if value else {k: v for k, v in old.items() if k != key}
        if not new:
            file.unlink()
            continue
        try:
            write_json(file, new)
        except ValueError as error:
            raise InputError(f"it is not valid JSON ({error})", "Mend it first.", file) from error
    return changed


def sidecars_of(stored: StoredRecording) -> list[Sidecar]:
    """Each eye's merged sidecar."""
    return [Sidecar.required(eye.sidecars, eye.samples) for eye in stored.eyes]
