"""What an analyser declares."""

from collections.abc import Mapping
from typing import Any, Literal

import attrs

from nystkit.plugin.descriptor import Code, Descriptor


@attrs.frozen
class MeasureSpec:
    """What one measure means.

    Parameters
    ----------
    name, description
        Its name in ``measures.tsv``, and one sentence for the manual and the report.
    unit
        A measure whose unit holds ``deg`` is withheld from uncalibrated data by the core. The
        unit of a phase angle is therefore ``cycles`` or ``rad``.
    labels
        The categories, if it is not a number.
    scope
        Whether there is one for each ``trace`` (eye and axis), for each ``eye``, for each axis of
        a recording of both eyes (``binocular``, with eye ``both``), or for the ``recording``.
    headline
        Show it on the report's first screen and the data set's page.
    comparable
        False if it depends on the tracker, which keeps it out of comparisons between groups.
    signed
        Its sign is a direction, so comparisons use its size.
    zero_without_nystagmus
        It is a size of the oscillation. Comparisons count a trace that has lost its nystagmus as
        0, since a trial would otherwise drop its best responders.
    """

    name: str
    description: str
    unit: str = ""
    labels: tuple[str, ...] = ()
    scope: Literal["trace", "eye", "binocular", "recording"] = "trace"
    headline: bool = False
    comparable: bool = True
    signed: bool = False
    zero_without_nystagmus: bool = False


@attrs.frozen(kw_only=True)
class Needs:
    """What must hold before an analyser is called. Otherwise the core gives the reason.

    Parameters
    ----------
    analysers
        Others whose results it reads through ``context.result(name)``. They run first.
    signal
        The trace has valid samples and is not flat.
    degrees
        The trace is calibrated.
    nystagmus
        The segmentation found nystagmus in the trace.
    min_duration_s, min_sampling_rate_hz
        The least valid time, and the lowest rate.
    """

    analysers: tuple[str, ...] = ()
    signal: bool = True
    degrees: bool = False
    nystagmus: bool = False
    min_duration_s: float = 0.0
    min_sampling_rate_hz: float = 0.0


@attrs.frozen(kw_only=True)
class Analyser(Descriptor):
    """Measures a recording. Either function may raise `nystkit.NotAssessable` with a reason.

    Parameters
    ----------
    measures
        Every measure that it can return. Each always gets its row.
    per_trace
        ``per_trace(trace, parameters) -> Output``, called for each eye and axis that meets `needs`.
    per_recording
        ``per_recording(recording, parameters, context) -> Output``, called once, afterwards. Its
        measures name their own eye and axis. ``context.result(name)`` holds the traces' output.
    preprocess
        Its own chain, after the protocol's cleaning: ``({"step": "detrend", "window_s": 4},)``.
    default
        Whether it runs when neither the call nor the protocol names the analysers.
    """

    measures: tuple[MeasureSpec, ...] = attrs.field(validator=attrs.validators.min_len(1))
    per_trace: Code | None = None
    per_recording: Code | None = None
    preprocess: tuple[Mapping[str, Any], ...] = ()
    needs: Needs = Needs()
    default: bool = True
