"""Unstable periodic orbits, found by So's fixed-point transform of the cycle lengths."""

from typing import Literal

import attrs

from nystkit.plugin import Analyser, MeasureSpec, Needs, hookimpl, parameter

NYSTKIT_API_VERSION = 1


@attrs.frozen
class UpoParameters:
    """The settings of the ``upo`` analyser."""

    signal: Literal["auto", "position", "velocity"] = parameter(
        "auto",
        "What crosses the threshold. By default, the velocity of a jerk and the position of any "
        "other waveform.",
    )
    threshold: float | None = parameter(
        None,
        "A position, or a speed in the direction of the faster movement; it needs `signal`. By "
        "default, the mean position or half the typical peak velocity.",
    )
    bin_width_s: float | None = parameter(
        None,
        "The histogram's bins. By default, a third of the intervals' spread, kept within 0.5 to "
        "5% of their median.",
        at_least=1e-4,
        at_most=10,
    )
    surrogates: int = parameter(
        999, "Shuffled copies of the intervals to test against.", at_least=19, at_most=99_999
    )
    seed: int = parameter(0, "The seed of the shuffling.", at_least=0)

    def __attrs_post_init__(self) -> None:
        if self.threshold is not None and self.signal == "auto":
            raise ValueError('a threshold needs signal = "position" or "velocity"')


MEASURES = (
    MeasureSpec("frequency", "One over the period of the dominant periodic orbit.", "Hz"),
    MeasureSpec("period", "The period of the dominant periodic orbit.", "s"),
    MeasureSpec(
        "p_value",
        "For order in the succession of cycle lengths, against shuffled copies. A high value does "
        "not mean that the oscillation is not periodic.",
        comparable=False,
    ),
)


@hookimpl
def nystkit_analysers() -> list[Analyser]:
    """Register the analyser."""
    return [
        Analyser(
            name="upo",
            title="Periodic orbits",
            summary="The periodic orbits that the cycle lengths keep approaching.",
            citation="Abadi, Akman, Arblaster and Clement (2021). Analysing nystagmus waveforms: "
            "a computational framework.",
            parameters=UpoParameters,
            measures=MEASURES,
            per_trace="nystkit_plugins.analysers.upo.analyser:analyse",
            preprocess=({"step": "saccades"}, {"step": "detrend"}),
            needs=Needs(min_duration_s=2),
        )
    ]
