"""What a saved thing is made of: JSON settings and named arrays, checked as they are read."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ..base.arrays import Array


@dataclass
class Parts:
    """The readers here raise ``ValueError`` or ``KeyError``; ``storage.opened`` words them."""

    settings: dict[str, Any] = field(default_factory=dict)
    arrays: dict[str, Array] = field(default_factory=dict)

    def add(self, name: str, child: Parts) -> None:
        self.settings[name] = child.settings
        self.arrays.update({f"{name}.{key}": array for key, array in child.arrays.items()})

    def child(self, name: str) -> Parts:
        prefix = f"{name}."
        arrays = {k.removeprefix(prefix): v for k, v in self.arrays.items() if k.startswith(prefix)}
        return Parts(self.value(name, dict), arrays)

    def value(self, name: str, kind: type) -> Any:
        value = self.settings[name]
        if not isinstance(value, kind):
            raise ValueError(f"{name} should be of type {kind.__name__}")
        return value

    def number(self, name: str, low: float = -1e9, high: float = 1e9) -> float:
        value = float(self.settings[name])
        if not (math.isfinite(value) and low <= value <= high):
            raise ValueError(f"{name} should be from {low:g} to {high:g}")
        return value

    def array(self, name: str, dtype: DTypeLike, *shape: int | None) -> Array:
        """A finite array of this type and shape; ``None`` stands for any size."""
        array = self.arrays[name]
        fits = array.ndim == len(shape) and all(
            wanted in (None, size) for wanted, size in zip(shape, array.shape, strict=True)
        )
        if not fits or not np.issubdtype(array.dtype, dtype):
            raise ValueError(f"{name} has the wrong shape or type")
        if array.dtype.kind == "f" and not np.isfinite(array).all():
            raise ValueError(f"{name} holds values that are not numbers")
        return array

    def sorted_keys(self, name: str, dtype: DTypeLike) -> Array:
        keys = self.array(name, dtype, None)
        if np.any(keys[1:] <= keys[:-1]):
            raise ValueError(f"{name} are out of order")
        return keys

    def text(self, name: str) -> str:
        return self.array(name, np.uint8, None).tobytes().decode("utf-8", "surrogatepass")


def text_array(text: str) -> Array:
    """Long text, such as a vocabulary, as an array; ``Parts.text`` reads it back."""
    return np.frombuffer(text.encode("utf-8", "surrogatepass"), np.uint8)
