import shutil

import pytest

from nystkit import Entities
from nystkit.bids import write_recording
from nystkit.simulation import Oscillation, Tracker, simulate


@pytest.fixture(scope="session")
def add_recording():
    def add(root, entities, frequency_hz):
        made = simulate(Oscillation("jerk", frequency_hz), Tracker(200), duration_s=10, seed=1)
        return write_recording(made.recording, root, entities, overwrite=True)

    return add


@pytest.fixture(scope="session")
def study(tmp_path_factory, add_recording):
    """Three participants; sub-0N has a jerk nystagmus of N Hz."""
    root = tmp_path_factory.mktemp("study")
    for number in (2, 3, 4):
        add_recording(root, Entities(f"0{number}"), number)
    return root


@pytest.fixture
def raw(study, tmp_path):
    return shutil.copytree(study, tmp_path / "données brutes [1]")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "résultats [1]"
