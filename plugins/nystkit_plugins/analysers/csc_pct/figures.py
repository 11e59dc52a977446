"""The figures of the CSC-PCT analysers."""

import numpy as np

from nystkit import Floats, Trace
from nystkit.figures import Figure, Line, Role, Series, position_label
from nystkit_plugins.analysers.csc_pct.model import Model

MAX_CYCLES = 24
POINTS = 64
EXCERPT_CYCLES = 16
EXCERPT_POINTS = 1000
"""The split shows an excerpt, since no screen resolves the cycles of a whole recording."""
ROLES: tuple[Role, ...] = ("main", "second", "third")


def cycles_figure(trace: Trace, model: Model) -> Figure:
    """Cycles from throughout the trace, less the trend, over the learned waveforms."""
    cycles, rate_hz = model.cycles, trace.sampling_rate_hz
    shown = np.unique(np.linspace(0, len(cycles) - 1, MAX_CYCLES).round().astype(int))
    phase = np.append(np.linspace(0, 1, POINTS), np.nan)
    times_s = cycles.onset_s[shown, None] + cycles.duration_s[shown, None] * phase
    rest = np.interp(times_s * rate_hz, np.arange(len(model.trend)), trace.samples - model.trend)
    lengths_s = np.array([len(waveform) / rate_hz for waveform in model.waveforms])
    stretched_s = lengths_s[cycles.waveform[shown], None] * phase
    layers = [Line(stretched_s.ravel(), rest.ravel(), name="cycles", role="data")]
    for index, waveform in enumerate(model.waveforms):
        name = "waveform" if len(model.waveforms) == 1 else f"waveform {index + 1}"
        layers.append(_curve(np.append(waveform, waveform[0]), rate_hz, name, index))
    return Figure(
        "waveform",
        "Cycles overlaid on the learned waveform",
        layers,
        "Time in the cycle (s)",
        position_label(trace.axis, trace.unit),
        caption=f"{len(shown)} of the {len(cycles)} fitted cycles, less the trend, each stretched "
        "to the waveform's length. The tighter the bundle, the more alike the cycles are.",
    )


def atoms_figure(trace: Trace, atoms: Floats) -> Figure:
    """The atoms of Algorithm 1."""
    return Figure(
        "atoms",
        "The learned atoms",
        [_curve(a, trace.sampling_rate_hz, f"atom {k + 1}", k) for k, a in enumerate(atoms)],
        "Time (s)",
        position_label(trace.axis, "unit norm"),
        caption="An atom is longer than a cycle, and neighbouring copies of it overlap.",
    )


def split_figure(trace: Trace, nystagmus: Floats, trend: Floats) -> Figure:
    """The trace, its trend and its nystagmus, where both parts move the most."""
    rate_hz = trace.sampling_rate_hz
    length = min(round(EXCERPT_CYCLES * rate_hz / trace.segmentation.frequency_hz), len(trend))
    blocks = [
        part[: len(part) // length * length].reshape(-1, length) for part in (nystagmus, trend)
    ]
    beating = np.count_nonzero(np.abs(blocks[0]) > 0, axis=1)
    ranges = np.nan_to_num(np.fmax.reduce(blocks[1], axis=1) - np.fmin.reduce(blocks[1], axis=1))
    start = length * int(np.argmax(np.where(beating >= 0.8 * beating.max(), ranges, -1)))
    stride = -(-length // EXCERPT_POINTS)

    def series(values: Floats, name: str, role: Role) -> Series:
        shown = values[start : start + length : stride]
        return Series(shown, rate_hz / stride, start / rate_hz, name, role)

    return Figure(
        "split",
        "The split into nystagmus and trend",
        [
            series(trace.samples, "trace", "data"),
            series(trend, "trend", "second"),
            series(nystagmus, "nystagmus", "main"),
        ],
        "Time (s)",
        position_label(trace.axis, trace.unit),
        caption="The stretch in which the gaze moves most. Gaze shifts and drift belong in the "
        "trend, and every beat in the nystagmus.",
    )


def _curve(values: Floats, rate_hz: float, name: str, index: int) -> Line:
    kept = np.unique(np.linspace(0, len(values) - 1, 4 * POINTS).round().astype(int))
    return Line(kept / rate_hz, values[kept], name=name, role=ROLES[index % len(ROLES)])
