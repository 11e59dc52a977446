"""Compiled loops: one set of numba options, and a message while the first compilation lasts."""

import contextlib
import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile a function on first use and keep the machine code on disk.

    numba keeps it beside the source, or in the user's cache folder if that is read-only. It only
    notices changes to the kernel's own file, so a kernel calls no kernel from another file. Each
    new mix of argument types compiles again, and a read-only array is a type of its own.
    """
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    # With no writable folder at all, as in some containers, each process compiles for itself.
    with contextlib.suppress(RuntimeError):
        compiled.enable_caching()
    return cast(F, compiled)


class _Notice(event.Listener):  # type: ignore[misc]
    shown = False

    def on_start(self, compiling: Any) -> None:
        ours = compiling.data["dispatcher"].py_func.__module__.startswith("nystkit")
        if ours and not self.shown:
            self.shown = True
            print("nystkit is compiling its fast loops. This happens once.", file=sys.stderr)

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _Notice())
