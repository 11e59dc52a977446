import subprocess
import sys
import tomllib

import pytest

from tests import lab


@pytest.mark.parametrize("kind", ["reader", "preprocessor", "analyser"])
def test_a_new_plugin_passes_its_own_tests(cli, tmp_path, kind):
    assert cli("new-plugin", "My Tracker", tmp_path / "new", "--kind", kind).exit_code == 0
    project = tomllib.loads((tmp_path / "new/pyproject.toml").read_text())["project"]
    module = project["entry-points"]["nystkit"]["my-tracker"]
    source = (tmp_path / "new" / module / "__init__.py").read_text()
    assert kind != "reader" or len(source.splitlines()) < 30
    lab.install(tmp_path / "site", module, source, header="")
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q"],
        cwd=tmp_path / "new",
        env=lab.environment(tmp_path / "site"),
        capture_output=True,
        text=True,
    )
    assert "2 passed" in done.stdout, done.stdout


@pytest.mark.parametrize("name", ["../up", 'a"b', "1st", "text", "plugins"])
def test_a_name_that_cannot_work_is_refused(cli, tmp_path, name):
    assert cli("new-plugin", name, tmp_path).exit_code == 2
    assert not list(tmp_path.iterdir())


def test_nothing_is_overwritten(cli, tmp_path):
    (tmp_path / "README.md").write_text("mine")
    assert cli("new-plugin", "mine", tmp_path).exit_code == 2
    assert [f.read_text() for f in tmp_path.iterdir()] == ["mine"]
