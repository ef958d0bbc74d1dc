"""The app in a real browser, beside the least that Streamlit can do; and its memory."""

import time
from typing import Any

import numpy as np
import psutil
from playwright.sync_api import expect

from earlyguess_core.papers.corpora import CORPORA
from earlyguess_ui.examples import EXAMPLES

from .common import report
from .serving import STREAMLIT, Server, chromium, serving, settled

# Resolves with the time from the next key to the first frame after the watched thing has changed.
_WATCH = """(node, changed) => { window.painted = new Promise((resolve) => {
  const read = () => eval(changed), before = read();
  addEventListener("keydown", () => {
    const start = performance.now();
    const check = () => read() === before ? requestAnimationFrame(check)
      : setTimeout(() => resolve(performance.now() - start));
    requestAnimationFrame(check);
  }, { once: true, capture: true });
}) }"""
_CHIPS = "node.getRootNode().querySelector('.chips').textContent"
_CHART = "JSON.stringify(document.querySelector('.js-plotly-plot')?.data?.map((s) => s.y))"
_FRAME_SECONDS = 1 / 60
_RUN_PAGES = ("Overview", "Curves", "Rules", "Upper_bound", "Calibration", "Texts", "Turns")


def _open(browser: Any, url: str) -> Any:
    page = browser.new_page(viewport={"width": 1200, "height": 1000})
    page.goto(url)
    settled(page)
    return page


def _delays(target: Any, keys: list[str], changed: str, pause: float) -> list[float]:
    target.focus()
    delays = []
    # Each wait ends at a frame. After a fixed pause, every key would meet the same part of one,
    # and a millisecond either way would move the median by a whole frame.
    for key, part in zip(keys, np.linspace(0, 1, len(keys), endpoint=False), strict=True):
        time.sleep(pause + part * _FRAME_SECONDS)
        target.evaluate(_WATCH, changed)
        target.page.keyboard.press(key)
        delays.append(target.page.evaluate("window.painted"))
    target.page.close()
    return delays


def key_to_paint(browser: Any, url: str) -> list[float]:
    box = _open(browser, url).get_by_test_id("eg-input")
    box.fill(" ".join(" ".join(example.text for example in EXAMPLES["swiss"]).split()[:40]))
    time.sleep(1)
    return _delays(box, (list("chli") + ["Backspace"] * 4) * 3, _CHIPS, 0.12)


def control_to_chart(browser: Any, url: str) -> list[float]:
    page = _open(browser, url)
    page.locator(".js-plotly-plot .scatterlayer path").first.wait_for(state="attached")
    time.sleep(1.5)
    return _delays(page.get_by_role("slider").first, ["ArrowRight"] * 9, _CHART, 0.5)


def charts(browser: Any, app: Server) -> None:
    names = _RUN_PAGES[1:5]
    with serving([*STREAMLIT, "benchmarks/peer_apps/chart.py"]) as peer:
        urls = [peer.url, *(f"{app.url}/{name}?corpus=aoc" for name in names)]
        rounds = [[control_to_chart(browser, url) for url in urls] for _ in range(3)]
    trivial, *times = np.median(rounds, axis=(0, 2))
    rows = zip(names, times, strict=True)
    report(
        "Slider to chart, on AOC, the largest run",
        [{"page": name, "ms": ms, "ratio": ms / trivial} for name, ms in rows],
    )


def resident(server: Server) -> float:
    return float(psutil.Process(server.process.pid).memory_info().rss / 1e6)


def use_every_guesser(browser: Any, app: Server) -> None:
    with _open(browser, app.url) as page:
        for name, examples in EXAMPLES.items():
            page.goto(f"{app.url}/?family={name}")
            for example in examples if name == "any" else examples[:1]:
                page.get_by_test_id("eg-input").fill(example.text)
                expect(page.get_by_test_id("eg-word")).to_have_text(
                    example.text.split(), timeout=120_000
                )
        page.goto(f"{app.url}/Conversation")
        page.get_by_test_id("eg-input").fill(EXAMPLES["any"][0].text)
        page.get_by_test_id("eg-turn").first.wait_for(timeout=120_000)


def open_every_page(browser: Any, app: Server) -> None:
    pages = [f"{name}?corpus={corpus}" for corpus in CORPORA for name in (*_RUN_PAGES, "N-grams")]
    with _open(browser, app.url) as page:
        for address in (*pages, "Surprise_dialect", "Your_data"):
            page.goto(f"{app.url}/{address}")
            settled(page)


def main(browser: Any, app: Server) -> None:
    use_every_guesser(browser, app)
    memory = [{"after": "every guesser", "MB": resident(app)}]

    with serving([*STREAMLIT, "benchmarks/peer_apps/echo.py"]) as peer:
        rounds = [[key_to_paint(browser, each.url) for each in (peer, app)] for _ in range(3)]
    bare, ours = np.percentile(rounds, [50, 95], axis=(0, 2)).T
    report(
        "Key to paint under any, with the map, 40 words",
        [{"ms": ours[0], "p95": ours[1], "echo ms": bare[0], "ratio": ours[0] / bare[0]}],
    )

    charts(browser, app)
    open_every_page(browser, app)
    report(
        "Resident memory",
        [*memory, {"after": "every page for every corpus too", "MB": resident(app)}],
    )


if __name__ == "__main__":
    with chromium() as running, serving() as server:
        main(running, server)
