"""One contract, for every scorer. Each is really trained, the neural ones tiny."""

import io
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import earlyguess_core as eg
from earlyguess_core.cli import main
from earlyguess_core.fragmenter.fragments import prefixes
from earlyguess_core.papers.recipes import PAPER_MODELS
from earlyguess_core.rules.rule import PAPER_RULES
from earlyguess_core.scorer.presets import TRANSFORMER_PRESETS
from helpers import ENVIRONMENT, made_up

TEXTS = [*made_up(6, seed=5)[0], "", "kabek", "@anna kabao 😀 lomao, www.example.org nudao", "😀"]
TINY_RNN = {"c_embdim": 8, "w_embdim": 8, "c_featdim": 12, "w_featdim": 8, "learning_rate": 0.02}
TINY_RNN |= {"epochs": 3, "refit": False}


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    transformers = pytest.importorskip("transformers")
    folder = tmp_path_factory.mktemp("tiny-bert")
    stems = sorted({word[:3] for text in made_up(200)[0] for word in text.split()})
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *stems, "##ek", "##ao", "##ish", "##a"]
    tokens += [f"unused{number}" for number in range(200)]
    transformers.BertTokenizer({token: n for n, token in enumerate(tokens)}).save_pretrained(folder)
    sizes = {
        "hidden_size": 32,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
        "intermediate_size": 32,
    }
    transformers.set_seed(0)
    transformers.BertModel(
        transformers.BertConfig(vocab_size=len(tokens), **sizes)
    ).save_pretrained(folder)
    return {"model": str(folder), "learning_rate": 0.003, "epochs": 12}


@pytest.fixture(scope="module", params=["ngram", "svm", "rnn", "transformer", "small", "ensemble"])
def guesser(request):
    scorer, options = request.param, {}
    if scorer == "rnn":
        pytest.importorskip("torch")
        options = {"settings": TINY_RNN}
    elif scorer == "transformer":
        options = {"settings": request.getfixturevalue("tiny_bert")}
    elif scorer == "small":
        small = {"small": True, "distil": True, "prefixes": True}
        scorer, options = (
            "transformer",
            {"settings": request.getfixturevalue("tiny_bert") | small, "profile": "typed"},
        )
    elif scorer == "ensemble":
        options = {
            "settings": {"members": ["ngram", {"scorer": "svm", "profile": "raw", "C": 0.3}]}
        }
    return eg.train(*made_up(600), scorer=scorer, **options)


def test_it_learns(guesser):
    texts, labels = made_up(300, seed=1)
    assert (guesser.guess(texts, rule="full").label == labels).mean() > 0.8
    run = eg.evaluate(guesser, texts, labels)
    assert list(run.gold) == labels
    assert abs(run.trace.confidence.mean() - run.correct.mean()) < 0.1


def test_a_row_depends_only_on_the_words_up_to_it(guesser):
    trace = guesser.trace(TEXTS)
    alone = guesser.trace([prefix for text in TEXTS for prefix in prefixes(text)])
    assert list(trace.lengths) == [len(text.split()) for text in TEXTS]
    np.testing.assert_allclose(
        trace.probabilities, alone.probabilities[alone.offsets[1:] - 1], atol=1e-4
    )
    np.testing.assert_allclose(trace.probabilities.sum(axis=1), 1, atol=1e-6)


@pytest.mark.parametrize("rule", ["learned", "confidence", "full", "fixed:3", *PAPER_RULES])
def test_a_stream_ends_as_guess_does(guesser, rule):
    batch = guesser.guess(TEXTS, rule=rule, min_words=2)
    for text, expected in zip(TEXTS, batch.itertuples(index=False), strict=True):
        stream = guesser.stream(rule=rule, min_words=2)
        for word in text.split():
            assert stream.peek(word) == stream.push(word)
        found = stream.finish()
        assert found._replace(confidence=0) == expected._replace(confidence=0)
        assert (found.confidence or np.nan) == pytest.approx(
            expected.confidence, abs=1e-4, nan_ok=True
        )


