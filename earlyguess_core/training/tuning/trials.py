"""One trial: train with some settings on all folds but one, and score that one."""

import threading
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ...analysis.metrics import confusion, macro_scores
from ...base.arrays import Array, offsets_of, positions
from ...base.progress import quiet
from ...fitting.examples import Examples
from ...fragmenter.cleaning import cleaner, punctuation_in
from ...fragmenter.fragments import Fragments, fragment
from ...scorer import read_settings, scorer_class
from ...scorer.presets import SVM_PRESETS
from ...scorer.svm import scorer as svm
from ...scorer.svm.features import count_matrix, extract

_ONE_AT_A_TIME = threading.Lock()  # liblinear and torch each keep one random state for a process


@dataclass(frozen=True)
class Job:
    """What every trial of a search shares. Jobs are equal if their ``identity`` is."""

    identity: str
    scorer: str
    texts: list[str] = field(compare=False)
    gold: Array = field(compare=False)
    folds: Array = field(compare=False)
    profile: str
    seed: int
    longest: tuple[int, int]  # the largest character and word n-grams that any SVM trial needs
    after: tuple[int, ...]  # also report the accuracy after so many words

    @property
    def label_count(self) -> int:
        return int(self.gold.max()) + 1


class Trial(NamedTuple):
    fold: int
    place: int
    settings: dict[str, Any]


def run_trial(job: Job, trial: Trial) -> dict[str, float]:
    with _ONE_AT_A_TIME:
        whole, *early = (_svm_answers if job.scorer == "svm" else _answers)(job, trial)
    gold = job.gold[job.folds == trial.fold]
    figures = {"f1": macro_scores(confusion(gold, whole, job.label_count))[2]}
    figures["accuracy"] = np.mean(whole == gold)
    for words, answers in zip(job.after, early, strict=True):
        figures[f"accuracy_after_{words}"] = np.mean(answers == gold)
    return {name: round(float(value), 6) for name, value in figures.items()}


@lru_cache(maxsize=1)
def _fragments(job: Job) -> Fragments:
    return fragment(job.texts, cleaner(job.profile, punctuation_in(job.texts, job.profile)))


def _answers(job: Job, trial: Trial) -> list[Array]:
    held, count = job.folds == trial.fold, len(job.gold)
    columns = np.where(held, 0, -1), np.ones(count, np.int64), np.zeros(count, bool), held
    examples = Examples(
        _fragments(job), job.gold, job.label_count, *columns, True, job.profile, job.seed
    )
    # The model of everything, which a refit makes, would be thrown away.
    once = {"refit": False} if job.scorer in ("rnn", "transformer") else {}
    leaders = (
        scorer_class(job.scorer).fit(examples, trial.settings | once, quiet).scores.argmax(axis=1)
    )
    lengths = np.diff(examples.fragments.offsets)[held]
    before = offsets_of(lengths)[:-1] - 1
    return [leaders[before + lengths.clip(max=words)] for words in (None, *job.after)]


class _Counts(NamedTuple):
    keys: Array
    frequencies: Array
    training: Any
    held_out: list[Any]  # whole texts, then each shorter length


@lru_cache(maxsize=1)
def _counts(job: Job, fold: int, lowercase: str) -> _Counts:
    """A fold's features at the largest sizes. Every trial takes its columns from these."""
    fragments = _fragments(job)
    training = fragments.take(np.flatnonzero(job.folds != fold))
    index, counts = count_matrix(training, extract(training, *job.longest, lowercase))
    held = fragments.take(np.flatnonzero(job.folds == fold))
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
    gold = job.gold[job.folds != trial.fold]
    weights, intercepts = problem.solve(gold, job.label_count, settings.C, job.seed)
    return [(matrix @ weights + intercepts).argmax(axis=1) for matrix in held_out]
