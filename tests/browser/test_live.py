"""The live page in a real Chromium."""

import re
import time

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.serving import free_port, serving, settled
from earlyguess_core.analysis.markers import shipped_markers
from earlyguess_ui.dialogues import DIALOGUES
from earlyguess_ui.examples import EXAMPLES
from helpers import COMMAND, ENVIRONMENT, KEEP_THE_SOCKET, choose, cut_off, follow

BERNESE = EXAMPLES["gdi"][0].text
BRITISH = EXAMPLES["en"][0].text


def parts(page):
    return (page.get_by_test_id(name) for name in ("eg-input", "eg-word", "eg-verdict"))


def deepest_region(page):
    regions = page.get_by_test_id("eg-map").locator(".region").all()
    deepest = max(regions, key=lambda region: float(region.get_attribute("fill-opacity")))
    return deepest.get_attribute("data-name")


def test_typing_gives_the_librarys_answer_and_is_not_logged(app, app_log, visit, shipped):
    page = visit(app.url)
    box, chips, verdict = parts(page)
    box.press_sequentially(BERNESE + " ")
    guess = shipped("any").guess_one(BERNESE)
    expect(chips).to_have_text(BERNESE.split())
    expect(verdict).to_contain_text("Swiss German: Bern, after")
    expect(chips.nth(guess.words_read - 1)).to_have_attribute("data-stop", "true")
    expect(page.get_by_role("status")).to_contain_text("Bern, after")
    assert box.input_value() == BERNESE + " "
    assert "geschter" not in app_log.read_text() + page.url

    assert deepest_region(page) == "BE"
    box.fill(BRITISH)
    expect(verdict).to_contain_text("English: British")
    assert deepest_region(page) == "EN-GB"


@pytest.mark.parametrize("finish", ["Enter", "Tab", "Space", "a pause"])
def test_a_half_typed_word_never_decides(app, visit, finish):
    page = visit(f"{app.url}/?family=gdi&rule=fixed&min=4", lambda page: page.clock.install())
    box, chips, verdict = parts(page)
    box.click()
    page.clock.pause_at(time.time() + 600)  # so that a slow machine makes no pause of its own
    box.fill("ich han das nöd")
    while not chips.count():
        page.clock.run_for(20)
    expect(chips.last).to_have_attribute("data-provisional", "true")
    expect(verdict).to_contain_text("Leaning to Zurich")
    if finish != "a pause":
        box.press(finish)
    page.clock.resume()
    expect(verdict).to_contain_text("Zurich, after 4 of 4 words")


def test_doubt_gets_no_tick_and_reading_everything_ends(app, visit):
    page = visit(f"{app.url}/?family=en&rule=full")
    box, chips, verdict = parts(page)
    box.fill("it is")
    expect(verdict).to_have_attribute("data-state", "doubt")
    box.fill(BRITISH)
    expect(verdict).to_contain_text(f"British, after {len(BRITISH.split())} words")
    expect(verdict).to_have_attribute("data-state", "decided")


def test_the_look_ahead_word_is_marked(app, visit, shipped):
    box, chips, _ = parts(visit(f"{app.url}/?family=gdi&rule=l2&min=2"))
    box.fill(BERNESE + " ")
    read = shipped("gdi").guess_one(BERNESE, rule="l2", min_words=2).words_read
    expect(chips.nth(read - 2)).to_have_attribute("data-answered", "true")
    expect(chips.nth(read - 1)).to_have_attribute("data-caption", "look-ahead")


def test_the_text_outlasts_an_example_another_page_and_a_reload(app, visit):
    page = visit(app.url)
    box, chips, verdict = parts(page)
    box.fill(BERNESE)
    expect(chips).to_have_text(BERNESE.split())
    page.get_by_role("button", name="own guessers").click()
    page.get_by_role("menuitem", name="Written Arabic").click()
    expect(page).to_have_url(f"{app.url}/?family=aoc")
    expect(page.get_by_role("radio", name="Written Arabic")).to_be_checked()
    choose(page, "When to stop", "p4")
    expect(page).to_have_url(f"{app.url}/?family=aoc&rule=p4")
    page.get_by_role("button", name="Play an example").click()
    expect(verdict).to_contain_text("Egyptian")
    page.get_by_role("button", name="Bring back my text").click()
    for come_back in (page.go_back, lambda: follow(page, "Live")):
        follow(page, "Conversation")
        expect(page.get_by_role("textbox", name="Transcript")).to_be_empty()
        come_back()
        expect(chips).to_have_text(BERNESE.split())
    page.reload()
    expect(chips).to_have_text(BERNESE.split())
    expect(page.get_by_role("radio", name="Written Arabic")).to_be_checked()
    expect(page).to_have_url(f"{app.url}/?family=aoc&rule=p4")


def test_a_network_cut_loses_no_key(app, visit):
    def watch_the_socket(page):
        page.add_init_script(KEEP_THE_SOCKET)
        page.add_init_script(
            """
            new MutationObserver(() => (window.asked ||= !!document.querySelector("[role=dialog]")))
              .observe(document, { subtree: true, childList: true });"""
        )

    page = visit(app.url, watch_the_socket)
    box, chips, verdict = parts(page)
    box.press_sequentially(typed := "mir hei ")
    expect(chips).to_have_count(2)
    cut_off(page)
    while not page.evaluate("window.asked") and len(typed) < 500:  # Streamlit's own dialog
        page.keyboard.type("viu ", delay=60)
        typed += "viu "
    page.keyboard.type("gwartet", delay=60)
    expect(verdict.get_by_text("Waiting for the server")).to_be_visible()
    page.context.set_offline(False)
    expect(chips).to_have_text([*typed.split(), "gwartet"])
    expect(verdict.get_by_text("Waiting for the server")).to_be_hidden()
    expect(box).to_be_focused()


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
    box.fill("RT @anna https://example.org شو بدك")
    expect(chips).to_have_count(5)
    assert chips.first.bounding_box()["x"] > chips.last.bounding_box()["x"]


