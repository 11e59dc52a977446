"""Rewrites the JSON Schemas and the reference pages. A test fails while they are out of date."""

from collections.abc import Iterator
from pathlib import Path

from nystkit import Protocol, bids, plugin, reading, runner, segmentation, simulation, testing
from nystkit.curation import Curation
from nystkit.results import MEASURE_COLUMNS, MEASURE_SCHEMA
from nystkit.runner.group import Methods
from nystkit.runner.status import Status
from nystkit.runner.stored_result import ResultRecord
from nystkit.storage.documents import format_json
from nystkit.versions import FORMAT_VERSION
from tools import reference
from tools.json_schema import Schema, schema_of


def _protocol() -> Schema:
    """The protocol, with the built-in plugins' parameters filled in. Labs' plugins stay open."""
    steps = []
    for preprocessor in reference.built_in("preprocessors"):
        named = {"step": {"const": preprocessor.name}}
        step = schema_of(preprocessor.parameters)
        step["properties"] |= named
        steps.append({"if": {"properties": named}, "then": step})
    chain = {"$ref": "#/$defs/chain"}
    analysers = {a.name: schema_of(a.parameters) for a in reference.built_in("analysers")}
    for analyser in analysers.values():
        analyser["properties"]["preprocess"] = chain
    schema = schema_of(Protocol)
    schema["properties"]["cleaning"] |= chain
    schema["properties"]["segmentation"] = schema_of(segmentation.SegmentationParameters)
    schema["properties"]["analysers"]["properties"] = analysers
    link = {"type": "object", "required": ["step"], "allOf": steps}
    return schema | {"$defs": {"chain": {"type": "array", "items": link}}}


def _profile() -> Schema:
    schema = schema_of(reading.Profile)
    # A file may give a column's number bare; the class holds it as text.
    schema["properties"]["channels"]["additionalProperties"] = {"type": ["string", "integer"]}
    return schema


def _measures_row() -> Schema:
    kinds = {c: "number" if dtype.is_float() else "string" for c, dtype in MEASURE_SCHEMA.items()}
    return {
        "description": "One row of measures.tsv, with null for n/a.",
        "type": "object",
        "properties": {
            column: {"type": [kinds[column], "null"], "description": description}
            for column, description in MEASURE_COLUMNS.items()
        },
        "required": list(MEASURE_COLUMNS),
        "additionalProperties": False,
    }


def generated() -> Iterator[tuple[str, str]]:
    """Each derived file's path in the repository, and its text."""
    schemas = {
        "protocol": _protocol(),
        "profile": _profile(),
        "curation": schema_of(Curation),
        "measures-row": _measures_row(),
        "methods": schema_of(Methods),
        "result": schema_of(ResultRecord),
        "status": schema_of(Status),
    }
    for name, schema in schemas.items():
        head = {
            "$schema": "https://json-schema.org/draft/2020-12/schema",
            "title": f"nystkit {name}, format version {FORMAT_VERSION}",
        }
        yield f"specs/schemas/{name}.schema.json", format_json(head | schema)
    yield "docs/reference/commands.md", reference.commands()
    yield "docs/reference/measures.md", reference.measures()
    yield "docs/reference/parameters.md", reference.parameters()
    packages = (plugin, reading, segmentation, bids, runner, simulation, testing)
    yield "docs/reference/python.md", reference.python_names(packages)


if __name__ == "__main__":
    for path, text in generated():
        file = Path(__file__).resolve().parents[1] / path
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(text.encode())
