"""The routes."""

from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route, WebSocketRoute

from ..errors import EarlyGuessError
from .batches import Batches
from .description import Health, Listing, description
from .guard import Guard
from .messages import Refusal, failure
from .models import Models
from .settings import Settings
from .sockets import Sockets


def _fixed(path: str, content: Any) -> Route:
    async def endpoint(_: Request) -> Response:
        return JSONResponse(content)

    return Route(path, endpoint)


async def _refused(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        cause = failure(f"{error.detail}. GET /openapi.json has the routes.")
        return Response(cause, error.status_code, error.headers, "application/json")
    status = error.status if isinstance(error, Refusal) else 400
    return Response(failure(error), status, media_type="application/json")


def create_app(settings: Settings) -> Starlette:
    models = Models(settings.models)
    routes = [
        Route("/v1/guess", Batches(settings, models).serve, methods=["POST"]),
        WebSocketRoute("/v1/stream", Sockets(settings, models).serve),
        _fixed("/v1/models", Listing(models=list(models.listed.values()))),
        _fixed("/health", Health(status="ok")),
        _fixed("/openapi.json", description()),
    ]
    cors = Middleware(
        CORSMiddleware, settings.origins, allow_methods=["GET", "POST"], allow_headers=["*"]
    )
    return Starlette(
        routes=routes,
        middleware=[Middleware(Guard, settings), cors],
        exception_handlers={EarlyGuessError: _refused, HTTPException: _refused},
    )
