import subprocess
import sys

import pytest

from tests import lab

HOOK = """
@hookimpl
def {hook}():
    return [Preprocessor(name={name!r}, summary="From a lab.", run=print)]
"""


def hook(name, hook="nystkit_preprocessors"):
    return HOOK.format(hook=hook, name=name)


def test_each_broken_plugin_is_named_and_the_rest_load(tmp_path):
    broken = {
        "a_import": ("import no_such_library", "no_such_library"),
        "b_exit": ("raise SystemExit(1)", "SystemExit"),
        "c_misspelt": (hook("c", "nystkit_preprocesors"), "unknown hook 'nystkit_preprocesors'"),
        "d_duplicate": (hook("lowpass"), "'lowpass' is a duplicate of the one in nystkit"),
        "e_kind": (hook("e", "nystkit_readers"), "returned a Preprocessor"),
        "f_newer": ("NYSTKIT_API_VERSION = 99" + hook("f"), "needs API 99"),
        "g_unstated": ("del NYSTKIT_API_VERSION" + hook("g"), "states no plugin API version"),
        "h_empty": ("", "implements no hook"),
    }
    for package, (source, _) in broken.items():
        lab.install(tmp_path, package, source)
    lab.install(tmp_path, "z_good", hook("good"), version="2.5")
    done = lab.nystkit(tmp_path, "plugins")
    assert done.returncode == 1
    assert done.stdout.count("From a lab.") == 1
    assert "From a lab. [z_good 2.5]" in done.stdout
    assert "csc-pct" in done.stdout
    for line, (package, (_, cause)) in zip(done.stderr.splitlines(), broken.items(), strict=True):
        assert repr(package) in line
        assert cause in line


@pytest.mark.parametrize("argument", ["--help", "plugins"])
def test_listing_imports_no_numpy(argument):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "nystkit", argument],
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "nystkit.cli.main" in imported
    assert not imported & {"numpy", "polars", "scipy", "numba"}
