"""The core imports no plugin, and plugins use only its public names."""

import ast
import importlib

import pytest

PUBLIC_PACKAGES = ("", ".bids", ".plugin", ".reading", ".segmentation", ".simulation", ".testing")
PUBLIC_MODULES = ("nystkit.figures", "nystkit.limits", "nystkit.signal")
# The reference solver answers the same problem as the solver that it checks.
MAY_IMPORT = {"csc_pct_reference": "csc_pct"}


def imports(file):
    """Each (module, name) that a file imports, or takes from ``nystkit`` by attribute."""
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from ((alias.name, None) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from ((node.module, alias.name) for alias in node.names)
        elif isinstance(node, ast.Attribute) and getattr(node.value, "id", None) == "nystkit":
            yield "nystkit", node.attr


def is_public(module, name):
    if module.removeprefix("nystkit") in PUBLIC_PACKAGES:
        return name is None or name in importlib.import_module(module).__all__
    return f"{module}.".startswith(tuple(f"{m}." for m in PUBLIC_MODULES)) and not (
        name or ""
    ).startswith("_")


def test_the_core_never_names_a_plugin(repository):
    files = list((repository / "core").rglob("*.py"))
    assert files
    assert [f for f in files if any(m.startswith("nystkit_") for m, _ in imports(f))] == []


@pytest.mark.parametrize("folder", ["plugins", "examples"])
def test_plugins_use_only_public_names(repository, folder):
    used = {(f, m, n) for f in (repository / folder).rglob("*.py") for m, n in imports(f)}
    from_core = [(f, m, n) for f, m, n in used if m.partition(".")[0] == "nystkit"]
    assert from_core
    assert [use for use in from_core if not is_public(*use[1:])] == []


def test_one_plugin_does_not_import_another(repository):
    top = repository / "plugins" / "nystkit_plugins"
    crossings = set()
    for file in top.glob("*/**/*.py"):
        own = file.relative_to(top).with_suffix("").parts[1]
        others = {m.split(".")[2] for m, _ in imports(file) if m.startswith("nystkit_plugins.")}
        crossings |= {(own, other) for other in others - {own}}
    assert crossings == set(MAY_IMPORT.items())