def test_it_is_the_same_once_saved(guesser, tmp_path):
    guesser.save(tmp_path / "folder")
    for loaded in (eg.load(tmp_path / "folder"), eg.load(io.BytesIO(guesser.to_bytes()))):
        assert loaded.guess(TEXTS).equals(guesser.guess(TEXTS))
    assert "pytest" not in (tmp_path / "folder" / "card.json").read_text()


def test_threads_can_share_it(guesser):
    with ThreadPoolExecutor(4) as pool:
        assert (
            list(pool.map(guesser.guess_one, TEXTS * 3))
            == [guesser.guess_one(t) for t in TEXTS] * 3
        )


def test_nothing_and_very_much(guesser):
    assert guesser.guess([]).empty
    assert guesser.guess_one(" ") == ("und", None, False, 0, 0)
    long = guesser.guess_one("kabek lomek nuda " * 700, rule="full")
    assert (long.label, long.words_read) == ("north", 2100)


def test_a_stream_scores_one_prefix_for_each_word(tiny_bert):
    guesser = eg.train(
        *made_up(300), scorer="transformer", settings=tiny_bert | {"epochs": 1, "max_length": 10}
    )
    sizes = []
    guesser.scorer.model.bert.embeddings.word_embeddings.register_forward_hook(
        lambda _, ids, __: sizes.append(len(ids[0]))
    )
    stream = guesser.stream(rule="full")
    answers = [stream.push("kabek") for _ in range(14)]
    assert sizes == [1] * 10  # and none past the length limit, where the scores stand still
    assert answers[-1].label == answers[9].label


