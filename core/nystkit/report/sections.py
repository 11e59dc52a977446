"""Tables and figures as a page shows them, and a page of nothing but those."""

import math
import re
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import attrs
import polars as pl

from nystkit.errors import UsageError, describe
from nystkit.figures import Figure, Series
from nystkit.report import wording
from nystkit.report.drawing import plotly_json
from nystkit.report.rendering import write_html


@attrs.frozen(eq=False)
class Section:
    """One part of a page. A blank line in `text` starts a paragraph; none of it is markup.

    In `table`, a list of three numbers is a value with the ends of its interval.
    """

    title: str
    text: str = ""
    table: pl.DataFrame | None = None
    figures: Sequence[Figure] = ()


def _with_interval(value: float, low: float | None, high: float | None) -> str:
    """A value above its interval, all three to the decimal place that the largest has."""
    if low is None or high is None:
        return f"{wording.number(value)}\n(no bound)"
    places = max(0, 2 - math.floor(math.log10(max(abs(low), abs(high)) or 1)))
    texts = (f"{n:z,.{places}f}".replace("-", "\N{MINUS SIGN}") for n in (value, low, high))
    return "{}\n({} to {})".format(*texts)


def _cell(value: object) -> tuple[str, float | None]:
    """What a cell shows, and the number that it sorts by."""
    if isinstance(value, list):
        return ("", None) if value[0] is None else (_with_interval(*value), value[0])
    if isinstance(value, bool):
        return "yes" if value else "no", None
    if isinstance(value, int | float):
        return wording.number(value), value
    return "" if value is None else str(value), None


def table_view(table: pl.DataFrame) -> dict[str, Any]:
    """A table for the template's ``table`` macro."""
    return {
        "columns": [
            (wording.title(column), dtype.is_numeric() or dtype == pl.List)
            for column, dtype in table.schema.items()
        ],
        "rows": [[_cell(value) for value in row] for row in table.iter_rows()],
    }


def figure_view(figure: Figure) -> dict[str, Any]:
    """A figure for the template's ``figure`` macro. One that cannot be drawn costs only itself."""
    view = {"title": figure.title, "caption": figure.caption, "name": figure.name, "error": None}
    try:
        plot, sampled = plotly_json(figure)
    except (AttributeError, IndexError, TypeError, ValueError) as error:
        return view | {"error": describe(error), "wide": False}
    return view | {
        "plot": plot,
        "sampled": sampled,
        "solid": "scene" in plot["layout"],
        "wide": any(isinstance(layer, Series) for layer in figure.layers),
    }


def write_page(
    out_dir: str | PathLike[str], name: str, title: str, sections: Iterable[Section]
) -> Path:
    """Write ``out_dir/name.html`` in the style of the reports.

    Parameters
    ----------
    name
        The file's name, without a folder. It may end in ``.html``.
    """
    if not re.fullmatch(r'[^\x00-\x1f<>:"/\\|?*]+', name):
        raise UsageError(
            f"{name!r} cannot be the name of a page", 'Leave out the characters <>:"/\\|?*.'
        )
    views = [
        {
            "title": section.title,
            "paragraphs": [text for text in section.text.split("\n\n") if text.strip()],
            "table": None if section.table is None else table_view(section.table),
            "figures": [figure_view(figure) for figure in section.figures],
        }
        for section in sections
    ]
    stem = name.removesuffix(".html")
    return write_html(out_dir, stem, "sections.html", {}, title=title, sections=views)
