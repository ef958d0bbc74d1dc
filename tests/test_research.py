"""Why, how much, rare labels, and a model or rule of one's own."""

import io
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_fscore_support
from sklearn.pipeline import make_pipeline

import earlyguess_core as eg
from earlyguess_core.analysis import scores, shipped_markers
from earlyguess_core.analysis.markers import write_markers
from earlyguess_core.calibrator import mix
from helpers import ROOT, SECOND, in_letters, made_up, random_run, trace_of

UNEVEN = (*["north"] * 16, *["south"] * 3, "west")
ENDINGS = {"north": "ek", "south": "ao", "west": "ish"}


def test_a_plus_means_that_the_label_became_likelier(toy, toy_any):
    for guesser in (toy, toy_any, toy.expecting({"north": 9, "west": 1})):
        text = "https://a.example kabek 🙂 lomao miga " + " ".join(made_up(6, 1)[0])
        table, trace = guesser.explain(text), guesser.trace([text])
        assert table["word"].tolist() == text.split()
        effects, evidence = table[list(guesser.labels)].to_numpy(), trace.columns["evidence"]
        assert np.isfinite(effects).all() and not effects[~evidence].any()
        seen = np.vstack([guesser.mix.shares, trace.probabilities[evidence]])
        change = np.diff(seen, axis=0)
        moved = np.abs(change) > 1e-6
        assert np.array_equal(np.sign(effects[evidence][moved]), np.sign(change[moved]))
        first, last = seen[[0, -1]][:, seen[0] > 0]
        total = np.log(last / (1 - last)) - np.log(first / (1 - first))
        assert effects.sum(axis=0)[seen[0] > 0] == pytest.approx(total, abs=1e-3)


def test_effects_stay_finite_and_within_the_family(toy, toy_any):
    sure = " ".join(text for text in made_up(300, labels=("west",), marked=1, noise=0)[0])
    assert np.isfinite(toy.effects(toy.trace([sure])).log_odds).all()
    assert toy.explain("").shape == (0, 4)
    assert not toy.expecting(["west"]).effects(toy.trace(["kabek"])).log_odds.any()
    second = toy_any.effects(toy_any.trace(in_letters(["kabek lomek sudek"], SECOND)))
    assert {toy_any.labels[column] for column in second.favours if column >= 0} <= {
        "two/north",
        "two/south",
        "two/west",
    }
    with pytest.raises(eg.EarlyGuessError, match="one text"):
        toy.effects(toy.trace(["a", "b"]))


def test_an_explanation_shows_words_as_text(toy):
    table = toy.explain("kabek <img/src=x> lomek")
    page = table._repr_html_()
    assert "<img" not in page and "&lt;img" in page and 'title="north +' in page
    assert "<table" in table.head(2)._repr_html_()


def test_markers_are_the_marked_words(toy, toy_any):
    texts, labels = made_up(1500, 1)
    texts = [text.capitalize() + "!" for text in texts]
    table = toy.markers(texts, top=5, labels=labels)
    assert list(table) == ["label", "word", "weight", "count"]
    for found in (table, toy.markers(iter(texts), top=5)):
        assert found["label"].tolist() == np.repeat(toy.labels, 5).tolist()
        assert all(word.endswith(ENDINGS[label]) for label, word, *_ in found.to_numpy())
        assert found.groupby("label")["weight"].is_monotonic_decreasing.all()
    label, word, _, count = table.iloc[0]
    own = " ".join(text for text, gold in zip(texts, labels, strict=True) if gold == label)
    # A word that is repeated at once is no evidence, and does not count.
    assert count == pytest.approx(own.lower().replace("!", "").split().count(word), abs=2)
    assert set(toy_any.markers(texts, top=1)["label"]) == {f"one/{name}" for name in toy.labels}
    assert toy.markers([]).empty and toy.markers(["", "🙂"]).empty


