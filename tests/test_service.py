import asyncio
import json
import logging
import re
import shutil
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

import jsonschema
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

import earlyguess_core as eg
from benchmarks.service import exchange, started
from earlyguess_core.cli import main
from earlyguess_core.service import batches, guard, models, plans, running, settings, sockets
from earlyguess_core.service.app import create_app
from helpers import COMMAND, ENVIRONMENT, ROOT, SECOND, in_letters, made_up

TEXTS = made_up(40, seed=5)[0]
MANUAL = (ROOT / "docs" / "service.md").read_text("utf-8")
FRIEND = "http://localhost:3000"


@pytest.fixture(scope="module")
def saved(tmp_path_factory, toy, toy_any):
    folder = tmp_path_factory.mktemp("served")
    toy.save(folder / "toy")
    toy.save(folder / "unserved")
    toy_any.save(folder / "both.zip")
    return folder


def serving(folder, arguments):
    command = [*COMMAND, "serve", "--port", "0", *arguments.split()]
    return started(command, env=ENVIRONMENT, cwd=folder)


@pytest.fixture(scope="module")
def service(saved):
    allowed = f"--allow-origin {FRIEND}/ --allow-host Guess.Test"
    with serving(saved, f"-m toy -m both.zip -m gdi {allowed}") as running:
        yield running
        assert "service/" not in running.log.read_text()  # as in a traceback


def say(connection, *messages):
    raw = (each if isinstance(each, str | bytes) else json.dumps(each) for each in messages)
    return list(map(json.loads, exchange(connection, raw)))


def close_code(connection):
    with pytest.raises(ConnectionClosed) as closed:
        connection.recv(30)
    return closed.value.rcvd.code


def rows(guesser, texts, expecting=None, **options):
    guesser = guesser.expecting(expecting) if expecting else guesser
    found = guesser.guess(texts, **options).to_json(orient="records")
    return [
        {name: pytest.approx(value, abs=1e-4) for name, value in row.items()}
        for row in json.loads(found)
    ]


OPTIONS = [
    {},
    {"rule": "p4", "min_words": 2},
    {"max_words": 3, "probabilities": True, "coverage": 0.9},
    {"expecting": ["north", "west"]},
    {"expecting": {"north": 9, "south": 1}},
]


@pytest.mark.parametrize("options", OPTIONS)
def test_both_routes_answer_as_python_does(service, toy, options):
    texts = [*TEXTS, "", "\ud83d", "صباح الخير"]
    wanted = rows(toy, texts, **options)
    assert service.ask("/v1/guess", {"model": "toy", "texts": texts, **options}) == (
        200,
        {"guesses": wanted},
    )
    with service.socket("/v1/stream?model=toy") as connection:
        say(connection, *({"id": n, "text": "", **options} for n in range(len(texts))))
        for place in range(16):
            words = enumerate("".join(text.split()[place : place + 1]) for text in texts)
            say(connection, *({"id": n, "text": word} for n, word in words))
        last = say(connection, *({"id": n, "end": True} for n in range(len(texts))))
    assert [answer.pop("id") for answer in last] == list(range(len(texts))) and last == wanted


def test_batches_of_any_size(service, toy):
    assert service.ask("/v1/guess", {"model": "toy", "texts": []})[1] == {"guesses": []}
    texts = [*TEXTS * 110, None]
    assert service.ask("/v1/guess", {"model": "toy", "texts": texts})[1] == {
        "guesses": rows(toy, texts)
    }


def test_a_partial_replaces_the_last_and_an_end_frees_the_id(service, toy):
    with service.socket("/v1/stream?model=toy&rule=full") as connection:
        found = say(
            connection,
            {"id": "a", "text": "kaba"},
            {"id": "a", "partial": "lomao nurao"},
            {"id": "a", "partial": "lomek"},
            {"id": "a", "text": "sudish", "end": True},
            {"id": "a", "text": "nurao"},
        )
    texts = ["kaba", "kaba lomao nurao", "kaba lomek", "kaba sudish", "nurao"]
    assert {answer.pop("id") for answer in found} == {"a"}
    assert found == rows(toy, texts, rule="full")


def test_following_across_languages_and_options_in_the_url(service, toy_any):
    said, follower = [*TEXTS[:3], *in_letters(TEXTS[:6], SECOND)], toy_any.follow()
    with service.socket("/v1/stream?model=both&follow=true") as connection:
        for text, answer in zip(
            said, say(connection, *({"id": 1, "text": t} for t in said)), strict=True
        ):
            assert answer == pytest.approx({"id": 1, **follower.push(text)._asdict()}, abs=1e-4)
        assert "decided" in say(connection, {"id": 2, "text": "", "follow": False})[0]
    with service.socket("/v1/stream?model=toy&expecting=south,west&max_words=2") as connection:
        [answer] = say(connection, {"id": 1, "text": "kabek lomek nurek"})
    assert answer["label"] != "north" and answer["words_read"] <= 2


def test_a_thousand_streams_on_two_sockets_never_cross(service, toy):
    first, second = ([text.split()[place] for text in made_up(1000)[0]] for place in (0, 1))
    path = "/v1/stream?model=toy&rule=full"
    with service.socket(path) as one, service.socket(path) as other:
        for connection, texts in ((one, first), (other, second), (one, second)):
            found = say(connection, *({"id": n, "text": t} for n, t in enumerate(texts)))
    assert [answer.pop("id") for answer in found] == list(range(1000))
    assert found == rows(toy, map(" ".join, zip(first, second, strict=True)), rule="full")


@pytest.mark.parametrize(
    ("message", "name", "cause"),
    [
        ("hoi", None, "not valid JSON"),
        (b"\xff\x00\xfe", None, "not valid JSON"),
        pytest.param("[" * 50_000, None, "not valid JSON", id="deep"),
        ("[]", None, "Expected `object`"),
        ({"text": "hoi"}, None, "`id`"),
        ({"id": "a"}, "a", 'needs "text"'),
        ({"id": "a", "text": 3}, "a", "$.text"),
        ({"id": "a", "txet": "hoi"}, "a", "txet"),
        ({"id": "a", "text": "hoi", "partial": "du"}, "a", "by itself"),
        ({"id": "a", "text": "hoi", "rule": "full"}, "a", "first message"),
        ({"id": "a", "text": "hoi " * 30_000}, "a", "100,000 characters"),
        ({"id": "b", "text": "hoi", "rule": "p9"}, "b", "Unknown rule"),
        ({"id": "b", "text": "hoi", "coverage": 2}, "b", "coverage"),
        ({"id": "b", "text": "hoi", "expecting": ["\ud83d"]}, "b", "Unknown label"),
        ({"id": "b", "text": "hoi", "follow": True, "max_words": 2}, "b", "no effect"),
    ],
)
def test_a_bad_message_is_named_and_the_streams_go_on(service, message, name, cause):
    with service.socket("/v1/stream?model=toy") as connection:
        good = {"id": "a", "text": "kaba"}
        _, refused, after = say(connection, good, message, good)
    assert refused["id"] == name and cause in refused["error"] and after["words_total"] == 2


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ("{", 400, "not valid JSON"),
        ({"texts": []}, 400, "Say which model: toy, both, gdi"),
        ({"model": "toy", "texts": "hoi"}, 400, "$.texts"),
        ({"model": "toy", "texts": [], "min_words": True}, 400, "$.min_words"),
        ({"model": "toy", "texts": [], "rule": "p9"}, 400, "Unknown rule"),
        ({"model": "toy", "texts": [""] * 50_001}, 400, "50000"),
        ({"model": "unserved", "texts": []}, 404, "not served"),
        ({"model": "./toy", "texts": []}, 404, "not served"),
        ({"model": "ili", "texts": []}, 404, "not served"),
        (None, 405, "openapi.json"),
    ],
)
def test_a_bad_request_is_named(service, body, status, cause):
    code, answer = service.ask("/v1/guess", body)
    assert code == status and cause in answer["error"]


@pytest.mark.parametrize(
    ("query", "cause"),
    [("model=unserved", "not served"), ("model=toy&fast=1", "fast"), ("rule=a&rule=b", "once")],
)
def test_a_bad_url_closes_the_socket_with_its_cause(service, query, cause):
    with service.socket(f"/v1/stream?{query}") as connection:
        assert cause in json.loads(connection.recv(30))["error"] and close_code(connection) == 1008


def test_too_much_is_refused_unread(service):
    assert service.ask("/v1/guess", b"", **{"Content-Length": "5000001"})[0] == 413
    assert service.ask("/v1/guess", iter([b" " * 5_000_000, b" "]))[0] == 413
    with service.socket("/v1/stream?model=toy") as connection:
        connection.socket.sendall(b"\x81\xff" + (1_000_001).to_bytes(8) + b"mask")  # its header
        assert close_code(connection) == 1009


def test_foreign_pages_are_kept_out(service):
    own = f"http://127.0.0.1:{service.port}"
    for headers, status in (
        ({"Host": "elsewhere.test"}, 403),
        ({"Host": "192.0.2.1"}, 403),
        ({"Origin": "http://elsewhere.test"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": own}, 200),
        ({"Origin": FRIEND}, 200),
        ({"Host": "guess.test:443"}, 200),
        ({"Host": "[::1]:80"}, 200),
    ):
        assert service.ask("/health", **headers)[0] == status, headers
    with (
        pytest.raises(InvalidStatus, match="403"),
        service.socket("/v1/stream?model=toy", origin="http://elsewhere.test"),
    ):
        pass
    asking = HTTPConnection("127.0.0.1", service.port)
    preflight = {"Origin": FRIEND, "Access-Control-Request-Method": "POST"}
    asking.request("OPTIONS", "/v1/guess", headers=preflight)
    assert asking.getresponse().headers["Access-Control-Allow-Origin"] == FRIEND
    asking.close()
    listeners = [each for each in service.process.net_connections() if each.status == "LISTEN"]
    assert [each.laddr.ip for each in listeners] == ["127.0.0.1"]


def test_beyond_localhost_an_address_is_no_foreign_host():
    objection = guard.Guard(None, settings.Settings(address="0.0.0.0")).objection
    assert not objection({"host": "192.0.2.1:8000"}) and objection({"host": "elsewhere.test"})


def test_no_text_is_logged(service):
    service.ask("/v1/guess?secret", {"model": "secret", "texts": ["secret"]})
    with service.socket("/v1/stream?model=toy") as connection:
        say(connection, "secret", {"id": "secret", "text": "secret"})
        connection.send(b"secret\xff", text=True)
        assert close_code(connection) == 1007
    assert "secret" not in service.log.read_text()
    try:
        int(TEXTS[0])
    except ValueError:
        logged = running.Discreet().format(logging.makeLogRecord({"exc_info": sys.exc_info()}))
    assert "ValueError" in logged and TEXTS[0] not in logged


def test_the_description_fits_what_is_sent(service):
    described = service.ask("/openapi.json")[1]

    def check(value, name):
        jsonschema.validate(value, described | {"$ref": f"#/components/schemas/{name}"})

    assert set(described["paths"]) == {"/v1/guess", "/v1/stream", "/v1/models", "/health"}
    batch = {"model": "toy", "texts": ["kabek", ""], "coverage": 0.9}
    messages = [{"id": 1, "text": "kabek"}, {"id": "b", "partial": "kabek", "follow": True}]
    check(batch, "Batch")
    check(service.ask("/v1/guess", batch)[1], "Guesses")
    check(service.ask("/v1/models")[1], "Listing")
    check(service.ask("/health")[1], "Health")
    with service.socket("/v1/stream?model=toy") as connection:
        for message, name in zip(messages, ("StreamGuess", "Speaker"), strict=True):
            check(message, "Message")
            check(answer := say(connection, message)[0], name)
            assert answer.keys() <= described["components"]["schemas"][name]["properties"].keys()
        check(say(connection, "")[0], "Error")
    with pytest.raises(jsonschema.ValidationError):
        check({"texts": "hoi"}, "Batch")


def example(service, start):
    [code] = re.findall(rf"```\w+\n({start}.*?)```", MANUAL, re.DOTALL)
    return code.replace(":8000", f":{service.port}")


@pytest.mark.skipif(not shutil.which("curl"), reason="no curl")
def test_the_curl_example(service):
    out = subprocess.check_output(["sh", "-c", example(service, "curl")], timeout=120)
    [guess] = json.loads(out)["guesses"]
    assert guess["label"] == "BE" and guess["p_BE"] > 0.5


def test_the_javascript_example(service, browser):
    with browser.new_context() as context:
        page, lines = context.new_page(), []
        page.goto(f"http://127.0.0.1:{service.port}/health")
        page.on("console", lambda line: line.type == "log" and lines.append(line.text))
        with page.expect_console_message(lambda _: len(lines) == 4, timeout=120_000):
            page.add_script_tag(content=example(service, "// In Node"))
    assert [line.split()[0] for line in lines] == ["anna", "call", "anna", "anna"]
    assert (lines[1], lines[3]) == ("call BE", "anna BE")


def test_two_workers_with_small_limits(saved):
    with serving(saved, "-m toy --workers 2 --max-streams 2 --idle-seconds 2") as service:
        assert service.ask("/v1/guess", {"texts": ["kabek"]})[0] == 200
        workers = [p for p in service.process.children() if "spawn_main" in " ".join(p.cmdline())]
        assert len(workers) == 2
        assert service.ask("/v1/guess", b"{", **{"Content-Length": "9"})[0] == 408
        with service.socket("/v1/stream") as connection:
            assert close_code(connection) == 1001
        service.process.terminate()
        service.process.wait(60)
        assert not any(worker.is_running() for worker in workers)


class Client:
    """A socket to an app in this process, where a test can hold the work up."""

    def __init__(self, app, query=""):
        self.sent, self.got = asyncio.Queue(), asyncio.Queue()
        self.sent.put_nowait({"type": "websocket.connect"})
        scope = scope_of("websocket", "/v1/stream", query_string=query.encode())
        self.task = asyncio.create_task(app(scope, self.sent.get, self.got.put))

    async def say(self, **message):
        self.sent.put_nowait({"type": "websocket.receive", "text": json.dumps(message)})
        while "text" not in (event := await asyncio.wait_for(self.got.get(), 120)):
            pass
        return json.loads(event["text"])

    async def leave(self):
        self.sent.put_nowait({"type": "websocket.disconnect", "code": 1000})
        await self.task


def scope_of(kind, path, headers=(), **more):
    return {"type": kind, "path": path, "headers": [(b"host", b"localhost"), *headers], **more}


async def post(app, **batch):
    body, sent, got = json.dumps(batch).encode(), asyncio.Queue(), asyncio.Queue()
    sent.put_nowait({"type": "http.request", "body": body})
    size = [(b"content-length", b"%d" % len(body))]
    await app(scope_of("http", "/v1/guess", size, method="POST"), sent.get, got.put)
    return got.get_nowait()["status"]


def play(scenario):
    """In a thread of its own, since Playwright keeps a loop running in this one."""
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, scenario).result()


def toy_app(saved, **limits):
    return create_app(settings.Settings({"toy": str(saved / "toy")}, **limits))


def test_long_work_holds_nobody_else_up(saved, monkeypatch):
    release, long = threading.Event(), "kaba " * 12_000

    def held(work):
        def wait(self, words, **options):
            assert long not in words or release.wait(120)
            return work(self, words, **options)

        return wait

    monkeypatch.setattr(eg.Guesser, "answers", held(eg.Guesser.answers))
    monkeypatch.setattr(eg.Stream, "push", held(eg.Stream.push))
    monkeypatch.setattr(batches, "LONG_REQUESTS", 2)

    async def scenario(app):
        slow, quick = Client(app), Client(app)
        for _ in range(20):
            await slow.say(id=0, partial="kaba")
        waiting = [post(app, texts=[long]), post(app, texts=[long]), slow.say(id=1, text=long)]
        waiting = list(map(asyncio.create_task, waiting))
        try:
            assert (await quick.say(id=1, text="kaba"))["words_total"] == 1
            assert (await post(app, texts=["kaba"]), await post(app, texts=[long])) == (200, 503)
            assert not any(each.done() for each in waiting)
        finally:
            release.set()
        first, second, answer = await asyncio.gather(*waiting)
        assert (first, second, answer["words_total"]) == (200, 200, 12_000)

    play(scenario(toy_app(saved)))


def test_limits_refuse_only_what_is_new_and_room_comes_back(saved, monkeypatch):
    monkeypatch.setattr(sockets, "SOCKETS", 2)
    monkeypatch.setattr(plans, "OPTION_SETS", 2)

    async def scenario(app):
        one, two = Client(app), Client(app)
        await one.say(id=1, text="kaba")
        await two.say(id=1, text="kaba", min_words=2)
        assert "2 sockets" in (await Client(app).say())["error"]
        assert "sets of options" in (await two.say(id=2, text="", min_words=3))["error"]
        assert "2 open streams" in (await two.say(id=2, text=""))["error"]
        assert (await two.say(id=1, end=True))["words_total"] == 1
        await one.leave()
        assert "label" in await two.say(id=2, text="") and "label" in await two.say(id=3, text="")

    play(scenario(toy_app(saved, max_streams=2)))


def test_an_idle_stream_is_dropped_and_told_so(saved, monkeypatch):
    async def scenario(app):
        client, ahead = Client(app), 0
        monkeypatch.setattr(asyncio.get_running_loop(), "time", lambda: time.monotonic() + ahead)
        await client.say(id="quiet", text="kaba")
        for _ in range(3):
            ahead += 200
            busy = await client.say(id="busy", text="kaba")
        assert busy["words_total"] == 3
        assert "300 idle seconds" in (await client.say(id="quiet", text="kaba"))["error"]
        assert (await client.say(id="quiet", text="kaba"))["words_total"] == 1

    play(scenario(toy_app(saved)))


def test_by_default_the_quick_shipped_guessers_open_when_asked_for(monkeypatch, shipped):
    opened = []
    monkeypatch.setattr(models, "load", lambda name: opened.append(name) or shipped(name))
    served = models.Models({})
    assert {
        "gdi",
        "swiss",
        "any",
    } <= served.listed.keys() and "gdi-transformer" not in served.listed
    assert not opened
    assert list(served.guesser("gdi", None).labels) == served.listed["gdi"]["labels"]
    assert served.guesser("gdi", ["BE"]).card.expected and opened == ["gdi"]


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        ("-m nowhere", 1, "no guesser"),
        ("-m gdi", 1, "Cannot listen"),
        ("-m a/toy -m b/toy.zip", 2, "served as toy"),
        ("--workers 0", 2, "--workers"),
        ("--idle-seconds nan", 2, "--idle-seconds"),
    ],
)
def test_a_bad_start_is_one_line(capsys, arguments, code, cause):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", "--port", str(taken.getsockname()[1]), *arguments.split()]) == code
    message = capsys.readouterr().err
    assert cause in message and message.count("\n") == 1
