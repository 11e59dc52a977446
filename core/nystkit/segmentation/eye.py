"""Segments all axes of one eye, with what the rest of the recording knows."""

import attrs

from nystkit.recording import Axis, Eye, Recording
from nystkit.segmentation.levels import with_hidden_shifts
from nystkit.segmentation.model import Segmentation
from nystkit.segmentation.parameters import SegmentationParameters
from nystkit.segmentation.saccades import find_oblique_saccades
from nystkit.segmentation.samples import Samples
from nystkit.segmentation.trace import segment, with_shifts

PURSUIT_BAND = 1.3
"""A rhythm within this factor of a moving target's is the eye following it."""


def _apart_from_pursuit(
    recording: Recording, eye: Eye, axis: Axis, parameters: SegmentationParameters
) -> Segmentation:
    x, rate_hz = recording.trace(eye, axis), recording.sampling_rate_hz
    degrees = recording.unit(axis) == "deg"
    found = segment(x, rate_hz, parameters, degrees=degrees)
    target = recording.channels.get(f"target_{axis}")
    if found.finding != "present" or target is None:
        return found
    target_hz = segment(target, rate_hz, parameters).frequency_hz
    lowest_hz = PURSUIT_BAND * target_hz
    if not target_hz / PURSUIT_BAND < found.frequency_hz < lowest_hz < parameters.max_frequency_hz:
        return found
    faster = attrs.evolve(parameters, min_frequency_hz=lowest_hz)
    found = segment(x, rate_hz, faster, degrees=degrees)
    if found.finding == "absent":
        return attrs.evolve(found, reason="the eye follows the moving target")
    return found


def segment_eye(
    recording: Recording, eye: Eye, parameters: SegmentationParameters | None = None
) -> dict[Axis, Segmentation]:
    """Segment each recorded axis of one eye.

    Where neither the horizontal nor the vertical trace has nystagmus, their gaze shifts are found
    in the plane, and so have the same times on both.
    """
    rate_hz = recording.sampling_rate_hz
    parameters = parameters or SegmentationParameters()
    axes = [axis for of_eye, axis in recording.traces if of_eye == eye]
    found = {axis: _apart_from_pursuit(recording, eye, axis, parameters) for axis in axes}
    plane: tuple[Axis, Axis] = ("x", "y")
    if all(axis in found and found[axis].finding == "absent" for axis in plane):
        degrees = recording.units == "deg"
        x, y = (Samples.of(recording.trace(eye, axis), rate_hz, degrees=degrees) for axis in plane)
        oblique = find_oblique_saccades(x, y)
        for axis, shifts, samples in zip(plane, oblique, (x, y), strict=True):
            found[axis] = with_shifts(found[axis], with_hidden_shifts(shifts, samples), samples)
    return found
