"""The schemas and reference pages are current, and the schemas describe real files."""

import json
import tomllib

import jsonschema
import pytest

import nystkit
from nystkit.runner import read_group
from tools.generate import generated


@pytest.fixture
def check(repository):
    def check(name, document):
        schema = json.loads((repository / f"specs/schemas/{name}.schema.json").read_bytes())
        jsonschema.validate(document, schema)

    return check


def test_they_are_current(repository):
    stale = [path for path, text in generated() if (repository / path).read_text("utf-8") != text]
    assert stale == [], "run: python -m tools.generate"


@pytest.mark.parametrize("kind", ["protocol", "profile"])
def test_the_examples_fit_their_schema(repository, check, kind):
    files = list(repository.glob(f"examples/{kind}s/*.toml"))
    assert files
    for file in files:
        check(kind, tomllib.loads(file.read_text("utf-8")))


@pytest.mark.parametrize(
    "text", ['cleaning = [{ step = "lowpass", cutof_hz = 3 }]', "[analysers.upo]\nwrong = 1"]
)
def test_the_schema_refuses_a_wrong_protocol(check, text):
    with pytest.raises(jsonschema.ValidationError):
        check("protocol", tomllib.loads(text))


def test_a_run_fits_the_schemas(repository, check, tmp_path):
    nystkit.run(repository / "example_bids", tmp_path, participants="01", report=False)
    for kind in ("result", "status"):
        files = list(tmp_path.rglob(f"*_{kind}.json"))
        assert files
        for file in files:
            check(kind, json.loads(file.read_bytes()))
    check("methods", json.loads((tmp_path / "measures.json").read_bytes())["Nystkit"])
    for row in read_group(tmp_path).measures.unique("status").to_dicts():
        check("measures-row", row)