def test_a_shipped_list_holds_only_common_words(toy, tmp_path):
    texts, labels = made_up(6000, 1)
    named = replace(toy, card=replace(toy.card, name="gdi"))
    write_markers(named, [*texts, "zuzuekek zuzuekek"], [*labels, "north"], tmp_path)
    table = shipped_markers("gdi", tmp_path)
    assert len(table) == 60 and table["count"].min() >= 20
    write_markers(named, [*texts[:9], "zuzuekek"], [*labels[:9], "north"], tmp_path, {"zuzuekek"})
    assert shipped_markers("gdi", tmp_path)["word"].tolist() == ["zuzuekek"]
    with pytest.raises(eg.EarlyGuessError, match="no list"):
        shipped_markers("ili", tmp_path)


def test_the_estimate_is_where_em_ends():
    ratios = np.random.default_rng(0).dirichlet([3, 1, 0.3, 0.02], 500)
    shares = np.full(4, 0.25)
    for _ in range(3000):
        shares = (mix.with_shares(ratios, shares).sum(axis=0) + 0.25) / 501
    assert mix.estimate(ratios) == pytest.approx(shares, abs=1e-3)


@pytest.mark.parametrize(("leans", "share"), [([1, 1, 1, 1], 0.73), ([3, -2, 2, -1], 0.5)])
def test_a_lean_counts_only_where_the_folds_agree_on_it(leans, share):
    generator, gold = np.random.default_rng(0), np.arange(8000) % 2
    folds = np.arange(8000) // 2000
    log_odds = generator.normal(1 - 2 * gold, 2**0.5) + np.take(leans, folds)
    probabilities = 1 / (1 + np.exp(np.outer(log_odds, [-1, 1])))
    assert mix.Mix.fit(probabilities, gold).shares[0] > 0.58
    assert mix.Mix.fit(probabilities, gold, folds).shares[0] == pytest.approx(share, abs=0.02)


def test_shares_beat_counting(toy):
    texts, _ = made_up(2000, 1, UNEVEN, noise=0.08)
    truth, table = np.array([0.8, 0.15, 0.05]), toy.shares([*texts, "", "你好"])
    counted = toy.guess(texts)["label"].value_counts(normalize=True)[list(toy.labels)]
    assert np.abs(table["share"] - truth).max() < min(0.02, np.abs(counted - truth).max() / 2)
    assert (table["low"] <= truth).all() and (truth <= table["high"]).all()
    assert table["share"].sum() == pytest.approx(1) and table.attrs["und"] >= 2
    few = toy.shares(texts[:10])
    assert (few["high"] - few["low"]).mean() > 2 * (table["high"] - table["low"]).mean()
    # What a guesser was told to expect does not bend what it finds.
    told = toy.expecting({"north": 1, "south": 1, "west": 20}).shares(texts)
    assert told["share"].to_numpy() == pytest.approx(table["share"], abs=1e-3)
    assert not toy.expecting(["north", "south"]).shares(texts).loc["west"].any()
    with pytest.raises(eg.EarlyGuessError, match="none of these 2"):
        toy.shares(["", "你好"])


def test_shares_for_any_and_for_format_1(toy_any):
    texts, _ = made_up(600, 1, ("north",))
    table = toy_any.shares(texts[:450] + in_letters(texts[450:], SECOND))
    assert table.loc[["one/north", "two/north"], "share"].tolist() == pytest.approx(
        [0.75, 0.25], abs=0.05
    )
    old = eg.load(ROOT / "tests" / "format-1" / "guesser.zip")
    assert old.card.mix is None and sum(old.mix.shares) == pytest.approx(1)


def test_filtering_by_the_collections_own_mix(toy):
    texts, labels = made_up(4000, 1, UNEVEN)
    column, gold = pd.Series(texts, range(10, 4010)), pd.Series(labels, range(10, 4010))

    def overclaim(answers):
        west = answers[answers["label"] == "west"]
        return west["confidence"].mean() - (gold[west.index] == "west").mean()

    assert overclaim(toy.guess(column)) > 0.15
    assert abs(overclaim(toy.guess(column, own_mix=True))) < 0.08
    kept = toy.keep(column, "west", precision=0.9)
    assert (gold[kept.index] == "west").mean() > 0.85 and len(kept) > 80
    assert kept["text"].tolist() == column[kept.index].tolist()
    assert len(toy.keep(texts, "west", precision=0.99)) < len(kept)
    assert toy.keep([""], "west").empty and len(toy.guess([""], own_mix=True)) == 1
    for label, precision in (("east", 0.9), ("west", 90)):
        with pytest.raises(eg.EarlyGuessError, match="east|precision"):
            toy.keep(texts, label, precision=precision)


