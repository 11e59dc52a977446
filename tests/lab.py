"""A lab's machine for tests: plugins installed by entry point, and nystkit as its own process."""

import os
import subprocess
import sys
import textwrap

HEADER = """\
import os, time, pathlib
from nystkit.plugin import *
NYSTKIT_API_VERSION = 1
"""


def install(site, package, source, version="1.0", header=HEADER):
    """Install a one-module plugin into a folder that `environment` puts on the path."""
    info = site / f"{package}.dist-info"
    info.mkdir(parents=True, exist_ok=True)
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: {version}\n")
    (info / "entry_points.txt").write_text(f"[nystkit]\n{package} = {package}\n")
    (site / f"{package}.py").write_text(header + textwrap.dedent(source))


def environment(site):
    return os.environ | {"PYTHONPATH": str(site), "PYTHONDONTWRITEBYTECODE": "1"}


def command(*args):
    return [sys.executable, "-m", "nystkit", *map(str, args)]


def nystkit(site, *args, **options):
    done = subprocess.run(
        command(*args), env=environment(site), capture_output=True, text=True, **options
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done
