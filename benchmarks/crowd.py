"""Visitors typing five keys a second over Streamlit's websocket, on loopback."""

import asyncio
import itertools
import json
import tempfile
import threading
import time
from contextlib import suppress
from typing import Any

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from earlyguess_core import load
from earlyguess_core.papers import corpora
from earlyguess_core.tables import as_file
from earlyguess_ui.examples import EXAMPLES
from earlyguess_ui.limits import HOSTED

from .common import report
from .pages import open_every_page, use_every_guesser
from .serving import Server, chromium, serving, settled

_KEYS, _PAUSE = 50, 0.2


async def _next_view(socket: Any) -> tuple[ForwardMsg, dict[str, Any]]:
    while True:
        message = ForwardMsg.FromString(await socket.recv())
        if message.delta.new_element.bidi_component.component_name == "typing_wire":
            return message, json.loads(message.delta.new_element.bidi_component.json)[0]


async def _visitor(
    server: Server, number: int, together: asyncio.Barrier
) -> tuple[list[float], int, int]:
    """Each key's delay until an answer that includes it; how many keys were lost, and crossed."""
    text = f"gast{number} " + EXAMPLES["gdi"][number % 4].text
    async with connect(f"ws://localhost:{server.port}/_stcore/stream", max_size=None) as socket:
        await socket.send(BackMsg(rerun_script={"query_string": ""}).SerializeToString())
        first, _ = await _next_view(socket)
        await together.wait()
        await asyncio.sleep(1 + number * 0.618 % 1 * _PAUSE)
        sent: list[float] = []

        async def type_keys() -> None:
            for key in range(1, _KEYS + 1):
                message = BackMsg(rerun_script={"fragment_id": first.delta.fragment_id})
                typed = {
                    "text": text[:key],
                    "settled": text.rfind(" ", 0, key) + 1,
                    "serial": str(key),
                }
                widget = first.delta.new_element.bidi_component.id
                message.rerun_script.widget_states.widgets.add(
                    id=widget, json_value=json.dumps({"typed": typed})
                )
                sent.append(time.perf_counter())
                await socket.send(message.SerializeToString())
                await asyncio.sleep(_PAUSE)

        typing, crossed = asyncio.create_task(type_keys()), 0
        delays: list[float] = []
        with suppress(TimeoutError):
            while len(delays) < _KEYS:
                _, view = await asyncio.wait_for(_next_view(socket), 20)
                key = int(view["serial"] or 0)
                crossed += view["words"] != text[:key].split()
                delays += [time.perf_counter() - at for at in sent[len(delays) : key]]
        await typing
    return delays, _KEYS - len(delays), crossed


async def _crowd(server: Server, count: int) -> dict[str, float]:
    together = asyncio.Barrier(count)
    found = await asyncio.gather(*(_visitor(server, number, together) for number in range(count)))
    delays, lost, crossed = zip(*found, strict=True)
    median, p95 = np.percentile(np.concatenate(delays), [50, 95]) * 1000
    return {
        "visitors": count,
        "median ms": median,
        "p95 ms": p95,
        "lost": sum(lost),
        "crossed": sum(crossed),
    }


def _upload_at_the_limit() -> bytes:
    rows = list(zip(*corpora.read("dsl", "train"), strict=True))
    sizes = np.cumsum([len(text.encode()) + 10 for text, _ in rows])
    return as_file(["text", "label"], rows[: int(np.searchsorted(sizes, HOSTED.text_bytes))])


def _fill_shelves(server: Server, browser: Any) -> int:
    """Other visitors each open a guesser and type into it, until one is refused. How many fit?"""
    file = {"name": "saved.zip", "mimeType": "application/zip", "buffer": load("en").to_bytes()}
    for held in itertools.count():
        with browser.new_page() as page:
            page.goto(f"{server.url}/Your_data")
            page.get_by_role("tab", name="Open a saved guesser").click()
            settled(page)
            page.locator("input[type=file]").last.set_input_files(file)
            opened = page.get_by_role("button", name="Try it")
            opened.or_(page.get_by_text("as it has room for")).wait_for()
            if not opened.count():
                return held
            opened.click()
            page.get_by_test_id("eg-input").fill(EXAMPLES["en"][0].text)
            page.get_by_test_id("eg-word").first.wait_for()


def _together(app: psutil.Process) -> int:
    """The resident bytes of the app and its children, with the libraries that they share once."""
    sizes = [each.memory_info() for each in (app, *app.children())]
    return int(sum(size.rss - size.shared for size in sizes) + max(size.shared for size in sizes))


def _with_training(server: Server, browser: Any, count: int, is_full: bool) -> dict[str, float]:
    use_every_guesser(browser, server)
    open_every_page(browser, server)
    page = browser.new_page()
    page.goto(f"{server.url}/Your_data")
    settled(page)
    file = {"name": "upload.csv", "mimeType": "text/csv", "buffer": _upload_at_the_limit()}
    page.locator("input[type=file]").first.set_input_files(file)
    row: dict[str, float] = {}
    typists = threading.Thread(target=lambda: row.update(asyncio.run(_crowd(server, count))))
    page.get_by_role("button", name="Train on").click()
    page.get_by_role("button", name="Cancel").wait_for()
    top = psutil.Process(server.process.pid)
    for child in (children := top.children()):
        child.suspend()  # the job keeps its place while the rest of the room is taken
    row["guessers held"] = _fill_shelves(server, browser) if is_full else 0
    for child in children:
        child.resume()
    typists.start()
    peak, start = 0, time.perf_counter()
    while not page.get_by_text("is ready").count() and time.perf_counter() - start < 300:
        for _ in range(10):
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, _together(top))
            time.sleep(0.05)
    took = time.perf_counter() - start
    typists.join()
    return row | {"training s": took, "peak MB": peak / 1e6}


if __name__ == "__main__":
    with serving() as app:
        asyncio.run(_crowd(app, 1))
        rows = [asyncio.run(_crowd(app, count)) for count in (1, 10, 40)]
        report("Typing", [row | {"p95 ratio": row["p95 ms"] / rows[0]["p95 ms"]} for row in rows])
    rows = []
    with tempfile.TemporaryDirectory() as cache:
        for case in ("nothing compiled", "compiled", "full shelves"):
            with serving(environment={"NUMBA_CACHE_DIR": cache}) as app, chromium() as running:
                found = _with_training(app, running, 10, is_full=case == "full shelves")
            rows.append({"case": case, **found})
    report("Typing during one training at the hosted limit, after every guesser and page", rows)
