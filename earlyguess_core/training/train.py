"""Training: fit a scorer, then everything that is chosen on text it did not see."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import compress
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from ..base.arrays import Array, owners, sample_texts
from ..base.inputs import as_texts, digest
from ..base.progress import Progress, quiet
from ..calibrator.label_sets import LabelSets
from ..calibrator.scope import Scope
from ..calibrator.scope_fitting import fit_scope, scope_of_letters
from ..calibrator.temperature import Calibrator
from ..errors import EarlyGuessError, EarlyGuessWarning
from ..fitting.examples import Examples
from ..fragmenter.fragments import Fragments
from ..guesser.balancing import balanced
from ..guesser.card import Card
from ..guesser.evaluating import make_run
from ..guesser.guesser import Guesser
from ..guesser.memory import Memory, bare, fingerprints, record
from ..rules.rule import DEFAULT_RULE, FULL, Rule
from ..rules.stopper import Stopper
from ..rules.thresholds import DEFAULT_LOSS, choose_thresholds, with_stopper
from ..rules.trace import Trace
from ..runs.run import Run
from ..scorer import Fitted, scorer_class
from ..scorer.ngram.scorer import NgramScorer
from .preparing import Labelled, prepare

_CALIBRATION_CELLS = 800_000  # words times labels; it bounds the time that two numbers take to fit
_RUN_CELLS = 2_000_000  # so that the held-out run adds at most about 6 MB to a saved guesser


class Trained(NamedTuple):
    guesser: Guesser
    run: Run  # of the held-out texts, each scored by a model that did not count its words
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
    others: Iterable[str] = (),
    kin: Iterable[str] = (),
    ignore: Iterable[str] = (),
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    profile: str | None = None,
    name: str = "guesser",
    spelling: str | None = None,
    dev_weight: int = 1,
    strict_split: bool = True,
    calibration: str = "length",
    default_loss: float = DEFAULT_LOSS,
    none_of_these: bool = True,
    progress: Progress = quiet,
) -> Trained:
    """Train a guesser, and return it with its held-out run.

    ``dev`` is a pair of texts and labels to calibrate on. Without it, a seeded part is held out,
    and ``groups`` (a speaker or source for each text) are kept whole. ``others`` are texts to
    refuse, ``kin`` are unlabelled texts to accept, and the words of ``ignore``, such as names, are
    no evidence.
    ``settings`` go to the scorer. docs/training.md describes the rest.
    """
    kind = scorer_class(scorer)
    _check_options(calibration, seed, dev_weight, default_loss)
    if (others := as_texts(others)) and not none_of_these:
        raise EarlyGuessError("others are texts to refuse, so none_of_these must stay on.")
    progress("Reading the texts", 0)
    choices: dict[str, Any] = {
        "profile": profile or kind.profile,
        "spelling": spelling,
        "dev_weight": int(dev_weight),
        "seed": int(seed),
    }
    prepared = prepare(
        texts, labels, dev=dev, groups=groups, ignore=ignore, strict_split=strict_split, **choices
    )
    examples = prepared.examples
    fitted = kind.fit(
        examples, settings or {}, lambda step, done: progress(step, 0.05 + 0.75 * done)
    )
    progress("Learning what is none of these", 0.8)
    if none_of_these:
        scope = fit_scope(examples, prepared.cleaner, others, as_texts(kin))
    else:
        scope = scope_of_letters(examples)

    progress("Learning when to stop", 0.9)
    held, gold = examples.fragments.take(fitted.held_out), examples.gold[fitted.held_out]
    trace = _raw_trace(prepared.labels, held, fitted.scores, scope)
    trace, thresholds, card = settle(
        trace, gold, by_length=calibration == "length", loss=default_loss, seed=seed
    )
    if isinstance(fitted.scorer, NgramScorer):
        fitted = fitted._replace(scorer=balanced(fitted.scorer, trace, gold))
    used = {"scorer": scorer, **fitted.settings, **choices}
    card = replace(
        card,
        name=name,
        data={**prepared.data, "trained_on": _trained_on(examples, fitted)},
        settings={**used, "calibration": calibration, "default_loss": float(default_loss)},
        notes=tuple(prepared.notes),
    )
    guesser = Guesser(
        labels=prepared.labels,
        cleaner=prepared.cleaner,
        scorer=fitted.scorer,
        scope=scope,
        calibrator=trace.calibrator,
        stopper=trace.stopper,
        thresholds=thresholds,
        card=card,
        label_sets=fit_label_sets(trace, gold, thresholds),
        memory=_memory_of(examples, fitted),
    )
    # With no dev, every fold is as good a test as the first. The papers' runs hold the first only.
    every_fold = dev is None and strict_split
    shown = np.flatnonzero(examples.is_dev[fitted.held_out] | every_fold)
    shown = shown[sample_texts(trace.lengths[shown], _RUN_CELLS // len(trace.labels), seed)]
    trained = _with_figures(guesser, examples, fitted.held_out[shown], trace.take(shown))
    progress("Done", 1)
    return trained


def _check_options(calibration: str, seed: int, dev_weight: int, default_loss: float) -> None:
    if calibration not in ("length", "temperature"):
        raise EarlyGuessError(f"calibration is 'length' or 'temperature', not {calibration!r}.")
    if not isinstance(seed, Integral) or not 0 <= seed < 2**32:
        raise EarlyGuessError(f"seed must be a whole number from 0, not {seed!r}.")
    if not isinstance(dev_weight, Integral) or not 1 <= dev_weight <= 100:
        raise EarlyGuessError(f"dev_weight is a whole number from 1 to 100, not {dev_weight!r}.")
    if not 0 < default_loss < 1:
        raise EarlyGuessError(f"default_loss is a share such as 0.01, not {default_loss!r}.")


def _raw_trace(labels: tuple[str, ...], texts: Fragments, scores: Array, scope: Scope) -> Trace:
    """Before any calibrator or stopper is fitted."""
    columns = {"evidence": texts.evidence, "scope": scope.score(texts)[0]}
    return Trace(
        labels, scores, texts.offsets, columns, Calibrator(), Stopper.unfitted(len(labels))
    )


def _trained_on(examples: Examples, fitted: Fitted) -> str:
    if examples.dev_was_given:
        return "train + dev" if fitted.trained_on_dev else "train"
    return "all its texts" if fitted.trained_on_dev else "all but the held-out texts"


def _memory_of(examples: Examples, fitted: Fitted) -> Memory:
    learned = ~examples.is_dev | fitted.trained_on_dev
    return Memory(record(fingerprints(bare(list(compress(examples.fragments.source, learned))))))


def _with_figures(guesser: Guesser, examples: Examples, held_out: Array, trace: Trace) -> Trained:
    """The held-out run, and a card whose figures are that run's. ``trace`` is of ``held_out``."""
    texts = [examples.fragments.source[text] for text in held_out]
    if not examples.dev_was_given:
        trained_on = "the other texts"
    elif len(np.unique(examples.folds[examples.is_dev])) > 1:
        trained_on = "train + the other folds of dev"
    else:
        trained_on = "train"
    run = make_run(guesser, trace, examples.gold[held_out])
    how = guesser.card.data["held_out"]
    run = run.noting(split="dev", trained_on=trained_on, held_out=how, texts_sha256=digest(texts))
    card = replace(guesser.card, scores=run.headline("dev"))
    return Trained(replace(guesser, card=card, held_out=run), run, texts)


