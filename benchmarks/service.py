"""The service beside a bare echo on the same server: ``python -m benchmarks.service``."""

import argparse
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import psutil
from starlette.applications import Starlette
from starlette.websockets import WebSocket
from websockets.sync.client import ClientConnection, connect

import earlyguess_core as eg
from earlyguess_core.papers import corpora
from earlyguess_core.service.app import create_app
from earlyguess_core.service.running import run
from earlyguess_core.service.settings import Settings

from .common import fresh_texts, report, seconds, timed

_WINDOW = 200  # messages in flight; few enough for the sockets' buffers


class Service(NamedTuple):
    port: int
    process: psutil.Process
    log: Path

    def socket(self, path: str, **options: Any) -> ClientConnection:
        url = f"ws://127.0.0.1:{self.port}{path}"
        return connect(url, proxy=None, open_timeout=120, max_queue=None, **options)

    def ask(self, path: str, body: Any = None, **headers: str) -> tuple[int, Any]:
        connection = HTTPConnection("127.0.0.1", self.port, timeout=300)
        try:
            body = json.dumps(body) if isinstance(body, dict) else body
            connection.request("GET" if body is None else "POST", path, body, headers)
            response = connection.getresponse()
            return response.status, json.load(response)
        finally:
            connection.close()


@contextmanager
def started(command: Sequence[str], **options: Any) -> Iterator[Service]:
    """A server that says its URL. It is stopped with all that it started."""
    with tempfile.NamedTemporaryFile() as file:
        log = Path(file.name)
        child = subprocess.Popen(command, stderr=file, start_new_session=True, **options)
        try:
            deadline = time.monotonic() + 120
            while not (found := re.search(r"http://127.0.0.1:(\d+)\n", log.read_text())):
                if child.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"The service did not start: {log.read_text()}")
                time.sleep(0.05)
            yield Service(int(found[1]), psutil.Process(child.pid), log)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)
            child.wait()


def exchange(socket: ClientConnection, messages: Iterable[str], window: int = _WINDOW) -> list[str]:
    answers: list[Any] = []
    waiting = iter(messages)
    while batch := list(islice(waiting, window)):
        for message in batch:
            socket.send(message)
        answers += [socket.recv(300) for _ in batch]
    return answers


async def _echo(socket: WebSocket) -> None:
    await socket.accept()
    async for text in socket.iter_text():
        await socket.send_text(text)


def _with_echo(settings: Settings) -> Starlette:
    app = create_app(settings)
    app.router.add_websocket_route("/echo", _echo)
    return app


def _word_by_word(texts: Sequence[str]) -> list[str]:
    return [
        json.dumps({"id": number, "text": word, "end": place == len(words)})
        for number, words in enumerate(map(str.split, texts))
        for place, word in enumerate(words, 1)
    ]


def _rates(service: Service, messages: list[str]) -> None:
    """The client is Python too and may be the slower end, so the server's own time is given."""
    paths = {
        "echo": "/echo",
        "gdi": "/v1/stream?model=gdi",
        "gdi, follow": "/v1/stream?model=gdi&follow=true",
    }
    if "any" in {model["name"] for model in service.ask("/v1/models")[1]["models"]}:
        paths["any"] = "/v1/stream?model=any"
    rows = []
    for window in (1, _WINDOW):
        taken: dict[str, list[tuple[float, float]]] = {name: [] for name in paths}
        for _ in range(3):
            for name, path in paths.items():
                with service.socket(path) as socket:
                    exchange(socket, messages[:100])
                with service.socket(path) as socket:
                    before = sum(service.process.cpu_times()[:2])
                    wall = seconds(exchange, socket, messages, window)
                    taken[name].append((wall, sum(service.process.cpu_times()[:2]) - before))
        echo_wall, echo_cpu = np.median(taken["echo"], axis=0)
        for name, times in taken.items():
            wall, cpu = np.median(times, axis=0)
            rows.append(
                {
                    "in flight": window,
                    "route": name,
                    "messages/s": round(len(messages) / wall),
                    "of echo": echo_wall / wall,
                    "server µs": cpu / len(messages) * 1e6,
                    "of echo, by server time": echo_cpu / cpu,
                }
            )
    report("One word a message over one socket (floor 0.4 of echo, target 0.8)", rows)


def _open_streams(service: Service, texts: list[str]) -> None:
    guesser, rows = eg.load("gdi"), []
    streams = [guesser.stream(rule="full") for _ in texts]
    before = service.process.memory_info().rss
    with service.socket("/v1/stream?model=gdi&rule=full") as socket:
        for turn in range(4):
            said = texts[turn:] + texts[:turn]
            sent = (json.dumps({"id": number, "text": text}) for number, text in enumerate(said))
            wrong = sum(
                json.loads(answer) != {"id": number, **streams[number].push(said[number])._asdict()}
                for number, answer in enumerate(exchange(socket, sent))
            )
            grown = (service.process.memory_info().rss - before) / 1e6
            rows.append(
                {"streams": len(texts), "texts each": turn + 1, "wrong": wrong, "MB": grown}
            )
    report("Open streams (floor 1,000, target 20,000)", rows)


def _delays(service: Service, texts: list[str], messages: list[str]) -> None:
    body, rows = json.dumps({"model": "gdi", "texts": texts, "probabilities": True}), []
    service.ask("/v1/guess", body)
    others = {
        "nothing": lambda: time.sleep(0.5),
        f"{len(texts):,} texts, 3 times": lambda: [
            service.ask("/v1/guess", body) for _ in range(3)
        ],
    }
    with service.socket("/v1/stream?model=gdi") as socket, ThreadPoolExecutor(1) as thread:
        for name, work in others.items():
            other, delays = thread.submit(timed, work), []
            while not other.done():
                delays.append(seconds(exchange, socket, [messages[len(delays) % len(messages)]]))
            median, worst = np.percentile(delays, [50, 100]) * 1000
            took = other.result()[1]
            rows.append({"meanwhile": name, "its s": took, "median ms": median, "worst ms": worst})
    report("A stream's delay", rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--texts", type=int, default=1_000, help="to send word by word")
    parser.add_argument("--streams", type=int, default=20_000)
    parser.add_argument("--server", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.server:
        run(Settings(), 0, 1, lambda url: print(url, file=sys.stderr, flush=True), _with_echo)
        return
    texts = fresh_texts(corpora.read("gdi", "test").texts, options.streams, seed=0)
    messages = _word_by_word(texts[: options.texts])
    with started([sys.executable, "-m", "benchmarks.service", "--server"]) as service:
        service.ask("/health")
        while any(child.status() != psutil.STATUS_ZOMBIE for child in service.process.children()):
            time.sleep(1)  # it is compiling
        _rates(service, messages)
        _open_streams(service, texts)
        _delays(service, texts, messages)


if __name__ == "__main__":
    main()
