"""What all kinds of plugin have in common."""

import pkgutil
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

import attrs

Code: TypeAlias = Callable[..., Any] | str
"""A function, or ``"package.module:function"`` to import it on first use."""

NAME_PATTERN = "[a-z][a-z0-9]*(-[a-z0-9]+)*"

T = TypeVar("T")


def resolve(code: Code) -> Callable[..., Any]:
    """The function that a descriptor names."""
    function: Callable[..., Any] = pkgutil.resolve_name(code) if isinstance(code, str) else code
    return function


def parameter(
    default: T,
    description: str,
    *,
    above: float | None = None,
    at_least: float | None = None,
    at_most: float | None = None,
) -> T:
    """A documented field of an attrs parameter class.

    The description and bounds reach the reference manual, the JSON Schemas and the error messages.
    """
    bounds = {"exclusiveMinimum": above, "minimum": at_least, "maximum": at_most}
    checks = (attrs.validators.gt, attrs.validators.ge, attrs.validators.le)
    validators = [c(b) for c, b in zip(checks, bounds.values(), strict=True) if b is not None]
    validator: Any = attrs.validators.optional(validators) if validators else None
    return attrs.field(
        default=default,
        validator=validator,
        metadata={"description": description} | {k: b for k, b in bounds.items() if b is not None},
    )


@attrs.frozen
class NoParameters:
    """For a plugin with nothing to set."""


@attrs.frozen(kw_only=True)
class Descriptor:
    """A plugin's name (lower case, digits and hyphens), one-line summary, source and parameters.

    `title` heads its section of the report, where the name would not do.
    """

    name: str = attrs.field(validator=attrs.validators.matches_re(NAME_PATTERN))
    summary: str
    citation: str = ""
    title: str = ""
    parameters: type = NoParameters
