"""What a tracker does to the eye's position."""

import attrs
import numpy as np

from nystkit.limits import MAX_SAMPLING_RATE_HZ, MIN_SAMPLING_RATE_HZ
from nystkit.recording import EYES, Eye, Floats
from nystkit.simulation.settings import one_of, ranged


@attrs.frozen
class Tracker:
    """A tracker: ``Tracker(1000, noise_deg=0.1, eyes=("left", "right"), axes=("x", "y"))``.

    Parameters
    ----------
    noise_deg
        The SD of its white noise.
    resolution_deg
        The step that it rounds to, or 0 for none.
    range_deg
        It saturates at plus and minus this angle.
    units, gain, offset
        It records ``gain * degrees + offset`` in `units`, such as ``V``.
    manufacturer, model
        For the recording's metadata.
    """

    sampling_rate_hz: float = ranged(500.0, MIN_SAMPLING_RATE_HZ, MAX_SAMPLING_RATE_HZ)
    noise_deg: float = ranged(0.02, 0, 90)
    resolution_deg: float = ranged(0.0, 0, 90)
    eyes: tuple[Eye, ...] = attrs.field(default=("left",), validator=one_of(*EYES))
    axes: tuple[str, ...] = attrs.field(default=("x",), validator=one_of("x", "y"))
    range_deg: float = ranged(np.inf, 0.1, np.inf)
    units: str = "deg"
    gain: float = 1.0
    offset: float = 0.0
    manufacturer: str = ""
    model: str = ""

    def record(self, position_deg: Floats, rng: np.random.Generator) -> Floats:
        """The samples that it gives for true positions."""
        samples = position_deg + self.noise_deg * rng.standard_normal(len(position_deg))
        samples = samples.clip(-self.range_deg, self.range_deg)
        if self.resolution_deg:
            # Dividing gives the float nearest to 0.3, where 3 * 0.1 does not.
            samples = np.round(samples / self.resolution_deg) / (1 / self.resolution_deg)
        return self.gain * samples + self.offset


_BINOCULAR = Tracker(resolution_deg=0.1, eyes=("left", "right"), axes=("x", "y"))
# Rates and resolutions are those that the papers state. The noise levels are assumptions.
EYEFANT = attrs.evolve(
    _BINOCULAR,
    sampling_rate_hz=1000,
    noise_deg=0.1,
    manufacturer="Ober Consulting",
    model="EyeFant",
)
IRIS_6500 = attrs.evolve(
    _BINOCULAR,
    sampling_rate_hz=200,
    noise_deg=0.02,
    manufacturer="Skalar Medical",
    model="IRIS 6500",
)
CHRONOS = attrs.evolve(
    _BINOCULAR, sampling_rate_hz=400, noise_deg=0.04, manufacturer="Skalar Medical", model="Chronos"
)
