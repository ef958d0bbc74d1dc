"""What is known of some words beforehand, as weights to add to the logistic regression's."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import regex

from ..base.arrays import Array, last_rows
from ..base.inputs import as_labels, as_texts, gold_columns
from ..errors import EarlyGuessError
from ..fragmenter.cleaning import Cleaner
from ..fragmenter.fragments import Fragments, fragment
from ..fragmenter.ngrams import pair_keys
from .linear import word_scale
from .splitting import evidence_counts

# By label: its terms, each with a weight or all without.
Terms = Mapping[Any, Mapping[str, float] | Iterable[str]]

MAX_TERMS, MAX_WEIGHT = 20_000, 5
_USUAL_WEIGHT = 2.0
# This makes a weight roughly the log-odds that its term adds to a text of 20 words.
_SAY = 6


class Lexicon(NamedTuple):
    keys: Array  # sorted
    weights: Array  # key, label

    @classmethod
    def of(cls, terms: Terms, labels: Sequence[str], cleaner: Cleaner) -> Lexicon:
        """A term that is no evidence to this cleaner, such as an ignored name, is left out."""
        entries = _entries(terms, labels)
        # Where punctuation counts, "gäng," is another word than "gäng".
        marks = ["", *regex.findall(r"\p{Terminal_Punctuation}", cleaner.punctuation)]
        forms = fragment([entry.term + mark for entry in entries for mark in marks], cleaner)
        lengths = np.diff(forms.offsets)
        usable = np.flatnonzero((evidence_counts(forms) == lengths) & (lengths > 0))
        own_keys, scales = _keys(forms.take(usable))
        keys, rows = np.unique(own_keys, return_inverse=True)
        weights = np.zeros((len(keys), len(labels)), np.float32)
        for row, form, scale in zip(rows, usable, scales, strict=True):
            entry = entries[form // len(marks)]
            weights[row, entry.column] = _SAY * entry.weight / scale
        return cls(keys, weights - weights.mean(axis=1, keepdims=True))


class _Entry(NamedTuple):
    term: str
    column: int
    weight: float


def _entries(terms: Terms, labels: Sequence[str]) -> list[_Entry]:
    if not isinstance(terms, Mapping):
        raise EarlyGuessError(f"lexicon is a dict of words by label: {{{labels[0]!r}: [...]}}.")
    columns = gold_columns(as_labels(list(terms), len(terms)), labels)
    entries: list[_Entry] = []
    for column, own in zip(columns.tolist(), terms.values(), strict=True):
        if isinstance(own, str):
            raise EarlyGuessError(f"Give {labels[column]!r} a list of terms, not a bare string.")
        words = as_texts(own.keys() if isinstance(own, Mapping) else own)
        weights = own.values() if isinstance(own, Mapping) else [_USUAL_WEIGHT] * len(words)
        if len(entries) + len(words) > MAX_TERMS:
            raise EarlyGuessError(f"A lexicon has at most {MAX_TERMS:,} terms.")
        for term, weight in zip(words, weights, strict=True):
            if len(term.split()) > 2:
                raise EarlyGuessError(f"A lexicon's term is one word or two, not {term[:80]!r}.")
            if not isinstance(weight, Real) or not 0 <= float(weight) <= MAX_WEIGHT:
                raise EarlyGuessError(
                    f"A lexicon's weights are from 0 to {MAX_WEIGHT}, but {term!r} has {weight!r}."
                )
            if term.strip():
                entries.append(_Entry(term.strip(), column, float(weight)))
    return entries


def _keys(forms: Fragments) -> tuple[Array, Array]:
    """The key of each word or pair of words, and what its weight is multiplied by in scoring."""
    last, is_pair = last_rows(forms.offsets), np.diff(forms.offsets) == 2
    words, (values, offsets) = forms.word_ids[last], forms.keys
    pairs = pair_keys(forms.spelled, np.zeros(2, np.uint64))[last, 0]
    scales = [word_scale(count) for count in np.diff(offsets)[words].tolist()]
    return np.where(is_pair, pairs, values[offsets[words + 1] - 1]), np.where(is_pair, 1, scales)
