"""Names and numbers as a clinician reads them."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

from nystkit.provenance import Step
from nystkit.recording import AXES
from nystkit.results import Result

Place: TypeAlias = tuple[str | None, str | None]
"""An eye and an axis."""

EYE_NAMES = {
    "right": "right eye",
    "left": "left eye",
    "cyclopean": "cyclopean eye",
    "both": "both eyes",
}
"""The right eye comes first, as in a clinic's notes."""
AXIS_NAMES = {"x": "horizontal", "y": "vertical", "torsion": "torsional"}
VERDICTS = ("good", "fair", "poor", "unusable")

_ABBREVIATIONS = re.compile(
    "(?!hz|ms|mm|mg|px|vs)[b-df-hj-np-tv-xz]{2,}|anaf|bcea|mad|nafx|noff|pan|upo"
)
"""Words without a vowel, such as SD, units aside, and the field's others."""
_FIRST = ("clinical", "quality")
"""The analysers that the findings and the verdict come from."""


def clinic_first(analysers: Iterable[str]) -> list[str]:
    """Analysers with those of the findings first, and the others by name."""
    return sorted(analysers, key=lambda n: (n not in _FIRST, n))


def in_page_order(results: Iterable[Result]) -> list[Result]:
    """Results with those of the findings first, then those closest to the recorded trace."""
    return sorted(results, key=lambda r: (r.step.name not in _FIRST, len(r.chain), r.step.name))


def capitalised(text: str) -> str:
    """Text with its first letter in upper case, and the rest untouched."""
    return text[:1].upper() + text[1:]


def title(name: str) -> str:
    """The heading for an analyser, a measure or a column: ``Slow phase velocity``."""
    words = re.split("([ -])", name.replace("_", " "))
    return capitalised("".join(w.upper() if _ABBREVIATIONS.fullmatch(w) else w for w in words))


def analyser_title(step: Step) -> str:
    """The heading of an analyser's section."""
    return step.title or title(step.name.replace("-", " "))


def headline_title(analyser: str, measure: str) -> str:
    """A measure's name away from its analyser's section: ``Attractor class``."""
    name = title(measure)
    if analyser == "clinical" or " " in name or name.isupper():
        return name
    return f"{title(analyser)} {name.lower()}"


def category(label: str) -> str:
    """A categorical value: ``limit cycle``."""
    return label.replace("_", " ")


def place_name(eye: str | None, axis: str | None) -> str:
    """``Right eye, horizontal``."""
    parts = (EYE_NAMES.get(eye or "", eye), AXIS_NAMES.get(axis or "", axis))
    return capitalised(", ".join(part for part in parts if part)) or "Whole recording"


def in_reading_order(places: Iterable[Place]) -> list[Place]:
    """Distinct places: horizontal before vertical, and the right eye before the left."""
    ranks = {name: rank for rank, name in enumerate((*AXES, *EYE_NAMES))}
    return sorted(
        dict.fromkeys(places), key=lambda p: (ranks.get(p[1] or "", -1), ranks.get(p[0] or "", -1))
    )


def number(value: float, digits: int = 3) -> str:
    """A number to so many significant digits, with a true minus sign. Whole numbers stay whole."""
    if not math.isfinite(value):
        return "n/a"
    if value and not 1e-4 <= abs(value) < 1e9:
        text = f"{value:.{digits - 1}e}"
    elif value == round(value):
        text = f"{value + 0.0:,.0f}"
    else:
        magnitude = int(f"{value:.{digits - 1}e}".partition("e")[2])
        text = f"{value:,.{max(0, digits - 1 - magnitude)}f}"
    return text.replace("-", "\N{MINUS SIGN}")


def duration(seconds: float) -> str:
    """``12.5 s``, or ``61 min 3 s`` from two minutes on."""
    if seconds < 120:
        return f"{number(round(seconds, 3))} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min" + (f" {rest} s" if rest else "")


def listing(items: Sequence[str]) -> str:
    """``a, b and c``."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def counted(count: int, noun: str) -> str:
    """``1 recording``, ``2 recordings``."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def some_of(places: Sequence[Place], among: Sequence[Place]) -> str:
    """The shortest name for some of a recording's traces: ``left eye``, ``vertical traces``."""
    names, left = [], list(places)
    for part, words in ((0, EYE_NAMES), (1, AXIS_NAMES)):
        for key, word in words.items():
            group = [place for place in among if place[part] == key]
            if len(group) > 1 and all(place in left for place in group):
                names.append(f"{word} traces" if part else word)
                left = [place for place in left if place not in group]
    return listing(names + [place_name(*place).lower().replace(",", "") for place in left])


def eyes_name(eyes: Sequence[str]) -> str:
    """``both eyes`` or ``left eye``."""
    both = {"left", "right"} <= set(eyes)
    return "both eyes" if both else listing([EYE_NAMES.get(eye, eye) for eye in eyes])


def tracker_name(metadata: Mapping[str, object]) -> str:
    """The make and model of the tracker, as far as they are known."""
    parts = (metadata.get(key) for key in ("Manufacturer", "ManufacturersModelName"))
    return " ".join(str(part) for part in parts if part and part != "n/a")
