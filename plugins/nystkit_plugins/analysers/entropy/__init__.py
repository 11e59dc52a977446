"""Permutation entropy: standardised so that sites can be pooled, and as Abadi 2021 published it."""

import attrs

from nystkit.plugin import Analyser, MeasureSpec, Needs, hookimpl, parameter

NYSTKIT_API_VERSION = 1


@attrs.frozen
class EntropyParameters:
    """The settings of the published entropy. The standardised one has none, by design."""

    order: int = parameter(
        7, "Samples in a pattern of the published entropy.", at_least=2, at_most=9
    )
    window_s: float = parameter(
        25.2, "The window of the published entropy: 7! samples at 200 Hz.", above=0, at_most=3600
    )


MEASURES = (
    MeasureSpec(
        "permutation_entropy",
        "How varied the waveform is, from 0 to 1; about 0.4 if every cycle is alike. Rate, "
        "bandwidth and noise are standardised, so it is the same on any tracker.",
        headline=True,
    ),
    MeasureSpec(
        "permutation_entropy_as_published",
        "The median over all overlapping windows, at a lag of one sample. It depends more on the "
        "tracker's rate and noise than on the eye.",
        comparable=False,
    ),
    MeasureSpec(
        "permutation_entropy_as_published_mad",
        "The median absolute deviation of the published entropy over its windows.",
        comparable=False,
    ),
)


@hookimpl
def nystkit_analysers() -> list[Analyser]:
    """Register the analyser."""
    return [
        Analyser(
            name="entropy",
            summary="Permutation entropy: how irregular the oscillation is.",
            citation="Abadi, Akman, Arblaster and Clement (2021). Analysing nystagmus waveforms: "
            "a computational framework.",
            parameters=EntropyParameters,
            measures=MEASURES,
            per_trace="nystkit_plugins.analysers.entropy.analyser:analyse",
            # A window that followed the segmentation would differ between trackers wherever
            # the cycles are ambiguous. This one is a period of the slowest nystagmus.
            preprocess=({"step": "saccades"}, {"step": "detrend", "window_s": 5.0}),
            needs=Needs(min_duration_s=2),
        )
    ]
