"""A parser that knows which options were typed, so that none is silently ignored."""

import argparse
from argparse import Namespace
from typing import Any


class UsageError(Exception):
    """Options that do not go together."""


class _Once(argparse.Action):
    def __call__(self, parser: Any, options: Any, value: Any, flag: str | None = None) -> None:
        if flag and self.dest in options.given:
            raise argparse.ArgumentError(self, f"{options.given[self.dest]} was already given")
        self.store(options, self.const if self.nargs == 0 else value, flag)

    def store(self, options: Namespace, value: Any, flag: str | None) -> None:
        setattr(options, self.dest, value)
        if flag:
            options.given = {**options.given, self.dest: flag}


class _Switch(_Once):
    def __init__(self, *, const: bool = True, default: Any = False, **rest: Any) -> None:
        super().__init__(nargs=0, const=const, default=default, **rest)


class _Repeated(_Once):
    def __call__(self, parser: Any, options: Any, value: Any, flag: str | None = None) -> None:
        earlier = getattr(options, self.dest) or []
        if isinstance(value, tuple) and value[0] in dict(earlier):  # NAME=VALUE
            raise argparse.ArgumentError(self, f"{value[0]} was already given")
        self.store(options, [*earlier, value], flag)


class Parser(argparse.ArgumentParser):
    """Its results have ``given``: the flag that was typed, for each option that was."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.set_defaults(given={})
        for name, action in ((None, _Once), ("store_true", _Switch), ("append", _Repeated)):
            self.register("action", name, action)


def refuse(options: Namespace, names: str, when: str) -> None:
    """Stop if any of the options in ``names`` was typed: it would have no effect."""
    for name in names.split():
        if name in options.given:
            raise UsageError(f"{options.given[name]} has no effect {when}.")
