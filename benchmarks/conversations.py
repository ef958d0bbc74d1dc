"""Long texts and changes of speaker: python -m benchmarks.conversations [--dev] [--models FOLDER]

With --dev, each guesser is trained again without its dev texts, and measured on those. That is
where the settings were chosen.
"""

import argparse
import time
from itertools import chain, compress
from pathlib import Path

import numpy as np

import earlyguess_core as eg
from earlyguess_core.analysis.conversations import figures, made_up
from earlyguess_core.base.arrays import offsets_of
from earlyguess_core.papers import corpora
from earlyguess_core.papers.rebuilding import recipe_options

from .common import report

_CONVERSATIONS, _TURNS, _TURN_WORDS = 5, 150, 50
_SHUFFLES = 5  # of the texts that are joined


def without_dev(corpus: str) -> tuple[eg.Guesser, corpora.Split]:
    training, dev = corpora.training_data(corpus, ili_dev_only=True)
    if dev is None:
        dev = corpora.Split(*(column[::5] for column in training))
        kept = ([each for at, each in enumerate(column) if at % 5] for column in training)
        training = corpora.Split(*kept)
    options = recipe_options(corpus, "ngram", training, dev=None)
    return eg.train_with_run(**options).guesser, dev


def joined(split: corpora.Split, count: int) -> corpora.Split:
    generator, texts, labels = np.random.default_rng(0), [], []
    for label in sorted(set(split.labels)) * (_SHUFFLES if count > 1 else 1):
        own = [text for text, gold in zip(*split, strict=True) if gold == label]
        order = generator.permutation(len(own))[: len(own) // count * count].reshape(-1, count)
        texts += [" ".join(own[at] for at in row) for row in order]
        labels += [label] * len(order)
    return corpora.Split(texts, labels)


def long_texts(guesser: eg.Guesser, split: corpora.Split) -> dict[str, float]:
    row = {}
    for count in (1, 4, 10, 30):
        run = eg.evaluate(guesser, *joined(split, count))
        early, whole = run.outcome(), run.outcome("full")
        row[f"{count}: points lost"] = 100 * (whole.accuracy - early.accuracy)
        row[f"{count}: % read"] = 100 * early.words_read.sum() / whole.words_read.sum()
    return row


def conversations(guesser: eg.Guesser, split: corpora.Split) -> dict[str, float]:
    texts = [text.split() for text in split.texts]
    words, offsets = np.array(list(chain(*texts)), object), offsets_of(list(map(len, texts)))
    column = {label: place for place, label in enumerate(guesser.labels)} | {"und": -1}
    labels, rows = np.array([column[label] for label in split.labels]), []
    for seed in range(_CONVERSATIONS):
        chosen, gold = made_up(offsets, labels, _TURN_WORDS, _TURNS, seed)
        text = " ".join(words[chosen])
        heard, turns = guesser.followed(text), guesser.segments(text)
        live = figures(heard.label.map(column).to_numpy(), gold)
        later = figures(turns.label.map(column).repeat(turns.end - turns.start).to_numpy(), gold)
        rows.append(
            {
                "follow %": 100 * live.accuracy,
                "confidence": 100 * heard.confidence.mean(),
                "changes": live.changes,
                "delay": live.delay,
                "und %": 100 * np.mean(heard.label == "und"),
                "segments %": 100 * later.accuracy,
                "their changes": later.changes,
            }
        )
    return {name: float(np.mean([row[name] for row in rows])) for name in rows[0]}


def speeches(guesser: eg.Guesser, split: corpora.Split) -> dict[str, float]:
    """All the texts of each label, as one turn."""
    right = changes = words = 0
    for label in set(split.labels):
        heard = guesser.followed(
            " ".join(compress(split.texts, np.equal(split.labels, label)))
        ).label
        right, words = right + (heard == label).sum(), words + len(heard)
        changes += (heard != heard.shift()).sum() - 1
    return {"one turn: follow %": 100 * right / words, "changes in 1,000": 1000 * changes / words}


def beside_push(guesser: eg.Guesser, split: corpora.Split) -> float:
    """A follower's processor time for a word, over that of a stream that never decides."""
    words, best = " ".join(split.texts[:2000]).split()[:3000], [np.inf, np.inf]
    for _ in range(5):
        for place, reader in enumerate((guesser.follow(), guesser.stream(rule="full"))):
            start = time.process_time()
            for word in words:
                reader.push(word)
            best[place] = min(best[place], time.process_time() - start)
    return best[0] / best[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dev", action="store_true")
    parser.add_argument("--models", type=Path, help="a folder of guessers, in place of the shipped")
    options, lengths, turns = parser.parse_args(), [], []
    for corpus in corpora.PAPER_CORPORA:
        if options.dev:
            guesser, split = without_dev(corpus)
        else:
            guesser = eg.load(options.models / corpus if options.models else corpus)
            split = corpora.read(corpus, "test")
        lengths.append({"corpus": corpus, **long_texts(guesser, split)})
        row = {"corpus": corpus, **conversations(guesser, split), **speeches(guesser, split)}
        turns.append(row | {"time beside push": beside_push(guesser, split)})
    report("The default rule on 1, 4, 10 and 30 texts joined", lengths)
    report(f"Conversations of {_TURNS} turns of 20 to 80 words", turns)


if __name__ == "__main__":
    main()
