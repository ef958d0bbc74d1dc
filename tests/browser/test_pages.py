"""Each results page, opened cold by its URL, with its controls moved."""

import re
import shutil

import pytest
from playwright.sync_api import expect

import earlyguess_core as eg
from benchmarks.serving import STREAMLIT, serving, settled
from earlyguess_core.analysis import overview
from helpers import ROOT, choose

RUN_PAGES = ("Overview", "Curves", "Rules", "Upper_bound", "Calibration")


def lead(page):
    return page.locator(".eg-lead")


def downloaded(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="as CSV").first.click()
    return download.value.path().read_text("utf-8-sig")


@pytest.mark.parametrize("name", [*RUN_PAGES, pytest.param("Texts", marks=pytest.mark.corpora)])
def test_the_corpus_and_scorer_stay_in_the_url(app, visit, name):
    page = visit(f"{app.url}/{name}")
    for label, option in (("Corpus", "Spoken Arabic"), ("Scorer", "MiniLM")):
        before = lead(page).inner_text()
        choose(page, label, option)
        expect(lead(page)).not_to_have_text(before)
        settled(page)
    again = visit(page.url)
    expect(lead(again)).to_have_text(lead(page).inner_text())
    expect(again.get_by_test_id("stAlert")).to_have_count(0)
    assert downloaded(again).count("\n") > 2


def test_the_overview_shows_the_librarys_figures(app, visit):
    accuracy = overview.scores(eg.load_run("gdi", "ngram"), "full")["accuracy"]
    expect(lead(visit(f"{app.url}/Overview"))).to_contain_text(f"{accuracy:.1%}")


@pytest.mark.parametrize("name", ["Curves", "Rules", "Upper_bound", "Calibration"])
def test_a_slider_redraws_its_chart(app, visit, name):
    page = visit(f"{app.url}/{name}")
    drawn = "JSON.stringify(document.querySelector('.js-plotly-plot')?.data?.map((s) => s.y))"
    before = page.wait_for_function(drawn).json_value()
    page.get_by_role("slider").first.press("End")
    expect(page).to_have_url(re.compile(r"=\d+"))
    page.wait_for_function(f"before => ({drawn} ?? before) !== before", arg=before)


def test_published_figures_stand_only_beside_the_published_counting(app, visit):
    page = visit(f"{app.url}/Rules")
    assert "Published" not in downloaded(page)
    page.get_by_role("radio", name="As published").click()
    expect(page.locator(".legend").first).to_contain_text("Published best")
    settled(page)
    assert "4605,55.2" in downloaded(page)


def test_scorers_are_overlaid(app, visit):
    expect(visit(f"{app.url}/Curves?with=minilm").locator(".legend").first).to_contain_text(
        "MiniLM"
    )


def test_texts_are_filtered_by_outcome(app, visit, corpus):
    page = visit(f"{app.url}/Texts")
    expect(page.get_by_test_id("eg-verdict")).to_contain_text("Reading on would have changed it")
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
    page.get_by_role("radio", name="New dialect found").click()
    expect(page.locator(".ytitle", has_text="New dialect found").first).to_be_visible()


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
        expect(
            visit(f"{server.url}/Overview").get_by_role("heading", name="The test sets")
        ).to_be_visible()
        page = visit(f"{server.url}/Texts")
        page.get_by_role("button", name="Download the corpus").click()
        expect(page.get_by_test_id("stAlert")).to_contain_text("127.0.0.1")
