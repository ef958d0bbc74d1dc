"""Keeps out web pages of other sites, which a browser would let reach a local port."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from .messages import failure
from .settings import Settings

_LOCAL = ("localhost", "127.0.0.1", "::1")


def host_name(host: str) -> str:
    """
    >>> host_name("LocalHost:8000"), host_name("[::1]:80"), host_name("[")
    ('localhost', '::1', '')
    """
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._origins = app, settings.origins
        self._hosts = {*_LOCAL, settings.address.lower(), *map(host_name, settings.hosts)}
        # Only a name can be pointed at us by another site, and health checks come by address.
        self._takes_addresses = settings.address not in _LOCAL

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] != "lifespan" and (cause := self.objection(Headers(scope=scope))):
            app = Response(failure(cause), 403, media_type="application/json")
        await app(scope, receive, send)

    def objection(self, headers: Headers) -> str | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        name = host_name(host)
        if self._hosts.isdisjoint(("*", name)) and not (
            self._takes_addresses and _is_address(name)
        ):
            return f"The Host {name!r} is not allowed. Start the service with --allow-host."
        allowed = (None, f"http://{host}", f"https://{host}", *self._origins)
        if origin not in allowed and "*" not in self._origins:
            return f"The Origin {origin!r} is not allowed. Start the service with --allow-origin."
        return None
