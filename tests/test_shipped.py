"""The shipped guessers on text as people type it. All sentences are model-written."""

import subprocess
import unicodedata

import numpy as np
import pandas as pd
import pytest

import earlyguess_core as eg
from earlyguess_core.analysis import overview, study_tables
from earlyguess_core.base.arrays import sample_texts
from earlyguess_core.papers.corpora import CORPORA, PAPER_CORPORA
from earlyguess_core.papers.rebuilding import train_recipe
from earlyguess_core.papers.recipes import ENSEMBLES, GUESSERS
from earlyguess_core.runs.shipped import shipped_runs
from earlyguess_core.storage.bundled import bundled
from earlyguess_ui.examples import EXAMPLES
from helpers import COMMAND, ENVIRONMENT

ENGLISH = "I would really like another cup of coffee"
RETYPED = {
    "upper": str.upper,
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "spaces": lambda text: "\u3000" + text.replace(" ", " \u00a0\t") + "\r\n",
    "invisible": lambda text: "\ufeff\u200f " + "\u00ad\u200d".join(text) + "\u202c",
    "vowel marks": lambda text: text.replace("ل", "لَـّ"),
    "links": lambda text: "@anna " + text.replace(" ", " https://example.org/x ", 1) + " 😀",
    "emoji and unseen punctuation": lambda text: "⁂" + text.replace(" ", "🙂‽ "),
}


@pytest.mark.parametrize("name", CORPORA)
@pytest.mark.parametrize("how", RETYPED)
def test_the_same_words_get_the_same_answer(shipped, name, how):
    texts = [example.text for example in EXAMPLES[name]]
    for rule in ("learned", "p4", "full"):
        plain, retyped = (
            shipped(name).guess(t, rule=rule) for t in (texts, map(RETYPED[how], texts))
        )
        assert plain.iloc[:, :3].equals(retyped.iloc[:, :3])


@pytest.mark.parametrize("name", CORPORA)
def test_examples_get_their_own_label(shipped, name):
    labels, texts, _ = zip(*EXAMPLES[name], strict=True)
    assert tuple(shipped(name).guess(texts).label) == labels


@pytest.mark.parametrize("name", [*CORPORA, "any"])
def test_nothing_to_go_on_is_und(shipped, name):
    texts = [
        "",
        " \n",
        None,
        "123 456 !!!",
        "😀 @anna www.example.org",
        "今日は 天気が いい",
        "καλημέρα σας φίλοι",
    ]
    answers = shipped(name).guess(texts)
    assert set(answers.label) == {"und"}
    assert answers.confidence.isna().all() and not answers.decided.any()


@pytest.mark.parametrize("name", [name for name in CORPORA if name != "en"])
def test_english_is_none_of_these(shipped, name):
    assert shipped(name).guess_one(ENGLISH)[:3] == ("und", None, False)


def test_the_first_example_of_the_manual(shipped):
    assert shipped("gdi").guess_one("Mir hei geschter viu z lang gwartet").label == "BE"


def test_guess_takes_any_column_of_texts(shipped):
    guesser, text = shipped("gdi"), EXAMPLES["gdi"][0].text
    answers = guesser.guess(pd.Series([text, pd.NA], index=["x", "y"], dtype="string"))
    assert list(answers.index) == ["x", "y"]
    assert list(answers) == ["label", "confidence", "decided", "words_read", "words_total"]
    assert list(guesser.guess(iter([text] * 25_000)).label.unique()) == ["BE"]
    for bad, cause in (
        (text, "bare string"),
        ([3], "must be a string"),
        (answers, "one list or column"),
    ):
        with pytest.raises(eg.EarlyGuessError, match=cause):
            guesser.guess(bad)


def test_a_stream_freezes_and_its_copies_part_ways(shipped):
    stream = shipped("gdi").stream()
    stream.push("mir")
    other = stream.copy()
    decided = stream.push("hei geschter viu z lang")
    assert decided.decided and stream.push("nöd dänn hät")[:4] == decided[:4]
    assert other.push("händ das nöd gwüsst dänn").label == "ZH"
    assert stream.finish().words_total == 9
    with pytest.raises(eg.EarlyGuessError, match="finished"):
        stream.push("no")


