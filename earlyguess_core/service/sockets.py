"""``WS /v1/stream``: one socket, from its opening to its close."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress

from starlette import status
from starlette.websockets import WebSocket, WebSocketDisconnect

from ..errors import EarlyGuessError
from .messages import Refusal, failure, from_query
from .models import Models
from .plans import Plans
from .settings import SOCKETS, Settings
from .streams import Shared, Streams

_TURN_SECONDS = 0.002  # that a socket with many messages waiting may keep the others waiting
_CLOSING_SECONDS = 5
_WAITING_ANSWERS = 100
_Outbox = asyncio.Queue[str]


@asynccontextmanager
async def _outbox(socket: WebSocket) -> AsyncIterator[_Outbox]:
    """Answers leave together, once no message is waiting. A client that has to be woken for each
    one costs more than the guessing does."""
    answers = _Outbox(_WAITING_ANSWERS)

    async def send_all() -> None:
        while True:
            answer = await answers.get()
            with suppress(WebSocketDisconnect, RuntimeError):  # the reader will hear of it too
                await socket.send_text(answer)

    sender = asyncio.create_task(send_all())
    try:
        yield answers
    finally:
        sender.cancel()


class Sockets:
    def __init__(self, settings: Settings, models: Models) -> None:
        self._models, self._shared = models, Shared(settings, Plans(models))
        self._idle_seconds = settings.idle_seconds
        self._count = 0

    async def serve(self, socket: WebSocket) -> None:
        self._count += 1
        try:
            # Even one that will be refused: a browser cannot read why a handshake failed.
            with suppress(WebSocketDisconnect, TimeoutError):
                await socket.accept()
                await self._serve(socket)
        finally:
            self._count -= 1

    async def _serve(self, socket: WebSocket) -> None:
        try:
            with closing(await self._streams(socket)) as streams:
                async with _outbox(socket) as outbox:
                    await self._answer(socket, streams, outbox)
        except EarlyGuessError as error:
            await socket.send_text(failure(error, id=None))
            is_full = isinstance(error, Refusal) and error.status == 503
            await socket.close(
                status.WS_1013_TRY_AGAIN_LATER if is_full else status.WS_1008_POLICY_VIOLATION
            )
        except TimeoutError:
            async with asyncio.timeout(_CLOSING_SECONDS):  # the client may have stopped reading
                reason = f"Idle for {self._idle_seconds:g} seconds."
                await socket.close(status.WS_1001_GOING_AWAY, reason)

    async def _streams(self, socket: WebSocket) -> Streams:
        if self._count > SOCKETS:
            raise Refusal(503, f"The limit of {SOCKETS:,} sockets is reached.")
        asked, options = from_query(socket.query_params.multi_items())
        model = self._models.name(asked)
        return Streams(self._shared, model, await self._shared.plan(model, options))

    async def _answer(self, socket: WebSocket, streams: Streams, outbox: _Outbox) -> None:
        clock = asyncio.get_running_loop().time
        # A timer for each message would cost as much as its answer, so idleness goes in ticks.
        tick = min(1, self._idle_seconds / 10)
        last_turn = last_tick = clock()
        async with asyncio.timeout(self._idle_seconds + tick) as idle:
            while (event := await socket.receive())["type"] == "websocket.receive":
                now = clock()
                if now - last_tick > tick:
                    last_tick = now
                    idle.reschedule(now + self._idle_seconds + tick)
                    streams.drop_idle(now)
                answer = await streams.answer(event.get("text") or event.get("bytes") or "", now)
                await outbox.put(answer)
                if now - last_turn > _TURN_SECONDS:
                    await asyncio.sleep(0)
                    last_turn = clock()
