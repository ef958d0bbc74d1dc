"""The OpenAPI description, made from the classes that check the requests."""

from typing import Any, NotRequired, TypedDict

import msgspec

from .messages import Batch, Id, Message, StreamOptions
from .settings import BODY_BYTES


class Guess(TypedDict):
    """`probabilities` adds a field for each label, such as `p_BE`."""

    label: str
    confidence: float | None
    decided: bool
    words_read: int
    words_total: int
    candidates: NotRequired[list[str]]


class Guesses(TypedDict):
    guesses: list[Guess]


class StreamGuess(Guess):
    id: Id


class Speaker(TypedDict):
    """The answer under `follow`."""

    id: Id
    label: str
    confidence: float | None
    since: int
    noticed: int
    words_total: int


class Error(TypedDict):
    id: NotRequired[Id | None]
    error: str


class Model(TypedDict):
    name: str
    title: str
    labels: list[str]
    label_names: dict[str, str]
    promise: str | None


class Listing(TypedDict):
    models: list[Model]


class Health(TypedDict):
    status: str


_KINDS = (Batch, Message, StreamOptions, Guesses, StreamGuess, Speaker, Error, Listing, Health)
_PLACE = "#/components/schemas/{name}"
_GUESS_ERRORS = {
    "400": "Bad input",
    "404": "No such model",
    "408": "The body did not arrive in time",
    "413": f"More than {BODY_BYTES:,} bytes",
    "503": "Too many long requests are waiting",
}


def _schema(kind: type) -> dict[str, str]:
    return {"$ref": _PLACE.format(name=kind.__name__)}


def _json(about: str, kind: type) -> dict[str, Any]:
    return {"description": about, "content": {"application/json": {"schema": _schema(kind)}}}


def _operation(name: str, about: str, responses: dict[str, Any], **more: Any) -> dict[str, Any]:
    responses = responses | {"403": _json("A foreign Host or Origin", Error)}
    return {"operationId": name, "summary": about, "responses": responses, **more}


def description() -> dict[str, Any]:
    schemas = msgspec.json.schema_components(_KINDS, ref_template=_PLACE)[1]
    query = {"model": {"type": "string"}, **schemas.pop("StreamOptions")["properties"]}
    query["expecting"] = {"type": "array", "items": {"type": "string"}}
    errors = {code: _json(about, Error) for code, about in _GUESS_ERRORS.items()}
    guess = _operation(
        "guess",
        "Guess whole texts",
        {"200": _json("A guess for each text, in order", Guesses), **errors},
        requestBody={"required": True, **_json("The texts", Batch)},
    )
    stream = _operation(
        "stream",
        "A WebSocket that carries many streams",
        {"101": {"description": "Each Message gets a StreamGuess, a Speaker or an Error"}},
        parameters=[
            {"name": name, "in": "query", "explode": False, "schema": schema}
            for name, schema in query.items()
        ],
    )
    models = _operation("models", "List the guessers", {"200": _json("Those served", Listing)})
    health = _operation("health", "Check the service", {"200": _json("It is up", Health)})
    return {
        "openapi": "3.1.0",
        "info": {"title": "EarlyGuess", "version": "1"},
        "paths": {
            "/v1/guess": {"post": guess},
            "/v1/stream": {"get": stream},
            "/v1/models": {"get": models},
            "/health": {"get": health},
        },
        "components": {"schemas": schemas},
    }