def test_rare_labels_are_protected_and_can_be_favoured():
    training, test = made_up(4000, 0, UNEVEN), made_up(8000, 1, UNEVEN)
    plain, even = (
        eg.train(*training, class_weight=weight, none_of_these=False)
        for weight in (None, "balanced")
    )
    run = eg.evaluate(plain, *test)
    assert scores(run, "full")["f1"] - scores(run)["f1"] < 0.015
    assert scores(run)["share_read"] < 0.8
    card, whole = plain.card.label_scores, plain.held_out.outcome("full")
    expected = precision_recall_fscore_support(whole.gold, whole.answers, average=None)
    for name, values in zip(("precision", "recall", "f1", "texts"), expected, strict=True):
        assert [card[label][name] for label in plain.labels] == pytest.approx(values, abs=1e-4)
    assert even.card.label_scores["west"]["recall"] > card["west"]["recall"] + 0.1
    assert even.mix.shares == pytest.approx([1 / 3] * 3)
    again = eg.load(io.BytesIO(even.to_bytes()))
    assert again.to_bytes() == even.to_bytes()
    assert again.expecting(even.labels).guess(test[0]).equals(even.guess(test[0]))


@pytest.mark.parametrize("weight", ["even", {"east": 2}, {"west": 0}, [1, 2, 3]])
def test_bad_class_weights(weight):
    with pytest.raises(eg.EarlyGuessError, match="class_weight|east"):
        eg.train(*made_up(30), class_weight=weight)


@pytest.fixture(scope="module")
def model():
    features = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3))
    return make_pipeline(features, LogisticRegression()).fit(*made_up(900))


def wrapped(model, count=600, **options):
    return eg.wrap(model, *made_up(count, 1), none_of_these=False, **options)


def test_a_wrapped_model_stops_early_and_is_asked_no_further(model):
    asked = []

    def counting(texts):
        asked.extend(texts)
        return model.predict_proba(texts)

    guesser, (texts, labels) = wrapped(counting), made_up(400, 2)
    texts[:3] = "", "https://a.example", "kabek https://a.example lomek"
    run = eg.evaluate(guesser, texts, labels)
    assert guesser.guess(texts[3:], rule="full")["label"].tolist() == list(model.predict(texts[3:]))
    assert run.outcome("full").accuracy - run.outcome().accuracy < 0.03
    for rule in ("learned", "p4", "l2&p2", "full", lambda trace: trace.counts >= 3):
        del asked[:]
        found, calls = guesser.guess(texts, rule=rule), len(asked)
        stops = guesser.rule(rule).decide(guesser.trace(texts))
        assert found["words_read"].tolist() == stops.words_read.tolist()
        assert found["confidence"].to_numpy() == pytest.approx(stops.confidence, nan_ok=True)
        assert calls <= 1.1 * found["words_read"].sum()
    assert guesser.guess(texts)["words_read"].mean() < 0.7 * run.trace.lengths.mean()
    assert guesser.guess_one(texts[5]).words_read == guesser.guess(texts)["words_read"][5]
    assert "95% confidence" in guesser.calibrate(texts, max_change=0.05).promise


def test_a_wrapper_says_why_it_cannot_be_saved_and_its_run_can(model, tmp_path):
    guesser = eg.wrap(model, *made_up(300, 1))
    with pytest.raises(eg.EarlyGuessError, match="your own code"):
        guesser.save(tmp_path / "guesser")
    guesser.held_out.save(tmp_path / "run.zip")
    assert [path.name for path in tmp_path.iterdir()] == ["run.zip"]
    assert scores(eg.load_run(tmp_path / "run.zip")) == scores(guesser.held_out)
    assert guesser.guess_one("the quick brown fox jumps over it").label == "und"


