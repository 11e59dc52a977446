"""The recording: eye positions on one uniform time grid."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, TypeAlias, get_args

import attrs
import numpy as np
from numpy.typing import ArrayLike, NDArray

from nystkit.errors import InputError, suggest
from nystkit.events import Event, Review
from nystkit.limits import require_grid
from nystkit.provenance import Step
from nystkit.units import DEGREES_PER_UNIT, canonical_unit

Eye: TypeAlias = Literal["left", "right", "cyclopean"]
Axis: TypeAlias = Literal["x", "y", "torsion"]
Floats: TypeAlias = NDArray[np.float64]

EYES: tuple[Eye, ...] = get_args(Eye)
AXES: tuple[Axis, ...] = get_args(Axis)
CHANNELS = (*(f"{eye}_{part}" for eye in EYES for part in (*AXES, "pupil")), "target_x", "target_y")


def _frozen_samples(name: str, values: ArrayLike) -> Floats:
    if isinstance(values, np.ma.MaskedArray):
        values = np.ma.filled(values.astype(np.float64), np.nan)
    elif (
        isinstance(values, np.ndarray)
        and values.dtype == np.float64
        and values.ndim == 1
        and values.flags.owndata
        and not values.flags.writeable
        and not np.isinf(values).any()
    ):
        return values  # Another recording's channel: share it.
    try:
        samples = np.array(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} is not numeric ({error})", "Give an array of numbers.") from error
    if samples.ndim != 1:
        raise InputError(f"{name} has shape {samples.shape}", "Give a one-dimensional array.")
    samples[np.isinf(samples)] = np.nan
    samples.flags.writeable = False
    return samples


def _frozen_channels(channels: Mapping[str, ArrayLike]) -> Mapping[str, Floats]:
    for name in channels:
        if name not in CHANNELS:
            raise InputError(f"{name!r} is not a channel", suggest(name, CHANNELS))
    return {name: _frozen_samples(name, channels[name]) for name in CHANNELS if name in channels}


def _same_samples(a: Mapping[str, Floats], b: Mapping[str, Floats]) -> bool:
    return a.keys() == b.keys() and all(np.array_equal(a[k], b[k], equal_nan=True) for k in a)


def _in_time_order(events: Iterable[Event]) -> tuple[Event, ...]:
    return tuple(sorted(events, key=lambda e: (e.onset_s, e.duration_s, e.kind, e.eye or "")))


@attrs.frozen(repr=False, unsafe_hash=False)
class Recording:
    """Eye positions on one uniform time grid that starts at 0 s. Missing samples are NaN.

    Positive is the participant's right, up, and the upper pole turning to the participant's right.

    Parameters
    ----------
    sampling_rate_hz
        Samples a second.
    units
        Of ``x`` and ``y``: ``deg``, or an uncalibrated unit such as ``px``, ``V`` or ``a.u.``.
        Torsion and the target are always in degrees.
    channels
        Read-only arrays of one length: ``left_x``, ``left_y``, ``left_torsion``, ``left_pupil``,
        the same for ``right`` and ``cyclopean``, and ``target_x``, ``target_y``.
    events
        Kept in time order.
    metadata
        JSON values under their BIDS sidecar keys, such as ``Manufacturer``.
    history
        The reader and preprocessors that made it. Two recordings can be equal without it.
    review
        A reviewer's verdict, once it has been curated.
    """

    sampling_rate_hz: float = attrs.field(converter=float)
    units: str = attrs.field(converter=canonical_unit)
    channels: Mapping[str, Floats] = attrs.field(
        converter=_frozen_channels, eq=attrs.cmp_using(eq=_same_samples)
    )
    events: tuple[Event, ...] = attrs.field(default=(), converter=_in_time_order)
    metadata: Mapping[str, Any] = attrs.field(factory=dict)
    history: tuple[Step, ...] = attrs.field(default=(), eq=False)
    review: Review | None = None

    def __attrs_post_init__(self) -> None:
        if not self.traces:
            raise InputError("there is no eye position", "Give a channel such as left_x.")
        lengths = {name: len(samples) for name, samples in self.channels.items()}
        if len(set(lengths.values())) > 1:
            raise InputError(
                f"the channels differ in length: {lengths}", "Put them on one time grid."
            )
        if not self.sample_count:
            raise InputError("there are no samples", "Check that the export is complete.")
        require_grid(self.sample_count, self.sampling_rate_hz)

    @classmethod
    def from_arrays(
        cls,
        *,
        sampling_rate_hz: float,
        units: str,
        events: Iterable[Event] = (),
        metadata: Mapping[str, Any] | None = None,
        **channels: ArrayLike,
    ) -> "Recording":
        """Build a recording from arrays named ``left_x``, ``right_y``, ``target_x`` and so on.

        Positions in ``rad`` or ``arcmin`` become degrees.
        """
        recording = cls(sampling_rate_hz, units, channels, events, dict(metadata or {}))
        scale = DEGREES_PER_UNIT.get(recording.units, 1)
        if scale == 1:
            return recording
        scaled = {f"{e}_{a}": recording.trace(e, a) * scale for e, a in recording.traces}
        return attrs.evolve(recording, units="deg", channels={**recording.channels, **scaled})

    @property
    def traces(self) -> tuple[tuple[Eye, Axis], ...]:
        """The (eye, axis) pairs that were recorded."""
        return tuple((e, a) for e in EYES for a in AXES if f"{e}_{a}" in self.channels)

    @property
    def eyes(self) -> tuple[Eye, ...]:
        """The eyes that were recorded."""
        return tuple(dict.fromkeys(eye for eye, _ in self.traces))

    @property
    def withheld(self) -> dict[tuple[str | None, str], str]:
        """Why reading left a trace blank, by its eye and axis."""
        texts = ((e.eye, e.text.partition(": ")) for e in self.events if e.kind == "withheld")
        return {(eye, axis): why for eye, (axis, _, why) in texts if why}

    @property
    def sample_count(self) -> int:
        """Samples in each channel, gaps included."""
        return len(next(iter(self.channels.values())))

    @property
    def duration_s(self) -> float:
        """Length in seconds, gaps included."""
        return self.sample_count / self.sampling_rate_hz

    @property
    def times_s(self) -> Floats:
        """The time of each sample."""
        return np.arange(self.sample_count, dtype=np.float64) / self.sampling_rate_hz

    def unit(self, axis: str) -> str:
        """The unit of positions on an axis."""
        return "deg" if axis == "torsion" else self.units

    def trace(self, eye: str, axis: str) -> Floats:
        """One channel's samples, read-only: ``trace("left", "x")`` or ``trace("target", "y")``."""
        name = f"{eye}_{axis}"
        if name not in self.channels:
            raise InputError(f"the recording has no {name}", suggest(name, self.channels))
        return self.channels[name]

    def map_traces(self, change: Callable[[Floats, Eye, Axis], Floats]) -> "Recording":
        """A copy with ``change(samples, eye, axis)`` in place of each eye position trace."""
        changed = {f"{e}_{a}": change(self.trace(e, a), e, a) for e, a in self.traces}
        return attrs.evolve(self, channels={**self.channels, **changed})

    def with_events(self, events: Iterable[Event]) -> "Recording":
        """A copy with further events."""
        return attrs.evolve(self, events=(*self.events, *events))

    def blanked(self, events: Iterable[Event]) -> "Recording":
        """A copy whose eye positions are missing during the given events, for each event's eye."""
        spans = list(events)

        def blank(samples: Floats, eye: Eye, _: Axis) -> Floats:
            samples = samples.copy()
            for span in spans:
                if span.eye in (None, eye):
                    samples[self.samples_within(span.onset_s, span.end_s)] = np.nan
            return samples

        return self.map_traces(blank) if spans else self

    def samples_within(self, onset_s: float, end_s: float) -> slice:
        """The samples from `onset_s` up to but not including `end_s`."""
        # The margin keeps a time that lies on a sample from moving with rounding.
        edges = np.ceil(np.array([onset_s, end_s]) * self.sampling_rate_hz - 1e-6)
        start, stop = edges.clip(0, self.sample_count)
        return slice(int(start), int(stop))

    def digest(self) -> str:
        """The SHA-256 of the rate, units and samples, the same on every platform."""
        digest = hashlib.sha256(f"{self.sampling_rate_hz!r} {self.units}".encode())
        for name, samples in self.channels.items():
            digest.update(name.encode())
            # NaN and zero each have several bit patterns.
            digest.update(np.where(np.isnan(samples), np.inf, samples + 0.0).astype("<f8").data)
        return digest.hexdigest()

    def __repr__(self) -> str:
        return (
            f"<Recording: {self.duration_s:.1f} s at {self.sampling_rate_hz:g} Hz in {self.units}; "
            f"{', '.join(self.channels)}; {len(self.events)} events>"
        )

    def _repr_html_(self) -> str:
        from nystkit.report import recording_html

        return recording_html(self)
