"""From an upload to a live guesser, with markup and formulas in everything that a user names."""

import csv
import gzip
import io
import json
import re
import subprocess
import sys
import time
from contextlib import suppress

import openpyxl
import psutil
import pytest
from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

import earlyguess_core as eg
from benchmarks.serving import serving, settled
from helpers import COMMAND, ENVIRONMENT, KEEP_THE_SOCKET, choose, cut_off, follow, made_up, shifted

HOSTILE = {
    "north": "<img src=x>**N**",
    "south": "=1+1",
    "west": "[w](https://example.org) www.example.org",
}
TEXTS, LABELS = made_up(1100)
NEW_TEXTS = shifted(made_up(1800, seed=1)[0])
PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
JOB = 240_000  # milliseconds: the first one compiles


def upload(page, tab, name, data):
    page.get_by_role("tab", name=tab).click()
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
    page.get_by_role("tabpanel", name=tab).locator("input[type=file]").set_input_files(file)


def download(page, name):
    with page.expect_download() as waiting:
        page.get_by_role("button", name=name).first.click()
    return waiting.value.path().read_bytes()


def click(page, name):
    page.get_by_role("button", name=name).first.click()


def go(page, name):
    before = page.locator("h1").inner_text()
    follow(page, name)
    expect(page.locator("h1")).not_to_have_text(before)
    settled(page)


def card(page):
    """What follows a visitor from page to page."""
    return page.locator(".st-key-eg-job-card, .st-key-eg-news-card")


def shelf(page):
    return page.locator("[class*=st-key-eg-shelf] h3")


def picked(page, label):
    return page.get_by_role("combobox", name=label)


def table(*columns, header):
    return "\n".join([header, *map(",".join, zip(*columns, strict=True))]).encode()


def assert_no_markup(page):
    assert page.locator("img[src=x], a[href*='example.org'], strong:text-is('N')").count() == 0


def test_upload_train_type_explore_calibrate_and_download(app, app_log, visit):
    page = visit(f"{app.url}/Your_data")
    name = "**N** <img src=x>"
    rows = "".join(
        f"{HOSTILE[label]};{text}\r\n" for text, label in zip(TEXTS, LABELS, strict=True)
    )
    data = f"Survey\r\nDialect;Sentence\r\n{rows}".encode("utf-16")
    upload(page, "Train a guesser", f"{name}.csv", data)
    expect(page.get_by_text("with the header on line 2")).to_be_visible()
    click(page, "Train on 1,100 texts in 3 labels")
    expect(shelf(page)).to_have_text([name], timeout=JOB)
    expect(page.get_by_text("No speakers were given")).to_be_visible()
    trained = eg.load(io.BytesIO(download(page, "Download it")))
    assert set(trained.labels) == set(HOSTILE.values())
    assert_no_markup(page)

    page.get_by_text("The words that mark each dialect").click()
    expect(page.locator(".eg-table").get_by_role("row", name=HOSTILE["south"])).to_contain_text(
        re.compile(r"\wao\b")
    )
    assert_no_markup(page)
    settled(page)

    click(page, "Type into it")
    page.get_by_test_id("eg-input").fill("kabek lomek nudek perek ")
    expect(page.get_by_test_id("eg-verdict")).to_contain_text(HOSTILE["north"] + ", after")
    page.get_by_text("Show the words that give").click()
    expect(page.locator("dl > div", has_text=HOSTILE["south"])).to_contain_text(re.compile(r"\wao"))
    assert_no_markup(page)
    go(page, "Your data")
    click(page, "See its results")
    expect(page.get_by_text("These are held-out texts")).to_be_visible()
    for each in ("Curves", "Rules", "Upper bound", "Calibration", "Texts", "Turns", "Overview"):
        go(page, each)
        expect(page.get_by_text("These are held-out texts")).to_be_visible()
        assert_no_markup(page)

    go(page, "Your data")
    upload(page, "Use unlabelled text", "lines.txt", "\n".join(["", *TEXTS[1:]]).encode())
    page.get_by_text("Guess", exact=True).click()
    guesses = list(csv.DictReader(download(page, "as CSV").decode("utf-8-sig").splitlines()))
    assert len(guesses) == 1100 and guesses[0]["label"] == "und"
    assert "'=1+1" in {row["label"] for row in guesses}
    book = openpyxl.load_workbook(io.BytesIO(download(page, "as xlsx")))
    assert ("=1+1", "s") in {(cell.value, cell.data_type) for cell in book.active["B"]}
    page.get_by_text("Calibrate", exact=True).click()
    click(page, "Calibrate on this text")
    expect(card(page)).to_contain_text("was trained on all or most of these", timeout=JOB)

    upload(page, "Use unlabelled text", "new.txt", "\n".join(NEW_TEXTS).encode())
    expect(page.get_by_text("Read 1,800 rows")).to_be_visible()
    page.get_by_text("Calibrate", exact=True).click()
    page.get_by_text("First adapt").click()
    click(page, "Calibrate on this text")
    expect(shelf(page)).to_have_text([f"{name}, adapted and calibrated", name], timeout=JOB)
    expect(page.get_by_role("row", name="Promise")).to_contain_text("noneWith 95% confidence")
    assert_no_markup(page)

    other = visit(f"{app.url}/Your_data")
    upload(other, "Open a saved guesser", "sent.zip", download(page, "Download it"))
    expect(other.get_by_role("row", name="Promise")).to_contain_text("noneWith 95% confidence")
    click(other, "See its results")
    expect(other.get_by_text("from before the guesser was adapted")).to_be_visible()
    assert TEXTS[1] not in app_log.read_text()


