"""The JSON Schema of an attrs class."""

import inspect
import json
import types
from collections.abc import Mapping, Sequence
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import attrs

Schema = dict[str, Any]
_SIMPLE = {bool: "boolean", int: "integer", float: "number", str: "string", type(None): "null"}


def schema_of(kind: Any) -> Schema:
    """The schema of a type annotation."""
    origin, members = get_origin(kind), get_args(kind)
    if kind is Any:
        return {}
    if kind in _SIMPLE:
        return {"type": _SIMPLE[kind]}
    if origin is Literal:
        return {"enum": list(members)}
    if origin in (Union, types.UnionType):
        return {"anyOf": [schema_of(member) for member in members]}
    if origin in (dict, Mapping):
        keys = {} if members[0] is str else {"propertyNames": schema_of(members[0])}
        return {"type": "object", "additionalProperties": schema_of(members[1]), **keys}
    if origin is tuple and members[-1] is not ...:
        items = [schema_of(member) for member in members]
        return {"type": "array", "prefixItems": items, "items": False, "minItems": len(items)}
    if origin in (tuple, list, Sequence):
        return {"type": "array", "items": schema_of(members[0])}
    return _class_schema(kind)


def _class_schema(kind: type) -> Schema:
    hints, properties, required = get_type_hints(kind), {}, []
    for field in attrs.fields(kind):
        properties[field.name] = schema_of(hints[field.name]) | dict(field.metadata)
        if field.default is attrs.NOTHING:
            required.append(field.name)
        elif isinstance(field.default, bool | int | float | str | tuple):
            properties[field.name]["default"] = json.loads(json.dumps(field.default))
    return {
        "description": " ".join((inspect.getdoc(kind) or "").partition("\n\n")[0].split()),
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": False,
    }
