import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import earlyguess_core as eg
from earlyguess_core.analysis import overview
from earlyguess_core.training.preparing import prepare
from helpers import made_up

TEXTS, LABELS = made_up(300)


def examples_of(texts, labels, **options):
    defaults = {
        "dev": None,
        "groups": None,
        "profile": "typed",
        "spelling": None,
        "dev_weight": 1,
        "seed": 0,
    }
    return prepare(texts, labels, **defaults | options).examples


def test_the_seed_decides_everything():
    first, again, other = (eg.train(TEXTS, LABELS, seed=seed).to_bytes() for seed in (1, 1, 2))
    assert first == again != other


def test_duplicates_and_speakers_stay_in_one_fold():
    folds = examples_of(TEXTS + [text.upper() + "!" for text in TEXTS], LABELS * 2).folds
    assert list(folds[:300]) == list(folds[300:]) and set(folds) == set(range(5))
    speakers = [index % 15 for index in range(300)]
    folds = examples_of(TEXTS, LABELS, groups=speakers).folds
    assert len(set(zip(speakers, folds, strict=True))) == 15 and set(folds) == set(range(5))


def test_held_out_figures_are_honest_about_random_labels():
    labels = np.random.default_rng(0).choice(["x", "y"], 300).tolist()
    assert eg.train(TEXTS * 3, labels * 3).card.scores["dev_accuracy"] < 0.62


def test_the_card_and_the_run_give_one_figure_and_say_what_it_assumes():
    guesser, run, texts = eg.train_with_run(TEXTS, LABELS)
    assert guesser.held_out is run and sorted(texts) == sorted(TEXTS)
    assert guesser.card.scores["dev_texts"] == len(run.trace)
    assert guesser.card.scores["dev_accuracy"] == round(overview.scores(run, "full")["accuracy"], 4)
    assert "dev" not in guesser.card.data["trained_on"] + run.provenance["trained_on"]
    assert "same people" in run.caveat
    assert not eg.train(TEXTS, LABELS, groups=[n % 15 for n in range(300)]).held_out.caveat


def test_the_papers_split_gives_every_scorer_the_same_run():
    ngram, svm = (
        eg.train_with_run(TEXTS, LABELS, scorer=name, strict_split=False)
        for name in ("ngram", "svm")
    )
    assert ngram.texts == svm.texts and len(svm.texts) == 60


def test_dev_texts_that_were_trained_on_are_not_scored():
    texts, labels = made_up(90, seed=1)
    trained = eg.train_with_run(TEXTS, LABELS, dev=(texts + TEXTS[:50], labels + LABELS[:50]))
    assert trained.texts == texts


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        (["a"] * 300, "only one label"),
        (["Bern", "bern"] * 150, "letter case"),
        (["und", "a"] * 150, "none of these"),
        (["a", None] * 150, "Text 2 has no entry"),
        (LABELS[:-1], "300 texts but 299"),
        (TEXTS, "right way round"),
    ],
)
def test_bad_labels(labels, cause):
    with pytest.raises(eg.EarlyGuessError, match=cause):
        eg.train(TEXTS, labels)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"scorer": "bert"}, "Unknown scorer"),
        ({"settings": {"epoch": 3}}, "Unknown setting"),
        ({"settings": {"epochs": "many"}}, "needs a value like"),
        ({"scorer": "svm", "settings": {"preset": "xx"}}, "Unknown preset"),
        ({"dev": (TEXTS, LABELS)}, "every dev text is also a training text"),
        ({"groups": LABELS}, "only one speaker"),
    ],
)
def test_bad_options(options, cause):
    with pytest.raises(eg.EarlyGuessError, match=cause):
        eg.train(TEXTS, LABELS, **options)


def test_fifty_rows_train_with_a_warning():
    with pytest.warns(eg.EarlyGuessWarning, match="too few to trust"):
        guesser = eg.train(TEXTS[:50], LABELS[:50])
    assert (guesser.guess(TEXTS[50:]).label == LABELS[50:]).mean() > 0.65


