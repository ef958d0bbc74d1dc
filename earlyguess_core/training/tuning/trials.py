"""One trial: train with some settings on all folds but one, and score that one."""

import threading
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ...analysis.metrics import confusion, macro_scores
from ...base.arrays import Array, positions
from ...base.progress import quiet
from ...fitting.examples import Examples
from ...scorer import read_settings, scorer_class
from ...scorer.presets import SVM_PRESETS
from ...scorer.svm import scorer as svm
from ...scorer.svm.features import count_matrix, extract

_ONE_AT_A_TIME = threading.Lock()  # liblinear and torch each keep one random state for a process
_MIXING = ("ngram", "ensemble")  # these fit weights to the texts that they hold out


@dataclass(frozen=True)
class Job:
    """What every trial of a search shares. Jobs are equal if their ``identity`` is."""

    identity: str
    scorer: str
    examples: Examples = field(compare=False)
    folds: tuple[int, ...]  # those of the examples that are scored
    longest: tuple[int, int]  # the largest character and word n-grams that any SVM trial needs
    after: tuple[int, ...]  # also report the accuracy after so many words

    def split(self, fold: int) -> tuple[Examples, Examples]:
        """The texts to learn from, and those to score, for one of ``folds`` by its place."""
        return self.holding_out(fold).split()

    def holding_out(self, fold: int) -> Examples:
        return replace(self.examples, is_dev=self.examples.folds == self.folds[fold])


class Trial(NamedTuple):
    fold: int
    place: int
    settings: dict[str, Any]


def run_trial(job: Job, trial: Trial) -> dict[str, float]:
    with _ONE_AT_A_TIME:
        whole, *early = (_svm_answers if job.scorer == "svm" else _answers)(job, trial)
    examples = job.holding_out(trial.fold)
    gold = examples.gold[examples.is_scored_dev]
    figures = {"f1": macro_scores(confusion(gold, whole, examples.label_count))[2]}
    figures["accuracy"] = np.mean(whole == gold)
    for words, answers in zip(job.after, early, strict=True):
        figures[f"accuracy_after_{words}"] = np.mean(answers == gold)
    return {name: round(float(value), 6) for name, value in figures.items()}


def _answers(job: Job, trial: Trial) -> list[Array]:
    kind, (training, held) = scorer_class(job.scorer), job.split(trial.fold)
    if job.scorer in _MIXING:
        scorer = kind.fit(training.resplit(), trial.settings, quiet).scorer
        scores = scorer.score(held.fragments)[0]
    else:  # the model of everything, which a refit makes, would be thrown away
        settings = trial.settings | {"refit": False}
        scores = kind.fit(job.holding_out(trial.fold), settings, quiet).scores
    leaders, offsets = scores.argmax(axis=1), held.fragments.offsets
    ends = [offsets[1:], *(np.minimum(offsets[:-1] + words, offsets[1:]) for words in job.after)]
    return [leaders[end - 1] for end in ends]


class _Counts(NamedTuple):
    keys: Array
    frequencies: Array
    training: Any
    held_out: list[Any]  # whole texts, then each shorter length


@lru_cache(maxsize=1)
def _counts(job: Job, fold: int, lowercase: str) -> _Counts:
    """A fold's features at the largest sizes. Every trial takes its columns from these."""
    training, held = (part.fragments for part in job.split(fold))
    index, counts = count_matrix(training, extract(training, *job.longest, lowercase))
    places = positions(held.offsets)
    cuts = [
        held,
        *(held.keeping(places <= k) for k in job.after),
    ]
    matrices = [count_matrix(cut, extract(cut, *job.longest, lowercase), index)[1] for cut in cuts]
    return _Counts(index.keys[:-1], counts.getnnz(axis=0), counts, matrices)


@lru_cache(maxsize=1)
def _weighted(job: Job, fold: int, features: svm.Settings) -> tuple[svm.Problem, list[Any]]:
    """Shared by neighbouring trials that differ only in C."""
    counts = _counts(job, fold, features.lowercase)
    idf = features.idf(counts.keys, counts.frequencies, counts.training.shape[0])
    held_out = [svm.tf_idf(matrix, idf) for matrix in counts.held_out]
    return svm.Problem.of(svm.tf_idf(counts.training, idf)), held_out


def _svm_answers(job: Job, trial: Trial) -> list[Array]:
    settings = read_settings(svm.Settings, trial.settings, SVM_PRESETS)
    problem, held_out = _weighted(job, trial.fold, replace(settings, C=1.0))
    examples = job.holding_out(trial.fold)
    gold = examples.gold[~examples.is_dev]
    weights, intercepts = problem.solve(gold, examples.label_count, settings.C, examples.seed)
    return [(matrix @ weights + intercepts).argmax(axis=1) for matrix in held_out]
