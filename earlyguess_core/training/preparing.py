"""From a user's texts and labels to examples that a scorer can learn from."""

import unicodedata
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import regex

from ..base.arrays import Array
from ..base.inputs import MAX_ROWS, as_labels, as_texts, digest, gold_columns
from ..errors import EarlyGuessError
from ..fitting.examples import Examples
from ..fitting.lexicon import Lexicon, Terms
from ..fitting.splitting import evidence_counts, group_numbers, split
from ..fragmenter.cleaning import Cleaner, cleaner, punctuation_in
from ..fragmenter.fragments import fragment
from ..guesser.memory import bare
from ..rules.labels import MAX_LABEL_LENGTH, MAX_LABELS
from ..rules.trace import UND
from .spelling import respell

# Rules of thumb: on 300 texts, an accuracy is known to about five points either way.
_ENOUGH_TEXTS, _ENOUGH_PER_LABEL = 300, 30
_SPACELESS = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]{8}"
)

_LENIENT = Cleaner("typed", "", strict=False)

Labelled = tuple[Iterable[str], Iterable[Any]]


class Prepared(NamedTuple):
    examples: Examples
    labels: tuple[str, ...]
    cleaner: Cleaner
    data: dict[str, Any]  # for the model card
    notes: list[str]  # for the user
    groups: Array | None  # of the examples, unless some are dev texts, which have none
    has_groups: bool  # the folds then hold different speakers


class _Corpus(NamedTuple):
    """The training texts, then any dev texts."""

    texts: list[str]
    names: list[str]  # each text's label
    labels: tuple[str, ...]
    is_given_dev: Array
    groups: Array | None  # of the training texts


def prepare(
    texts: Iterable[str],
    labels: Iterable[Any],
    *,
    dev: Labelled | None,
    groups: Iterable[Any] | None,
    profile: str,
    seed: int,
    extra: Labelled = ((), ()),
    ignore: Iterable[str] = (),
    lexicon: Terms | None = None,
    spelling: str | None = None,
    dev_weight: int = 1,
    strict_split: bool = True,
    folds: int | None = None,
) -> Prepared:
    """Check, split and clean. A search names its ``folds``; training lets the size decide.

    Without ``strict_split``, texts that differ in their markup, numbers or repeats count as
    different. The papers' cached runs were split so, and an ensemble's members must agree.
    """
    corpus = _read(texts, labels, dev, groups)
    gold = gold_columns(corpus.names, corpus.labels)
    # Not by the guesser's own cleaning, so that every scorer and profile holds out the same texts.
    words = bare(corpus.texts) if strict_split else fragment(corpus.texts, _LENIENT)
    has_words = evidence_counts(words) > 0
    notes = _notes(corpus.texts, gold[has_words], corpus.labels)
    parts = split(
        words, gold, corpus.is_given_dev, corpus.groups, seed, folds=folds, dev_weight=dev_weight
    )
    notes += _check_held_out(corpus, gold[parts.is_dev & ~parts.unscored & has_words])

    copies = respell(corpus.texts, corpus.names, spelling, seed) if spelling else []
    if copies:
        parts, gold, has_words = parts.with_copies(), np.tile(gold, 2), np.tile(has_words, 2)
    more = as_texts(extra[0])
    more_gold = gold_columns(as_labels(extra[1], len(more), "extra labels"), corpus.labels)
    parts, gold = parts.with_extra(len(more)), np.append(gold, more_gold)
    has_words = np.append(has_words, evidence_counts(bare(more)) > 0)
    clean = cleaner(profile, punctuation_in(corpus.texts, profile)).ignoring(as_texts(ignore))
    examples = Examples(
        fragments=fragment(corpus.texts + copies + more, clean),
        gold=gold,
        label_count=len(corpus.labels),
        **parts._asdict(),
        dev_was_given=dev is not None,
        profile=profile,
        seed=seed,
        lexicon=None if lexicon is None else Lexicon.of(lexicon, corpus.labels, clean),
    )
    data = {
        "texts": len(corpus.texts),
        "sha256": digest(corpus.texts),
        "held_out": "dev" if dev is not None else "texts" if groups is None else "groups",
    }
    speakers = None
    if dev is None and corpus.groups is not None:
        speakers = np.resize(corpus.groups, len(has_words))[has_words]  # copies have theirs too
    examples, has_groups = examples.take(has_words), groups is not None
    return Prepared(examples, corpus.labels, clean, data, notes, speakers, has_groups)


