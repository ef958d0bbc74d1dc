"""From a scorer's held-out scores to a guesser: all that is chosen on text it did not see."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from ..base.arrays import Array, owners, sample_texts
from ..base.inputs import as_labels, digest, gold_columns
from ..base.progress import Progress
from ..calibrator.label_sets import LabelSets
from ..calibrator.mix import Mix
from ..calibrator.scope import Scope
from ..calibrator.temperature import Calibrator
from ..errors import EarlyGuessError
from ..fitting.examples import Examples
from ..guesser.balancing import balanced
from ..guesser.card import Card
from ..guesser.evaluating import make_run
from ..guesser.guesser import Guesser
from ..rules.rule import DEFAULT_RULE, FULL, Rule
from ..rules.stopper import Stopper
from ..rules.thresholds import DEFAULT_LOSS, choose_thresholds, with_stopper
from ..rules.trace import Trace
from ..runs.run import Run
from ..scorer import Scorer
from ..scorer.ngram.scorer import NgramScorer
from ..scorer.wrapped import WrappedScorer
from .preparing import Prepared

_CALIBRATION_CELLS = 800_000  # words times labels; it bounds the time that two numbers take to fit
_RUN_CELLS = 2_000_000  # so that the held-out run adds at most about 6 MB to a saved guesser

ClassWeight = str | Mapping[Any, float] | None


class Trained(NamedTuple):
    guesser: Guesser
    run: Run  # of the held-out texts, each scored by a model that did not count its words
    texts: list[str]  # those texts, which the run itself does not hold


class Scored(NamedTuple):
    scorer: Scorer | WrappedScorer
    held_out: Array  # rising indices of examples
    scores: Array  # their rows
    is_shown: Array  # for each of them, whether it belongs in the guesser's run

    def only(self, is_kept: Array, examples: Examples) -> Scored:
        if is_kept.all():  # a copy would add to training's peak of memory
            return self
        rows = is_kept.repeat(np.diff(examples.fragments.offsets)[self.held_out])
        return Scored(
            self.scorer, self.held_out[is_kept], self.scores[rows], self.is_shown[is_kept]
        )


@dataclass(frozen=True)
class Settling:
    """The options of ``train`` that concern this step, checked before any long work."""

    name: str
    default_loss: float
    seed: int
    calibration: str = "length"
    class_weight: ClassWeight = None

    def __post_init__(self) -> None:
        if self.calibration not in ("length", "temperature"):
            raise EarlyGuessError(
                f"calibration is 'length' or 'temperature', not {self.calibration!r}."
            )
        if not isinstance(self.seed, Integral) or not 0 <= self.seed < 2**32:
            raise EarlyGuessError(f"seed must be a whole number from 0, not {self.seed!r}.")
        if not 0 < self.default_loss < 1:
            raise EarlyGuessError(
                f"default_loss is a share such as 0.01, not {self.default_loss!r}."
            )


def class_weights(given: ClassWeight, labels: Sequence[str], shares: Sequence[float]) -> Array:
    """By label, or none. ``shares`` are those that "balanced" evens out."""
    if given is None:
        return np.zeros(0)
    if isinstance(given, str) and given == "balanced":
        return 1 / (np.array(shares) * len(labels))
    if not isinstance(given, Mapping) or not all(
        isinstance(weight, Real) and 1e-6 <= float(weight) <= 1e6 for weight in given.values()
    ):
        raise EarlyGuessError(
            f"class_weight is 'balanced', or a dict of weights above 0 such as "
            f"{{{labels[0]!r}: 3}}, not {given!r}."
        )
    weights = np.ones(len(labels))
    weights[gold_columns(as_labels(list(given), len(given)), labels)] = list(given.values())
    return weights


def finish(
    prepared: Prepared,
    scored: Scored,
    scope: Scope,
    used: dict[str, Any],
    how: Settling,
    progress: Progress,
) -> Trained:
    """The guesser, with a card whose figures are its held-out run's. ``used`` are its settings."""
    progress("Learning when to stop", 0.9)
    examples, labels = prepared.examples, prepared.labels
    unfitted = Calibrator(), Stopper.unfitted(len(labels))
    guesser = Guesser(labels, prepared.cleaner, scored.scorer, scope, *unfitted, {})
    held = examples.fragments.take(scored.held_out).compact()
    gold = examples.gold[scored.held_out]
    trace, thresholds, card = settle(
        guesser.trace_of(held, scored.scores, scope.score(held)[0]),
        gold,
        by_length=how.calibration == "length",
        loss=how.default_loss,
        seed=how.seed,
        class_weight=how.class_weight,
        folds=examples.folds[scored.held_out] if prepared.has_groups else None,
    )
    card = replace(
        card,
        name=how.name,
        data=prepared.data,
        settings={**used, "calibration": how.calibration, "default_loss": float(how.default_loss)},
        notes=tuple(prepared.notes),
    )
    if isinstance(scored.scorer, NgramScorer):
        guesser = replace(guesser, scorer=balanced(scored.scorer, trace, gold))
    guesser = replace(
        guesser,
        calibrator=trace.calibrator,
        stopper=trace.stopper,
        thresholds=thresholds,
        card=card,
        label_sets=fit_label_sets(trace, gold, thresholds),
    )
    shown = np.flatnonzero(scored.is_shown)
    shown = shown[sample_texts(trace.lengths[shown], _RUN_CELLS // len(labels), how.seed)]
    texts = [held.source[text] for text in shown.tolist()]
    groups = None if prepared.groups is None else prepared.groups[scored.held_out[shown]]
    run = make_run(guesser, trace.take(shown), gold[shown], groups)
    run = run.noting(split="dev", held_out=card.data["held_out"], texts_sha256=digest(texts))
    progress("Done", 1)
    return Trained(replace(guesser, card=card.scored_on(run), held_out=run), run, texts)


def settle(
    trace: Trace,
    gold: Array,
    *,
    by_length: bool,
    loss: float = DEFAULT_LOSS,
    seed: int,
    class_weight: ClassWeight = None,
    folds: Array | None = None,
) -> tuple[Trace, dict[str, float], Card]:
    """Fit the calibrator, the stopper and the thresholds to the trace of held-out texts."""
    texts = sample_texts(trace.lengths, _CALIBRATION_CELLS // len(trace.labels), seed)
    sample = trace.take(texts)
    row_gold = gold[texts][owners(sample.offsets)]
    calibrator = Calibrator.fit(sample.scores, sample.counts, row_gold, by_length=by_length)
    trace = replace(trace, calibrator=calibrator)
    return settle_stopping(
        trace, gold, loss=loss, seed=seed, class_weight=class_weight, folds=folds
    )


def settle_stopping(
    trace: Trace,
    gold: Array,
    *,
    loss: float = DEFAULT_LOSS,
    seed: int,
    class_weight: ClassWeight = None,
    folds: Array | None = None,
) -> tuple[Trace, dict[str, float], Card]:
    """As ``settle``, for a trace that is calibrated already."""
    final = trace.final_probabilities()
    answered = ~np.isnan(final[:, 0])
    mix = Mix.fit(final[answered], gold[answered], None if folds is None else folds[answered])
    # Weights multiply the odds. Counting a rare label's few texts many times would overfit them.
    weights = class_weights(class_weight, trace.labels, mix.shares)
    calibrator = replace(trace.calibrator, shifts=tuple(np.log(weights).tolist()))
    trace = with_stopper(replace(trace, calibrator=calibrator), seed)
    thresholds, levels = choose_thresholds(trace, gold, loss)
    answers = FULL.decide(trace).label
    shares = np.bincount(answers[answers >= 0], minlength=len(trace.labels)) / len(answers)
    card = Card(
        levels=levels,
        answer_shares=tuple(shares.round(4).tolist()),
        mix=mix,
        class_weight=dict(zip(trace.labels, weights.tolist(), strict=False)),
    )
    return trace, thresholds, card


def fit_label_sets(trace: Trace, gold: Array, thresholds: Mapping[str, float]) -> LabelSets:
    """Sets that cover by the default rule, after a few words, and on whole texts."""
    rules = (Rule.parse(name, 1, thresholds) for name in (DEFAULT_RULE, "fixed:3", "full"))
    cases = [rule.decide(trace).probabilities(trace) for rule in rules]
    answered = ~np.isnan(np.sum(cases, axis=(0, 2)))
    return LabelSets.fit([case[answered] for case in cases], gold[answered])
