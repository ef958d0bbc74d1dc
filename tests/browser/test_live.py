"""The live page in a real Chromium."""

import re
import time

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.serving import free_port, serving
from earlyguess_ui.examples import EXAMPLES
from helpers import choose

BERNESE, ZURICH = (example.text for example in EXAMPLES["gdi"][:2])


def parts(page):
    return (page.get_by_test_id(name) for name in ("eg-input", "eg-word", "eg-verdict"))


def test_typing_gives_the_librarys_answer_and_is_not_logged(app, app_log, visit, shipped):
    box, chips, verdict = parts(visit(app.url))
    box.press_sequentially(ZURICH + " ")
    guess = shipped("gdi").guess_one(ZURICH)
    expect(verdict).to_contain_text(
        f"Zurich, after {guess.words_read} of {guess.words_total} words"
    )
    expect(chips).to_have_text(ZURICH.split())
    expect(chips.nth(guess.words_read - 1)).to_have_attribute("data-stop", "true")
    expect(box.page.get_by_role("status")).to_contain_text("Zurich, after")
    assert box.input_value() == ZURICH + " "
    assert "verzellt" not in app_log.read_text() + box.page.url


@pytest.mark.parametrize("finish", ["Enter", "Tab", "Space"])
def test_a_half_typed_word_never_decides(app, visit, finish):
    page = visit(app.url)
    box, chips, verdict = parts(page)
    choose(page, "When to stop", "fixed number")
    expect(page).to_have_url(re.compile("rule="))
    box.press_sequentially("nöd")
    expect(chips).to_have_text(["nöd"])
    expect(chips).to_have_attribute("data-provisional", "true")
    expect(verdict).to_contain_text("Leaning to Zurich")
    box.press(finish)
    expect(verdict).to_contain_text("Zurich, after 1 of 1 word")


def test_pasting_editing_and_deleting(app, visit):
    page = visit(app.url, permissions=["clipboard-read", "clipboard-write"])
    box, chips, verdict = parts(page)
    box.click()
    page.evaluate("text => navigator.clipboard.writeText(text)", "mir\nhei gseit")
    box.press("Control+V")
    expect(chips.nth(2)).to_have_attribute("data-provisional", "false")
    box.evaluate("input => input.setSelectionRange(4, 4)")
    page.keyboard.type("beidi ", delay=40)
    page.keyboard.press("Delete")
    expect(chips).to_have_text(["mir", "beidi", "ei", "gseit"])
    assert box.evaluate("input => input.selectionStart") == 10
    box.fill("")
    expect(verdict).to_contain_text("Start typing")
    box.fill("hoi " * 6000)
    expect(verdict).to_contain_text("The limit is 20,000 characters")


def test_composition_and_right_to_left(app, visit):
    page = visit(app.url + "/?family=aoc")
    box, chips, verdict = parts(page)
    box.click()
    keyboard = page.context.new_cdp_session(page)
    page.keyboard.insert_text("شو بدك ")
    keyboard.send("Input.imeSetComposition", {"text": "هل", "selectionStart": 2, "selectionEnd": 2})
    expect(chips).to_have_text(["شو", "بدك", "هل"])
    expect(chips.last).to_have_attribute("data-provisional", "true")
    keyboard.send("Input.insertText", {"text": "هلق "})
    expect(chips).to_have_text(["شو", "بدك", "هلق"])
    expect(verdict).to_contain_text("Levantine")
    assert chips.first.bounding_box()["x"] > chips.last.bounding_box()["x"]


def test_an_example_plays_and_its_words_explain_themselves(app, visit):
    page = visit(app.url + "/?family=dsl", reduced_motion="reduce", color_scheme="dark")
    box, chips, verdict = parts(page)
    page.get_by_role("button", name="Play an example").press("Enter")
    expect(page.locator(".gloss")).to_contain_text(EXAMPLES["dsl"][0].gloss)
    expect(chips).to_have_text(EXAMPLES["dsl"][0].text.split())
    expect(verdict).to_contain_text("Brazilian Portuguese")
    expect(page.locator(".bar")).to_have_count(4)
    chips.first.press("ArrowRight")
    expect(page.locator(".bars-title")).to_contain_text("equipe")
    expect(page.locator(".bar", has_text="Brazilian")).to_contain_text("+")
    assert chips.first.evaluate("chip => getComputedStyle(chip).animationName") == "none"


def test_english_is_offered_its_own_family(app, visit):
    page = visit(app.url)
    box, chips, verdict = parts(page)
    box.fill("the <b>lorry</b> <img src=x> blocked our town centre this morning ")
    expect(verdict).to_contain_text("does not look like Swiss German")
    expect(chips.nth(1)).to_have_text("<b>lorry</b>")
    page.get_by_role("button", name="Try the English guesser").click()
    expect(verdict).to_contain_text("British")


def test_the_slider_says_what_it_costs(app, visit, shipped):
    page = visit(app.url)
    page.get_by_role("slider", name="quick to careful").press("Home")
    expect(
        page.get_by_text(f"it reads {shipped('gdi').card.levels[0].mean_words:.1f} words")
    ).to_be_visible()


def test_the_race(app, visit):
    pytest.importorskip("transformers")
    page = visit(app.url)
    page.get_by_test_id("eg-input").fill(BERNESE + " ")
    page.get_by_text("Race it against").click()
    expect(page.get_by_test_id("eg-rival")).to_contain_text("Bern", timeout=120_000)


def test_on_a_phone_with_latency_and_a_reconnect(visit):
    def slow_down(page):
        """300 ms there and back, on the websocket, which the browser's own throttling spares."""
        page.add_init_script(
            """const send = WebSocket.prototype.send;
            WebSocket.prototype.send = function (data) {
              const copy = data.slice();
              setTimeout(() => this.readyState === 1 && send.call(this, copy), 300);
            };"""
        )

    port = free_port()
    phone = {"viewport": {"width": 360, "height": 330}, "has_touch": True, "is_mobile": True}
    with serving(port=port) as first:
        page = visit(f"{first.url}/Your_data", slow_down, **phone)  # what a keyboard leaves
        page.get_by_role("link", name="Try it").click()
        box, chips, verdict = parts(page)
        box.tap()
        page.keyboard.type("Mir hei geschter ", delay=30)
        expect(chips).to_have_text(BERNESE.split()[:3])
        expect(verdict).to_be_in_viewport(ratio=0.95)
        expect(box).to_be_in_viewport(ratio=0.95)
        for name, value in {
            "autocorrect": "off",
            "autocapitalize": "off",
            "spellcheck": "false",
        }.items():
            expect(box).to_have_attribute(name, value)
    page.keyboard.type("viu z ")
    time.sleep(0.5)
    with serving(port=port):
        expect(chips).to_have_text(BERNESE.split()[:5], timeout=90_000)
        chips.nth(1).tap()
        expect(page.locator(".bars-title")).to_contain_text("hei")
        assert page.evaluate("document.querySelector('[data-testid=stMain]').scrollWidth") <= 360


def test_it_listens_on_localhost_only(app):
    sockets = psutil.Process(app.process.pid).net_connections()
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} in (
        {"127.0.0.1"},
        {"::1"},
    )
