"""The 2018 paper's scorer: one-vs-rest linear SVMs on one sublinear tf-idf vector of n-grams."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np
lazy from scipy.sparse import diags_array, eye_array, hstack
lazy from sklearn.exceptions import ConvergenceWarning
lazy from sklearn.preprocessing import normalize
lazy from sklearn.svm import LinearSVC

from ...base.arrays import Array
from ...base.kernels import kernel
from ...base.once import computed_once
from ...base.progress import Progress
from ...errors import EarlyGuessError
from ...fitting.examples import Examples
from ...fragmenter.cleaning import cleaner
from ...fragmenter.fragments import Fragments, fragment
from ...fragmenter.ngrams import Index
from ...storage.parts import Parts
from .. import Fitted, fit_and_score_dev, read_settings
from ..presets import LOWERCASE, SVM_PRESETS
from .features import KIND_MASK, LONGEST, OF_WORDS, count_matrix, extract


@dataclass(frozen=True)
class Settings:
    """The paper's names, with its GDI values. A maximum of 0 leaves that kind of n-gram out."""

    C: float = 0.7
    c_ngmax: int = 6
    w_ngmax: int = 3
    c_ngmin: int = 1
    w_ngmin: int = 1
    min_df: int = 1
    lowercase: str = "none"

    def __post_init__(self) -> None:
        if self.lowercase not in LOWERCASE:
            raise EarlyGuessError(f"lowercase must be one of {', '.join(LOWERCASE)}.")
        if not 0 < max(self.c_ngmax, self.w_ngmax) <= LONGEST or self.C <= 0:
            raise EarlyGuessError(f"The SVM needs C above 0, and n-grams of 1 to {LONGEST} units.")

    def idf(self, keys: Array, frequencies: Array, texts: int) -> Array:
        """scikit-learn's smoothed idf, and 0 for the n-grams that these settings leave out."""
        wanted = np.zeros(KIND_MASK + 1, bool)
        wanted[self.c_ngmin : self.c_ngmax + 1] = True
        wanted[OF_WORDS + self.w_ngmin : OF_WORDS + self.w_ngmax + 1] = True
        kept = wanted[keys & np.uint64(KIND_MASK)] & (frequencies >= max(self.min_df, 1))
        if not kept.any():
            raise EarlyGuessError("These settings leave no n-grams: lower min_df or the sizes.")
        return (np.log((1 + texts) / (1 + frequencies)) + 1) * kept


def tf_idf(counts: Any, idf: Array) -> Any:
    """Unit rows of sublinear tf-idf, with a column for each n-gram whose idf is not 0."""
    kept = np.flatnonzero(idf)
    matrix = (counts if len(kept) == len(idf) else counts[:, kept]).astype(np.float64)
    matrix.data = (1 + np.log(matrix.data)) * idf[kept][matrix.indices]
    return normalize(matrix, copy=False)


class Problem(NamedTuple):
    """A training matrix with each text's private n-grams merged into one column.

    Most n-grams occur in one text only. Merging them keeps every inner product between texts, and
    so the SVM, but leaves a weight vector small enough for the processor's cache.
    """

    merged: Any
    spread: Any  # takes weights of the merged columns back to the n-grams

    @classmethod
    def of(cls, matrix: Any) -> Problem:
        is_private = matrix.getnnz(axis=0) == 1
        shared = np.flatnonzero(~is_private)
        private = matrix @ diags_array(is_private.astype(float))
        sizes = np.sqrt(np.asarray(private.power(2).sum(axis=1)).ravel())
        directions = (diags_array(1 / np.where(sizes, sizes, 1)) @ private).T
        spread = hstack([eye_array(len(is_private), format="csc")[:, shared], directions])
        return cls(hstack([matrix[:, shared], diags_array(sizes).tocsr()], "csr"), spread)

    def solve(self, gold: Array, labels: int, cost: float, seed: int) -> tuple[Array, Array]:
        """Weights, a column per label, and intercepts. A label with no text is never chosen."""
        weights, intercepts = np.zeros((self.merged.shape[1], labels)), np.full(labels, -9.0)
        for label in np.unique(gold):
            svm = LinearSVC(C=cost, class_weight="balanced", random_state=seed, dual=True)
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                svm.fit(self.merged, gold == label)
            weights[:, label], intercepts[label] = svm.coef_[0], svm.intercept_[0]
        return self.spread @ weights, intercepts.astype(np.float32)


