"""``wrap``: our calibration, stopping and promises around someone else's classifier."""

import warnings
from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np

from ..base.inputs import as_labels
from ..base.progress import Progress, quiet
from ..calibrator.scope_fitting import fit_scope, scope_of_letters
from ..errors import EarlyGuessError, EarlyGuessWarning
from ..guesser.guesser import Guesser
from ..scorer.wrapped import WrappedScorer
from .preparing import prepare
from .settling import Scored, Settling, finish

_SAMPLE = 100
# Less than in training, which can hold out each speaker in turn. Wrapped on one fold of GDI's
# training and dev speakers and tried on another, this loses under a point two times in three.
_DEFAULT_LOSS = 0.007


def wrap(
    model: Any,
    texts: Iterable[str],
    labels: Iterable[Any],
    *,
    classes: Iterable[Any] | None = None,
    longest: int = 256,
    name: str = "wrapped",
    default_loss: float = _DEFAULT_LOSS,
    none_of_these: bool = True,
    seed: int = 0,
    progress: Progress = quiet,
) -> Guesser:
    """A guesser from a model, and labelled texts that the model was not trained on.

    ``model`` has ``predict_proba``, or is a function of a list of texts, or a Hugging Face text
    classifier (a pipeline, a name or a folder). ``classes`` are the labels of its columns, where it
    has no names for them or other names; the default is the labels in sorted order.
    The model is shown at most the first ``longest`` words of a text.
    """
    how = Settling(name=name, default_loss=default_loss, seed=seed)
    if not isinstance(longest, Integral) or longest < 1:
        raise EarlyGuessError(f"longest must be a whole number from 1, not {longest!r}.")
    if classes is not None:
        classes = list(classes)
        classes = as_labels(classes, len(classes), "classes")
    progress("Reading the texts", 0)
    profile = WrappedScorer.profile
    prepared = prepare(texts, labels, dev=None, groups=None, profile=profile, seed=seed)
    examples = prepared.examples
    held_out = np.flatnonzero(~examples.unscored)
    held = examples.fragments.take(held_out)
    sample = [" ".join(text.split()[:longest]) for text in held.source[:_SAMPLE]]
    scorer = WrappedScorer.around(model, prepared.labels, classes, int(longest), sample)
    progress("Scoring every prefix", 0.05)
    scored = Scored(scorer, held_out, scorer.score(held)[0], np.full(len(held_out), True))
    progress("Learning what is none of these", 0.8)
    scope = fit_scope(examples, prepared.cleaner) if none_of_these else scope_of_letters(examples)
    # The training texts are not known, so it has no hash or record of them.
    prepared = prepared._replace(data={"held_out": "dev", "trained_on": "the model's own data"})
    guesser = finish(prepared, scored, scope, {"scorer": "wrapped"}, how, progress).guesser
    card = guesser.card
    for note in (*card.notes, *_chance_note(card.scores["dev_accuracy"], len(guesser.labels))):
        warnings.warn(note, EarlyGuessWarning, stacklevel=2)
    return guesser


def _chance_note(accuracy: float, label_count: int) -> list[str]:
    if accuracy > 1.1 / label_count:
        return []
    return [
        f"The model is right on {accuracy:.0%} of these texts, which is about chance. "
        "Are its columns in another order? Name them with classes=."
    ]
