"""Fills the templates. Everything that goes into one is escaped."""

import functools
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import jinja2

from nystkit.report import style, wording
from nystkit.report.assets import asset_links, write_assets
from nystkit.report.packing import page_json
from nystkit.storage.atomic import write_text
from nystkit.versions import FORMAT_VERSION, __version__


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("nystkit.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {"page_json": page_json, "capitalised": wording.capitalised}
    environment.globals |= {
        "counted": wording.counted,
        "marks": style.MARKS,
        "version": __version__,
        "format_version": FORMAT_VERSION,
    }
    return environment


def render(template: str, **content: Any) -> str:
    """The HTML of a template."""
    return _environment().get_template(template).render(content)


def write_html(
    out_dir: str | PathLike[str], name: str, template: str, data: Mapping[str, Any], **content: Any
) -> Path:
    """Write ``out_dir/name.html`` and the assets. `data` is what the page's scripts get."""
    write_assets(out_dir)
    looks = {"layout": style.plot_layout(), "axis": style.axis_layout(), "marks": style.MARKS}
    data = {"style": looks | {"colours": style.ROLE_COLOURS}, **data}
    file = Path(out_dir, f"{name}.html")
    write_text(file, render(template, assets=asset_links(), data=data, **content))
    return file
