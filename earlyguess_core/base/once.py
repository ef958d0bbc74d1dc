"""A cached property for objects that threads share."""

import threading
from collections.abc import Callable
from functools import cached_property
from typing import Any, Self, overload
from weakref import WeakValueDictionary


class computed_once[Value](cached_property[Value]):
    """Threads that ask one object together wait for one of them. Otherwise ten first visitors
    would each build a guesser's tables. Once the value is there, no lock is taken."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        super().__init__(compute)
        # Not on the objects, which could then not be copied. A lock goes with its last user.
        self._locks: WeakValueDictionary[int, threading.RLock] = WeakValueDictionary()
        self._guard = threading.Lock()

    @overload
    def __get__(self, instance: None, owner: type | None = None) -> Self: ...

    @overload
    def __get__(self, instance: object, owner: type | None = None) -> Value: ...

    def __get__(self, instance: object, owner: type | None = None) -> Self | Value:
        with self._guard:
            lock = self._locks.setdefault(id(instance), threading.RLock())
        with lock:
            return super().__get__(instance, owner)