def test_every_shape_of_answer_gives_the_same_guesser(model):
    names, proba = list(model.classes_), model.predict_proba
    shapes = [
        (lambda texts: proba(texts)[:, ::-1].tolist(), names[::-1]),
        (lambda texts: [dict(zip(names, row, strict=True)) for row in proba(texts)], None),
        (lambda texts: pd.DataFrame(proba(texts), columns=names)[names[::-1]], None),
        (model.decision_function, None),
    ]
    expected = wrapped(model, 300).held_out.trace.probabilities
    for function, classes in shapes:
        found = wrapped(function, 300, classes=classes).held_out.trace.probabilities
        assert found == pytest.approx(expected, abs=0.01)
    with pytest.warns(eg.EarlyGuessWarning, match="another order"):
        wrapped(lambda texts: np.roll(proba(texts), 1, axis=1), 300)


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (3, "predict_proba"),
        (lambda texts: ["north" for _ in texts], "rows of 3"),
        (lambda texts: [{"a": 0.5, "b": 0.5} for _ in texts], "classes are a, b"),
        (lambda texts: np.full((len(texts), 3), np.nan), "not numbers"),
    ],
)
def test_a_model_that_cannot_be_wrapped(function, cause):
    with pytest.raises(eg.EarlyGuessError, match=cause):
        wrapped(function, 30)


@pytest.mark.filterwarnings("ignore::earlyguess_core.EarlyGuessWarning")
def test_a_hugging_face_classifier(tmp_path):
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    texts, _ = made_up(30, 1)
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set(" ".join(texts).split()))]
    tokenizer = transformers.BertTokenizer({word: place for place, word in enumerate(words)})
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 1}
    config = transformers.BertConfig(
        vocab_size=len(words), num_hidden_layers=1, num_labels=3, initializer_range=1.0, **sizes
    )
    torch.manual_seed(0)
    network = transformers.BertForSequenceClassification(config).eval()
    network.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    with pytest.raises(eg.EarlyGuessError, match="LABEL_0.*classes="):
        wrapped(tmp_path, 30)
    classes = ["west", "north", "south"]
    guesser = wrapped(tmp_path, 30, classes=classes)
    logits = network(**tokenizer(texts, padding=True, return_tensors="pt")).logits
    assert guesser.guess(texts, rule="full")["label"].tolist() == [
        classes[column] for column in logits.argmax(1)
    ]


def test_a_function_is_a_rule_everywhere(toy):
    def sure(trace):
        return trace.confidence >= 0.9

    texts, labels = made_up(60, 1)
    texts[:2] = "", "你好 kabek https://a.example lomek sudek"
    options = {"min_words": 2, "max_words": 9}
    expected = toy.guess(texts, rule="confidence:0.9", **options)
    assert toy.guess(texts, rule=sure, **options).equals(expected)
    for text in texts:
        own, usual = (toy.stream(rule=rule, **options) for rule in (sure, "confidence:0.9"))
        for word in text.split():
            assert own.peek(word) == own.push(word) == pytest.approx(usual.push(word), abs=1e-5)
            assert own.probabilities == pytest.approx(usual.probabilities, abs=1e-5)
        assert toy.guess_one(text, rule=sure, **options) == pytest.approx(own.finish(), abs=1e-5)
    run = eg.evaluate(toy, texts, labels)
    assert scores(run, sure) == scores(run, "confidence:0.9")
    with pytest.raises(eg.EarlyGuessError, match="True or False for each row"):
        toy.guess(texts, rule=lambda trace: True)


def test_final_probabilities_and_the_frame():
    trace = trace_of([], [0.6, 0.9], [], [0.3, None], ["?"])
    found = trace.final_probabilities()[:, 0]
    assert found == pytest.approx([np.nan, 0.9, np.nan, 0.3, np.nan], nan_ok=True)
    table = trace.to_frame()
    assert table[["text", "word"]].to_numpy().tolist() == [[1, 1], [1, 2], [3, 1], [3, 2], [4, 1]]
    run = random_run(0)
    assert run.to_frame().drop(columns="gold").equals(run.trace.to_frame())


def test_the_notebook_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cells = json.loads((ROOT / "docs" / "research.ipynb").read_bytes())["cells"]
    names = {}
    for cell in cells:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    assert names["shares"]["share"].sum() == pytest.approx(1)
    assert "<span" in names["explanation"]._repr_html_()
