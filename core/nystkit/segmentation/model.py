"""What the segmentation finds in one trace. Times are seconds from the first sample."""

from typing import Literal, TypeAlias

import attrs
import numpy as np
from numpy.typing import NDArray

from nystkit.recording import Floats

Family: TypeAlias = Literal["jerk", "bidirectional_jerk", "pendular"]


def _none() -> Floats:
    return np.empty(0)


def _no_spans() -> Floats:
    return np.empty((0, 2))


@attrs.frozen(eq=False)
class Cycles:
    """Complete cycles in time order, none holding a gap or a gaze shift. Each array has shape (n,).

    A jerk cycle runs from the start of a slow phase to the end of the quick phase that follows.
    A bidirectional cycle holds two such beats, one each way.
    A pendular cycle runs from one turning point to the next of the same side.

    Parameters
    ----------
    onset_s, end_s
        Where a cycle follows another without a break, its onset equals that one's end.
    amplitude
        Peak to peak, in the trace's units.
    direction
        The sign of the quick phase that ends it, or 0 without one.
    """

    onset_s: Floats = attrs.field(factory=_none)
    end_s: Floats = attrs.field(factory=_none)
    amplitude: Floats = attrs.field(factory=_none)
    direction: Floats = attrs.field(factory=_none)

    def __len__(self) -> int:
        return len(self.onset_s)

    def __getitem__(self, chosen: NDArray[np.bool_] | NDArray[np.intp]) -> "Cycles":
        return Cycles(*(field[chosen] for field in attrs.astuple(self, recurse=False)))

    @property
    def lengths_s(self) -> Floats:
        """How long each lasts."""
        return self.end_s - self.onset_s


@attrs.frozen(eq=False)
class Segmentation:
    """The finding for one trace, and the spans behind it. Spans have shape (n, 2): onset and end.

    Parameters
    ----------
    finding, reason
        Whether there is nystagmus; if not, or if that cannot be told, why.
    family
        The kind of waveform, where there is nystagmus.
    frequency_hz
        One over the median cycle length; NaN without nystagmus.
    noise
        The SD of the tracker's noise, in the trace's units.
    amplitude_error
        The standard error that all amplitudes share, from their correction for noise and sampling.
    cycles
        Those that hold no gap and no gaze shift.
    measured, measured_slow_phases
        What summaries rest on. These are `cycles`, unless nearly all are interrupted,
        as those of a slow oscillation are by blinks. Briefly interrupted ones then count too.
    slow_phases
        Those of `cycles`. A pendular cycle is one slow phase.
    quick_phases
        All that were seen whole, also where a gap or a gaze shift interrupts their cycle.
    foveations
        The slowest tenth of each slow phase, which needs no calibration.
    gaze_shifts, gaze_shift_sizes
        Saccades that are not quick phases, and how far each moved the gaze, with its sign.
    hidden_shifts, hidden_shift_sizes
        Gaps across which the gaze moved, and by how much.
    smallest_saccade
        The size of the smallest saccade that the noise lets show.
    carrier
        Where the nystagmus rides on a large smooth movement, such as pursuit: that movement at each
        sample, up to a constant. Amplitudes are without it, and slow-phase velocities should be.
    """

    finding: Literal["present", "absent", "not_assessable"]
    reason: str = ""
    family: Family | None = None
    frequency_hz: float = np.nan
    noise: float = np.nan
    amplitude_error: float = np.nan
    cycles: Cycles = attrs.field(factory=Cycles)
    slow_phases: Floats = attrs.field(factory=_no_spans)
    quick_phases: Floats = attrs.field(factory=_no_spans)
    foveations: Floats = attrs.field(factory=_no_spans)
    gaze_shifts: Floats = attrs.field(factory=_no_spans)
    gaze_shift_sizes: Floats = attrs.field(factory=_none)
    hidden_shifts: Floats = attrs.field(factory=_no_spans)
    hidden_shift_sizes: Floats = attrs.field(factory=_none)
    smallest_saccade: float = np.nan
    carrier: Floats | None = None
    measured_slow_phases: Floats = attrs.field(factory=_no_spans)
    measured: Cycles = attrs.field(default=attrs.Factory(lambda s: s.cycles, takes_self=True))
