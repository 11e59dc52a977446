"""The work that the plugins share on one recording, each piece done once."""

import functools

import attrs

from nystkit.errors import NystkitError
from nystkit.output import Output
from nystkit.pipeline.protocol import Chain
from nystkit.plugin.descriptor import resolve
from nystkit.recording import Axis, Eye, Floats, Recording
from nystkit.segmentation import Segmentation, SegmentationParameters


class Context:
    """What a plugin may ask for beyond its own input.

    Attributes
    ----------
    original
        The recording before any cleaning, with only a reviewer's exclusions taken out.
    """

    def __init__(
        self,
        original: Recording,
        cleaning: Chain = (),
        segmentation: SegmentationParameters | None = None,
    ) -> None:
        self.original = original
        self.outputs: dict[str, Output] = {}
        self._cleaning = cleaning
        self._parameters = segmentation or SegmentationParameters()
        self._segmentations: dict[Eye, dict[Axis, Segmentation]] = {}
        self._prepared: list[tuple[Chain, Recording]] = []

    @functools.cached_property
    def cleaned(self) -> Recording:
        """The recording after the protocol's cleaning, where every analyser's chain starts."""
        recording = self.original
        for link in self._cleaning:
            # A cleaning step that asks for the segmentation gets that of its own input.
            so_far = Context(recording, segmentation=self._parameters)
            recording = so_far.prepared((link,))
        return recording

    def segmentation(self, eye: Eye, axis: Axis) -> Segmentation:
        """The cycles and phases of one cleaned trace."""
        if eye not in self._segmentations:
            from nystkit.segmentation import segment_eye  # A run with nothing to do skips this.

            self._segmentations[eye] = segment_eye(self.cleaned, eye, self._parameters)
        return self._segmentations[eye][axis]

    def result(self, analyser: str) -> Output:
        """The output of an analyser that the caller lists in its needs."""
        if analyser not in self.outputs:
            raise NystkitError(
                f"the result of {analyser!r} was asked for without being declared",
                f"Add Needs(analysers=({analyser!r},)) to the analyser's descriptor.",
            )
        return self.outputs[analyser]

    def prepared(self, chain: Chain) -> Recording:
        """The cleaned recording after a further chain. Chains that start alike share that work."""
        if not chain:
            return self.cleaned
        for known, recording in self._prepared:
            if known == chain:
                return recording
        link = chain[-1]
        recording = resolve(link.plugin.descriptor.run)(
            self.prepared(chain[:-1]), link.parameters, self
        )
        if not isinstance(recording, Recording):
            raise NystkitError(
                f"the preprocessor {link.step.name!r} returned a {type(recording).__name__}",
                "It must return a Recording.",
            )
        recording = attrs.evolve(recording, history=(*recording.history, link.step))
        self._prepared.append((chain, recording))
        return recording


@attrs.frozen(eq=False)
class Trace:
    """One eye's position on one axis, after the analyser's preprocessors."""

    recording: Recording
    eye: Eye
    axis: Axis
    context: Context

    @property
    def samples(self) -> Floats:
        """Read-only positions, NaN where missing."""
        return self.recording.trace(self.eye, self.axis)

    @property
    def sampling_rate_hz(self) -> float:
        """Samples a second."""
        return self.recording.sampling_rate_hz

    @property
    def unit(self) -> str:
        """``deg``, or an uncalibrated unit."""
        return self.recording.unit(self.axis)

    @property
    def segmentation(self) -> Segmentation:
        """The shared cycles and phases of this trace."""
        return self.context.segmentation(self.eye, self.axis)