def test_killed_training_resumes_to_the_same_model(tmp_path, monkeypatch):
    neural = pytest.importorskip("earlyguess_core.scorer.neural.modules")
    monkeypatch.setattr(neural, "CHECKPOINT_SECONDS", 0)
    options = {
        "scorer": "rnn",
        "none_of_these": False,
        "settings": TINY_RNN | {"checkpoint": str(tmp_path)},
    }
    steps = []

    def die(message, _):
        if message.startswith("Epoch 2"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        eg.train(*made_up(300), progress=die, **options)
    resumed = eg.train(*made_up(300), progress=lambda message, _: steps.append(message), **options)
    straight = eg.train(*made_up(300), **options | {"settings": TINY_RNN})
    assert "Epoch 1 of 3" not in steps
    np.testing.assert_allclose(resumed.trace(TEXTS).scores, straight.trace(TEXTS).scores, atol=1e-5)


def test_a_models_own_code_is_never_run(tmp_path):
    pytest.importorskip("transformers")
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    classes = dict.fromkeys(("AutoConfig", "AutoModelForSequenceClassification"), "own.Own")
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": classes}))
    with pytest.raises(eg.EarlyGuessError, match="Cannot load the model"):
        eg.train(*made_up(300), scorer="transformer", settings={"model": str(tmp_path)})
    assert not (tmp_path / "ran").exists()


def test_without_the_extra_the_rest_works():
    script = """
import sys
class Absent:
    def find_spec(self, name, *_):
        if name in ("torch", "transformers", "distributed"):
            raise ModuleNotFoundError(name=name)
sys.meta_path.insert(0, Absent())
import earlyguess_core as eg
print(eg.load("gdi").guess_one("mir hei gseit").label, len(eg.load_run("gdi", "minilm").gold))
print({"streamlit", "plotly", "altair", "sklearn"} & set(sys.modules))
eg.load("gdi-transformer")
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, env=ENVIRONMENT
    )
    assert done.stdout.splitlines() == ["BE 4752", "set()"]
    assert 'pip install ".[neural]"' in done.stderr


@pytest.mark.parametrize(
    "settings",
    [
        {"preset": "gdi"},
        {"preset": "dfs"},
        {"c_ngmin": 2, "c_ngmax": 4, "w_ngmax": 0, "min_df": 3, "lowercase": "char"},
    ],
)
def test_the_svm_is_scikit_learns_pipeline(settings):
    from benchmarks.peers import svm_pipeline

    texts, labels = made_up(300)
    texts = [
        text.title().replace("a ", "a, ", 1) + " 7x!?" * (n % 2) for n, text in enumerate(texts)
    ]
    guesser = eg.train(texts, labels, scorer="svm", settings=settings)
    pipeline = svm_pipeline(**vars(guesser.scorer.settings)).fit(texts, labels)
    probes = [*texts[:5], *TEXTS]
    expected = pipeline.decision_function([prefix for text in probes for prefix in prefixes(text)])
    np.testing.assert_allclose(guesser.trace(probes).scores, expected, atol=2e-3)


@pytest.mark.parametrize("kind", ["bert", "roberta", "xlm-roberta"])
def test_finishing_only_the_first_token_changes_no_score(tiny_bert, kind):
    import torch
    import transformers
    from tokenizers import Tokenizer

    from earlyguess_core.scorer.neural.transformer import TransformerScorer

    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=500, intermediate_size=16, initializer_range=1.0, **sizes
    )
    model = transformers.AutoModelForSequenceClassification.from_config(config).eval()
    tokenizer = Tokenizer.from_file(f"{tiny_bert['model']}/tokenizer.json")
    with torch.no_grad():
        plain = [model(torch.tensor([tokenizer.encode(text).ids])).logits[0] for text in TEXTS]
    scorer = TransformerScorer(model, tokenizer, 128, bfloat16=False, small=False)
    np.testing.assert_allclose(scorer.score_texts(TEXTS), np.stack(plain), atol=1e-3)


def test_indic_bert_keeps_devanagari_vowel_signs(tmp_path):
    """On a tiny ALBERT that, like that model, comes with only a SentencePiece file."""
    transformers = pytest.importorskip("transformers")
    import sentencepiece

    texts = {"कि की": "short", "कु कू": "round"}
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(texts),
        model_prefix=tmp_path / "spiece",
        model_type="char",
        control_symbols="[CLS],[SEP],[MASK],<pad>",
        minloglevel=2,
    )
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    config = transformers.AlbertConfig(vocab_size=30, intermediate_size=8, **sizes)
    transformers.AlbertModel(config).save_pretrained(tmp_path)

    def tells_them_apart(preset):
        guesser = eg.train(
            list(texts),
            list(texts.values()),
            dev=(["की कि", "कू कु"], list(texts.values())),
            scorer="transformer",
            settings={"preset": preset, "model": str(tmp_path), "epochs": 1},
            none_of_these=False,
        )
        return not np.array_equal(*guesser.trace(["कि", "कु"]).scores)

    with pytest.warns(eg.EarlyGuessWarning, match="too few"):
        assert tells_them_apart("indic-bert") and not tells_them_apart("mbert")


def test_table_2_goes_on_past_a_model_that_it_cannot_get(tiny_bert, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("EARLYGUESS_DATA", str(tmp_path))
    (tmp_path / "ili").mkdir()
    for seed, file in enumerate(("dev.txt", "gold.txt")):
        (tmp_path / "ili" / file).write_text(
            "".join(map("{}\t{}\n".format, *made_up(90, seed), strict=True))
        )
    monkeypatch.setitem(PAPER_MODELS, "ili", ("indic-bert", "mbert"))
    monkeypatch.setitem(TRANSFORMER_PRESETS, "indic-bert", {"model": str(tmp_path / "absent")})
    monkeypatch.setitem(TRANSFORMER_PRESETS, "mbert", tiny_bert | {"epochs": 1})
    assert main(["rebuild", "ili", "--run", "table-2", "--out", str(tmp_path / "out")]) == 1
    assert "could not be had: ili indic-bert." in capsys.readouterr().err
    written = sorted(file.name for file in (tmp_path / "out").rglob("*.zip"))
    assert written == ["mbert.dev.zip", "mbert.test.zip"]
