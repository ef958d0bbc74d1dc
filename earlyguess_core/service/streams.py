"""The open streams of one socket, and the answer to each of its messages."""

import asyncio
import json
import logging
import time
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

import msgspec
from msgspec import UNSET

from ..errors import EarlyGuessError
from ..guesser.follower import Follower
from ..guesser.stream import Stream
from .messages import OPTION_NAMES, Id, Message, checked, failure, options_in, parsed
from .plans import Plan, Plans
from .settings import MESSAGE_CHARACTERS, Settings

# A thread costs several times what a compiled push does, so such a push is made without one.
# Uncompiled, one word takes about a millisecond; compiled, this many characters take less.
_QUICK_SECONDS, _QUICK_CHARACTERS = 0.0003, 1_000
_THREADS = 8


@dataclass
class Shared:
    """What all the sockets of a worker have in common."""

    settings: Settings
    plans: Plans
    streams: int = 0
    # Streams that were dropped, so that their next words do not silently start another.
    dropped: OrderedDict[tuple[object, Id], bool] = field(default_factory=OrderedDict)
    threads: ThreadPoolExecutor = field(default_factory=lambda: ThreadPoolExecutor(_THREADS))

    async def in_thread[Result](self, work: Callable[..., Result], *arguments: Any) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self.threads, work, *arguments)

    async def plan(self, model: str, options: dict[str, Any]) -> Plan:
        known = self.plans.known(model, options)
        return known or await self.in_thread(self.plans.make, model, options)


@dataclass(slots=True)
class _Open:
    id: msgspec.Raw  # as JSON
    plan: Plan
    stream: Stream | Follower
    heard: float = 0

    def answer(self, message: Message) -> str:
        if message.partial is UNSET:
            return self.plan.push(self.id, self.stream, message.text or "")
        return self.plan.push(self.id, self.stream.copy(), message.partial)

    def timed_answer(self, message: Message) -> str:
        # A decided stream reads nothing, so its speed says nothing of the others'.
        reads = not (isinstance(self.stream, Stream) and self.stream.decided)
        started = time.perf_counter()
        answer = self.answer(message)
        if reads and self.plan.can_be_quick and time.perf_counter() - started < _QUICK_SECONDS:
            self.plan.is_quick = True
        return answer


class Streams:
    """``plan`` has the socket's options. A stream's first message may add its own."""

    def __init__(self, shared: Shared, model: str, plan: Plan) -> None:
        self._shared, self._model, self._plan = shared, model, plan
        self._open: dict[Id, _Open] = {}
        self._key = object()

    async def answer(self, raw: str | bytes, now: float) -> str:
        """A refused message changes no stream."""
        sent = None
        try:
            sent = parsed(raw)
            if len(raw) > MESSAGE_CHARACTERS:
                raise EarlyGuessError(
                    f"A message may have {MESSAGE_CHARACTERS:,} characters. Send it in parts."
                )
            message = checked(sent, Message)
            own = {} if OPTION_NAMES.isdisjoint(sent) else options_in(message)
            if (found := self._open.get(message.id)) is None:
                found = await self._start(message, own)
            elif own and found.plan.options | own != found.plan.options:
                raise EarlyGuessError("A stream keeps the options of its first message.")
            found.heard = now
            if message.end:
                self._forget(message.id)
            if found.plan.is_quick and len(raw) <= _QUICK_CHARACTERS:
                return found.answer(message)
            return await self._shared.in_thread(found.timed_answer, message)
        except EarlyGuessError as error:
            return failure(error, id=_id_in(sent))
        except Exception:  # the socket's other streams go on
            logging.getLogger(__name__).exception("A message could not be answered.")
            return failure("The service failed on this message.", id=_id_in(sent))

    async def _start(self, message: Message, own: dict[str, Any]) -> _Open:
        shared, settings = self._shared, self._shared.settings
        plan = await shared.plan(self._model, self._plan.options | own) if own else self._plan
        if shared.dropped.pop((self._key, message.id), False):
            raise EarlyGuessError(
                f"This stream was dropped after {settings.idle_seconds:g} idle seconds. "
                "Its next message starts a new one."
            )
        if shared.streams >= settings.max_streams:
            raise EarlyGuessError(
                f'The limit of {settings.max_streams:,} open streams is reached. Send "end": true '
                "to those that are over."
            )
        shared.streams += 1
        found = _Open(msgspec.Raw(json.dumps(message.id)), plan, plan.blank.copy())
        return self._open.setdefault(message.id, found)

    def _forget(self, name: Id) -> None:
        del self._open[name]
        self._shared.streams -= 1

    def drop_idle(self, now: float) -> None:
        dropped, settings = self._shared.dropped, self._shared.settings
        since = now - settings.idle_seconds
        for name in [name for name, found in self._open.items() if found.heard < since]:
            self._forget(name)
            dropped[self._key, name] = True
            if len(dropped) > settings.max_streams:
                dropped.popitem(last=False)

    def close(self) -> None:
        self._shared.streams -= len(self._open)
        self._open.clear()


def _id_in(sent: Any) -> Id | None:
    name = sent.get("id") if isinstance(sent, dict) else None
    return name if isinstance(name, str | int) else None
