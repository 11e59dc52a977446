"""The measures that a clinician starts with: frequency, amplitude, waveform and direction."""

import attrs

from nystkit.plugin import Analyser, hookimpl, parameter
from nystkit_plugins.analysers.clinical.measures import MEASURES

NYSTKIT_API_VERSION = 1


@attrs.frozen
class ClinicalParameters:
    """The settings of the ``clinical`` analyser."""

    curvature_limit: float = parameter(
        0.2,
        "A slow phase is linear while its velocity at either end is within this share of its mean.",
        above=0,
    )
    min_intrusion_deg: float = parameter(
        0.5, "The smallest saccadic intrusion that counts. Rates depend strongly on it.", above=0
    )
    alternation_watch_s: float = parameter(
        300.0,
        "How long a jerk must beat one way before periodic alternation counts as absent.",
        above=0,
    )


@hookimpl
def nystkit_analysers() -> list[Analyser]:
    """Register the analyser."""
    return [
        Analyser(
            name="clinical",
            title="Clinical measures",
            summary="Frequency, amplitude, waveform, beat direction, slow-phase velocity, plane "
            "and conjugacy of a nystagmus, its alternation, and saccadic intrusions.",
            parameters=ClinicalParameters,
            measures=MEASURES,
            per_trace="nystkit_plugins.analysers.clinical.trace:measure_trace",
            per_recording="nystkit_plugins.analysers.clinical.relations:measure_relations",
        )
    ]