def _read(
    texts: Iterable[str], labels: Iterable[Any], dev: Labelled | None, groups: Iterable[Any] | None
) -> _Corpus:
    source = as_texts(texts)
    names = as_labels(labels, len(source))
    classes, training = check_labels(names), len(source)
    if training > MAX_ROWS:
        raise EarlyGuessError(f"There are {training:,} texts; the limit is {MAX_ROWS:,}.")
    if dev is not None:
        if not isinstance(dev, tuple | list) or len(dev) != 2:
            raise EarlyGuessError("dev must be a pair: (texts, labels).")
        source += as_texts(dev[0])
        names += as_labels(dev[1], len(source) - training, "dev labels")
        if len(source) == training:
            raise EarlyGuessError("dev has no texts.")
    numbers = None if groups is None else group_numbers(as_labels(groups, training, "groups"))
    return _Corpus(source, names, classes, np.arange(len(source)) >= training, numbers)


def check_labels(names: list[str]) -> tuple[str, ...]:
    classes = tuple(sorted(set(names)))
    if len(classes) < 2:
        found = f"only one label, {classes[0]!r}" if classes else "no texts"
        raise EarlyGuessError(f"Training needs at least two labels, and there is {found}.")
    if len(classes) > MAX_LABELS or max(map(len, classes)) > MAX_LABEL_LENGTH:
        raise EarlyGuessError(
            f"There are {len(classes):,} different labels of up to {max(map(len, classes)):,} "
            f"characters; the limits are {MAX_LABELS} and {MAX_LABEL_LENGTH}. "
            "Are the texts and labels the right way round?"
        )
    folded: dict[str, str] = {}
    for name in classes:
        if name.lower() == UND:
            raise EarlyGuessError(f"No label may be {name!r}: {UND!r} means 'none of these'.")
        other = folded.setdefault(unicodedata.normalize("NFKC", name).casefold(), name)
        if other != name:
            raise EarlyGuessError(
                f"The labels {other!r} and {name!r} differ only in letter case or Unicode form. "
                "Spell them the same, or more differently."
            )
    return classes


def _notes(texts: list[str], gold: Array, classes: tuple[str, ...]) -> list[str]:
    """``gold`` is of the texts that have a word."""
    empty = len(texts) - len(gold)
    sizes = np.bincount(gold, minlength=len(classes))
    if not sizes.all():
        raise EarlyGuessError(f"No text with the label {classes[sizes.argmin()]!r} has a word.")
    notes = [f"{empty:,} texts have no word to learn from and were left out."] if empty else []
    if len(gold) < _ENOUGH_TEXTS:
        notes.append(
            f"{len(gold)} texts are too few to trust this guesser or its figures. "
            f"Aim for {_ENOUGH_TEXTS} or more."
        )
    elif rare := [repr(classes[i]) for i in np.flatnonzero(sizes < _ENOUGH_PER_LABEL)]:
        notes.append(
            f"Fewer than {_ENOUGH_PER_LABEL} texts are too few to trust a label: {_some(rare)}."
        )
    sample = texts[:: max(len(texts) // 500, 1)]
    if np.mean([bool(_SPACELESS.search(text[:1000])) for text in sample]) > 0.3:
        notes.append(
            "Much of this text is written without spaces. EarlyGuess reads word by word, so it "
            "cannot stop early inside such a run, and reads only its first 48 characters. "
            "Put spaces between the words first."
        )
    return notes


def _check_held_out(corpus: _Corpus, gold: Array) -> list[str]:
    """``gold`` is of the texts that are held out and scored."""
    if not len(gold):
        raise EarlyGuessError(_why_nothing_is_held_out(corpus))
    missing = [repr(name) for column, name in enumerate(corpus.labels) if column not in gold]
    if not missing:
        return []
    return [f"No text could be held out for {_some(missing)}, so the figures leave that out."]


def _why_nothing_is_held_out(corpus: _Corpus) -> str:
    if corpus.is_given_dev.any():
        return (
            "There is too little to hold anything out: every dev text is also a training text, "
            "or has no word. Give other texts as dev, or none."
        )
    if corpus.groups is not None:
        pairs = set(zip(corpus.names, corpus.groups.tolist(), strict=True))
        if len(pairs) == len(corpus.labels):
            return (
                "Each label has only one speaker (group), so no speaker can be held out. Add a "
                "second speaker for each label, or train without the speakers: the figures then "
                "hold only for these same people."
            )
    return (
        "There is too little to hold anything out. Each label needs at least two different "
        "texts, from two speakers (groups) if those are given."
    )


def _some(names: list[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")
