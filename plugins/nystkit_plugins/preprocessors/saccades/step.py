"""Takes the segmentation's gaze shifts out of each trace."""

from nystkit import Axis, Context, Eye, Floats, Recording
from nystkit.plugin import NoParameters
from nystkit_plugins.preprocessors.saccades.levelling import without_gaze_shifts


def run(recording: Recording, parameters: NoParameters, context: Context) -> Recording:
    """The recording as if the gaze had stayed where it began."""

    def levelled(x: Floats, eye: Eye, axis: Axis) -> Floats:
        return without_gaze_shifts(x, recording.sampling_rate_hz, context.segmentation(eye, axis))

    return recording.map_traces(levelled)
