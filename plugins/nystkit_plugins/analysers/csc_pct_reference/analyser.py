"""Runs the reference solver on one trace of a recording."""

from nystkit import Output, Trace
from nystkit_plugins.analysers.csc_pct import PublishedParameters
from nystkit_plugins.analysers.csc_pct.analyser import analyse_published
from nystkit_plugins.analysers.csc_pct_reference.solver import reference_solver


def analyse_trace(trace: Trace, parameters: PublishedParameters) -> Output:
    """The measures and figures of ``csc-pct`` as published, from the authors' solvers."""
    return analyse_published(trace, parameters, reference_solver())
