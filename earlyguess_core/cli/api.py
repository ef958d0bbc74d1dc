"""``earlyguess serve``: its options, and its start."""

import math
import re
from argparse import ArgumentTypeError, Namespace
from pathlib import Path

from ..service.settings import Settings
from .terminal import say
from .usage import Parser, UsageError
lazy from ..service.running import run
lazy from .saved import check_model


def _origin(text: str) -> str:
    origin = text.lower().removesuffix("/")
    if not re.fullmatch(r"\*|null|[\w+.-]+://[^/*\s]+", origin):
        raise ArgumentTypeError(f"write an origin such as http://localhost:3000, not {text!r}")
    return origin


def add_options(command: Parser) -> None:
    add, usual = command.add_argument, Settings()
    about = "a shipped guesser, a folder or a zip; may be repeated (default: the shipped ones)"
    add("--model", "-m", action="append", default=[], help=about)
    add("--port", type=int, default=8000, help="default: %(default)s; 0 is any free one")
    add("--address", "--host", default=usual.address, help="where to listen (%(default)s)")
    add("--workers", type=int, default=1, metavar="N", help="processes (%(default)s)")
    about = "a name that clients reach the service by, or *; may be repeated"
    add("--allow-host", action="append", default=[], metavar="NAME", help=about)
    about = "a site whose pages may call the service, or *; may be repeated"
    add("--allow-origin", action="append", type=_origin, default=[], metavar="URL", help=about)
    about = "open at once in each worker (%(default)s)"
    add("--max-streams", type=int, default=usual.max_streams, metavar="N", help=about)
    about = "drop a stream or a socket that is silent for so long (%(default)s)"
    add("--idle-seconds", type=float, default=usual.idle_seconds, metavar="N", help=about)


def _models(sources: list[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for source in sources:
        check_model(source)
        name = Path(source).absolute().name.removesuffix(".zip")
        if name in found:
            raise UsageError(f"Two of --model would be served as {name}. Rename one.")
        found[name] = source
    return found


def serve(options: Namespace) -> None:
    for name in ("workers", "max_streams", "idle_seconds"):
        if not 0 < getattr(options, name) < math.inf:
            raise UsageError(f"{options.given[name]} must be a number above 0.")
    settings = Settings(
        models=_models(options.model),
        address=options.address,
        hosts=tuple(options.allow_host),
        origins=tuple(options.allow_origin),
        max_streams=options.max_streams,
        idle_seconds=options.idle_seconds,
    )
    run(settings, options.port, options.workers, lambda url: say(f"Serving on {url}"))