def test_shares_one_dialect_and_markers_of_an_unlabelled_file(app, visit, toy):
    texts, labels = made_up(1000, seed=2, labels=["north"] * 8 + ["south"] * 2)
    notes = ["x" * 40_000, *[""] * 999]
    page = visit(f"{app.url}/Your_data")
    upload(page, "Open a saved guesser", "toy.zip", toy.to_bytes())
    expect(shelf(page)).to_have_count(1)
    upload(page, "Use unlabelled text", "mix.csv", table(texts, labels, notes, header="text,a,b"))

    def rows(button):
        settled(page)
        return list(csv.DictReader(download(page, button).decode("utf-8-sig").splitlines()))

    expect(page.get_by_test_id("stVegaLiteChart")).to_contain_text("north")
    shares = {row["label"]: float(row["share"]) for row in rows("Download the shares")}
    assert shares == pytest.approx({"north": 0.8, "south": 0.2, "west": 0}, abs=0.04)

    page.get_by_text("Guess", exact=True).click()
    expect(page.get_by_test_id("stAlert").last).to_contain_text("Row 2 does not fit")
    expect(page.get_by_role("button", name="as xlsx")).to_be_disabled()

    page.get_by_text("Keep one dialect").click()
    choose(page, "Dialect to keep", "south")
    expect(page.get_by_text(re.compile("may hold about .* in south"))).to_be_visible()
    kept = [row["a"] for row in rows("these rows as CSV")]
    assert len(kept) > 150 and kept.count("south") > 0.85 * len(kept)

    page.get_by_text("Find markers").click()
    expect(page.locator(".eg-table").get_by_role("row", name="south")).to_contain_text(
        re.compile(r"\wao\b")
    )


def test_a_job_goes_on_across_pages_on_a_phone_while_another_visitor_waits(app, visit):
    page, other = visit(f"{app.url}/Your_data", **PHONE), visit(f"{app.url}/Your_data")
    upload(page, "Train a guesser", "mine.csv", table(TEXTS, LABELS, LABELS, header="text,a,b"))
    upload(other, "Train a guesser", "theirs.csv", table(TEXTS, LABELS, header="text,label"))
    choose(page, "Label column", "b")
    expect(other.get_by_role("button", name="Train on")).to_be_enabled()
    page.get_by_role("button", name="Train on").dblclick()
    expect(card(page)).to_contain_text("Training “mine”")
    (worker,) = wait_for_workers(app, 1)
    worker.suspend()  # so that the job lasts for as long as the test needs

    click(other, "Train on")
    expect(card(other)).to_contain_text("Waiting for another visitor")
    click(other, "Cancel")
    expect(card(other)).to_contain_text("Training “theirs” was cancelled")
    upload(page, "Use unlabelled text", "lines.txt", b"kabek lomek")
    expect(page.get_by_text("Read 1 row")).to_be_visible()
    go(page, "Live")
    expect(card(page)).to_contain_text("Training “mine”")
    page.reload()
    expect(card(page)).to_be_in_viewport(ratio=1)
    page.get_by_test_id("eg-input").fill("mir hei gseit ")
    worker.resume()
    expect(card(page)).to_contain_text("“mine” is ready", timeout=JOB)
    expect(card(page)).to_be_in_viewport(ratio=1)
    expect(page.get_by_test_id("eg-verdict")).to_contain_text("Bern")
    click(page, "Try it")
    expect(page.get_by_role("radio", name="mine")).to_be_checked()

    go(page, "Your data")
    expect(shelf(page)).to_have_text(["mine"])
    expect(picked(page, "Label column")).to_have_value("b")
    assert page.evaluate("document.querySelector('[data-testid=stMain]').scrollWidth") <= 375
    click(other, "Train on")
    wait_for_workers(app, 1)[0].suspend()
    click(other, "Cancel")
    wait_for_workers(app, 0)
    expect(shelf(other)).to_have_count(0)


