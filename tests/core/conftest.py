"""Fixtures for the tests of the core."""

import pytest


@pytest.fixture(scope="session")
def snapshot():
    """The content of every file under a folder, by relative path."""
    return lambda root: {
        file.relative_to(root).as_posix(): file.read_bytes()
        for file in root.rglob("*")
        if file.is_file()
    }
