"""EarlyGuess as a scikit-learn classifier."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from ..base.arrays import Array
from ..base.inputs import as_labels, as_plain, as_texts
from ..rules.own import AnyRule
from ..rules.rule import DEFAULT_RULE
from ..tables.labels import plain_label
from .settling import ClassWeight
from .train import train


def _column(values: Any) -> Any:
    """A ColumnTransformer hands over a table of one column, and labels often come as one."""
    if isinstance(values, list) and values and isinstance(values[0], list | tuple):
        values = np.array(values, object)
    is_table = getattr(values, "ndim", 1) == 2 and values.shape[1] == 1
    return np.asarray(values)[:, 0] if is_table else values


class EarlyGuessClassifier(ClassifierMixin, BaseEstimator):
    """Takes raw texts, so it needs no vectoriser before it.

    A classifier must answer with one of its classes, so where the guesser says ``und`` this gives
    the likeliest label. ``guesser_`` has the full answers.
    """

    def __init__(
        self,
        *,
        scorer: str = "ngram",
        settings: Mapping[str, Any] | None = None,
        rule: AnyRule = DEFAULT_RULE,
        min_words: int = 1,
        class_weight: ClassWeight = None,
        seed: int = 0,
    ) -> None:
        self.scorer = scorer
        self.settings = settings
        self.rule = rule
        self.min_words = min_words
        self.class_weight = class_weight
        self.seed = seed

    def fit(self, X: Iterable[str], y: Iterable[Any], groups: Iterable[Any] | None = None) -> Self:
        texts, y = as_texts(_column(X)), list(_column(y))
        labels = as_labels(y, len(texts))
        # Labels that only look alike are one class, spelt as most rows spell it.
        usual: dict[str, str] = {}
        spelt = {
            label: usual.setdefault(plain_label(label) or label, label)
            for label, _ in Counter(labels).most_common()
        }
        options = {"scorer": self.scorer, "settings": self.settings, "seed": as_plain(self.seed)}
        options["class_weight"] = self.class_weight
        self.guesser_ = train(texts, map(spelt.get, labels), groups=_column(groups), **options)
        given = {
            label: value
            for label, value in zip(labels, y, strict=True)
            if not isinstance(value, str)
        }
        classes = [given.get(label, label) for label in self.guesser_.labels]
        self.classes_, self._columns = np.unique(classes, return_index=True)
        return self

    def predict_proba(self, X: Iterable[str]) -> Array:
        """The probabilities at the word where the rule stopped; even ones for an empty text."""
        check_is_fitted(self)
        rule, found = self.guesser_.rule(self.rule, self.min_words), []
        for trace in self.guesser_.traces(_column(X)):
            rows, worded = trace.offsets[:-1] + rule.decide(trace).answer_at - 1, trace.lengths > 0
            shares = np.full((len(trace), len(trace.labels)), 1 / len(trace.labels))
            shares[worded] = trace.probabilities[rows[worded]]
            found.append(shares[:, self._columns])
        return np.concatenate(found)

    def predict(self, X: Iterable[str]) -> Array:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags
