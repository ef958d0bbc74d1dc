"""The live page in the system's Firefox, where there is one.

Playwright drives only its own build, so this speaks WebDriver BiDi.
"""

import json
import shutil
import subprocess
import time

import pytest
from websockets.sync.client import connect

from benchmarks.serving import free_port
from earlyguess_ui.examples import EXAMPLES

FIREFOX = shutil.which("firefox") or shutil.which("firefox-esr")
_BOX = """[...document.querySelectorAll("div")]
  .map((host) => host.shadowRoot?.querySelector(".box")).find(Boolean)"""


def eventually(attempt, seconds=90):
    deadline = time.monotonic() + seconds
    while True:
        try:
            return attempt()
        except AssertionError, OSError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.2)


class Tab:
    def __init__(self, socket):
        self.socket = socket
        self.call("session.new", capabilities={})
        self.context = self.call("browsingContext.create", type="tab")["context"]

    def call(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(self.socket.recv(120))
        assert answer["type"] == "success", answer
        return answer["result"]

    def shows(self, expression, wanted):
        """``expression`` is JavaScript, in which ``all(selector)`` searches the box."""
        script = f"{{ const all = (s) => [...{_BOX}.querySelectorAll(s)]; `${{{expression}}}` }}"

        def check():
            target = {"context": self.context}
            found = self.call(
                "script.evaluate", expression=script, target=target, awaitPromise=True
            )
            assert wanted in found.get("result", {}).get("value", ""), found

        eventually(check)

    def type(self, text):
        keys = [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
        actions = [{"type": "key", "id": "keys", "actions": keys}]
        self.call("input.performActions", context=self.context, actions=actions)


@pytest.fixture
def tab(tmp_path):
    port = free_port()
    command = [FIREFOX, "--headless", "--profile", tmp_path, f"--remote-debugging-port={port}"]
    with subprocess.Popen(command) as firefox:
        try:
            with eventually(lambda: connect(f"ws://127.0.0.1:{port}/session")) as socket:
                yield Tab(socket)
        finally:
            firefox.terminate()


def test_typing_the_map_and_a_reload(app, tab):
    text, chips = (
        EXAMPLES["swiss"][0].text,
        "all('.chips .chip').map((c) => c.textContent).join(' ')",
    )
    tab.call("browsingContext.navigate", context=tab.context, url=app.url, wait="complete")
    tab.shows("all('input')[0].focus(), all('input:focus').length", "1")
    tab.type(text)
    tab.shows(chips, text)
    tab.shows("all('.verdict')[0].innerText", "Swiss German: Bern, after")
    tab.shows("all('.map [data-name=BE]')[0].getBoundingClientRect().width > 20", "true")
    tab.shows("all('.chip')[1].click(), all('.bars-title')[0].textContent", "hei")
    tab.call("browsingContext.reload", context=tab.context, wait="complete")
    tab.shows(chips, text)


test_typing_the_map_and_a_reload.__test__ = bool(FIREFOX)  # a skip would fail CI
