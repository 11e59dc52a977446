"""Algorithm 1 of CSC-PCT on the solvers that its authors used: alphacsc and prox_tv."""

from nystkit.plugin import Analyser, Needs, hookimpl
from nystkit_plugins.analysers.csc_pct import CITATION, MEASURES, PublishedParameters

NYSTKIT_API_VERSION = 1


@hookimpl
def nystkit_analysers() -> list[Analyser]:
    """Declare the analyser."""
    return [
        Analyser(
            name="csc-pct-reference",
            summary="CSC-PCT as published, which shrinks amplitudes, on alphacsc and prox_tv. "
            "Needs the extra 'reference'.",
            citation=CITATION,
            parameters=PublishedParameters,
            measures=MEASURES,
            per_trace="nystkit_plugins.analysers.csc_pct_reference.analyser:analyse_trace",
            needs=Needs(nystagmus=True),
            default=False,
        )
    ]
