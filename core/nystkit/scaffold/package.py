"""Fills in the templates of a plugin package."""

import re
from importlib.resources import files
from os import PathLike
from pathlib import Path
from string import Template
from typing import Literal

from nystkit.errors import UsageError
from nystkit.plugin import API_VERSION
from nystkit.plugin.descriptor import NAME_PATTERN
from nystkit.plugin.registry import installed_plugins
from nystkit.storage.atomic import write_text


def new_plugin(
    name: str,
    folder: str | PathLike[str],
    kind: Literal["reader", "preprocessor", "analyser"] = "reader",
) -> list[Path]:
    """Write an installable package with a working plugin and its test. Returns the files."""
    root, name = Path(folder), re.sub("[ _]", "-", name.lower())
    module = f"nystkit_{name.replace('-', '_')}"
    if not re.fullmatch(NAME_PATTERN, name):
        raise UsageError(
            f"{name!r} cannot name a plugin", "Start with a letter; use a-z, digits and hyphens."
        )
    if name in installed_plugins().by_kind[f"{kind}s"] or module == "nystkit_plugins":
        raise UsageError(f"the name {name!r} is taken", "Choose another name.")
    templates = {
        "pyproject.toml": "pyproject.toml",
        "README.md": "README.md",
        f"{module}/__init__.py": f"{kind}.py",
        f"tests/test_{module}.py": f"test_{kind}.py",
    }
    values = {"name": name, "module": module, "kind": kind, "api_version": API_VERSION}
    folder_of_templates = files("nystkit.scaffold") / "templates"
    texts = {
        root / file: Template(
            (folder_of_templates / f"{template}.in").read_text("utf-8")
        ).substitute(values)
        for file, template in templates.items()
    }
    if kind == "reader":
        texts[root / "tests" / "sample.txt"] = _sample(name)
    for file in texts:
        if file.exists():
            raise UsageError("it is there already", "Give a new or empty folder.", file)
    for file, text in texts.items():
        write_text(file, text)
    return list(texts)


def _sample(name: str) -> str:
    """Ten seconds of simulated nystagmus, in the format that the reader's template reads."""
    from nystkit.simulation import Oscillation, Tracker, simulate

    tracker = Tracker(200, axes=("x", "y"))
    recording = simulate(Oscillation("jerk", 3, 5), tracker, duration_s=10, seed=0).recording
    samples = zip(recording.trace("left", "x"), recording.trace("left", "y"), strict=True)
    rows = (f"{5 * index},{x:.2f},{y:.2f}\n" for index, (x, y) in enumerate(samples))
    return f"{name} export (simulated)\nT,LX,LY\n{''.join(rows)}"
