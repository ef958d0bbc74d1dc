"""Jobs, shelves and the limits that keep one visitor from taking the host."""

import asyncio
import gc
import sys
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import psutil
import pytest
from starlette.datastructures import Headers

from earlyguess_core import EarlyGuessError
from earlyguess_ui import jobs, limits, uploads, visitors
from earlyguess_ui.visitors import Own, Upload
from helpers import made_up

TRAINING = {
    "action": "train",
    "arguments": dict(zip(("texts", "labels"), made_up(300), strict=True)),
}


@pytest.fixture(autouse=True)
def hosted(monkeypatch):
    """An empty server, and a way to change its limits."""
    monkeypatch.delenv("EARLYGUESS_LOCAL", raising=False)
    monkeypatch.setattr(visitors, "_visitors", {})
    return lambda **new: monkeypatch.setattr(limits, "HOSTED", limits.HOSTED._replace(**new))


@pytest.fixture
def worker(monkeypatch):
    """Puts a few lines of Python in the place of the real worker."""
    start = "import json, time; tell = lambda **m: print(json.dumps(m), flush=True); "
    return lambda code: monkeypatch.setattr(jobs, "_WORKER", [sys.executable, "-c", start + code])


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def ended(request):
    results = []
    job = jobs.Job("A job", request, results.append)
    until(lambda: not job.running)
    return job.error or results


def test_a_second_job_waits_and_cancelling_the_first_ends_its_process(worker):
    worker("import os; tell(progress=[str(os.getpid()), 0]); time.sleep(100)")
    results = []
    first = jobs.Job("First", {}, results.append)
    until(lambda: first.step.isdigit())
    worker("tell(result={'of': 'second'})")
    second = jobs.Job("Second", {}, results.append)
    time.sleep(0.3)
    assert second.running and "Waiting" in second.step
    first.cancel()
    until(lambda: not second.running)
    assert results == [{"of": "second"}] and not psutil.pid_exists(int(first.step))


def test_a_job_past_its_time_is_stopped(hosted):
    hosted(job_seconds=0)
    assert "past the limit" in ended(TRAINING)


def test_compiling_is_named_and_does_not_count_as_the_jobs_time(hosted, worker):
    hosted(job_seconds=2)
    worker("tell(compiling=True); time.sleep(2.5); tell(compiling=False); tell(result={})")
    results = []
    job = jobs.Job("A job", {}, results.append)
    until(lambda: "Compiling" in job.step)
    until(lambda: not job.running)
    assert results == [{}]
    worker("tell(compiling=True); tell(compiling=False); time.sleep(100)")
    assert "limit of 2 seconds" in ended({})


def test_a_worker_that_dies_is_not_blamed_on_time(worker):
    worker("raise MemoryError")
    assert "memory" in ended({})


def test_a_full_shelf_drops_nothing_and_names_stay_distinct(toy):
    mine = visitors.find("mine")
    for _ in range(limits.HOSTED.shelf):
        mine.check_place()
        mine.shelve(Own("English", "", toy, 1), taken={"English"})
    assert [own.name for own in mine.shelf.values()] == [f"English ({n})" for n in (5, 4, 3, 2)]
    with pytest.raises(EarlyGuessError, match="forget one"):
        mine.start(pytest.fail)


def test_on_a_full_server_only_those_who_left_make_room(hosted):
    hosted(held_bytes=100)
    here, left, new = map(visitors.find, ("here", "left", "new"))
    for each in (here, left):
        each.uploads["training"] = Upload("a.csv", b"", size=50)
    with pytest.raises(EarlyGuessError, match="room"):
        visitors.make_room(new, 1)
    left.connected -= 200
    with pytest.raises(EarlyGuessError, match="room"):
        visitors.make_room(new, 51)
    assert left.size
    visitors.make_room(new, 50)
    assert here.size and not left.size and "cleared" in left.news.headline


def test_expiry_frees_the_guesser_and_ends_the_job(toy, worker):
    worker("time.sleep(100)")
    here, left = visitors.find("here"), visitors.find("left")
    for each in (here, left):
        each.shelve(Own("toy", "", replace(toy), 1), ())
        each.connected -= limits.HOSTED.keep_seconds + 1
    left.start(lambda: jobs.Job("A job", {}, pytest.fail))
    job, guesser = left.job, weakref.ref(next(iter(left.shelf.values())).guesser)
    assert visitors.expire(connected={"here"})
    gc.collect()
    assert guesser() is None and not job.running and visitors.find("here").shelf


def test_a_large_upload_stays_off_the_disk():
    async def body():
        yield b'--b\r\nContent-Disposition: form-data; name="f"; filename="f"\r\n\r\n'
        yield bytes(5_000_000) + b"\r\n--b--\r\n"

    headers = Headers({"content-type": "multipart/form-data; boundary=b"})
    with ThreadPoolExecutor(1) as thread:  # Playwright may have a loop running in this one
        form = thread.submit(asyncio.run, uploads.MultiPartParser(headers, body()).parse()).result()
    assert form["f"].size == 5_000_000 and not form["f"].file._rolled


@pytest.mark.parametrize(
    ("value", "local"), [("1", True), ("True", True), ("0", False), ("false", False), ("", False)]
)
def test_only_a_yes_turns_the_local_limits_on(monkeypatch, value, local):
    monkeypatch.setenv("EARLYGUESS_LOCAL", value)
    assert limits.limits() == (limits.LOCAL if local else limits.HOSTED)
