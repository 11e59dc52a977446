"""CSC-PCT: splits a trace into a repeating waveform and a trend that holds the gaze."""

from typing import TYPE_CHECKING

import lazy_loader

from nystkit.plugin import Analyser, MeasureSpec, Needs, hookimpl
from nystkit_plugins.analysers.csc_pct.parameters import CscPctParameters, PublishedParameters

if TYPE_CHECKING:
    from nystkit_plugins.analysers.csc_pct.fitting import fit
    from nystkit_plugins.analysers.csc_pct.model import Model
    from nystkit_plugins.analysers.csc_pct.published.algorithm import Solution, fit_published

__getattr__, _, _ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "fitting": ["fit"],
        "model": ["Model"],
        "published.algorithm": ["Solution", "fit_published"],
    },
)
__all__ = ["Model", "PublishedParameters", "Solution", "fit", "fit_published"]

NYSTKIT_API_VERSION = 1

CITATION = (
    "Lalanne C, Rateaux M, Oudre L, Robert MP, Moreau T (2020). Extraction of nystagmus patterns "
    "from eye-tracker data with convolutional sparse coding."
)
MEASURES = (
    MeasureSpec("frequency", "One over the median length of the fitted cycles.", "Hz"),
    MeasureSpec(
        "amplitude",
        "The median peak-to-peak size of the fitted cycles.",
        "deg",
        zero_without_nystagmus=True,
    ),
    MeasureSpec(
        "variance_explained",
        "The share of the variance left after the trend that the waveforms account for, from 0 "
        "to 1. The tracker's noise lowers it.",
        comparable=False,
    ),
    MeasureSpec("waveform_count", "The number of distinct waveforms."),
)


@hookimpl
def nystkit_analysers() -> list[Analyser]:
    """Declare the analyser."""
    return [
        Analyser(
            name="csc-pct",
            title="Waveform (CSC-PCT)",
            summary="Learns the nystagmus waveform and separates it from gaze shifts and drift.",
            citation=CITATION,
            parameters=CscPctParameters,
            measures=MEASURES,
            per_trace="nystkit_plugins.analysers.csc_pct.analyser:analyse_trace",
            needs=Needs(nystagmus=True),
        )
    ]
