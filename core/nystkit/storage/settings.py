"""Turns the tables of a settings file into attrs classes, refusing what does not fit."""

import math
import numbers
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args, get_origin

import attrs
import cattrs
from cattrs.cols import is_sequence
from cattrs.errors import ForbiddenExtraKeysError
from cattrs.v import format_exception

from nystkit.errors import NystkitError, UsageError, suggest

T = TypeVar("T")


class _Mismatch(ValueError):
    """A value of the wrong kind. cattrs alone would turn "false" into True, and 2.5 into 2."""


def _only(wanted: str, fits: Callable[[Any], bool]) -> Callable[[Any, type], Any]:
    def hook(value: Any, kind: type) -> Any:
        if not fits(value) or isinstance(value, bool) != (kind is bool):
            raise _Mismatch(f"expected {wanted}, got {value!r}")
        return kind(value)

    return hook


def _is_choice(kind: Any) -> bool:
    origin: object = get_origin(kind)
    return origin is Literal


def _choice(value: Any, kind: Any) -> Any:
    if value not in get_args(kind):
        raise _Mismatch(f"expected one of {', '.join(map(repr, get_args(kind)))}, got {value!r}")
    return value


def _shaped(shape: Any, wanted: str) -> Callable[[Any], Callable[[Any, Any], Any]]:
    def factory(kind: Any) -> Callable[[Any, Any], Any]:
        usual = _CONVERTER_OF_MEMBERS.get_structure_hook(kind)

        def hook(value: Any, _: Any) -> Any:
            if not isinstance(value, shape):
                raise _Mismatch(f"expected {wanted}, got {value!r}")
            return usual(value, kind)

        return hook

    return factory


def _converter() -> cattrs.Converter:
    converter = cattrs.Converter(forbid_extra_keys=True)
    hook = converter.register_structure_hook
    hook(bool, _only("true or false", lambda v: isinstance(v, bool)))
    hook(int, _only("a whole number", lambda v: isinstance(v, numbers.Integral)))
    hook(float, _only("a number", lambda v: isinstance(v, numbers.Real) and math.isfinite(v)))
    hook(str, _only("text in quotes", lambda v: isinstance(v, str)))
    converter.register_structure_hook_func(_is_choice, _choice)
    return converter


_CONVERTER_OF_MEMBERS = _converter()
_CONVERTER = _converter()
_CONVERTER.register_structure_hook_factory(is_sequence, _shaped(list | tuple, "a list"))


def _explain(error: BaseException, kind: type | None) -> str:
    if isinstance(error, ForbiddenExtraKeysError):
        key = min(map(str, error.extra_fields))
        return f"unknown key {key!r}. {suggest(key, attrs.fields_dict(error.cl))}"
    if isinstance(error, ValueError | NystkitError) and str(error):
        return str(error)
    return format_exception(error, kind)


def structure(
    kind: type[T],
    table: object,
    where: str,
    file: Path | None = None,
    error: type[NystkitError] = UsageError,
) -> T:
    """Build an attrs class from a table, or raise `error` naming each key that does not fit.

    Parameters
    ----------
    where
        What the table is, for the message: ``analysers.fourier``.
    """
    remedy = "Correct it and try again."
    if not isinstance(table, Mapping):
        raise error(f"{where} is {table!r}, not a table of keys and values", remedy, file)
    try:
        return _CONVERTER.structure(table, kind)
    except cattrs.BaseValidationError as invalid:
        found = cattrs.transform_error(invalid, path=where, format_exception=_explain)
        causes = ("in {2}: {0}".format(*message.rpartition(" @ ")) for message in found)
        raise error("; ".join(cause.rstrip(".") for cause in causes), remedy, file) from invalid
