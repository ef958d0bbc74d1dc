"""From a user's texts and labels to examples that a scorer can learn from."""

import unicodedata
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import regex

from ..base.arrays import Array, owners
from ..base.inputs import as_labels, as_texts, digest, gold_columns
from ..errors import EarlyGuessError
from ..fitting.examples import Examples
from ..fitting.splitting import (
    firsts,
    group_numbers,
    hold_out,
    identities,
    in_blocks,
    is_first,
    is_leaked,
)
from ..fragmenter.cleaning import Cleaner, cleaner, punctuation_in
from ..fragmenter.fragments import Fragments, fragment
from ..guesser.card import MAX_LABEL_LENGTH, MAX_LABELS
from ..rules.trace import UND
from .spelling import respell

MAX_ROWS = 5_000_000
_ENOUGH_TEXTS, _ENOUGH_PER_LABEL = 300, 30
_SPACELESS = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]{8}"
)

Labelled = tuple[Iterable[str], Iterable[Any]]


class Prepared(NamedTuple):
    examples: Examples
    labels: tuple[str, ...]
    cleaner: Cleaner
    data: dict[str, Any]  # for the model card
    notes: list[str]  # for the user


def prepare(
    texts: Iterable[str],
    labels: Iterable[Any],
    *,
    dev: Labelled | None,
    groups: Iterable[Any] | None,
    profile: str,
    spelling: str | None,
    dev_weight: int,
    seed: int,
) -> Prepared:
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
    data = {"texts": len(source), "sha256": digest(source)}
    count, copies = len(source), respell(source, names, spelling, seed) if spelling else []
    clean = cleaner(profile, punctuation_in(source, profile))
    fragments = fragment(source + copies, clean)
    # Judged by letters alone, so that every scorer and profile holds out the same texts.
    bare = fragment(source, cleaner("typed"))
    gold, identity = gold_columns(names, classes), identities(bare)
    has_words = np.bincount(owners(bare.offsets), bare.evidence, count) > 0
    usable = np.flatnonzero(has_words)
    notes = _notes(fragments, gold[usable], classes, count - len(usable))

    folds, weights = np.full(count, -1), is_first(identity * len(classes) + gold).astype(np.int64)
    if dev is None or groups is not None:
        together, own = identity, usable[usable < training]
        if groups is not None:
            together = group_numbers(as_labels(groups, training, "groups"))
        folds[own] = hold_out(gold[own], together[own], len(bare.word_ids), seed)
    is_dev = folds == 0
    if dev is not None:
        is_dev = np.arange(count) >= training
        # Dev text that counts for more changes the model, so its figures must come from models
        # that learned the rest of it.
        blocks = in_blocks(gold[is_dev])[firsts(identity[is_dev])] if dev_weight > 1 else 0
        folds[is_dev] = folds.max() + 1 + blocks
        weights[is_dev] *= dev_weight
    unscored = (weights == 0) | is_leaked(identity, folds)
    notes += _check_held_out(gold[is_dev & ~unscored & has_words], classes)

    def with_copies(column: Array) -> Array:
        return np.resize(column, len(fragments))

    examples = Examples(
        fragments,
        with_copies(gold),
        len(classes),
        with_copies(folds),
        np.append(2 * weights, weights) if copies else weights,  # a copy counts half
        np.append(unscored, np.ones(len(copies), bool)),
        with_copies(is_dev),
        dev is not None,
        profile,
        seed,
    )
    return Prepared(examples.take(with_copies(has_words)), classes, clean, data, notes)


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


def _notes(fragments: Fragments, gold: Array, classes: tuple[str, ...], empty: int) -> list[str]:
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
    sample = fragments.source[:: max(len(fragments) // 500, 1)]
    if np.mean([bool(_SPACELESS.search(text[:1000])) for text in sample]) > 0.3:
        notes.append(
            "Much of this text is written without spaces. EarlyGuess reads word by word, so it "
            "cannot stop early inside such a run, and reads only its first 48 characters. "
            "Put spaces between the words first."
        )
    return notes


def _check_held_out(gold: Array, classes: tuple[str, ...]) -> list[str]:
    if not len(gold):
        raise EarlyGuessError(
            "There is too little to hold anything out. Each label needs at least two different "
            "texts (from two groups, if there are groups), and dev texts must not be training "
            "texts."
        )
    missing = [repr(name) for column, name in enumerate(classes) if column not in gold]
    if not missing:
        return []
    return [f"No text could be held out for {_some(missing)}, so the figures leave that out."]


def _some(names: list[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")
