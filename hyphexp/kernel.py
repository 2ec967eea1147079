"""How every Numba kernel is compiled: cached on disk, and free of the interpreter lock.

Numba notices a change only in a kernel's own file, so kernels that call each other share one.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    try:
        compiled.enable_caching()
    except RuntimeError:
        # Neither the package nor the home folder is writable: compile in each process.
        return cast(Function, compiled)
    return cast(Function, compiled)
