"""EarlyGuess beside fastText (characters 2-5), on one core. Above 1, we are faster."""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import earlyguess_core as eg
from earlyguess_core.fragmenter.fragments import prefixes
from earlyguess_core.papers import corpora

from .common import fresh_texts, one_core, report, seconds
from .peers import train_fasttext

_FASTTEXT_COMMAND = """
import fasttext, itertools, sys
model = fasttext.load_model(sys.argv[1])
with open(sys.argv[2]) as file:
    while lines := [line.rstrip("\\n") for line in itertools.islice(file, 10_000)]:
        for label, sure in zip(*model.predict(lines)):
            print(label[0], sure[0])
"""


def compare(name: str, sizes: list[int]) -> dict[str, Any]:
    training, _ = corpora.training_data(name, ili_dev_only=True)
    guesser, peer = eg.load(name), train_fasttext(*training)
    test = [" ".join(text.split()) for text in corpora.read(name, "test").texts if text.split()]
    warm_up = training.texts[:200]
    guesser.guess(warm_up), guesser.guess_one(warm_up[0]), peer.predict(warm_up)
    guesser.trace(warm_up).probabilities.sum()

    first, rest = test[:1000], test[1000:]
    row: dict[str, Any] = {"corpus": name}
    row["guess 1,000"] = seconds(peer.predict, first) / seconds(guesser.guess, first)
    every = [prefix for text in rest for prefix in prefixes(text)]
    row["trace"] = seconds(peer.predict, every) / seconds(lambda: guesser.trace(rest).probabilities)
    for size in sizes:
        texts = fresh_texts(test, size, size)
        row[f"guess {size:,}"] = seconds(peer.predict, texts) / (
            ours := seconds(guesser.guess, texts)
        )
        row["million words/s"] = sum(text.count(" ") + 1 for text in texts) / ours / 1e6

    texts = fresh_texts(test, 2000, 1)
    one_call = seconds(lambda: [peer.predict([text]) for text in texts]) / len(texts)
    one_text = seconds(lambda: [guesser.guess_one(text) for text in texts]) / len(texts)
    stream, words = guesser.stream(rule="full"), " ".join(fresh_texts(test, 500, 2)).split()
    one_word = seconds(lambda: [stream.push(word) for word in words]) / len(words)
    row |= {
        "guess_one": one_call / one_text,
        "push": one_call / one_word,
        "push µs": one_word * 1e6,
    }

    with tempfile.TemporaryDirectory() as folder:
        model, lines = Path(folder, "model.bin"), Path(folder, "lines.txt")
        peer.save_model(str(model))
        lines.write_text("\n".join(fresh_texts(test, 200_000, 3)), "utf-8")
        theirs = _command("-c", _FASTTEXT_COMMAND, model, lines)[0]
        row["command 200,000"] = theirs / _guess_command(name, lines)[0]
    return row


def _command(*arguments: Any) -> tuple[float, float]:
    """Seconds and peak megabytes. A small parent starts it, since a child inherits the peak."""
    script = """import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run([sys.executable, *sys.argv[1:]], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e3)"""
    took, peak = subprocess.check_output([sys.executable, "-c", script, *arguments]).split()
    return float(took), float(peak)


def _guess_command(name: str, lines: Path) -> tuple[float, float]:
    return _command("-m", "earlyguess_core", "guess", "--model", name, "--json", lines)


def by_length() -> list[dict[str, Any]]:
    guesser, rows = eg.load("gdi"), []
    guesser.guess(["grüezi"])
    for length in (10, 1000, 100_000):
        words = " ".join(fresh_texts(corpora.read("gdi", "test").texts, 120_000, length)).split()[
            :1_000_000
        ]
        texts = [" ".join(words[start : start + length]) for start in range(0, len(words), length)]
        stream = guesser.stream(rule="full")
        stream.push(texts[0])
        rows.append(
            {
                "words in a text": length,
                "guess, ns a word": seconds(guesser.guess, texts, rule="full") / len(words) * 1e9,
                "next push, µs": seconds(lambda s=stream, w=words: [s.peek(x) for x in w[:3000]])
                / 3000
                * 1e6,
            }
        )
    return rows


def by_lines() -> list[dict[str, Any]]:
    block, rows = "\n".join(fresh_texts(corpora.read("gdi", "test").texts, 500_000, 0)) + "\n", []
    with tempfile.TemporaryDirectory() as folder:
        for lines, text in ((1, "grüezi\n"), (500_000, block), (5_000_000, block * 10)):
            Path(folder, "lines.txt").write_text(text, "utf-8")
            took, peak = _guess_command("gdi", Path(folder, "lines.txt"))
            rows.append({"lines": lines, "seconds": took, "peak MB": peak})
    return rows


if __name__ == "__main__":
    with one_core():
        names = sys.argv[1:] or corpora.PAPER_CORPORA
        rows = [compare(name, [30_000, 1_000_000] if name == "gdi" else [30_000]) for name in names]
        report("Times as fast as fastText", rows)
        report("Time per word", by_length())
    report("earlyguess guess, on all cores", by_lines())