def test_a_rare_label_is_learned_and_named():
    texts, labels = made_up(1000, labels=("north",) * 49 + ("south",))
    with pytest.warns(eg.EarlyGuessWarning, match="'south'"):
        guesser = eg.train(texts, labels)
    assert guesser.guess_one("kabao lomao nudao perao sukao").label == "south"


def test_a_hundred_labels():
    marks = [a + b for a in "bdfgklmnpr" for b in "aeiouäöüyé"]
    texts = [
        f"{text} z{marks[n % 100]}z {marks[n % 100]}q" for n, text in enumerate(made_up(3200)[0])
    ]
    guesser = eg.train(texts[:3000], (n % 100 for n in range(3000)))
    assert (guesser.guess(texts[3000:]).label == [str(n % 100) for n in range(200)]).mean() > 0.9


def test_text_without_spaces_gets_an_honest_note():
    texts = ["".join(chr(0x4E00 + ord(c)) for c in text) for text in TEXTS]
    with pytest.warns(eg.EarlyGuessWarning, match="without spaces"):
        eg.train(texts, LABELS)


def test_a_users_guesser_refuses_other_languages(toy):
    assert toy.guess_one("the weather will be lovely through the weekend").label == "und"
    assert (toy.guess(made_up(500, seed=3)[0]).label != "und").all()


def test_in_a_scikit_learn_pipeline():
    texts, labels = made_up(600)
    numbers = np.array([{"north": 10, "south": 2, "west": 1}[label] for label in labels])
    pipeline = make_pipeline(
        FunctionTransformer(lambda column: column.str.upper()), eg.EarlyGuessClassifier()
    )
    assert cross_val_score(pipeline, pd.Series(texts), numbers, cv=2).min() > 0.8
    fitted = eg.EarlyGuessClassifier(rule="full").fit(texts, numbers)
    assert fitted.predict_proba(["kabek lomek", ""]).argmax(axis=1)[0] == list(
        fitted.classes_
    ).index(10)


def test_made_up_texts_are_learned_and_promises_rest_on_the_real_ones():
    (real, gold), (test, wanted) = made_up(900, marked=0.1), made_up(1500, seed=2, marked=0.1)
    easy, easy_gold = made_up(3000, seed=1)
    easy = [f"{label}word {text}" for text, label in zip(easy, easy_gold, strict=True)]

    def trained(**options):
        return eg.train_with_run(real + easy, gold + easy_gold, none_of_these=False, **options)

    def covered(guesser):
        sets = guesser.guess(test, coverage=0.9).candidates
        return np.mean([label in own for label, own in zip(wanted, sets, strict=True)])

    told = trained(made_up=easy)
    assert set(told.texts) <= set(real)
    assert told.guesser.guess_one("westword").label == "west"
    assert covered(trained().guesser) < 0.85 < 0.88 < covered(told.guesser)
    with pytest.raises(eg.EarlyGuessError, match="Every held-out text of 'north'"):
        trained(made_up=real + easy)
    with pytest.raises(eg.EarlyGuessError, match="none of these is among them"):
        eg.train(real, gold, made_up=easy)


def test_made_up_texts_do_not_widen_what_is_accepted():
    odd = [f"der und nicht {n} ist das" for n in ("auch", "ich", "sie", "wir", "mit", "aber")]
    extra = odd, LABELS[: len(odd)]
    assert eg.train(TEXTS, LABELS, extra=extra).guess_one(odd[0]).label != "und"
    assert eg.train(TEXTS, LABELS, extra=extra, made_up=odd).guess_one(odd[0]).label == "und"


def test_extra_texts_are_learned_and_never_scored():
    texts, labels = made_up(300)
    extra = [f"{text} {label}word" for text, label in zip(*made_up(300, seed=1), strict=True)]
    trained = eg.train_with_run(texts, labels, extra=(extra, labels), none_of_these=False)
    assert set(trained.texts) <= set(texts)
    assert list(trained.guesser.guess(["northword", "westword"]).label) == ["north", "west"]
