"""How every Numba kernel is compiled: cached on disk, and free of the interpreter lock.

Numba notices a change only in a kernel's own file, so kernels that call each other share one.
"""

import contextlib
import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    # If neither the package nor the home folder is writable, each process compiles.
    with contextlib.suppress(RuntimeError):
        compiled.enable_caching()
    return cast(Function, compiled)


class _CompilationNotice(event.Listener):
    """Explains the pause. Numba sends the event only for what its cache lacks."""

    shown = False

    def on_start(self, compilation: event.Event) -> None:
        if not self.shown and compilation.data["dispatcher"].__module__.startswith("hyphexp"):
            self.shown = True
            logging.getLogger(__name__).info("Compiling kernels, which later runs reuse ...")

    def on_end(self, compilation: event.Event) -> None:
        pass


event.register("numba:compile", _CompilationNotice())
