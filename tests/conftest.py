"""Fixtures that all tests share."""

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
