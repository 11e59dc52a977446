"""Numbers, ages and sexes in the spellings that people use. What is unclear gives None."""

import re
import unicodedata

_NUMBER = r"[+-]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:e[+-]?[0-9]{1,2})?"
_PER_YEAR = {
    "y|yo|yrs?|years?|years? old": 1.0,
    "m|mos?|mths?|months?": 12.0,
    "w|wks?|weeks?": 365.25 / 7,
    "d|days?": 365.25,
}
_OLDEST_YEARS = 130
"""A larger number is a year of birth or a code."""
_SEXES = {
    "F": ("f", "female", "woman", "girl", "w"),
    "M": ("m", "male", "man", "boy"),
    "O": ("o", "other", "intersex", "diverse", "non-binary", "nonbinary"),
}


def folded(text: str) -> str:
    """Text without the differences of letter case, spacing, encoding and a closing full stop."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).removesuffix(".")


def parse_number(text: str) -> float | None:
    """A number with a decimal point or comma."""
    text = folded(text).replace("\N{MINUS SIGN}", "-")
    return float(text.replace(",", ".")) if re.fullmatch(_NUMBER, text) else None


def parse_age_years(text: str, unit: str = "years") -> float | None:
    """An age such as ``34``, ``34,5``, ``18 months`` or ``89+``. A bare number is in `unit`."""
    text = folded(text)
    found = re.fullmatch(rf"([>≥]=?)? ?({_NUMBER}) ?(\+)? ?([a-z ]*)", text)
    if not found:
        return None
    stated = found[4] or folded(unit)
    per_year = next((n for names, n in _PER_YEAR.items() if re.fullmatch(names, stated)), None)
    if per_year is None:
        return None
    years = float(found[2].replace(",", ".")) / per_year
    open_ended = found[1] or found[3]
    return years if (89 if open_ended else 0) <= years <= _OLDEST_YEARS else None


def parse_sex(text: str) -> str | None:
    """``F``, ``M`` or ``O``, as BIDS spells them."""
    return next((sex for sex, spellings in _SEXES.items() if folded(text) in spellings), None)
