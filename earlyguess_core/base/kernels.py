"""Loops that are written once, and run either compiled by Numba or as plain Python.

Compiling takes seconds, once for each install, while plain Python answers a sentence in
milliseconds. So a kernel with little to do runs uncompiled until its compiled code is at hand.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, cast

import numpy as np
lazy import numba
lazy from numba.core import event

from . import kernel_cache, prefetching

# Uncompiled, a word takes about a millisecond.
_FEW_WORDS = 500
_ALLOWANCE_SECONDS = 1.0


@dataclass
class _Process:
    seconds_left: float = _ALLOWANCE_SECONDS  # of uncompiled work, before compiling pays
    is_compiled_elsewhere: Callable[[], bool] = lambda: False


class _Thread(threading.local):
    is_uncompiled = False  # inside an uncompiled kernel, whose callees must not compile either


_process, _thread, _lock = _Process(), _Thread(), threading.Lock()


class Kernel:
    def __init__(
        self, function: Callable[..., Any], words: Callable[..., float] | None, module: str = ""
    ) -> None:
        self.function = function
        self.module = module or function.__module__  # whose cache it is kept in
        self._words = words
        self._dispatcher: Any = None
        self._has_run_compiled = False

    def __call__(self, *arguments: Any) -> Any:
        if _thread.is_uncompiled:
            return self.function(*arguments)
        if self._has_run_compiled:
            return self._dispatcher(*arguments)
        if self.should_not_wait(arguments):
            return self.uncompiled(*arguments)
        _process.seconds_left = 0  # a program with real work wants every kernel at full speed
        result = self.compiled()(*arguments)
        self._has_run_compiled = True
        return result

    def uncompiled(self, *arguments: Any) -> Any:
        started, _thread.is_uncompiled = time.thread_time(), True
        try:
            with np.errstate(all="ignore"):  # hashes overflow on purpose
                return self.function(*arguments)
        finally:
            _thread.is_uncompiled = False
            _process.seconds_left -= time.thread_time() - started

    def should_not_wait(self, arguments: tuple[Any, ...]) -> bool:
        return (
            self._words is not None
            and self._words(*arguments) <= _FEW_WORDS
            and (_process.seconds_left > 0 or _process.is_compiled_elsewhere())
            and not kernel_cache.holds(self.module, self.function.__name__)
        )

    def compiled(self) -> Any:
        with _lock:
            if self._dispatcher is None:
                prefetching.teach_the_compiler()
                folder = kernel_cache.tidied(self.module)
                # Numba reads this setting as it makes a dispatcher, and not after.
                usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder or "")
                try:
                    options = {"cache": bool(folder), "nogil": True, "error_model": "numpy"}
                    # A call counts references to each array that it passes, which inlining saves.
                    # Reading kernels are too large to copy into each caller.
                    options["forceinline"] = self._words is None
                    self._dispatcher = numba.njit(**options)(self.function)
                finally:
                    numba.config.CACHE_DIR = usual
        return self._dispatcher

    @property
    def _numba_type_(self) -> Any:
        """What Numba asks of a name that a kernel uses: this is how one kernel calls another."""
        return self.compiled()._numba_type_


def _boxed(value: Any) -> dict[int, Any]:
    return {0: value}


@cache
def _boxer(module: str) -> Kernel:
    """Kept with the module that defines the value's types: its cache names them."""
    return Kernel(_boxed, None, module)


class Bound:
    """A kernel whose first argument is always the same, and holds many arrays.

    Compiled code takes in each array anew at every call, but a dictionary of its own making in one
    step. So the kernel is given ``{0: value}``. The other arguments must keep their types, which
    are checked only once.
    """

    def __init__(self, function: Callable[..., Any], value: Any) -> None:
        self._kernel, self._value = cast(Kernel, function), value
        self.call: Callable[..., Any] = self._first_calls

    def _first_calls(self, *arguments: Any) -> Any:
        plain = {0: self._value}, *arguments
        if self._kernel.should_not_wait(plain):
            return self._kernel.uncompiled(*plain)
        dispatcher, boxed = self._kernel.compiled(), _boxer(self._kernel.module)(self._value)
        types = tuple(map(dispatcher.typeof_pyval, (boxed, *arguments)))
        self.call = partial(dispatcher.compile(types), boxed)
        return self.call(*arguments)


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a loop. Kernels do not check bounds, so loaders must check what they index."""
    return cast(Function, Kernel(function, None))


def reading_kernel[Function: Callable[..., Any]](
    words: Callable[..., float],
) -> Callable[[Function], Function]:
    """A kernel on the way to an answer. ``words`` tells from its arguments how much it will read.

    It and its callees must work in plain Python too, where a sum of small integers stays small.
    """
    return cast(Callable[[Function], Function], partial(Kernel, words=words))


def compile_now() -> None:
    """From here on, even a short text waits for the compiler."""
    _process.seconds_left = 0


def wait_for(is_compiling: Callable[[], bool]) -> None:
    """While another process fills the cache, short texts go on being read uncompiled."""
    _process.is_compiled_elsewhere = is_compiling


@contextmanager
def watch_compiling(callback: Callable[[bool], None]) -> Iterator[None]:
    """Tells ``callback`` when the compiler starts work (True), and when it stops (False)."""

    class Watcher(event.Listener):
        depth = 0  # a kernel's callees are compiled inside it

        def on_start(self, _: Any) -> None:
            self.depth += 1
            if self.depth == 1:
                callback(True)

        def on_end(self, _: Any) -> None:
            self.depth -= 1
            if not self.depth:
                callback(False)

    with event.install_listener("numba:compile", Watcher()):
        yield
