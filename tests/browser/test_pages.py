"""The results pages: what they say, what they offer to download, and who can use them."""

import csv
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import earlyguess_core as eg
from benchmarks.serving import STREAMLIT, serving, settled
from earlyguess_core.analysis import overview
from earlyguess_ui.navigation import PAGES
from helpers import ROOT, choose, follow

PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
DRAWN = "JSON.stringify(document.querySelector('.js-plotly-plot')?.data?.map((s) => s.y))"
# Streamlit's own faults, which a page cannot mend: a link outside its landmarks, and the role of
# its uploader.
STREAMLITS = {"region": "stSkipToContent", "presentation-role-conflict": "stFileUploaderDropzone"}


def lead(page):
    return page.locator(".eg-lead").last


def downloaded(page, name):
    """The file's name, and its rows."""
    settled(page)
    with page.expect_download() as download:
        page.locator(f".st-key-download-{name} button").click()
    lines = download.value.path().read_text("utf-8-sig").splitlines()
    return download.value.suggested_filename, list(csv.DictReader(lines))


@pytest.mark.parametrize(
    ("corpus", "screen"),
    [("swiss", {}), ("dsl", {**PHONE, "color_scheme": "dark"})],
    ids=["light desktop", "dark phone"],
)
def test_every_page_is_accessible_and_fits_the_screen(app, visit, corpus, screen):
    page, faults = visit(f"{app.url}/Overview?corpus={corpus}&scores=true", **screen), []
    for name in PAGES:
        follow(page, name)
        settled(page)
        expect(page.locator("[data-testid=stSkeleton], [data-stale=true]")).to_have_count(0)
        expect(page.get_by_test_id("stAlert")).to_have_count(0)
        assert (f"corpus={corpus}" in page.url) == PAGES[name].shows_run
        faults += [
            (name, rule["id"], node["html"])
            for rule in Axe().run(page).response["violations"]
            for node in rule["nodes"]
            if rule["id"] not in STREAMLITS or STREAMLITS[rule["id"]] not in node["html"]
        ]
        if page.get_by_test_id("stMain").evaluate("main => main.scrollWidth > innerWidth"):
            faults.append((name, "too wide"))
    assert not faults, "\n".join(map(str, faults))


def test_the_overview_sets_like_beside_like(app, visit):
    page = visit(f"{app.url}/Overview?corpus=gdi&compare=true&table2=true")
    accuracy = overview.scores(eg.load_run("gdi", "ngram"), "full")["accuracy"]
    expect(lead(page)).to_contain_text(f"{accuracy:.1%}")
    expect(lead(page)).not_to_contain_text("paper")
    expect(page.locator(".st-key-eg-story .js-plotly-plot")).to_have_count(4)
    expect(page.get_by_role("region", name="differences")).to_contain_text("Words read")
    for corpus in ("Swiss German chat", "Arabic", "Spanish"):
        expect(page.get_by_role("cell", name=f"{corpus}: N-grams")).to_be_visible()
    choose(page, "Scorer", "German BERT")
    expect(lead(page)).to_contain_text("publishes 60% for this model")
    expect(lead(page)).to_contain_text("and the paper 54.4%")


def test_rules_follow_the_slider_and_downloads_say_what_they_hold(app, visit):
    page = visit(f"{app.url}/Rules")
    assert "Published accuracy" not in downloaded(page, "rules")[1][0]
    page.get_by_role("radio", name="As published").click()
    expect(page.locator(".eg-legend")).to_contain_text("Published best")
    name, rows = downloaded(page, "rules")
    assert name == "rules-gdi-ngram-published-min_words-4.csv"
    wanted = {"corpus": "gdi", "scorer": "ngram", "counting": "published", "min_words": "4"}
    assert rows[3].items() >= {**wanted, "Rule": "p4", "Published accuracy": "55.2"}.items()
    before = page.evaluate(DRAWN)
    page.get_by_role("slider").press("End")
    expect(lead(page)).to_contain_text("p4 from word 15")
    page.wait_for_function(f"before => ({DRAWN} ?? before) !== before", arg=before)
    expect(page.get_by_role("region", name="rules")).not_to_contain_text("Published")


def test_a_download_of_overlaid_curves_holds_what_is_drawn(app, visit):
    page = visit(f"{app.url}/Curves?with=minilm&longest=6")
    expect(page.locator(".eg-legend").first).to_contain_text("MiniLM")
    assert [
        (row["scorer"], int(row["words"])) for row in downloaded(page, "curves-ngram-minilm")[1]
    ] == [(scorer, words) for scorer in ("ngram", "minilm") for words in range(1, 7)]


def test_texts_are_filtered_by_outcome(app, visit, corpus):
    page = visit(f"{app.url}/Texts")
    expect(page.get_by_test_id("eg-verdict")).to_contain_text("Reading on would have changed it")
    expect(page.get_by_test_id("eg-verdict")).to_have_attribute("data-state", "wrong")
    page.get_by_role("radio", name="Never right").click()
    expect(page.get_by_text("No prefix is right.")).to_be_visible()
    assert " ".join(page.get_by_test_id("eg-word").all_inner_texts()) in corpus("gdi", "test").texts


def test_the_2018_pages(app, visit):
    page = visit(f"{app.url}/N-grams")
    for option, published in (("Hindi", "98.05"), ("Spoken Arabic", "67.28")):
        choose(page, "Corpus", option)
        expect(lead(page)).to_contain_text(published)
        settled(page)
        expect(page.get_by_test_id("stAlert")).to_have_count(0)
    expect(page.locator(".js-plotly-plot")).to_have_count(5)
    page = visit(f"{app.url}/Surprise_dialect")
    expect(lead(page)).to_contain_text("than chance")
    expect(page.locator(".eg-legend")).to_contain_text("Chance")
    page.get_by_role("radio", name="Macro F1").click()
    expect(page.locator(".ytitle", has_text="Macro F1")).to_be_visible()


def test_a_damaged_run_and_no_corpus(visit, tmp_path):
    for name in ("earlyguess_core", "earlyguess_ui", "pages", ".streamlit", "models/runs"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "app.py", tmp_path)
    (tmp_path / "models/runs/gdi/svm.test.zip").write_bytes(b"damaged")
    environment = {"EARLYGUESS_DATA": str(tmp_path / "none"), "PYTHONPATH": str(tmp_path)}
    with serving([*STREAMLIT, "app.py"], cwd=tmp_path, environment=environment) as server:
        page = visit(f"{server.url}/Rules?scorer=svm")
        expect(page.get_by_test_id("stAlert")).to_contain_text(
            "earlyguess rebuild gdi --run svm --overwrite"
        )
        choose(page, "Scorer", "N-grams")
        expect(lead(page)).to_contain_text("learned rule")
        follow(page, "Overview")
        expect(page.get_by_role("heading", name="Every corpus")).to_be_visible()
        follow(page, "Texts")
        expect(page.get_by_role("button", name="Download the corpus")).to_be_visible()
        page.get_by_role("button", name="Download the corpus").click()
        expect(page.get_by_test_id("stAlert")).to_contain_text("127.0.0.1")
        expect(page.get_by_role("button", name="Download the corpus")).to_be_visible()
        (tmp_path / "none/gdi").mkdir(parents=True, exist_ok=True)
        (tmp_path / "none/gdi/gold.txt").write_bytes(b"\xff no table")
        page.reload()
        expect(page.get_by_test_id("stAlert")).to_contain_text("data fetch gdi")
        expect(page.get_by_test_id("stAlert")).not_to_contain_text(tmp_path.name)
