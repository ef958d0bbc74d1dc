"""The service on uvicorn, in one process or several."""

import logging
import socket
import sys
import traceback
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from starlette.types import ASGIApp
from uvicorn import Config, Server
from uvicorn.supervisors import Multiprocess

from ..base.collector import spare_what_is_loaded
from ..errors import EarlyGuessError
from ..guesser.warming import compile_in_background
from .app import create_app
from .settings import CONNECTIONS, FRAME_BYTES, Settings

# A stream's answer waits this long for a busy thread, several times over. Python's own is 5 ms.
_SWITCH_SECONDS = 0.0005


class Discreet(logging.Formatter):
    """An exception's message may quote a client's text, so only its type and place are logged."""

    def formatException(self, caught: Any) -> str:
        kind, _, frames = caught
        return "".join([*traceback.format_tb(frames), kind.__name__])


_LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"discreet": {"()": Discreet}},
    "handlers": {"errors": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["errors"], "level": "WARNING"},
}


def _configured(factory: Callable[[], ASGIApp], workers: int) -> Config:
    return Config(
        factory,
        factory=True,
        workers=workers,
        log_config=_LOGGING,
        access_log=False,
        ws="websockets-sansio",
        ws_max_size=FRAME_BYTES,
        ws_per_message_deflate=False,  # messages are too short to gain from it
        limit_concurrency=CONNECTIONS,
        timeout_graceful_shutdown=10,
        timeout_worker_healthcheck=60,  # a worker's imports are slow on a busy machine
    )


def _listening(address: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in address else socket.AF_INET
        bound = socket.create_server((address, port), family=family)
    except (OSError, OverflowError) as error:
        raise EarlyGuessError(f"Cannot listen on {address}, port {port}: {error}") from None
    # asyncio sends small messages at once only on a socket that says it is TCP.
    return socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP, bound.detach())


def _worker(make: Callable[[], ASGIApp]) -> ASGIApp:
    compile_in_background()
    sys.setswitchinterval(_SWITCH_SECONDS)
    app = make()
    spare_what_is_loaded()  # or a burst of messages would set off a search of it all
    return app


def run(
    settings: Settings,
    port: int,
    workers: int,
    announce: Callable[[str], None],
    create: Callable[[Settings], ASGIApp] = create_app,
) -> None:
    """Serve until a signal comes. ``announce`` gets the URL, once connections are taken."""
    make: Callable[[], ASGIApp] = partial(create, settings)
    if workers == 1:
        make = cache(make)
    make()  # even with several workers, so that a guesser that does not open is one error
    with _listening(settings.address, port) as listener:
        host = f"[{settings.address}]" if ":" in settings.address else settings.address
        announce(f"http://{host}:{listener.getsockname()[1]}")
        config = _configured(partial(_worker, make), workers)
        if workers == 1:
            Server(config).run([listener])
        else:
            Multiprocess(config, [listener]).run()
