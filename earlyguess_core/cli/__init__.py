"""The ``earlyguess`` command. Exit codes: 0 done, 1 bad input or a failed write, 2 bad usage."""

import errno
import io
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from ..errors import EarlyGuessError
from .arguments import check_shared, parser
from .terminal import say
from .usage import UsageError


def main(arguments: Sequence[str] | None = None) -> int:
    options = parser().parse_args(arguments)
    _prepare_output()
    module, _, function = options.handler.partition(":")
    try:
        check_shared(options)
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: say(f"Note: {message}")
            getattr(import_module(f"{__name__}.{module}"), function)(options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except (EarlyGuessError, UsageError, OSError, MemoryError) as error:
        _end_output()
        if _is_closed_pipe(error):  # as after `| head`
            return 141
        say(f"earlyguess: {_cause(error)}")
        return 2 if isinstance(error, UsageError) else 1
    return 0


def _prepare_output() -> None:
    out = sys.stdout
    if not isinstance(out, io.TextIOWrapper):
        return
    # Unbuffered, as under PYTHONUNBUFFERED, a write may take only part of its bytes and not fail.
    if isinstance(out.buffer, io.RawIOBase):
        sys.stdout = out = open(out.fileno(), "w", 1, out.encoding, closefd=False)  # noqa: SIM115
    out.reconfigure(errors="backslashreplace")  # a label may not fit the terminal's encoding


def _end_output() -> None:
    """Drop what cannot be written, or Python would try again on its way out."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _is_closed_pipe(error: Exception) -> bool:
    is_invalid = isinstance(error, OSError) and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and is_invalid)


def _cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return "There is not enough memory for this." if isinstance(error, MemoryError) else str(error)
