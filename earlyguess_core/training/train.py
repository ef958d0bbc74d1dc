"""Training: fit a scorer, then everything that is chosen on text it did not see."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import compress
from numbers import Integral
from typing import Any

import numpy as np

from ..base.arrays import Array
from ..base.inputs import as_texts
from ..base.progress import Progress, quiet
from ..calibrator.scope_fitting import fit_scope, scope_of_letters
from ..calibrator.standards import check_codes
from ..errors import EarlyGuessError, EarlyGuessWarning
from ..fitting.examples import Examples
from ..fitting.lexicon import Terms
from ..guesser.guesser import Guesser
from ..guesser.memory import Memory, bare, fingerprints, record
from ..rules.thresholds import DEFAULT_LOSS
from ..scorer import Fitted, scorer_class
from .preparing import Labelled, Prepared, prepare
from .settling import ClassWeight, Scored, Settling, Trained, class_weights, finish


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
    extra: Labelled = ((), ()),
    made_up: Iterable[str] = (),
    others: Iterable[str] = (),
    kin: Iterable[str] = (),
    standards: Iterable[str] = (),
    ignore: Iterable[str] = (),
    lexicon: Terms | None = None,
    class_weight: ClassWeight = None,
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
    no evidence. ``lexicon`` lists, by label, words that are known to mark it. ``class_weight`` is
    "balanced", or a weight for some labels, to favour rare ones. ``settings`` go to the scorer.
    docs/training.md describes the rest.
    """
    kind = scorer_class(scorer)
    how = Settling(name, default_loss, seed, calibration, class_weight)
    if not isinstance(dev_weight, Integral) or not 1 <= dev_weight <= 100:
        raise EarlyGuessError(f"dev_weight is a whole number from 1 to 100, not {dev_weight!r}.")
    others, standards = as_texts(others), check_codes(standards)
    if (others or standards) and not none_of_these:
        raise EarlyGuessError(
            "others and standards say what to refuse, so none_of_these must stay on."
        )
    if lexicon is not None and scorer != "ngram":
        raise EarlyGuessError(f"Only the ngram scorer takes a lexicon, and this is {scorer!r}.")
    progress("Reading the texts", 0)
    choices: dict[str, Any] = {
        "profile": profile or kind.profile,
        "spelling": spelling,
        "dev_weight": int(dev_weight),
        "seed": int(seed),
    }
    prepared = prepare(
        texts,
        labels,
        dev=dev,
        groups=groups,
        extra=extra,
        ignore=ignore,
        lexicon=lexicon,
        strict_split=strict_split,
        **choices,
    )
    examples = prepared.examples
    class_weights(class_weight, prepared.labels, [1])  # refused before the long work, if at all
    is_real = _real(prepared, made_up)
    fitted = kind.fit(
        examples, settings or {}, lambda step, done: progress(step, 0.05 + 0.75 * done)
    )
    progress("Learning what is none of these", 0.8)
    if none_of_these:
        scope = fit_scope(
            examples.take(is_real), prepared.cleaner, others, as_texts(kin), standards
        )
    else:
        scope = scope_of_letters(examples)
    used = {"scorer": scorer, **fitted.settings, **choices}
    # With no dev, every fold is as good a test as the first. The papers' runs hold the first only.
    shown = examples.is_dev[fitted.held_out] | (dev is None and strict_split)
    scored = Scored(fitted.scorer, fitted.held_out, fitted.scores, shown)
    scored = scored.only(is_real[fitted.held_out], examples)
    guesser, run, held_out = finish(prepared, scored, scope, used, how, progress)
    data = {**guesser.card.data, "trained_on": _trained_on(examples, fitted)}
    card, run = replace(guesser.card, data=data), run.noting(trained_on=_run_trained_on(examples))
    memory = _memory_of(examples, fitted)
    return Trained(replace(guesser, card=card, memory=memory, held_out=run), run, held_out)


def _real(prepared: Prepared, made_up: Iterable[str]) -> Array:
    """Which examples may stand for the text to come."""
    examples, unreal = prepared.examples, set(as_texts(made_up))
    if not unreal:
        return np.full(len(examples.gold), True)
    is_real = np.array([text not in unreal for text in examples.fragments.source], bool)
    if is_real.all():
        raise EarlyGuessError(
            "made_up marks some of the training texts, but none of these is among them. "
            "To add texts, use extra."
        )
    is_held = examples.is_scored_dev
    if len(lacking := np.setdiff1d(examples.gold[is_held], examples.gold[is_held & is_real])):
        raise EarlyGuessError(
            f"Every held-out text of {prepared.labels[lacking[0]]!r} is among made_up. "
            "Calibrating needs some real texts of each label."
        )
    return is_real


def _trained_on(examples: Examples, fitted: Fitted) -> str:
    if examples.dev_was_given:
        return "train + dev" if fitted.trained_on_dev else "train"
    return "all its texts" if fitted.trained_on_dev else "all but the held-out texts"


def _memory_of(examples: Examples, fitted: Fitted) -> Memory:
    learned = ~examples.is_dev | fitted.trained_on_dev
    return Memory(record(fingerprints(bare(list(compress(examples.fragments.source, learned))))))


def _run_trained_on(examples: Examples) -> str:
    if not examples.dev_was_given:
        return "the other texts"
    has_folds = len(np.unique(examples.folds[examples.is_dev])) > 1
    return "train + the other folds of dev" if has_folds else "train"
