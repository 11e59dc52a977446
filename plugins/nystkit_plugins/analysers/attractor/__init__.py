"""The attractor: its reconstruction by delay embedding, and its class."""

import attrs

from nystkit.plugin import Analyser, MeasureSpec, Needs, hookimpl, parameter

NYSTKIT_API_VERSION = 1


@attrs.frozen
class AttractorParameters:
    """The settings of the reconstruction. The class does not depend on them."""

    dimension: int = parameter(7, "Samples in a delay vector.", at_least=3, at_most=50)
    lag_s: float | None = parameter(
        None,
        "The time between them. By default a tenth of a cycle, which opens the loop at any rate.",
        above=0,
        at_most=10,
    )


MEASURES = (
    MeasureSpec(
        "class",
        "Steady fixation is a fixed point, one repeating cycle a limit cycle, and two unrelated "
        "rhythms a torus. A chaotic or random oscillation is nonperiodic.",
        labels=("fixed_point", "limit_cycle", "torus", "nonperiodic"),
        headline=True,
    ),
    MeasureSpec(
        "cycle_variation",
        "The spread of the cycles' sizes and lengths over their medians, added in quadrature. "
        "It is small on a limit cycle.",
    ),
    MeasureSpec(
        "cycle_randomness",
        "About 1 if the cycles vary by chance, and near 0 if each determines the next.",
        comparable=False,
    ),
    MeasureSpec(
        "departure",
        "How far the trace comes to differ from its own past, from 0 (it repeats) to 1 "
        "(unrelated), before its closest return.",
        comparable=False,
    ),
    MeasureSpec(
        "closest_return",
        "That difference at the closest return. On a torus it is a small part of the departure.",
        comparable=False,
    ),
    MeasureSpec(
        "lasting_return",
        "The worst of the closest returns at short, middle and long lags. Those of chaos fade.",
        comparable=False,
    ),
    MeasureSpec("return_time", "The lag of the closest return of a torus.", "s", comparable=False),
)


@hookimpl
def nystkit_analysers() -> list[Analyser]:
    """Register the analyser."""
    return [
        Analyser(
            name="attractor",
            summary="Whether the eye is steady, periodic, quasiperiodic or nonperiodic.",
            citation="Abadi, Akman, Arblaster and Clement (2021). Analysing nystagmus waveforms: "
            "a computational framework.",
            parameters=AttractorParameters,
            measures=MEASURES,
            per_trace="nystkit_plugins.analysers.attractor.analyser:analyse",
            preprocess=({"step": "saccades"}, {"step": "detrend"}),
            needs=Needs(analysers=("upo",), min_duration_s=2),
        )
    ]
