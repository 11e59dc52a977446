"""Takes gaze shifts out of a recording and leaves its quick phases in."""

from nystkit.plugin import Preprocessor, hookimpl

NYSTKIT_API_VERSION = 1


@hookimpl
def nystkit_preprocessors() -> list[Preprocessor]:
    """Register the step."""
    return [
        Preprocessor(
            name="saccades",
            summary="Takes gaze shifts out and keeps quick phases: the samples of each shift "
            "become missing, and the trace after it is moved back to the level before it.",
            run="nystkit_plugins.preprocessors.saccades.step:run",
        )
    ]
