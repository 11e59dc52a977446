"""Small JSON and TOML files."""

import json
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from nystkit.errors import InputError
from nystkit.limits import MAX_DOCUMENT_BYTES, MAX_NESTING, require_size
from nystkit.storage.atomic import write_text


def _too_deep(document: object) -> bool:
    level = [document]
    for _ in range(MAX_NESTING):
        members = (
            v.values() if isinstance(v, dict) else v for v in level if isinstance(v, dict | list)
        )
        level = [member for values in members for member in values]
        if not level:
            return False
    return True


def _read(file: Path, language: str, parse: Callable[[str], object]) -> dict[str, Any]:
    require_size(file, MAX_DOCUMENT_BYTES)
    remedy = f"Mend it in a text editor and save it as {language} in UTF-8."
    too_deep = InputError(f"it is nested more than {MAX_NESTING} levels deep", remedy, file)
    try:
        document = parse(file.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise InputError(f"it is not valid {language} ({error})", remedy, file) from error
    except RecursionError:
        raise too_deep from None
    if not isinstance(document, dict):
        raise InputError("it does not hold keys with values", remedy, file)
    if _too_deep(document):
        raise too_deep
    return document


def read_json(file: Path) -> dict[str, Any]:
    """Read a JSON object."""
    return _read(file, "JSON", json.loads)


def read_toml(file: Path) -> dict[str, Any]:
    """Read a TOML file."""
    return _read(file, "TOML", tomllib.loads)


def format_json(document: Mapping[str, Any]) -> str:
    """The text of a JSON file."""
    return json.dumps(document, indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def write_json(file: Path, document: Mapping[str, Any]) -> None:
    """Write a JSON object atomically."""
    write_text(file, format_json(document))
