"""Learning "none of these": from the training text, word lists, and any text given to refuse."""

import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..base.arrays import Array, last_rows, sample_texts
from ..fitting.examples import Examples
from ..fitting.hashed import Stepped, fit_hashed, weights_for
from ..fragmenter.cleaning import Cleaner
from ..fragmenter.fragments import Fragments, fragment
from ..fragmenter.ngrams import Words
from . import languages
from .languages import TEXTS_PER_LANGUAGE
from .scope import NOTHING, Scope
from .standards import Standards

# Word lists are easily told from real text. Real neighbours take more text to learn.
_OWN_WORDS, _WORDS_WITH_OTHERS = 150_000, 500_000
# The bias lets this share of held-out texts be refused, within bounds that stray rows cannot move.
_REFUSED, _LEAST_BIAS, _MOST_BIAS = 0.0005, 1.0, 3.5
# With ``others``, it must also refuse this share of them, within bounds of its own: beside a very
# close neighbour it stays low, or short Standard German would pass for Swiss.
_OTHERS_REFUSED, _BOUNDS_WITH_OTHERS = 0.995, (1.25, 2.5)
_HELD_OUT = slice(19, None, 20)


class _Lesson(NamedTuple):
    words: Words
    is_own: Array  # for each text
    weights: Array


def scope_of_letters(examples: Examples) -> Scope:
    """Refuses only text in which it knows no letter."""
    return Scope(_known_letters(examples), np.zeros(1, np.int8), 0.0, -NOTHING)


def fit_scope(
    examples: Examples,
    cleaner: Cleaner,
    others: Sequence[str] = (),
    kin: Sequence[str] = (),
    standards: Sequence[str] = (),
) -> Scope:
    """``others`` are texts to refuse, ``kin`` more texts to accept, and ``standards`` codes."""
    training, dev = examples.split()
    letters, seed = _known_letters(examples), examples.seed
    words = _WORDS_WITH_OTHERS if others else _OWN_WORDS
    own = _sample(kin, words, seed) + [
        training.fragments.source[text]
        for label in range(examples.label_count)
        for text in _sample_of(training, label, words)
    ]
    others, generator = _sample(others, words, seed), np.random.default_rng(seed)

    def fitted(lesson: _Lesson) -> Scope:
        table = fit_hashed(*lesson, seed)
        return Scope(letters, *Stepped.of(table[:, 1] - table[:, 0]), bias=0.0)

    alike, foreign = languages.background(training, letters, cleaner, generator)
    lists = {name: languages.made_up_texts(name, TEXTS_PER_LANGUAGE, generator) for name in alike}
    disowned = []
    if others and alike:
        judge = fitted(_lesson(own, [others], cleaner))
        disowned = _refused_by(judge, lists, cleaner)
    own, standard = _without_the_standard(own, disowned if disowned == alike else [], cleaner)
    own += [text for name in alike if name not in disowned for text in lists[name]]
    made_up = [
        text
        for name in disowned
        for text in languages.made_up_texts(name, 10 * TEXTS_PER_LANGUAGE, generator)
    ]
    held_out = others[_HELD_OUT]
    del others[_HELD_OUT]
    lesson = _lesson(own, [foreign, others, made_up + standard], cleaner)
    del foreign, made_up  # the fit is training's peak of memory
    scope = fitted(lesson)
    bias = _bias(scope, dev.fragments.compact(), fragment(held_out, cleaner))
    return replace(scope, bias=bias, standards=Standards.fit(standards, own, cleaner))


def _refused_by(judge: Scope, lists: Mapping[str, list[str]], cleaner: Cleaner) -> list[str]:
    """Standard German shares most of its words with Swiss German: only ``others`` can disown it."""
    return [
        name
        for name, texts in lists.items()
        if np.median(_final_scores(judge, fragment(texts, cleaner))) < 0
    ]


def _without_the_standard(own: list[str], names: list[str], cleaner: Cleaner) -> languages.Sifted:
    """For a dialect with no word list of its own, whose writers use these languages too."""
    standard: list[str] = []
    for name in names:
        sifted = languages.sift(own, name, cleaner)
        own, standard = sifted.own or own, standard + sifted.standard
    return languages.Sifted(own, standard)


def _lesson(own: list[str], against: Sequence[list[str]], cleaner: Cleaner) -> _Lesson:
    """Each kind of text to refuse weighs the same, however little there is, and ``own`` as all."""
    groups = [own, *filter(None, against)]
    fragments = fragment(list(chain(*groups)), cleaner)
    group = np.repeat(np.arange(len(groups)), list(map(len, groups)))
    shares = np.append(len(groups) - 1, np.ones(len(groups) - 1))
    is_own = (group == 0).astype(np.int64)
    return _Lesson(fragments.spelled, is_own, weights_for(fragments, group, shares))


def _final_scores(scope: Scope, texts: Fragments) -> Array:
    return scope.score(texts)[0][last_rows(texts.offsets)]


def _bias(scope: Scope, own: Fragments, others: Fragments) -> float:
    scores = _final_scores(scope, own)
    scores = scores[scores > NOTHING]
    lowest = np.quantile(scores, _REFUSED) if len(scores) else -np.inf
    # A small sample shows little of the variety that its language has.
    doubt = min(300 / max(len(scores), 1), 3)
    bias = np.clip(1 - lowest, _LEAST_BIAS, _MOST_BIAS)
    if len(against := _final_scores(scope, others)):
        bias = np.clip(min(bias, -np.quantile(against, _OTHERS_REFUSED)), *_BOUNDS_WITH_OTHERS)
        doubt = min(doubt, 0.5)  # or with little text, it would undo what the user asked for
    return float(bias + doubt)


def _sample(texts: Sequence[str], words: int, seed: int) -> list[str]:
    return [texts[i] for i in sample_texts([text.count(" ") + 1 for text in texts], words, seed)]


def _sample_of(examples: Examples, label: int, words: int = _OWN_WORDS) -> Array:
    """A label's even share of so many words."""
    texts = np.flatnonzero(examples.gold == label)
    lengths = np.diff(examples.fragments.offsets)[texts]
    return texts[sample_texts(lengths, words // examples.label_count, examples.seed)]


def _known_letters(examples: Examples) -> Array:
    labels = range(examples.label_count)
    samples = [examples.fragments.take(_sample_of(examples, label)[:500]) for label in labels]
    return letters_of_scripts(examples.fragments, samples)


def letters_of_scripts(fragments: Fragments, samples: Sequence[Fragments]) -> Array:
    """The letters of the scripts that some sample is written in. Stray foreign words add none."""
    seen = [chr(code) for code in np.flatnonzero(np.bincount(fragments.codes))]
    script = {c: unicodedata.name(c, "?").split()[0] for c in seen if c.isalpha()}
    used: set[str] = set()
    for sample in samples:
        codes = sample.compact().codes
        shares = Counter(script[c] for c in map(chr, codes.tolist()) if c in script)
        used.update(name for name, count in shares.items() if count >= 0.1 * shares.total())
    return np.array([ord(c) for c, name in script.items() if name in used], np.uint32)
