"""How long work reports on itself."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Told what is being done, and the share of it that is done."""


def quiet(message: str, done: float) -> None:
    """The progress callback that shows nothing."""
