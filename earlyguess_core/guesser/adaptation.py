"""``adapt``: self-training on a user's unlabelled text, most confident texts first."""

from itertools import compress
from typing import NamedTuple

import numpy as np

from ..base.arrays import Array, last_rows, owners, sample_texts
from ..base.progress import Progress
from ..fitting.splitting import FOLDS, identities, is_first
from ..fragmenter.fragments import Fragments, fragment
from ..fragmenter.ngrams import KIND_MASK, WORD, distinct
from ..scorer.ngram.scorer import NgramScorer
from ..scorer.ngram.table import NgramTable, Settings
from .card import Card
from .reader import Reader

# Chosen for release 0.1.0, when test figures were in view. No search for them is on record.
MIN_TEXTS = 1000  # and up to five times that for a guesser that has read a great deal
_MAX_WORDS = 1_000_000  # bounds the time
_MAX_SHIFT = 0.2  # in the labels' shares, as total variation
_ROUNDS = 10
_WEIGHT = 3  # the user's text is nearer to what comes next than the training text was
_SETTINGS = Settings(max_ngrams=300_000, epochs=2)
# From the dev sets (`python -m benchmarks.adapting`): adapting gains much where novelty is over
# 0.02 (GDI), and little or less than nothing where it is under 0.001 (ADI, AOC).
_MIN_NOVELTY = 0.008
_SAMPLE_WORDS = 8000  # about as many as MIN_TEXTS short texts have


class Unsafe(Exception):
    """Adapting to these texts could do harm."""


class Adapted(NamedTuple):
    scorer: NgramScorer
    texts: list[str]  # those that it could use
    # Its figures come from a twin that learned all but some texts, as in training.
    twin: NgramScorer
    held_out: list[str]


def adapted(reader: Reader, card: Card, source: list[str], progress: Progress) -> Adapted:
    """Raises ``Unsafe`` where the texts are too few, too lopsided or too familiar."""
    scorer = reader.scorer
    if not isinstance(scorer, NgramScorer):
        raise Unsafe("only the n-gram scorer can adapt.")
    fragments = usable(reader, card, source)
    last = last_rows(fragments.offsets)
    scores = scorer.score(fragments)[0][last]
    _check_mix(reader, card, scores.argmax(axis=1))
    if novelty(scorer.table, fragments) < _MIN_NOVELTY:
        raise Unsafe(
            "topics aside, these texts use much the same words as those that it learned from, so "
            "it has little but its own mistakes to learn."
        )
    at_first = np.bincount(scores.argmax(axis=1), minlength=len(reader.labels))
    counts = scorer.table.counts()

    def having_learned(texts: Array, labels: Array, seed: int) -> NgramScorer:
        # From the original each time, so that an early mistake can be taken back.
        part, weights = fragments.take(texts).compact(), np.full(len(texts), _WEIGHT)
        table = scorer.table.learn(part, labels[texts], weights, _SETTINGS, seed, counts)
        return NgramScorer(table, scorer.mixer)  # the balance was the old table's

    for step in range(_ROUNDS):
        progress("Adapting", (step / (_ROUNDS + 1)) ** 2)
        labels = scores.argmax(axis=1)
        # Tied to the first answers: a label whose quota followed its success would swallow the
        # rest.
        quotas = (at_first + np.bincount(labels, minlength=len(at_first))) / 2
        chosen = _most_confident(scores, quotas * (step + 1) / _ROUNDS)
        latest = having_learned(chosen, labels, step)
        scores = latest.score(fragments)[0][last]
    if _shift(scores.argmax(axis=1), at_first / at_first.sum()) > _MAX_SHIFT:
        raise Unsafe("learning from these texts drew too many of them to one label.")
    held = np.random.default_rng(0).permutation(len(fragments)) % FOLDS == 0
    twin = having_learned(chosen[~held[chosen]], labels, _ROUNDS)
    progress("Adapting", 1)
    return Adapted(latest, list(fragments.source), twin, list(compress(fragments.source, held)))


def usable(reader: Reader, card: Card, source: list[str]) -> Fragments:
    """The different texts that are in scope; a seeded sample of them, if they are very many."""
    lengths = np.array([text.count(" ") + 1 for text in source], np.int64)
    sample = [source[text] for text in sample_texts(lengths, _MAX_WORDS, seed=0)]
    fragments = fragment(sample, reader.cleaner)
    fragments = fragments.take(np.flatnonzero(np.diff(fragments.offsets)))
    in_scope = reader.scope.score(fragments)[0][last_rows(fragments.offsets)] >= 0
    kept = np.flatnonzero(in_scope & is_first(identities(fragments)))
    learned = card.data.get("texts")
    needed = max(MIN_TEXTS, min(learned // 20, 5 * MIN_TEXTS) if isinstance(learned, int) else 0)
    if len(kept) < needed:
        raise Unsafe(
            f"adapting needs at least {needed:,} different texts in the guesser's language, and "
            f"there are {len(kept):,}. With fewer it mostly learns its own mistakes."
        )
    return fragments.take(kept)


def _shift(answers: Array, shares: Array) -> float:
    return float(
        np.abs(np.bincount(answers, minlength=len(shares)) / len(answers) - shares).sum() / 2
    )


def _check_mix(reader: Reader, card: Card, answers: Array) -> None:
    usual = np.resize(card.answer_shares, len(reader.labels))
    if _shift(answers, usual) > _MAX_SHIFT:
        shares = np.bincount(answers, minlength=len(usual)) / len(answers)
        label = int(np.argmax(shares - usual))
        raise Unsafe(
            f"{shares[label]:.0%} of these texts look like {reader.labels[label]}, against "
            f"{usual[label]:.0%} of the text that it knows. In so lopsided a mix, the rarer labels "
            "would be learned from its mistakes."
        )


def novelty(table: NgramTable, fragments: Fragments) -> float:
    """How much of the text is common words that it uses clearly more than the training text did.

    Common words carry speakers' habits, which are worth learning; rare ones carry topics. So a
    word counts only if its surplus would be plain in a small sample, however much text there is.
    """
    kept, size = fragments.evidence, len(fragments.hashes)
    pairs = distinct(owners(fragments.offsets)[kept] * size + fragments.word_ids[kept])
    uses = np.bincount(pairs % size, minlength=size)
    here = uses * min(_SAMPLE_WORDS / uses.sum(), 1)
    keys, key_offsets = fragments.keys
    totals = table.counts().sum(axis=1)
    before = np.append(totals, 0)[table.index.find(keys[key_offsets[1:] - 1])]
    expected = (before + 1) * here.sum() / max(totals[table.keys & KIND_MASK == WORD].sum(), 1)
    # Both counts are samples, so both add to the noise.
    noise = np.sqrt(expected * (1 + expected / (before + 1)))
    return float((here - expected)[here > expected + 4 * noise + 1].sum() / here.sum())


def _most_confident(scores: Array, quotas: Array) -> Array:
    """The texts that fill each label's quota, by their lead over the runner-up."""
    second, first = np.partition(scores, -2, axis=1)[:, -2:].T
    order = np.argsort(second - first, kind="stable")
    leaders = scores.argmax(axis=1)[order]
    room = np.ceil(quotas).astype(int)
    return np.concatenate([order[leaders == label][: room[label]] for label in range(len(room))])
