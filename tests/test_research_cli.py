"""The commands for linguists and researchers."""

import csv
import json

import pytest

import earlyguess_core as eg
from earlyguess_core.cli import main
from helpers import made_up, write_csv

MODEL = """
def model(texts):
    return [[float(text.count(ending)) - 2 for ending in ("ish", "ek", "ao")] for text in texts]
"""


@pytest.fixture
def run(capsys, tmp_path, monkeypatch, toy):
    """The command's rows, or its message, in a folder that holds the guesser ``toy``."""
    monkeypatch.chdir(tmp_path)
    toy.save("toy")

    def command(line, code=0):
        assert main(line.split()) == code
        out, messages = capsys.readouterr()
        if code or "--json" not in line:
            return messages if code else out
        return [json.loads(row) for row in out.splitlines()]

    return command


@pytest.fixture
def posts(tmp_path):
    texts, labels = made_up(600, 1, (*["north"] * 8, "south", "west"))
    write_csv(tmp_path / "posts.csv", texts, labels)
    return texts, labels


def test_explain_and_markers(run, toy, posts):
    rows = run("explain -m toy --json kabek lomao")
    assert [row["north"] for row in rows] == pytest.approx(
        toy.explain("kabek lomao")["north"].tolist(), abs=1e-5
    )
    shown = run("explain -m toy kabek \x1b[2J")
    assert "kabek" in shown and "+" in shown and "\x1b" not in shown
    for option, labels in (("", None), ("--label-column label", posts[1])):
        rows = run(f"markers posts.csv -m toy --top 2 --json {option}")
        assert [row["word"] for row in rows] == list(toy.markers(posts[0], 2, labels=labels).word)
    assert "Give a file" in run("markers -m toy", 2)


def test_shares_and_keep(run, toy, posts):
    rows = run("shares posts.csv -m toy --json")
    expected = toy.shares(posts[0])["share"].tolist()
    assert [row["share"] for row in rows] == pytest.approx(expected, abs=1e-5)
    assert run("shares posts.csv -m toy").count("%") == 9
    run("keep posts.csv -m toy --label west --out west.csv")
    with open("west.csv", encoding="utf-8-sig") as file:
        rows, kept = list(csv.DictReader(file)), toy.keep(posts[0], "west")
    assert [row["text"] for row in rows] == kept["text"].tolist() != []
    sure = [float(row["guess_confidence"]) for row in rows]
    assert sure == pytest.approx(kept["confidence"].tolist(), abs=1e-3)
    assert "being read" in run("keep posts.csv -m toy --label west -o posts.csv --overwrite", 1)


def test_wrap_and_compare(run, toy, posts, tmp_path):
    (tmp_path / "mine.py").write_text(MODEL)
    write_csv(tmp_path / "dev.csv", *made_up(300, 2))
    files = "posts.csv --dev dev.csv --classes west,north,south --out mine.zip"
    assert "nothing called 'other'" in run(f"wrap mine.py:other {files}", 1)
    whole, _ = run(f"wrap mine.py:model {files} --json")
    eg.evaluate(toy, *posts).save("toy.zip")
    first = run("compare mine.zip toy.zip --json")[0]
    assert first["figure"] == "accuracy" and first["run"] == whole["accuracy"] > 0.7
    assert "early_words" in run("compare gdi/ngram gdi/svm")
    assert "different texts" in run("compare gdi/ngram toy.zip", 1)


def test_own_mix_class_weight_and_speakers(run, toy, posts, tmp_path):
    rows = run("guess posts.csv -m toy --own-mix --json")
    assert [row["guess_label"] for row in rows] == list(toy.guess(posts[0], own_mix=True).label)
    assert "not a pipe" in run("guess -m toy --own-mix", 2)
    run("train posts.csv --class-weight west=4 --out mine")
    assert eg.load("./mine").card.class_weight == {"north": 1, "south": 1, "west": 4}
    assert [row["label"] for row in run("report mine --table labels --json")] == list(toy.labels)
    lines = (
        f"{text},{label},s{at % 6}\n" for at, (text, label) in enumerate(zip(*posts, strict=True))
    )
    (tmp_path / "spoken.csv").write_text("text,label,speaker\n" + "".join(lines))
    run("evaluate spoken.csv -m toy --workers 1 --out run.zip")
    assert len(set(eg.load_run("run.zip").groups)) == 6
