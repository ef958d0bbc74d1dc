"""Training: fit a scorer, then everything that is chosen on text it did not see."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from ..base.arrays import Array, owners, sample_texts
from ..base.inputs import digest
from ..base.progress import Progress, quiet
from ..calibrator.scope import Scope
from ..calibrator.temperature import Calibrator
from ..errors import EarlyGuessError, EarlyGuessWarning
from ..guesser.card import Card
from ..guesser.guesser import Guesser
from ..rules.rule import FULL
from ..rules.stopper import Stopper
from ..rules.thresholds import DEFAULT_LOSS, choose_thresholds, with_stopper
from ..rules.trace import Trace
from ..runs.run import Run, headline, make_run
from ..scorer import scorer_class
from .preparing import Labelled, prepare

_CALIBRATION_CELLS = 800_000


class Trained(NamedTuple):
    guesser: Guesser
    run: Run  # of the dev texts, each scored by a model that did not train on it
    texts: list[str]  # those texts, which the run itself does not hold


def train(texts: Iterable[str], labels: Iterable[Any], **options: Any) -> Guesser:
    """Train a guesser. It takes the keywords of ``train_with_run``, and warns of weak data."""
    guesser = train_with_run(texts, labels, **options).guesser
    for note in guesser.card.notes:
        warnings.warn(note, EarlyGuessWarning, stacklevel=2)
    return guesser


def train_with_run(
    texts: Iterable[str],
    labels: Iterable[Any],
    *,
    scorer: str = "ngram",
    dev: Labelled | None = None,
    groups: Iterable[Any] | None = None,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    profile: str | None = None,
    name: str = "guesser",
    spelling: str | None = None,
    dev_weight: int = 1,
    calibration: str = "length",
    default_loss: float = DEFAULT_LOSS,
    none_of_these: bool = True,
    progress: Progress = quiet,
) -> Trained:
    """Train a guesser, and return it with its held-out run.

    ``dev`` is a pair of texts and labels to calibrate on. Without it, a seeded part is held out,
    and ``groups`` (a speaker or source for each text) are kept whole.
    ``settings`` go to the scorer. docs/training.md describes the rest.
    """
    kind = scorer_class(scorer)
    if calibration not in ("length", "temperature"):
        raise EarlyGuessError(f"calibration is 'length' or 'temperature', not {calibration!r}.")
    if not isinstance(seed, Integral) or not 0 <= seed < 2**32:
        raise EarlyGuessError(f"seed must be a whole number from 0, not {seed!r}.")
    if not isinstance(dev_weight, Integral) or not 1 <= dev_weight <= 100:
        raise EarlyGuessError(f"dev_weight is a whole number from 1 to 100, not {dev_weight!r}.")
    if not 0 < default_loss < 1:
        raise EarlyGuessError(f"default_loss is a share such as 0.01, not {default_loss!r}.")
    progress("Reading the texts", 0)
    choices: dict[str, Any] = {
        "profile": profile or kind.profile,
        "spelling": spelling,
        "dev_weight": int(dev_weight),
        "seed": int(seed),
    }
    examples, classes, cleaner, data, notes = prepare(
        texts, labels, dev=dev, groups=groups, **choices
    )
    fitted = kind.fit(
        examples, settings or {}, lambda step, done: progress(step, 0.05 + 0.75 * done)
    )
    progress("Learning what is none of these", 0.8)
    scope = Scope.fit(examples, cleaner) if none_of_these else Scope.of_letters(examples)

    progress("Learning when to stop", 0.9)
    held, gold = examples.fragments.take(fitted.held_out), examples.gold[fitted.held_out]
    columns = {"evidence": held.evidence, "scope": scope.score(held)[0]}
    stopper = Stopper.unfitted(len(classes))
    trace = Trace(classes, fitted.scores, held.offsets, columns, Calibrator(), stopper)
    trace, thresholds, card = settle(
        trace, gold, by_length=calibration == "length", loss=default_loss, seed=seed
    )
    texts_of_dev = np.flatnonzero(examples.is_dev[fitted.held_out])
    dev_trace, dev_gold = trace.take(texts_of_dev), gold[texts_of_dev]
    figures = (
        headline(trace, gold, thresholds)
        if dev is None
        else headline(dev_trace, dev_gold, thresholds)
    )
    card = replace(
        card,
        scores={f"dev_{key}": value for key, value in figures.items()},
        name=name,
        data={**data, "trained_on": "train + dev" if fitted.trained_on_dev else "train"},
        settings={
            "scorer": scorer,
            **fitted.settings,
            **choices,
            "calibration": calibration,
            "default_loss": default_loss,
        },
        notes=tuple(notes),
    )
    guesser = Guesser(
        classes, cleaner, fitted.scorer, scope, trace.calibrator, trace.stopper, thresholds, card
    )
    run = make_run(guesser, dev_trace, dev_gold)
    cross_fitted = len(np.unique(examples.folds[examples.is_dev])) > 1
    trained_on = "train + the other folds of dev" if cross_fitted else "train"
    dev_texts = [held.source[text] for text in texts_of_dev]
    progress("Done", 1)
    return Trained(
        guesser,
        run.noting(split="dev", trained_on=trained_on, texts_sha256=digest(dev_texts)),
        dev_texts,
    )


def settle(
    trace: Trace, gold: Array, *, by_length: bool, loss: float = DEFAULT_LOSS, seed: int
) -> tuple[Trace, dict[str, float], Card]:
    """Fit the calibrator, the stopper and the thresholds to the trace of held-out texts."""
    texts = sample_texts(trace.lengths, _CALIBRATION_CELLS // len(trace.labels), seed)
    sample = trace.take(texts)
    row_gold = gold[texts][owners(sample.offsets)]
    calibrator = Calibrator.fit(sample.scores, sample.counts, row_gold, by_length=by_length)
    trace = with_stopper(replace(trace, calibrator=calibrator), seed)
    thresholds, levels = choose_thresholds(trace, gold, loss)
    answers = FULL.decide(trace).label
    shares = np.bincount(answers[answers >= 0], minlength=len(trace.labels)) / len(answers)
    card = Card(levels=levels, answer_shares=tuple(shares.round(4).tolist()))
    return trace, thresholds, card
