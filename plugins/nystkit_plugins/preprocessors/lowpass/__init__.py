"""Smooths eye positions with a Butterworth filter that delays nothing."""

import attrs

from nystkit.plugin import Preprocessor, hookimpl, parameter

NYSTKIT_API_VERSION = 1


@attrs.frozen
class LowpassParameters:
    """The settings of the ``lowpass`` step."""

    cutoff_hz: float = parameter(
        40.0,
        "The frequency that is halved. At or past half the sampling rate, nothing changes.",
        at_least=0.01,
    )
    order: int = parameter(
        4, "The order of the filter, which runs forward and backward.", at_least=1, at_most=10
    )


@hookimpl
def nystkit_preprocessors() -> list[Preprocessor]:
    """Register the step."""
    return [
        Preprocessor(
            name="lowpass",
            summary="Smooths eye positions with a Butterworth filter that delays nothing.",
            parameters=LowpassParameters,
            run="nystkit_plugins.preprocessors.lowpass.step:run",
        )
    ]