@dataclass(frozen=True, eq=False)
class SvmScorer:
    """Its scores are the SVMs' decision values: above zero where one accepts the text."""

    settings: Settings
    keys: Array
    table: Array  # each n-gram's idf, then its weights; a last row of zeros for all others
    intercepts: Array
    profile: ClassVar[str] = "raw"

    @classmethod
    def fit(cls, examples: Examples, settings: Mapping[str, Any], progress: Progress) -> Fitted:
        options = read_settings(Settings, settings, SVM_PRESETS)

        def learn(part: Examples, report: Progress) -> SvmScorer:
            report("Fitting the SVMs", 0)
            return cls.learn(part.fragments, part.gold, part.label_count, options, part.seed)

        return fit_and_score_dev(examples, learn, vars(options), progress, refit=True)

    @classmethod
    def learn(
        cls, fragments: Fragments, gold: Array, labels: int, settings: Settings, seed: int
    ) -> SvmScorer:
        found = extract(fragments, settings.c_ngmax, settings.w_ngmax, settings.lowercase)
        index, counts = count_matrix(fragments, found)
        idf = settings.idf(index.keys[:-1], counts.getnnz(axis=0), len(gold))
        weights, intercepts = Problem.of(tf_idf(counts, idf)).solve(gold, labels, settings.C, seed)
        table = np.pad(np.column_stack([idf[idf > 0], weights]), ((0, 1), (0, 0)))
        return cls(settings, index.keys[:-1][idf > 0], table.astype(np.float32), intercepts)

    @computed_once
    def _index(self) -> Index:
        return Index.of(self.keys)

    def score(self, fragments: Fragments, state: Any = None) -> tuple[Array, Any]:
        """The state is the text so far, which is read again: tf-idf needs all of its counts."""
        rows, before = len(fragments.word_ids), state or []
        if len(fragments) == 1:
            # A word that is no evidence keeps its row, with a dash in its place.
            vocabulary = [*fragments.vocabulary(), ""]
            state = [*before, *(vocabulary[word] for word in fragments.word_ids.tolist())]
            if before:
                fragments = fragment([" ".join(word or "-" for word in state)], cleaner("raw"))
                fragments.word_ids[[not word for word in state]] = -1
        options = self.settings
        found = extract(fragments, options.c_ngmax, options.w_ngmax, options.lowercase)
        scores = _score(
            fragments.offsets, found.row_offsets, self._index.find(found.keys), self.table
        )
        return scores[len(scores) - rows :] + self.intercepts, state

    def pack(self) -> Parts:
        arrays = {"keys": self.keys, "table": self.table, "intercepts": self.intercepts}
        return Parts({"settings": vars(self.settings)}, arrays)

    @classmethod
    def unpack(cls, parts: Parts, label_count: int) -> SvmScorer:
        keys = parts.sorted_keys("keys", np.uint64)
        return cls(
            read_settings(Settings, parts.value("settings", dict)),
            keys,
            parts.array("table", np.float32, len(keys) + 1, label_count + 1),
            parts.array("intercepts", np.float32, label_count),
        )


@kernel
def _score(offsets: Array, row_offsets: Array, columns: Array, table: Array) -> Array:
    """Each new n-gram changes one entry of the vector, so its norm and products are updated."""
    labels = table.shape[1] - 1
    scores = np.zeros((offsets[-1], labels), np.float32)
    counts, products = np.zeros(len(table), np.int32), np.zeros(labels)
    for text in range(len(offsets) - 1):
        products[:] = square = 0.0
        for row in range(offsets[text], offsets[text + 1]):
            for column in columns[row_offsets[row] : row_offsets[row + 1]]:
                idf = np.float64(table[column, 0])
                if not idf:
                    continue
                old, new = 0.0, idf
                if counts[column]:
                    old, new = (
                        (1 + np.log(counts[column])) * idf,
                        (1 + np.log(counts[column] + 1)) * idf,
                    )
                counts[column] += 1
                square += new * new - old * old
                for label in range(labels):
                    products[label] += (new - old) * table[column, label + 1]
            if square > 0:
                for label in range(labels):
                    scores[row, label] = products[label] / np.sqrt(square)
        for column in columns[row_offsets[offsets[text]] : row_offsets[offsets[text + 1]]]:
            counts[column] = 0
    return scores
