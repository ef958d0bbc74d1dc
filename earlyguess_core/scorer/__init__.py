"""Step 2: scorers give each prefix of a text one raw score per label."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from importlib import import_module
from typing import Any, ClassVar, NamedTuple, Protocol, Self

import numpy as np

from ..base.arrays import Array
from ..base.inputs import as_plain
from ..base.progress import Progress
from ..errors import EarlyGuessError, needs_extra
from ..fitting.examples import Examples
from ..fragmenter.fragments import Fragments
from ..storage.parts import Parts


class Fitted(NamedTuple):
    scorer: Scorer
    held_out: Array  # rising indices of examples; every dev text is among them
    scores: Array  # their rows, each from a model that did not train on that text
    settings: dict[str, Any]  # all that were used, for the model card
    trained_on_dev: bool = False


class Scorer(Protocol):
    """A scorer never changes, and a row depends only on the words up to it."""

    profile: ClassVar[str]  # the cleaning that it gets by default

    @classmethod
    def fit(cls, examples: Examples, settings: Mapping[str, Any], progress: Progress) -> Fitted: ...

    def score(self, fragments: Fragments, state: Any = None) -> tuple[Array, Any]:
        """Float32 scores, a row per word, and the state after them.

        Pass a state back, with one text, to continue that text. States are never modified.
        """
        ...

    def pack(self) -> Parts: ...

    @classmethod
    def unpack(cls, parts: Parts, label_count: int) -> Self: ...


def fit_and_score_dev(
    examples: Examples,
    learn: Callable[[Examples, Progress], Scorer],
    settings: dict[str, Any],
    progress: Progress,
    *,
    refit: bool,
) -> Fitted:
    """Learn without the dev texts and score them; with ``refit``, then learn from everything."""
    training, dev = examples.split()
    share = 0.5 if refit else 1
    scorer = learn(training, lambda step, done: progress(step, done * share))
    progress("Scoring the held-out texts", share)
    scores = scorer.score(dev.fragments)[0]
    if refit:
        scorer = learn(examples, lambda step, done: progress(step, share + done * share))
    held_out = np.flatnonzero(examples.is_scored_dev)
    return Fitted(scorer, held_out, scores, settings, trained_on_dev=refit)


SCORERS = {
    "ngram": "ngram.scorer:NgramScorer",
    "svm": "svm.scorer:SvmScorer",
    "rnn": "neural.rnn:RnnScorer",
    "transformer": "neural.transformer:TransformerScorer",
    "ensemble": "ensemble:EnsembleScorer",
}


def scorer_class(name: str) -> type[Scorer]:
    """Import a scorer only when it is asked for: the neural ones cost hundreds of megabytes."""
    if name not in SCORERS:
        raise EarlyGuessError(f"Unknown scorer {name!r}: choose from {', '.join(SCORERS)}.")
    module, _, kind = SCORERS[name].partition(":")
    with needs_extra("neural", f"The {name} scorer"):
        found: type[Scorer] = getattr(import_module(f"{__name__}.{module}"), kind)
    return found


def scorer_name(scorer: Scorer) -> str:
    return next(
        name for name, kind in SCORERS.items() if kind.endswith(f":{type(scorer).__name__}")
    )


def read_settings[Options](
    kind: type[Options],
    given: Mapping[str, Any],
    presets: Mapping[str, Mapping[str, Any]] | None = None,
) -> Options:
    """A settings dataclass from a user's values, laid over the ``preset`` that they name."""
    values = {name: as_plain(value) for name, value in given.items()}
    if presets and "preset" in values:
        preset = values.pop("preset")
        if preset not in presets:
            raise EarlyGuessError(f"Unknown preset {preset!r}: choose from {', '.join(presets)}.")
        values = {**presets[preset], **values}
    defaults = {field.name: field.default for field in fields(kind)}  # type: ignore[arg-type]
    for name, value in values.items():
        if name not in defaults:
            raise EarlyGuessError(f"Unknown setting {name!r}: choose from {', '.join(defaults)}.")
        wanted = type(defaults[name])
        fits = isinstance(value, {float: (int, float), tuple: (list, tuple)}.get(wanted, wanted))
        if not fits or (wanted in (int, float) and not 0 <= value < 1e12):
            raise EarlyGuessError(
                f"The setting {name} needs a value like {defaults[name]!r}, not {value!r}."
            )
    return kind(**values)