def test_the_command_ends_quietly_with_torch_loaded():
    pytest.importorskip("transformers")
    guess = [*COMMAND, "guess", "--model", "gdi-transformer"]
    done = subprocess.run(guess, input=b"mir hei gseit", capture_output=True, env=ENVIRONMENT)
    assert done.stdout.startswith(b"BE") and not done.stderr


@pytest.mark.parametrize(("key", "name"), GUESSERS.items())
def test_each_guesser_agrees_with_its_run(shipped, corpus, key, name):
    """Within 0.005 of probability: a run's scores are float16."""
    if name == "gdi-transformer":
        pytest.importorskip("transformers")
    run, texts = eg.load_run(*key), corpus(key[0], "test").texts
    if sample := run.provenance.get("sample"):
        texts = [
            texts[i]
            for i in sample_texts([len(t.split()) for t in texts], sample["words"], sample["seed"])
        ]
    chosen = np.arange(0, len(texts), 40 if name == "gdi-transformer" else 1)
    fresh, stored = shipped(name).trace([texts[i] for i in chosen]), run.trace.take(chosen)
    np.testing.assert_allclose(fresh.probabilities, stored.probabilities, atol=0.005)
    assert (
        np.mean(
            shipped(name).rule().decide(fresh).words_read != run.rule().decide(stored).words_read
        )
        < 0.005
    )


@pytest.mark.parametrize("name", CORPORA)
def test_every_run_opens(name):
    for run_name in shipped_runs(name):
        test, dev = (eg.load_run(name, run_name, split=split) for split in ("test", "dev"))
        assert dev.labels == test.labels
        assert overview.scores(test, "full")["accuracy"] > 1 / len(test.labels) + 0.2


def test_a_recipes_dev_run_is_of_a_model_that_did_not_learn_it(corpus):
    """Here the guesser, which has learned GDI's dev texts too, is far better on them."""
    small = {"max_ngrams": 60_000, "epochs": 2}
    guesser, run, texts = train_recipe("gdi", "ngram", settings=small)
    assert set(texts) <= set(corpus("gdi", "dev").texts)
    learned = (
        guesser.guess(texts, rule="full").label == np.array(run.labels)[run.gold_columns]
    ).mean()
    assert 0.6 < overview.scores(run, "full")["accuracy"] < learned - 0.1
    test, labels = corpus("gdi", "test")
    assert (guesser.guess(test, rule="full").label == labels).mean() > 0.62


@pytest.mark.parametrize("name", PAPER_CORPORA)
def test_the_ensemble_keeps_up_with_its_best_member_on_test(name):
    """Its weights were fitted on dev, where it could hardly lose."""

    def accuracy(run_name):
        return overview.scores(eg.load_run(name, run_name), "full")["accuracy"]

    assert accuracy("ensemble") >= max(map(accuracy, ENSEMBLES[name])) - 0.01


def test_the_2018_paper_is_reproduced(corpus):
    guesser = train_recipe("gdi", "svm").guesser
    published_f1 = pytest.approx(0.6399, abs=0.005)
    assert (
        overview.scores(eg.evaluate(guesser, *corpus("gdi", "test")), "full")["f1"] == published_f1
    )
    assert overview.scores(eg.load_run("gdi", "svm"), "full")["f1"] == published_f1
    table = study_tables.surprise()[0]
    assert table[table.words.isna()].set_index("rule").f1["rejected by all"] == pytest.approx(
        0.5196, abs=0.01
    )


def test_sizes():
    def megabytes(*names):
        return (
            sum(f.stat().st_size for name in names for f in bundled("models", name).rglob("*.*"))
            / 1e6
        )

    assert 0 < megabytes(*CORPORA, "any") <= 57
    assert 0 < megabytes("gdi-transformer") <= 20
    assert 0 < megabytes("runs") <= 25
