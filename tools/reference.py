"""The reference pages, from the commands' help and the built-in plugins' descriptors."""

import inspect
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import attrs
import typer

import nystkit
from nystkit.cli.app import COMMANDS, app
from nystkit.plugin.registry import Installed, installed_plugins
from nystkit.segmentation import SegmentationParameters

NOTICE = "<!-- Made from the code by: python -m tools.generate -->"


def built_in(kind: str) -> list[Any]:
    """The descriptors of one kind that ship with nystkit."""
    plugins: Iterable[Installed[Any]] = installed_plugins().by_kind[kind].values()
    return [plugin.descriptor for plugin in plugins if plugin.is_built_in]


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    cells = ([" ".join(cell.split()).replace("|", "\\|") for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells) if len(lines) > 2 else ""


def _page(parts: Iterable[str]) -> str:
    return "\n\n".join(part for part in (NOTICE, *parts) if part) + "\n"


def _command_parameter(parameter: Any) -> tuple[str, str]:
    """Worded here, since typer's own wording changes with its version."""
    annotation = getattr(parameter, "type_descriptor", None) or parameter.type
    choices = "|".join(map(str, getattr(annotation, "choices", None) or ()))
    words = choices or parameter.metavar or parameter.name.upper()
    if parameter.param_type_name == "option":
        words = parameter.opts[0] + ("" if parameter.is_flag else f" {words}")
    default = f" Default: `{parameter.default}`." if parameter.default else ""
    return f"`{words}`", (parameter.help or "") + default


def commands() -> str:
    """Each command with its arguments and options."""
    group: Any = typer.main.get_command(app)
    parts = [
        "# Commands",
        "The exit status is 0 for success, 1 if a recording, a step or a check failed, and 2 for a "
        "wrong call.",
    ]
    for name in COMMANDS:
        command = group.get_command(None, name)
        rows = [_command_parameter(parameter) for parameter in command.params]
        usage = " ".join(
            words.strip("`") if parameter.required else f"[{words.strip('`')}]"
            for parameter, (words, _) in zip(command.params, rows, strict=True)
            if parameter.required or parameter.param_type_name == "argument"
        )
        parts += [
            f"## {name}",
            f"    nystkit {name} {usage}".rstrip(),
            inspect.cleandoc(command.help),
        ]
        parts.append(_table(["Argument or option", "Meaning"], rows))
    return _page(parts)


def measures() -> str:
    """Each analyser's measures."""
    parts = [
        "# Measures",
        "Each has a row in [`measures.tsv`](../../specs/results.md) for every trace (eye and "
        "axis), eye, binocular axis or recording, as its scope says. Measures in degrees need a "
        "calibrated recording.",
    ]
    for analyser in built_in("analysers"):
        rows = [
            (
                f"`{spec.name}`",
                ", ".join(f"`{label}`" for label in spec.labels) or spec.unit,
                spec.scope,
                spec.description + ("" if spec.comparable else " Left out of comparisons."),
            )
            for spec in analyser.measures
        ]
        parts += [f"## {analyser.name}", analyser.summary]
        parts.append(_table(["Measure", "Unit or labels", "Scope", "Meaning"], rows))
    return _page(parts)


def _parameters(kind: type) -> str:
    def default(field: "attrs.Attribute[Any]") -> str:
        value = getattr(kind(), field.name)
        return "unset" if value is None else f"`{json.dumps(value)}`"

    rows = [(f"`{f.name}`", default(f), f.metadata["description"]) for f in attrs.fields(kind)]
    return _table(["Parameter", "Default", "Meaning"], rows)


def parameters() -> str:
    """Each plugin's parameters."""
    parts = [
        "# Parameters",
        "Those of the segmentation, preprocessors and analysers go in a "
        "[protocol](../../specs/protocol.md), and a reader's in a "
        "[profile](../../specs/profile.md).",
        "## Segmentation",
        _parameters(SegmentationParameters),
    ]
    for kind in ("preprocessors", "analysers", "readers"):
        parts.append(f"## {kind.capitalize()}")
        for plugin in built_in(kind):
            steps = ", ".join(f"`{step['step']}`" for step in getattr(plugin, "preprocess", ()))
            chain = f" Its own chain: {steps}." if steps else ""
            parts += [f"### {plugin.name}", plugin.summary + chain, _parameters(plugin.parameters)]
    return _page(parts)


def _names(module: Any) -> Iterator[tuple[str, str]]:
    for name in sorted(module.__all__, key=str.lower):
        thing = getattr(module, name)
        ours = getattr(thing, "__module__", "").startswith("nystkit")
        if ours and (inspect.isfunction(thing) or inspect.isclass(thing)):
            given = inspect.signature(thing).parameters if inspect.isfunction(thing) else None
            call = name if given is None else f"{name}({', '.join(given)})"
            yield f"`{call}`", (inspect.getdoc(thing) or "").partition("\n\n")[0]


def python_names(packages: Iterable[Any]) -> str:
    """The public functions and classes."""
    parts = [
        "# Python names",
        "`help(name)` gives the full description. Plugins may also use `nystkit.figures`, "
        "`nystkit.limits` and the modules of `nystkit.signal`.",
    ]
    for package in (nystkit, *packages):
        parts += [f"## {package.__name__}", _table(["Name", "What it is"], _names(package))]
    return _page(parts)