def settle(
    trace: Trace, gold: Array, *, by_length: bool, loss: float = DEFAULT_LOSS, seed: int
) -> tuple[Trace, dict[str, float], Card]:
    """Fit the calibrator, the stopper and the thresholds to the trace of held-out texts."""
    texts = sample_texts(trace.lengths, _CALIBRATION_CELLS // len(trace.labels), seed)
    sample = trace.take(texts)
    row_gold = gold[texts][owners(sample.offsets)]
    calibrator = Calibrator.fit(sample.scores, sample.counts, row_gold, by_length=by_length)
    return settle_stopping(replace(trace, calibrator=calibrator), gold, loss=loss, seed=seed)


def settle_stopping(
    trace: Trace, gold: Array, *, loss: float = DEFAULT_LOSS, seed: int
) -> tuple[Trace, dict[str, float], Card]:
    """As ``settle``, for a trace that is calibrated already."""
    trace = with_stopper(trace, seed)
    thresholds, levels = choose_thresholds(trace, gold, loss)
    answers = FULL.decide(trace).label
    shares = np.bincount(answers[answers >= 0], minlength=len(trace.labels)) / len(answers)
    card = Card(levels=levels, answer_shares=tuple(shares.round(4).tolist()))
    return trace, thresholds, card


def fit_label_sets(trace: Trace, gold: Array, thresholds: Mapping[str, float]) -> LabelSets:
    """Sets that cover by the default rule, after a few words, and on whole texts."""
    rules = (Rule.parse(name, 1, thresholds) for name in (DEFAULT_RULE, "fixed:3", "full"))
    cases = [rule.decide(trace).probabilities(trace) for rule in rules]
    answered = ~np.isnan(np.sum(cases, axis=(0, 2)))
    return LabelSets.fit([case[answered] for case in cases], gold[answered])
