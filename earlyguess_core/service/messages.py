"""What a client may send. These classes both check a request and describe it in OpenAPI."""

import json
from typing import Annotated, Any

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from ..errors import EarlyGuessError
from .settings import ID_CHARACTERS, TEXTS

_ERROR_CHARACTERS = 500  # an error may quote what was sent
Id = Annotated[str, Meta(max_length=ID_CHARACTERS)] | int
Count = Annotated[int, Meta(ge=1)]


class Refusal(EarlyGuessError):
    """Bad input whose HTTP status is not 400."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class Options(Struct, forbid_unknown_fields=True):
    """The keywords of ``Guesser.guess``, and what to pass to ``expecting``."""

    rule: Annotated[str, Meta(max_length=200)] | None = None
    min_words: Count | None = None
    max_words: Count | None = None
    probabilities: bool | None = None
    coverage: float | None = None
    expecting: list[str] | dict[str, float] | None = None


class StreamOptions(Options):
    expected_words: Count | None = None
    follow: bool | None = None


class Batch(Options, kw_only=True):
    """Whole texts to guess. `model` may be left out if only one is served."""

    texts: Annotated[list[str | None], Meta(max_length=TEXTS)]
    model: str | None = None


class Message(StreamOptions, kw_only=True):
    """Whole words for a stream in `text`, or words that may still change in `partial`."""

    id: Id
    text: str | UnsetType = UNSET
    partial: str | UnsetType = UNSET
    end: bool = False

    def __post_init__(self) -> None:
        if self.partial is UNSET and self.text is UNSET and not self.end:
            raise ValueError('A message needs "text", "partial" or "end": true')
        if self.partial is not UNSET and (self.text is not UNSET or self.end):
            raise ValueError('Send "partial" by itself, with no "text" or "end"')


OPTION_NAMES = frozenset(StreamOptions.__struct_fields__)


def options_in(request: Options) -> dict[str, Any]:
    """Those that were given."""
    fields = msgspec.structs.asdict(request).items()
    return {name: value for name, value in fields if name in OPTION_NAMES and value is not None}


def parsed(raw: str | bytes) -> Any:
    try:
        try:
            return msgspec.json.decode(raw)
        except ValueError:  # Python's is slower, but takes the half emoji that ends a cut text
            return json.loads(raw)
    except (ValueError, RecursionError) as error:
        raise EarlyGuessError(f"This is not valid JSON: {error}.") from None


def checked[Kind](value: Any, kind: type[Kind], *, strict: bool = True) -> Kind:
    try:
        return msgspec.convert(value, kind, strict=strict)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise EarlyGuessError(f"{error}.") from None


def from_query(pairs: list[tuple[str, str]]) -> tuple[str | None, dict[str, Any]]:
    """A socket's model, and the options that its streams start from."""
    query: dict[str, Any] = dict(pairs)
    if len(query) < len(pairs):
        raise EarlyGuessError("Give each option once. A list has commas: expecting=BE,LU.")
    model = query.pop("model", None)
    if "expecting" in query:
        query["expecting"] = query["expecting"].split(",")
    return model, options_in(checked(query, StreamOptions, strict=False))


def failure(cause: object, **fields: Any) -> str:
    return json.dumps({**fields, "error": str(cause)[:_ERROR_CHARACTERS]})