def test_a_typist_who_is_cut_off_as_a_job_starts_gets_a_new_session_and_goes_on(app, visit):
    sessions = set()

    def note_session(message):
        sessions.add(ForwardMsg.FromString(message).new_session.initialize.session_id)

    def watch(page):
        page.on("websocket", lambda socket: socket.on("framereceived", note_session))
        page.add_init_script(KEEP_THE_SOCKET)

    typist, other = visit(f"{app.url}/?family=gdi", watch), visit(f"{app.url}/Your_data")
    typist.get_by_test_id("eg-input").fill("mir hei ")
    expect(typist.get_by_test_id("eg-word")).to_have_count(2)
    upload(other, "Train a guesser", "theirs.csv", table(TEXTS, LABELS, header="text,label"))
    cut_off(typist)
    click(other, "Train on")
    click(other, "Cancel")
    typist.keyboard.type("gseit")
    typist.context.set_offline(False)
    expect(typist.get_by_test_id("eg-word")).to_have_text(["mir", "hei", "gseit"])
    assert len(sessions - {""}) == 2 and typist.url.endswith("family=gdi")


def wait_for_workers(app, count):
    deadline = time.monotonic() + 60
    while True:
        workers = []
        for child in psutil.Process(app.process.pid).children():
            with suppress(psutil.NoSuchProcess):
                if "earlyguess_ui.job_worker" in child.cmdline():
                    workers.append(child)
        if len(workers) == count:
            return workers
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_shelf_drops_nothing_unasked_and_is_for_one_browser(app, visit, toy):
    page = visit(f"{app.url}/Your_data")
    for count in range(1, 5):
        upload(page, "Open a saved guesser", "toy.zip", toy.to_bytes())
        expect(shelf(page)).to_have_count(count)
        settled(page)
    upload(page, "Open a saved guesser", "fifth.zip", toy.to_bytes())
    expect(page.get_by_test_id("stAlert")).to_contain_text("room for 4 guessers")
    click(page, "Forget it")
    expect(shelf(page)).to_have_count(4)
    click(page, "Yes, forget it")
    expect(shelf(page)).to_have_text(["toy (3)", "toy (2)", "toy"])

    settled(page)
    page.get_by_role("button", name="Type into it").nth(1).click()
    expect(page.get_by_role("radio", name="toy (2)")).to_be_checked()
    page.reload()
    expect(page.get_by_role("radio", name="toy (2)")).to_be_checked()
    stranger = visit(page.url)
    expect(stranger.get_by_test_id("stAlert")).to_contain_text("only in their own browser")
    expect(stranger.get_by_text("toy")).to_have_count(0)
    go(stranger, "Your data")
    expect(shelf(stranger)).to_have_count(0)


# Runs the app beside a thread that reports what is still in its memory, so that the test can
# look without visiting.
WATCHED = """
import gc, sys, threading, time
from streamlit.web.cli import main

def report():
    for _ in sys.stdin:
        print(count(), file=out, flush=True)

def count():
    kinds = ("Own", "Upload", "SessionState")
    return sum(type(each).__name__ in kinds and bool(each) for each in gc.get_objects())

out, sys.stdout = sys.stdout, sys.stderr
gc.freeze = lambda: None  # frozen objects are not listed
threading.Thread(target=report, daemon=True).start()
main(["run", "app.py"])
"""


