"""Makes a recording from what a reader found and what the profile adds."""

from collections.abc import Iterable, Iterator

import attrs
import numpy as np

from nystkit.errors import InputError
from nystkit.events import Event
from nystkit.reading.channel_map import Mapped, is_eye_position, map_channels
from nystkit.reading.clock import deduced_time_unit
from nystkit.reading.delimited import TextTable
from nystkit.reading.grid import RATE_TOLERANCE, TimeGrid, time_grid
from nystkit.reading.losses import blank_lost, blank_saturated
from nystkit.reading.profile import Profile
from nystkit.reading.scaling import scale_channels
from nystkit.reading.source import Source
from nystkit.recording import Floats, Recording
from nystkit.units import SECONDS_PER_UNIT, canonical_time_unit


def _load(source: Source, mapping: dict[str, Mapped]) -> dict[str, Floats]:
    """The values of each channel. Times of day become seconds, which `mapping` then states."""
    values = {}
    if isinstance(source.columns, TextTable):
        source.columns.preload(mapped.column for mapped in mapping.values())
        time = mapping.get("time")
        if time and (seconds := source.columns.clock_times(time.column)) is not None:
            values["time"], mapping["time"] = seconds, attrs.evolve(time, unit="s")
    for channel, mapped in mapping.items():
        if channel not in values:
            values[channel] = np.asarray(source.columns[mapped.column], dtype=np.float64)
    if len({x.shape for x in values.values()}) > 1 or any(x.ndim != 1 for x in values.values()):
        shapes = ", ".join(f"{mapping[c].column!r} has {x.size}" for c, x in values.items())
        raise InputError(
            f"the columns differ in length: {shapes}", "Choose columns of one recording."
        )
    if not next(iter(values.values())).size:
        raise InputError("there are no samples", "Check that the export is complete.")
    return values


def _without_padding(times: Floats, values: Iterable[Floats]) -> Floats:
    """No time for rows of zeros at the end, which a buffer of fixed size leaves unused."""
    if times[-1] != 0 or not np.nan_to_num(times).any():
        return times
    used = np.flatnonzero(np.nan_to_num([times, *values]).any(axis=0))[-1] + 1
    return np.concatenate([times[:used], np.full(len(times) - used, np.nan)])


def _time_unit(
    times: Floats, mapped: Mapped, source: Source, profile: Profile, rate: float | None
) -> str:
    own_column = "time" not in profile.channels or source.channels.get("time") == mapped.column
    stated = mapped.unit or (source.time_unit if own_column else None)
    stated = stated and canonical_time_unit(stated)
    if mapped.unit and profile.time_unit not in (None, stated):
        raise InputError(
            f"the file gives {mapped.column!r} in {stated}, but the time unit is set to "
            f"{profile.time_unit}",
            "Leave the time unit out, or correct the column's name.",
        )
    if unit := profile.time_unit or stated or (rate and deduced_time_unit(times, rate)):
        return unit
    raise InputError(
        f"it does not give the unit of the time column {mapped.column!r}",
        "Give --time-unit: s, ms, us, ns, or samples for a counter.",
    )


def _require_rate(rate: float | None, source: Source) -> float:
    if rate is None:
        other_way = "" if "time" in source.channels else ", or a time column: --channel time=COLUMN"
        raise InputError(
            "it does not give the sampling rate",
            " ".join([f"Give --rate in Hz{other_way}.", *source.notes]),
        )
    return rate


def _require_agreement(stated_hz: float, given_hz: float) -> None:
    """Without timestamps to settle it, the user's rate may not silently replace the file's."""
    if abs(given_hz / stated_hz - 1) > RATE_TOLERANCE:
        raise InputError(
            f"it states {stated_hz:g} Hz, but the rate is set to {given_hz:g} Hz",
            "Leave the rate out or, if the file is wrong, add --channel time=none.",
        )


def _on_grid(events: Iterable[Event], grid: TimeGrid) -> Iterator[Event]:
    for event in events:
        onset_s = grid.seconds(event.onset_s)
        duration_s = round(grid.seconds(event.end_s) - onset_s, 9)
        yield attrs.evolve(event, onset_s=onset_s, duration_s=duration_s)


def assemble(source: Source, profile: Profile) -> Recording:
    """Apply the channel map, missing values, saturation, units, signs and time grid."""
    mapping = map_channels(source, profile)
    values = _load(source, mapping)
    first_column = next(m.column for channel, m in mapping.items() if is_eye_position(channel))
    stated_rate = source.column_rates_hz.get(first_column, source.sampling_rate_hz)
    rate = profile.sampling_rate_hz or stated_rate
    metadata = {**source.metadata, **profile.metadata}
    grid, counted = None, True
    if "time" in values:
        times = values.pop("time")
        times = _without_padding(times, values.values())
        unit = _time_unit(times, mapping["time"], source, profile, rate)
        counted = unit == "samples"
        times_s = times / _require_rate(rate, source) if counted else times * SECONDS_PER_UNIT[unit]
        blank_lost(values, source, profile)
        grid = time_grid(times_s, rate, (x for c, x in values.items() if c.endswith(("_x", "_y"))))
        rate = grid.sampling_rate_hz
        if not counted:
            metadata["MeasuredSamplingFrequency"] = grid.measured_rate_hz
        events = list(source.events)
    else:
        rate = _require_rate(rate, source)
        blank_lost(values, source, profile)
        times_s = np.arange(len(next(iter(values.values())))) / rate
        # Events timed by a clock that was left out have no place among the rows.
        stretch = (stated_rate or rate) / rate
        events = [
            attrs.evolve(e, onset_s=e.onset_s * stretch, duration_s=e.duration_s * stretch)
            for e in (() if "time" in source.channels else source.events)
        ]
    if counted and stated_rate and "time" not in profile.channels:
        _require_agreement(stated_rate, rate)

    events += blank_saturated(values, source, profile, times_s, rate)
    values, units = scale_channels(values, mapping, source, profile)
    if grid is not None:
        values = {channel: grid.place(x) for channel, x in values.items()}
        events = [*_on_grid(events, grid), *grid.pauses()]
    eyes = {channel.partition("_")[0] for channel in values if is_eye_position(channel)}
    values = {c: x for c, x in values.items() if c.partition("_")[0] in {*eyes, "target"}}
    return Recording(rate, units, values, [e for e in events if e.eye in {*eyes, None}], metadata)
