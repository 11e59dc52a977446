"""Tables and figures as a page shows them, and a page of nothing but those."""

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
    """One part of a page. A blank line in `text` starts a paragraph; none of it is markup."""

    title: str
    text: str = ""
    table: pl.DataFrame | None = None
    figures: Sequence[Figure] = ()


def _cell(value: object) -> tuple[str, float | None]:
    """What a cell shows, and the number that it sorts by."""
    if isinstance(value, bool):
        return "yes" if value else "no", None
    if isinstance(value, int | float):
        return wording.number(value), value
    return "" if value is None else str(value), None


def table_view(table: pl.DataFrame) -> dict[str, Any]:
    """A table for the template's ``table`` macro."""
    return {
        "columns": [(wording.title(c), dtype.is_numeric()) for c, dtype in table.schema.items()],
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
