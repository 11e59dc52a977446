"""Reads an .edf file through SR Research's library, in a process of its own.

That library prints to the terminal, takes only ASCII paths, and can crash on a damaged file.
"""

import importlib.util
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from nystkit import InputError
from nystkit_plugins.readers.eyelink.model import Block, Contents

_BASE_TIMEOUT_S = 30.0
_TIMEOUT_S_PER_BYTE = 5e-6
"""Some twenty times what a sound file takes."""


def read_edf(path: Path) -> Contents:
    """Read an .edf file."""
    if importlib.util.find_spec("eyelinkio") is None:
        raise InputError(
            "EyeLink .edf files need the package eyelinkio",
            "Install nystkit with the extra eyelink-edf, or convert the file with edf2asc.",
        )
    with tempfile.TemporaryDirectory(prefix="nystkit-") as name:
        folder = Path(name)
        shutil.copyfile(path, folder / "input.edf")
        try:
            subprocess.run(
                [sys.executable, "-P", str(Path(__file__).with_name("edf_dump.py"))],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                timeout=_BASE_TIMEOUT_S + _TIMEOUT_S_PER_BYTE * path.stat().st_size,
                check=True,
            )
        except subprocess.SubprocessError as error:
            said = (getattr(error, "stderr", None) or b"").decode(errors="replace").strip()
            reason = said.rpartition("\n")[2][:200] or "it stopped"
            raise InputError(
                f"SR Research's library could not read it ({reason})",
                "Copy it from the tracker again, or try to convert it with edf2asc.",
            ) from error
        found = json.loads((folder / "contents.json").read_text(encoding="utf-8"))
        rows = np.fromfile(folder / "samples.bin").reshape(-1, 7)
    blocks = []
    stops = [block["first"] for block in found["blocks"][1:]] + [len(rows)]
    for block, stop in zip(found["blocks"], stops, strict=False):
        columns = [0, *{1: [1, 2, 3], 2: [4, 5, 6]}.get(block["eyes"], range(1, 7))]
        eyes = {1: ("left",), 2: ("right",)}.get(block["eyes"], ("left", "right"))
        values = rows[block["first"] : stop, columns].T
        blocks.append(Block(block["kind"], eyes, block["rate"] or None, values))
    return Contents(blocks, found["log"])
