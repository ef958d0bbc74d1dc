"""Steps that the mixes share."""

from collections import Counter
from collections.abc import Iterable, Sequence
from random import Random
from typing import Any

import numpy as np
import regex
lazy from sklearn.feature_extraction.text import CountVectorizer
lazy from sklearn.model_selection import GroupKFold, cross_val_predict
lazy from sklearn.naive_bayes import MultinomialNB

from ...base.arrays import Array
from ..corpora import Split, as_split
from ..readers import Row

Mix = dict[str, Any]
_TAGS = regex.compile(r"https?://\S+|[#@]\w+|&\w+;")
_BETWEEN_WORDS = regex.compile(r"[.,;:!?،؟…/]")
_FOLDS = 10


def bare(text: str) -> str:
    """Without punctuation, which tells sources apart. A guesser that saw none then reads none.

    >>> bare("Hoi,du! s'isch #guet")
    'Hoi du sisch'
    """
    spaced = _BETWEEN_WORDS.sub(" ", _TAGS.sub(" ", text))
    return " ".join(regex.sub(r"[\p{P}\p{S}]", "", spaced).split())


def bared(rows: Iterable[Row]) -> list[Row]:
    return [row._replace(text=text) for row in rows if (text := bare(row.text))]


def sample(rows: Iterable[Row], most: int) -> list[Row]:
    """Up to ``most`` different rows of each label, in a seeded order."""
    shuffled = list(dict.fromkeys(rows))
    Random(0).shuffle(shuffled)
    taken: Counter[str] = Counter()
    kept = []
    for row in shuffled:
        taken[row.label] += 1
        if taken[row.label] <= most:
            kept.append(row)
    return kept


def held_out_odds(rows: Sequence[Row]) -> Array:
    """What Naive Bayes on words gives each row's label, not having seen it."""
    words = CountVectorizer(binary=True, min_df=2, token_pattern=r"\S+")
    gold = np.unique([row.label for row in rows], return_inverse=True)[1]
    odds = cross_val_predict(
        MultinomialNB(alpha=0.5, fit_prior=False),
        words.fit_transform([row.text for row in rows]),
        gold,
        groups=np.arange(len(rows)),
        cv=GroupKFold(_FOLDS),
        method="predict_proba",
    )
    return odds[np.arange(len(rows)), gold]


def under_each(labels: Sequence[str], texts: Sequence[str]) -> Split:
    """Texts whose words are to tell none of these labels from the others."""
    return as_split([Row(text, label) for label in labels for text in texts])


def mix_of(rows: Sequence[Row], **keywords: Any) -> Mix:
    return {"texts": [row.text for row in rows], "labels": [row.label for row in rows], **keywords}
