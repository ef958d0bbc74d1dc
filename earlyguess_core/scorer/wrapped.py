"""Someone else's classifier as a scorer: it is called on the string of each prefix."""

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from ..base.arrays import Array
from ..errors import EarlyGuessError, needs_extra
from ..fragmenter.fragments import Fragments
from .prefixes import score_prefixes

CANNOT_BE_SAVED = (
    "A wrapped guesser cannot be saved: its model is your own code, and a saved guesser holds "
    "none, so that opening one runs none. Keep the model yourself and wrap it again. Its runs can "
    "be saved, as in guesser.held_out.save(path), and open in the app."
)
_LEAST_PROBABILITY = 1e-9  # a tree or a vote can say 0, which no temperature could soften
_PIPELINE_BATCH = 32

Predict = Callable[[list[str]], Any]


@dataclass(frozen=True, eq=False)
class WrappedScorer:
    predict: Predict
    labels: tuple[str, ...]
    classes: tuple[str, ...]  # what its columns mean, where they come with no names
    renamed: Mapping[str, str]  # from the model's own names for its classes
    gives_probabilities: bool
    longest: int  # words; past them, the scores stay as they are
    profile: ClassVar[str] = "raw"

    @classmethod
    def around(
        cls,
        model: Any,
        labels: tuple[str, ...],
        classes: Sequence[str] | None,
        longest: int,
        sample: list[str],
    ) -> WrappedScorer:
        """``sample`` shows whether the model gives probabilities or scores."""
        predict, own = _prediction(model)
        if classes is not None and own is not None and len(classes) != len(own):
            raise EarlyGuessError(f"The model has {len(own)} classes, not {len(classes)}.")
        renamed = dict(zip(own, classes, strict=True)) if own and classes else {}
        columns = tuple(classes or own or labels)
        values = cls(predict, labels, columns, renamed, False, longest).score_texts(sample)
        is_shares = bool(values.min() >= 0 and values.max() <= 1 + 1e-4)
        return cls(predict, labels, columns, renamed, is_shares, longest)

    def score_texts(self, texts: list[str]) -> Array:
        values = self._in_order(self.predict(texts), len(texts))
        if np.isnan(values).any() or np.isposinf(values).any():
            raise EarlyGuessError("The model gave values that are not numbers.")
        if self.gives_probabilities:
            return np.log(values.clip(_LEAST_PROBABILITY))
        return np.where(np.isneginf(values), np.log(_LEAST_PROBABILITY), values)

    def _in_order(self, found: Any, count: int) -> Array:
        """A column for each of our labels."""
        names: Sequence[Any] = getattr(found, "columns", ())
        try:
            if isinstance(found, Sequence) and found and isinstance(found[0], Mapping):
                names = list(found[0])
                found = [[row[name] for name in names] for row in found]
            values = np.asarray(found.detach().cpu() if hasattr(found, "detach") else found, float)
        except KeyError, TypeError, ValueError:
            values = np.zeros(0)
        columns = [self.renamed.get(name, name) for name in (str(n).strip() for n in names)]
        columns = columns or list(self.classes)
        if values.shape != (count, len(columns)):
            raise EarlyGuessError(
                f"For a list of {count:,} texts, the model must give {count:,} rows of "
                f"{len(columns)} probabilities, or a dict of them for each text."
            )
        if sorted(columns) != list(self.labels):
            raise EarlyGuessError(
                f"The model's classes are {', '.join(columns)[:300]}, and the texts' labels are "
                f"{', '.join(self.labels)[:300]}. Give texts of each class, and use classes= if "
                "the model has other names for them."
            )
        return values[:, [columns.index(label) for label in self.labels]]

    def score(self, fragments: Fragments, state: Any = None) -> tuple[Array, Any]:
        return score_prefixes(fragments, state, self.score_texts, len(self.labels), self.longest)


def _prediction(model: Any) -> tuple[Predict, list[str] | None]:
    """How to call a model, and its classes if it names them."""
    if isinstance(model, str | os.PathLike):
        model = _pipeline(os.fspath(model))
    transformers = sys.modules.get("transformers")
    if transformers and isinstance(model, transformers.Pipeline):
        names = model.model.config.id2label
        return _FromPipeline(model), [str(names[column]) for column in sorted(names)]
    if transformers and isinstance(model, transformers.PreTrainedModel):
        raise EarlyGuessError(
            "A Hugging Face model needs its tokenizer. Wrap its name, its folder, or "
            'pipeline("text-classification", model=model, tokenizer=tokenizer).'
        )
    own = getattr(model, "classes_", None)
    classes = None if own is None else [str(name).strip() for name in own]
    if hasattr(model, "predict_proba"):
        return model.predict_proba, classes
    if callable(model):
        return model, classes
    raise EarlyGuessError(
        "wrap takes a model with predict_proba, a function of a list of texts, or a Hugging Face "
        f"text classifier, not {type(model).__name__}."
    )


def _pipeline(name: str) -> Any:
    with needs_extra("neural", "Wrapping a Hugging Face model"):
        from transformers import pipeline
    try:
        return pipeline("text-classification", name, trust_remote_code=False)
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise EarlyGuessError(f"Cannot load the model {name!r}: {cause}") from error


@dataclass(frozen=True)
class _FromPipeline:
    pipeline: Any

    def __call__(self, texts: list[str]) -> list[dict[str, float]]:
        can_pad = self.pipeline.tokenizer.pad_token is not None
        order = sorted(texts, key=len)  # so that a batch needs little padding
        found = self.pipeline(
            order, top_k=None, truncation=True, batch_size=_PIPELINE_BATCH if can_pad else 1
        )
        rows = ({each["label"]: each["score"] for each in row} for row in found)
        by_text = dict(zip(order, rows, strict=True))
        return [by_text[text] for text in texts]
