"""What the tuning-free fit returns."""

from typing import Literal

import attrs
import numpy as np

from nystkit import Floats


def _none() -> Floats:
    return np.empty(0)


@attrs.frozen(eq=False)
class FittedCycles:
    """The cycles that were seen well enough to measure. Each array has shape (n,).

    Parameters
    ----------
    onset_s, duration_s
        From the first sample. A jerk cycle starts with its slow phase.
    amplitude
        Peak to peak, in the trace's units.
    waveform
        An index into the model's waveforms.
    """

    onset_s: Floats = attrs.field(factory=_none)
    duration_s: Floats = attrs.field(factory=_none)
    amplitude: Floats = attrs.field(factory=_none)
    waveform: np.typing.NDArray[np.int64] = attrs.field(factory=lambda: np.empty(0, np.int64))

    def __len__(self) -> int:
        return len(self.onset_s)


@attrs.frozen(eq=False)
class Model:
    """A trace split into nystagmus and trend, in its own units. Noise is in neither.

    Parameters
    ----------
    nystagmus, trend
        As long as the trace, and NaN where it is. In a gaze shift or an unmarked blink, the trend
        is all that the nystagmus leaves. Without nystagmus they are 0 and the trace itself; if
        the trace is not assessable, they are all NaN.
    finding, reason
        Whether there is nystagmus; if not, or if that cannot be told, why.
    waveforms
        One cycle of each distinct waveform at the trace's rate, the commonest first. Each has
        mean 0 and the median length and amplitude of its cycles.
    frequency_hz, amplitude
        One over the median cycle length, and the median peak-to-peak size.
    frequency_ci, amplitude_ci
        Their 95% intervals, or None with too few cycles.
    variance_explained
        The nystagmus' share of the variance that the trend leaves, outside shifts and blinks.
    """

    nystagmus: Floats
    trend: Floats
    finding: Literal["present", "absent", "not_assessable"] = "present"
    reason: str = ""
    waveforms: tuple[Floats, ...] = ()
    cycles: FittedCycles = attrs.field(factory=FittedCycles)
    frequency_hz: float = np.nan
    frequency_ci: tuple[float, float] | None = None
    amplitude: float = np.nan
    amplitude_ci: tuple[float, float] | None = None
    variance_explained: float = np.nan

    @property
    def waveform(self) -> Floats:
        """One cycle of the commonest waveform; empty without nystagmus."""
        return self.waveforms[0] if self.waveforms else _none()
