"""What is known of an IRIS 6500's signals, whichever file holds them."""

from pathlib import Path

import attrs

from nystkit.reading import Source, read_source

_NOTE = (
    "The wiring, polarity and gain of an IRIS 6500 are set in each lab. For degrees, give gain, "
    "gain_below and offset under [calibration.left_x] and so on."
)


def read(path: Path, parameters: object) -> Source:
    """The digitiser's columns, of unknown sign and liable to saturate."""
    source = read_source(path)
    return attrs.evolve(
        source,
        signs_known=False,
        may_clip=True,
        metadata={"Manufacturer": "Skalar", "ManufacturersModelName": "IRIS 6500"},
        notes=[*source.notes, _NOTE],
    )
