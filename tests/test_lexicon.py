"""Words that are known beforehand to mark a label."""

import pytest

import earlyguess_core as eg
from earlyguess_core.calibrator import languages
from earlyguess_core.papers import lexicons
from earlyguess_core.papers.corpora import CORPORA
from helpers import ROOT, made_up, shifted

LEXICON = {
    "north": ["Zuzu", "fifi vovo", "", "42", "anna"],
    "south": {"fyfy": 2, "wiwi": 0.3},
}


@pytest.fixture(scope="module")
def told():
    texts, labels = made_up(900)
    texts[0] += ", kaba!"
    return eg.train(texts, labels, lexicon=LEXICON, ignore=["anna"], none_of_these=False)


def chance(guesser, word, label):
    answers = guesser.guess([f"kaba {word} loma"], rule="full", probabilities=True)
    return answers[f"p_{label}"][0]


@pytest.mark.parametrize("term", ["zuzu", "ZUZU!", "zuzu,", "fifi vovo", "fifi vovo,"])
def test_a_term_counts_though_no_text_has_it(told, toy, term):
    assert chance(toy, term, "north") < 0.5 and chance(told, term, "north") > 0.8


@pytest.mark.parametrize("words", ["fifi", "vovo", "vovo fifi", "anna", "42"])
def test_parts_of_a_phrase_and_ignored_words_do_not(told, words):
    assert chance(told, words, "north") < 0.5


def test_a_heavier_term_counts_for_more(told):
    assert chance(told, "fyfy", "south") > chance(told, "wiwi", "south") + 0.2


def test_it_costs_nothing_on_other_texts(told, toy):
    texts, labels = made_up(2000, seed=3)
    plain, own = ((each.guess(texts, rule="full").label == labels).mean() for each in (toy, told))
    assert own > plain - 0.01


def test_it_outlasts_saving_and_adapting(told, tmp_path):
    told.save(tmp_path / "told")
    adapted = eg.load(tmp_path / "told").adapt(shifted(made_up(1200, seed=2)[0]))
    assert chance(adapted, "zuzu", "north") > 0.8


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"lexicon": ["zuzu"]}, "dict of words by label"),
        ({"lexicon": {"east": ["zuzu"]}}, "'east' is not one of"),
        ({"lexicon": {"north": "zuzu"}}, "list of terms"),
        ({"lexicon": {"north": ["a b c"]}}, "one word or two, not 'a b c'"),
        ({"lexicon": {"north": {"zuzu": float("nan")}}}, "from 0 to 5"),
        ({"lexicon": {"north": {"zuzu": "2"}}}, "from 0 to 5"),
        ({"lexicon": {"north": ["a"] * 20_001}}, "at most 20,000"),
        ({"lexicon": LEXICON, "scorer": "svm"}, "Only the ngram"),
    ],
)
def test_a_bad_lexicon_is_refused(options, cause):
    with pytest.raises(eg.EarlyGuessError, match=cause):
        eg.train(*made_up(300), **options)


@pytest.mark.parametrize("lexicon", [{}, {"north": []}, {"north": ["42"]}])
def test_a_lexicon_may_be_empty(lexicon):
    guesser = eg.train(*made_up(300), lexicon=lexicon, none_of_these=False)
    assert guesser.guess_one("kabek lomek").label == "north"


def test_the_shipped_lists_name_their_guessers_labels():
    paths = list((ROOT / "earlyguess_core/papers/lexicons").glob("*.txt"))
    assert paths
    known = {name: set(corpus.label_names) for name, corpus in CORPORA.items()}
    known["small_talk"] = set(languages.listed())
    known["german_dialects"] = {"bavarian", "swabian", "central", "northern"}
    for path in paths:
        name = "en" if path.stem.startswith("english") else path.stem
        assert lexicons.read(path.stem).keys() <= known[name]
