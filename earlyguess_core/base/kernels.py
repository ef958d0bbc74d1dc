"""Compiled loops."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

_Function = TypeVar("_Function", bound=Callable[..., Any])


def kernel(function: _Function) -> _Function:
    """Compile a loop. Kernels do not check bounds, so loaders must check what they index."""
    return cast(_Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