def test_an_example_plays_and_its_words_explain_themselves(app, visit):
    page = visit(app.url + "/?family=dsl", reduced_motion="reduce", color_scheme="dark")
    box, chips, verdict = parts(page)
    page.get_by_role("button", name="Play an example").press("Enter")
    expect(page.locator(".gloss")).to_contain_text(EXAMPLES["dsl"][0].gloss)
    expect(chips).to_have_text(EXAMPLES["dsl"][0].text.split())
    expect(verdict).to_contain_text("Brazilian Portuguese")
    expect(page.locator(".bar")).to_have_count(5)
    chips.first.press("ArrowRight")
    expect(page.locator(".bars-title")).to_contain_text("equipe")
    expect(page.locator(".bar", has_text="Brazilian")).to_contain_text("+")
    assert chips.first.evaluate("chip => getComputedStyle(chip).animationName") == "none"


def test_english_is_offered_its_own_family(app, visit):
    page = visit(f"{app.url}/?family=gdi")
    box, chips, verdict = parts(page)
    box.fill("the <b>lorry</b> <img src=x> blocked our town centre this morning ")
    expect(verdict).to_contain_text("does not look like Swiss German")
    expect(chips.nth(1)).to_have_text("<b>lorry</b>")
    page.get_by_role("button", name="Try the English guesser").click()
    expect(verdict).to_contain_text("British")
    expect(box).to_be_focused()


def test_the_sliders_say_what_they_cost_and_markers_are_listed(app, visit, shipped):
    page = visit(f"{app.url}/?family=gdi")
    page.get_by_role("slider", name="quick to careful").press("Home")
    words = shipped("gdi").card.levels[0].mean_words
    expect(page.get_by_text(f"At this setting it reads {words:.1f} words")).to_be_visible()
    page.get_by_role("slider", name="at least").press("End")
    expect(page.get_by_text("never stops before 15 words")).to_be_visible()
    page.get_by_text("Show the words that give").click()
    table = shipped_markers("gdi")
    expect(page.locator("dl div", has_text="Zurich")).to_contain_text(
        table[table["label"] == "ZH"]["word"].iloc[0]
    )


def test_the_race(app, visit):
    pytest.importorskip("transformers")
    page = visit(f"{app.url}/?family=gdi")
    page.get_by_test_id("eg-input").fill(BERNESE + " ")
    page.get_by_text("Race it against").click()
    expect(page.get_by_test_id("eg-rival")).to_contain_text("Bern", timeout=120_000)
    expect(page.locator(".rival .chip")).to_have_text(BERNESE.split())
    expect(page).to_have_url(re.compile("race=True"))


def test_a_hosts_guesser_and_a_visitors_own(visit, tmp_path, toy):
    toy.save(tmp_path / "valleys")
    file = {"name": "hills.zip", "mimeType": "application/zip", "buffer": toy.to_bytes()}
    text = "kabao lomao nudao perao "
    with serving([*COMMAND, "app", "valleys"], cwd=tmp_path, environment=ENVIRONMENT) as server:
        page = visit(server.url)
        box, chips, verdict = parts(page)
        expect(page.get_by_role("radio", name="valleys")).to_be_checked()
        box.fill(text)
        expect(verdict).to_contain_text("south, after")
        expect(page.get_by_test_id("eg-map")).to_be_hidden()

        follow(page, "Your data")
        page.get_by_role("tab", name="Open a saved guesser").click()
        settled(page)
        page.locator("input[type=file]").last.set_input_files(file)
        page.get_by_role("button", name="Try it").click()
        expect(page.get_by_role("radio", name="hills")).to_be_checked()
        expect(verdict).to_contain_text("south, after")
        chips.first.click()
        expect(page.locator(".bar", has_text="south")).to_contain_text("+")
        expect(visit(page.url).get_by_test_id("stAlert")).to_contain_text("own browser")


def test_a_conversation_is_played_or_pasted(app, visit, shipped):
    page = visit(f"{app.url}/Conversation?family=en")
    turns = page.get_by_test_id("eg-turn")
    page.get_by_role("button", name="Play an example").click()
    expect(turns.locator("h2")).to_contain_text(["British", "American"])
    page.get_by_role("radio", name="Any language").click()
    expect(turns).to_have_count(0)
    text = f"<b>Anna:</b> {DIALOGUES['swiss'][0].turns[0]}\n{DIALOGUES['arabic'][0].turns[0]}"
    page.get_by_test_id("eg-input").fill(text)
    expect(turns).to_have_count(len(shipped("any").segments(text)))
    expect(turns.first).to_contain_text("<b>Anna:</b>")
    expect(turns.last.locator("mark:visible").last).to_have_text("Egyptian")
    expect(page.get_by_test_id("eg-verdict")).to_contain_text("Arabic: Egyptian, since word")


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
