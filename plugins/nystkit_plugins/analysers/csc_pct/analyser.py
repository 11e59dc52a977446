"""Runs CSC-PCT on one trace of a recording, and words its measures."""

import attrs
import numpy as np
import polars as pl

from nystkit import Floats, InputError, Measure, NotAssessable, Output, Trace
from nystkit.segmentation import segment
from nystkit_plugins.analysers.csc_pct import figures
from nystkit_plugins.analysers.csc_pct.fitting import fit_segmented
from nystkit_plugins.analysers.csc_pct.parameters import CscPctParameters, PublishedParameters
from nystkit_plugins.analysers.csc_pct.published.algorithm import Solver, fit_published
from nystkit_plugins.analysers.csc_pct.summary import variance_explained

ATOM_CYCLES = 1.5
"""The authors' atom length. The window fades half a cycle of it away."""
TREND_WEIGHT_CYCLES = 0.03
"""In amplitudes times samples a cycle: 50 on the paper's mean signal, where 30 to 100 work."""


def analyse_trace(trace: Trace, parameters: CscPctParameters) -> Output:
    """The tuning-free fit, or Algorithm 1 if the parameters ask for it."""
    if parameters.published is not None:
        return analyse_published(trace, parameters.published, Solver())
    model = fit_segmented(trace.samples, trace.samples, trace.sampling_rate_hz, trace.segmentation)
    if model.finding != "present":
        raise NotAssessable(model.reason)
    cycles = model.cycles
    table = {
        "onset": cycles.onset_s,
        "duration": cycles.duration_s,
        "amplitude": cycles.amplitude,
        "waveform": cycles.waveform + 1,
    }
    waveforms = {f"waveform_{k + 1}" if k else "waveform": w for k, w in enumerate(model.waveforms)}
    return Output(
        [
            Measure("frequency", model.frequency_hz, ci=model.frequency_ci),
            Measure("amplitude", model.amplitude, ci=model.amplitude_ci),
            Measure("variance_explained", model.variance_explained),
            Measure("waveform_count", len(model.waveforms)),
        ],
        tables={"cycles": pl.DataFrame(table)},
        arrays=_single(nystagmus=model.nystagmus, trend=model.trend, **waveforms),
        figures=[
            figures.cycles_figure(trace, model),
            figures.split_figure(trace, model.nystagmus, model.trend),
        ],
    )


def analyse_published(trace: Trace, parameters: PublishedParameters, solver: Solver) -> Output:
    """Algorithm 1, with the segmentation's period and amplitude for the settings left open."""
    rate_hz, period_s = trace.sampling_rate_hz, 1 / trace.segmentation.frequency_hz
    if parameters.atom_length_s is None:
        parameters = attrs.evolve(parameters, atom_length_s=ATOM_CYCLES * period_s)
    if parameters.trend_weight is None and parameters.trend_ratio is None:
        area = float(np.median(trace.segmentation.cycles.amplitude)) * period_s * rate_hz
        parameters = attrs.evolve(parameters, trend_weight=TREND_WEIGHT_CYCLES * area)
    try:
        solution = fit_published(trace.samples, rate_hz, parameters, solver=solver)
    except InputError as error:
        raise NotAssessable(error.cause) from error

    measures = [
        Measure(
            "variance_explained",
            variance_explained(trace.samples - solution.trend, solution.nystagmus),
        ),
        Measure("waveform_count", np.count_nonzero(solution.activations.any(axis=1))),
    ]
    # Activations come in clusters, not one a cycle, so the cycles are read from their sum.
    found = segment(solution.nystagmus, rate_hz)
    if found.finding == "present":
        measures.append(Measure("frequency", found.frequency_hz))
        measures.append(Measure("amplitude", float(np.median(found.cycles.amplitude))))
    return Output(
        measures,
        arrays=_single(nystagmus=solution.nystagmus, trend=solution.trend, atoms=solution.atoms),
        figures=[
            figures.atoms_figure(trace, solution.atoms),
            figures.split_figure(trace, solution.nystagmus, solution.trend),
        ],
        reason="with these settings, the nystagmus part holds no repeated cycles",
    )


def _single(**arrays: Floats) -> dict[str, np.typing.NDArray[np.float32]]:
    return {name: array.astype(np.float32) for name, array in arrays.items()}
