import os
import socket
from functools import cache

import pytest
from hypothesis import settings
from playwright.sync_api import expect

import earlyguess_core as eg
from benchmarks.serving import chromium, serving, settled
from earlyguess_core.base import kernels
from earlyguess_core.papers import corpora
from helpers import ENVIRONMENT, any_of, made_up

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=120, database=None)
settings.load_profile("quick")
# Tests compare answers exactly, and uncompiled kernels round differently in the last digits.
kernels.compile_now()


def pytest_configure(config):
    """Every download, here and in child processes, meets a port of our own that refuses it."""
    closed = socket.socket()
    closed.bind(("127.0.0.1", 0))
    config.add_cleanup(closed.close)
    nowhere = f"http://127.0.0.1:{closed.getsockname()[1]}"
    offline = {
        "EARLYGUESS_MIRROR": nowhere,
        "HF_HUB_OFFLINE": "1",
        "http_proxy": nowhere,
        "https_proxy": nowhere,
        "no_proxy": "localhost,127.0.0.1,::1",
    }
    os.environ.update(offline)
    ENVIRONMENT.update(offline)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "corpus" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.corpora)


@pytest.fixture(scope="session")
def shipped():
    return cache(eg.load)


@pytest.fixture(scope="session")
def toy():
    return eg.train(*made_up(900))


@pytest.fixture(scope="session")
def toy_any(toy):
    return any_of(toy)


@pytest.fixture(scope="session")
def corpus():
    """Reads a real corpus, or skips the test where there are none."""
    if not (corpora.data_folder() / "gdi").is_dir():
        pytest.skip("no corpora: run `earlyguess data fetch`, or set EARLYGUESS_DATA")
    return cache(corpora.read)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("EARLYGUESS_SKIP_NOTHING"):
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session")
def browser():
    with chromium() as running:
        expect.set_options(timeout=30_000)
        yield running


@pytest.fixture(scope="session")
def app_log(tmp_path_factory):
    return tmp_path_factory.mktemp("app") / "log.txt"


@pytest.fixture(scope="session")
def app(app_log):
    with app_log.open("wb") as log, serving(stdout=log) as server:
        yield server


@pytest.fixture
def visit(browser):
    """Opens a URL cold, as a new visitor. The page must raise no error and ask no other host."""
    pages, faults = [], []

    def open_page(url, prepare=None, **options):
        page = browser.new_context(
            **{"viewport": {"width": 1200, "height": 1000}, **options}
        ).new_page()
        local = ("http://localhost", "data:", "blob:")
        page.on("pageerror", lambda error: faults.append(error))
        page.on(
            "request", lambda request: request.url.startswith(local) or faults.append(request.url)
        )
        pages.append(page)
        if prepare:
            prepare(page)
        page.goto(url)
        settled(page)
        return page

    yield open_page
    for page in pages:
        faults += page.get_by_test_id("stException").all_inner_texts()
        page.context.close()
    assert not faults