def test_a_quiet_server_forgets_a_visitor_who_left_and_tells_them(visit, toy):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    clock = {"EARLYGUESS_KEEP_SECONDS": "2"}
    with serving([sys.executable, "-c", WATCHED], environment=clock, **pipes) as server:

        def held():
            server.process.stdin.write(b"\n")
            server.process.stdin.flush()
            return int(server.process.stdout.readline())

        page = visit(f"{server.url}/Your_data")
        upload(page, "Train a guesser", "mine.csv", table(TEXTS, LABELS, header="text,label"))
        expect(page.get_by_text("Read 1,100 rows")).to_be_visible()
        upload(page, "Open a saved guesser", "toy.zip", toy.to_bytes())
        download(page, "Download it")
        time.sleep(4.5)
        assert held() == 3, "an open tab keeps them"
        page.goto("about:blank")
        deadline = time.monotonic() + 30
        while held():
            assert time.monotonic() < deadline
            time.sleep(1)
        page.goto(server.url)
        expect(card(page)).to_contain_text("kept for 2 seconds after you leave")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"text,label\n" + b"a b,x\n" * 40_000, "limit of 30,000 rows"),
        (gzip.compress(b"text,label\n" + (b"a b " * 1000 + b",x\n") * 1000), "limit of 3 MB"),
        (b"text,label\n" + b"a,x\nb,\n" * 3, "tick Leave out rows with a bad label"),
        (b"text,label,speaker\n" + b"a,x,Anna\nb,y,Ben\n" * 3, "another Speaker column, or None"),
    ],
    ids=["rows", "unpacked", "labels", "speakers"],
)
def test_a_bad_upload_names_the_cause_in_the_pages_words(app, visit, data, cause):
    page = visit(f"{app.url}/Your_data")
    upload(page, "Train a guesser", "bad.csv", data)
    expect(page.get_by_test_id("stAlert")).to_contain_text(cause)
    expect(page.get_by_test_id("stAlert")).not_to_contain_text("--")


def test_the_readers_questions_are_answered_on_the_page(app, visit):
    page = visit(f"{app.url}/Your_data")
    alert = page.get_by_test_id("stAlert")
    upload(page, "Train a guesser", "old.csv", "text,label\ngrüezi,x\nhoi,y".encode("cp1252"))
    expect(alert).to_contain_text("choose its Encoding")
    choose(page, "Encoding", "Western European")
    expect(page.get_by_text("Read 2 rows")).to_be_visible()

    book, file = openpyxl.Workbook(), io.BytesIO()
    for sheet in (book.active, book.create_sheet("<img src=x>")):
        sheet.append(["text", "label", "speaker"])
        for row in range(12):
            sheet.append([TEXTS[row], LABELS[row], f"speaker {row % 6}"])
    book.save(file)
    upload(page, "Train a guesser", "two.xlsx", file.getvalue())
    expect(alert).to_contain_text("Choose one under Sheet")
    assert_no_markup(page)
    choose(page, "Sheet", "<img src=x>")
    expect(page.get_by_text("Speaker column: 'speaker'")).to_be_visible()
    page.reload()
    page.get_by_text("Reading options").click()
    page.get_by_text("No header").click()
    expect(page.get_by_text("Read 13 rows of xlsx from sheet '<img src=x>'")).to_be_visible()

    records = json.dumps([{"text": "the lorry blocked our town centre this morning"}] * 50)
    upload(page, "Use unlabelled text", "english.json.gz", gzip.compress(records.encode()))
    choose(page, "Guesser", "Swiss German chat")
    expect(page.get_by_text("Shares need texts in the guesser's language")).to_be_visible()
    page.get_by_text("Guess", exact=True).click()
    expect(
        page.get_by_role("tabpanel", name="unlabelled").get_by_test_id("stAlert")
    ).to_contain_text("und")


def test_a_hosts_guesser_is_shown_and_reloaded_when_it_is_retrained(visit, tmp_path, toy):
    toy.save(tmp_path / "valleys")
    with serving([*COMMAND, "app", "valleys"], cwd=tmp_path, environment=ENVIRONMENT) as server:
        page = visit(server.url)
        page.get_by_test_id("eg-input").fill("kabao lomao nudao ")
        expect(page.get_by_test_id("eg-verdict")).to_contain_text("south")
        expect(visit(f"{server.url}/Curves").locator(".eg-lead")).to_contain_text("On valleys")
        again = eg.train(TEXTS, [f"far {label}" for label in LABELS])
        again.save(tmp_path / "valleys", overwrite=True)
        page.get_by_test_id("eg-input").fill("kabek lomek nudek ")
        expect(page.get_by_test_id("eg-verdict")).to_contain_text("far north")
