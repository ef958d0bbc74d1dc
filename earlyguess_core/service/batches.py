"""``POST /v1/guess``. All its work is done in threads, so that streams go on meanwhile."""

import asyncio
from concurrent.futures import Executor, ThreadPoolExecutor

import msgspec
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from ..rules.trace import UND
from .messages import Batch, Refusal, checked, options_in, parsed
from .models import Models
from .settings import BODY_BYTES, LONG_BYTES, LONG_REQUESTS, Settings

_SHORT_THREADS, _LONG_THREADS = 4, 1  # the second bounds the memory that answers take
_ROWS = 2_000  # written at a time: no other thread runs during one call of the encoder


class Batches:
    def __init__(self, settings: Settings, models: Models) -> None:
        self._models, self._seconds = models, settings.idle_seconds
        self._short, self._long = map(ThreadPoolExecutor, (_SHORT_THREADS, _LONG_THREADS))
        self._long_requests = 0

    async def serve(self, request: Request) -> Response:
        is_chunked = "transfer-encoding" in request.headers  # so its size is not known yet
        _check_size(size := int(request.headers.get("content-length", 0)))
        if size <= LONG_BYTES and not is_chunked:
            return await self._answer(request, self._short)
        if self._long_requests >= LONG_REQUESTS:
            raise Refusal(503, f"{LONG_REQUESTS} long requests are waiting already. Try again.")
        self._long_requests += 1
        try:
            return await self._answer(request, self._long)
        finally:
            self._long_requests -= 1

    async def _answer(self, request: Request, threads: Executor) -> Response:
        body = bytearray()
        try:
            async with asyncio.timeout(self._seconds):
                async for part in request.stream():
                    body += part
                    _check_size(len(body))
        except TimeoutError, ClientDisconnect:
            raise Refusal(408, f"The body did not arrive in {self._seconds:g} seconds.") from None
        found = asyncio.get_running_loop().run_in_executor(threads, self._guesses, bytes(body))
        return Response(await found, media_type="application/json")

    def _guesses(self, body: bytes) -> bytes:
        batch = checked(parsed(body), Batch)
        options = options_in(batch)
        guesser = self._models.guesser(batch.model, options.pop("expecting", None))
        columns = guesser.answers([text or "" for text in batch.texts], **options)
        labels, parts = [*guesser.labels, UND], []
        for start in range(0, len(batch.texts), _ROWS):
            some = {name: each[start : start + _ROWS].tolist() for name, each in columns.items()}
            some["label"] = [labels[column] for column in some["label"]]
            rows = [dict(zip(some, row, strict=True)) for row in zip(*some.values(), strict=True)]
            parts.append(msgspec.json.encode(rows)[1:-1])  # it writes NaN as null
        return b'{"guesses":[%b]}' % b",".join(parts)


def _check_size(size: int) -> None:
    if size > BODY_BYTES:
        raise Refusal(413, f"A request may have {BODY_BYTES:,} bytes. Send it in parts.")
