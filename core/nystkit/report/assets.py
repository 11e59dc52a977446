"""The scripts and styles that all pages in a folder share."""

import functools
import hashlib
from collections.abc import Callable
from importlib import metadata, resources
from os import PathLike
from pathlib import Path

from nystkit.errors import NystkitError
from nystkit.storage.atomic import write_bytes

ASSET_FOLDER = "assets"


@functools.cache
def _bundle(suffix: str) -> bytes:
    files = sorted(resources.files("nystkit.report").joinpath("static").iterdir(), key=str)
    joined = b"\n".join(file.read_bytes() for file in files if file.name.endswith(suffix))
    # Browsers load no modules from disk, so the scripts share one private scope instead.
    return b'(() => {\n"use strict";\n%b})();\n' % joined if suffix == ".js" else joined


def _plotly() -> bytes:
    return resources.files("plotly").joinpath("package_data/plotly.min.js").read_bytes()


@functools.cache
def _assets() -> dict[str, Callable[[], bytes]]:
    # A name stands for one content, so a page keeps working after an upgrade, and a file that is
    # there never needs replacing.
    assets: dict[str, Callable[[], bytes]] = {
        f"plotly-{metadata.version('plotly')}.min.js": _plotly
    }
    for suffix in (".js", ".css"):
        digest = hashlib.sha256(_bundle(suffix)).hexdigest()[:10]
        assets[f"report-{digest}{suffix}"] = functools.partial(_bundle, suffix)
    return assets


def asset_links() -> list[str]:
    """Where a page finds the assets, in the order in which it loads them."""
    return [f"{ASSET_FOLDER}/{name}" for name in _assets()]


def write_assets(out_dir: str | PathLike[str]) -> None:
    """Store the plotting library, scripts and styles in ``out_dir/assets``, unless they are there.

    Every function that writes a page calls this. Several processes may do so at once.
    """
    for name, content in _assets().items():
        file = Path(out_dir, ASSET_FOLDER, name)
        if file.is_file():
            continue
        try:
            write_bytes(file, content())
        except NystkitError:
            # Windows refuses to replace the copy that another worker has just put there.
            if not file.is_file():
                raise
