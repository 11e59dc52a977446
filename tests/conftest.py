"""Fixtures that all tests share."""

import contextlib
import io
import re
import shlex
from pathlib import Path

import pytest
from hypothesis import settings
from typer.testing import CliRunner

from nystkit.cli.app import app

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def repository():
    return Path(__file__).resolve().parents[1]


@pytest.fixture(scope="session")
def recordings(repository):
    """Real recordings made by others. They are not part of the project."""
    folder = repository.parent / "shared" / "recordings"
    if not folder.is_dir():
        pytest.skip("the real recordings are not in ../shared/recordings")
    return folder


@pytest.fixture(scope="session")
def cli():
    """Call the command line in this process: cli("run", raw, out).exit_code."""
    return lambda *args: CliRunner().invoke(app, [str(a) for a in args], catch_exceptions=False)


@pytest.fixture(scope="session")
def run_doc():
    """Run a page's ``sh`` and ``python`` blocks in order in a folder; return what they printed.

    Each line of an ``sh`` block is a ``nystkit`` command. The Python blocks share their names.
    """

    def run(page, cwd):
        names, printed = {}, io.StringIO()
        blocks = re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
        assert blocks, f"{page} has nothing to run"
        with contextlib.chdir(cwd), contextlib.redirect_stdout(printed):
            for language, block in blocks:
                if language == "python":
                    exec(compile(block, str(page), "exec"), names)
                    continue
                for line in block.replace("\\\n", " ").splitlines():
                    if words := shlex.split(line, comments=True):
                        assert words[0] == "nystkit", line
                        args = [m for w in words[1:] for m in _expanded(w)]
                        result = CliRunner().invoke(app, args, catch_exceptions=False)
                        assert result.exit_code == 0, f"{line}\n{result.output}"
                        print(result.output)
        return printed.getvalue()

    return run


def _expanded(word):
    return sorted(map(str, Path().glob(word))) if "*" in word else [word]
