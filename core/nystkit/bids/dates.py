"""The date of a recording, as people type it."""

import contextlib
import datetime
import re
from collections.abc import Iterable

from nystkit.errors import InputError

_TIME = re.compile(r"[T,\s]+(\d{1,2}):(\d\d)(?::(\d\d(?:\.\d+)?))?\s*([ap]m)?$", re.IGNORECASE)
_NUMERIC = re.compile(r"(\d{1,2})([-/. ])\s*(\d{1,2})\2\s*(\d{4})")
_SPELLINGS = (
    "%Y %m %d",
    *(f"%d {month} {year}" for month in ("%b", "%B") for year in ("%Y", "%y")),
    *(f"{month} %d %Y" for month in ("%b", "%B")),
)
_EARLIEST_YEAR = 1900


def day_comes_first(texts: Iterable[str]) -> bool | None:
    """The order of day and month in a column of dates, if some show it and none disagree."""
    found = [match for text in texts if (match := _NUMERIC.match(text.strip()))]
    orders = {int(m[1]) > int(m[3]) for m in found if max(int(m[1]), int(m[3])) > 12}
    return orders.pop() if len(orders) == 1 else None


def _day(text: str, day_first: bool | None) -> datetime.datetime:
    if match := _NUMERIC.fullmatch(text):
        first, second, year = (int(match[group]) for group in (1, 3, 4))
        if max(first, second) > 12 or first == second:
            day_first = first > 12
        elif day_first is None and match[2] == ".":
            day_first = True  # Nobody puts the month first between dots.
        elif day_first is None:
            raise InputError(
                f"the date {text!r} is ambiguous: the day or the month may come first",
                "Write it as year-month-day, such as 2024-03-28.",
            )
        return datetime.datetime(year, *((second, first) if day_first else (first, second)))
    words = " ".join(re.split(r"[-/.,\s]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text))).strip()
    for spelling in _SPELLINGS:
        with contextlib.suppress(ValueError):
            return datetime.datetime.strptime(words, spelling)
    raise ValueError(text)


def _moment(text: str, day_first: bool | None) -> datetime.datetime:
    with contextlib.suppress(ValueError):
        return datetime.datetime.fromisoformat(text)
    time = _TIME.search(text)
    if not time:
        return _day(text, day_first)
    hour = int(time[1]) % 12 + 12 * (time[4].lower() == "pm") if time[4] else int(time[1])
    moment = _day(text[: time.start()], day_first).replace(hour=hour, minute=int(time[2]))
    return moment + datetime.timedelta(seconds=float(time[3] or 0))


def parse_date(text: str, day_first: bool | None = None) -> datetime.datetime:
    """A date with or without a time of day. One that could mean two days is refused."""
    try:
        moment = _moment(text.strip(), day_first)
    except InputError:
        raise
    except (ValueError, OverflowError):
        moment = datetime.datetime.min
    if moment.year < _EARLIEST_YEAR:
        raise InputError(
            f"{text!r:.40} is not a date", "Write it as 2024-03-28 or 2024-03-28 14:30."
        )
    return moment
