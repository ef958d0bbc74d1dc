"""A Run is a Trace with its gold labels and provenance. It holds numbers and labels, never text."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import numpy as np

from ..base.arrays import Array, offsets_of, owners, positions, sample_texts
from ..base.inputs import as_labels, as_texts, batches, digest, gold_columns
from ..base.progress import Progress, quiet
from ..base.workers import Workers
from ..calibrator.temperature import Calibrator
from ..errors import EarlyGuessError
from ..guesser.card import read_labels, read_thresholds
from ..guesser.guesser import Guesser
from ..rules.rule import DEFAULT_RULE, FULL, Rule
from ..rules.stopper import Stopper
from ..rules.trace import Trace
from ..storage import container
from ..storage.files import PathLike
from ..storage.parts import Parts

if TYPE_CHECKING:
    import pandas as pd

HELD_OUT = "held-out.run.zip"  # the run that `earlyguess train` leaves in a guesser's folder
_TEXTS_A_STEP = 1000  # so that progress shows with a slow scorer
_LARGEST = 60_000  # float16 holds no more
_SCOPE_STEP = 1 / 8  # rules compare scope with whole numbers, so rounding it down changes nothing


@dataclass(frozen=True, eq=False)
class Run:
    """Every chart and table is a function of one of these."""

    trace: Trace
    gold_columns: Array  # each text's gold label, as a column of the trace
    thresholds: dict[str, float]
    provenance: dict[str, Any]

    @property
    def labels(self) -> tuple[str, ...]:
        return self.trace.labels

    @cached_property
    def gold(self) -> Array:
        """Each text's gold label, as a string."""
        return np.array(self.labels, object)[self.gold_columns]

    @cached_property
    def correct(self) -> Array:
        """For each row, whether the leading label is the gold one."""
        return np.equal(self.trace.leaders, np.repeat(self.gold_columns, self.trace.lengths))

    @property
    def fingerprint(self) -> str:
        """Tells whether two runs hold the same scores."""
        return hashlib.sha256(self.trace.scores.astype(np.float16).tobytes()).hexdigest()[:16]

    def rule(self, name: str = DEFAULT_RULE, min_words: int = 1) -> Rule:
        return Rule.parse(name, min_words, self.thresholds)

    def name_of(self, label: str) -> str:
        return str(self.provenance.get("label_names", {}).get(label, label))

    def noting(self, **provenance: Any) -> Run:
        return replace(self, provenance={**self.provenance, **provenance})

    def sample(self, words: int, seed: int = 0) -> Run:
        """A seeded sample of whole texts; ``arrays.sample_texts`` says which."""
        texts = sample_texts(self.trace.lengths, words, seed)
        if len(texts) == len(self.trace):
            return self
        taken = replace(self, trace=self.trace.take(texts), gold_columns=self.gold_columns[texts])
        return taken.noting(sample={"words": words, "seed": seed, "of_texts": len(self.trace)})

    def to_frame(self) -> pd.DataFrame:
        """A row per word: its text and place, gold and leading labels, and probabilities."""
        import pandas as pd

        trace, text = self.trace, owners(self.trace.offsets)
        return pd.DataFrame(
            {
                "text": text,
                "word": positions(trace.offsets),
                "gold": pd.Categorical.from_codes(self.gold_columns[text], pd.Index(self.labels)),
                "label": pd.Categorical.from_codes(trace.leaders, pd.Index(self.labels)),
                "confidence": trace.confidence,
                **trace.columns,
                "stop": trace.stop_scores,
                **{
                    f"p_{label}": p
                    for label, p in zip(self.labels, trace.probabilities.T, strict=True)
                },
            }
        )

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Write a folder, or a zip if the name ends in ``.zip``."""
        container.save("run", self.pack(), Path(path).expanduser(), overwrite=overwrite)

    def pack(self) -> Parts:
        trace = self.trace
        parts = Parts(
            {
                "labels": list(self.labels),
                "thresholds": self.thresholds,
                "provenance": self.provenance,
            },
            {
                "scores": trace.scores.astype(np.float16),
                "lengths": trace.lengths.astype(np.uint32),
                "gold": self.gold_columns.astype(np.uint8),
                "evidence": trace.columns["evidence"].astype(np.uint8),
                "scope": (trace.columns["scope"] / _SCOPE_STEP).astype(np.int8),
            },
        )
        parts.add("calibrator", trace.calibrator.pack())
        parts.add("stopper", trace.stopper.pack())
        return parts

    @classmethod
    def unpack(cls, parts: Parts) -> Run:
        labels = read_labels(parts)
        offsets = offsets_of(parts.array("lengths", np.uint32, None))
        rows = int(offsets[-1])
        gold = parts.array("gold", np.uint8, len(offsets) - 1).astype(np.int64)
        if not rows or gold.max() >= len(labels):
            raise ValueError("it is empty, or its gold labels are not valid")
        trace = Trace(
            labels,
            parts.array("scores", np.float16, rows, len(labels)).astype(np.float32),
            offsets,
            {
                "evidence": parts.array("evidence", np.uint8, rows) > 0,
                "scope": parts.array("scope", np.int8, rows) * np.float32(_SCOPE_STEP),
            },
            Calibrator.unpack(parts.child("calibrator")),
            Stopper.unpack(parts.child("stopper"), len(labels)),
        )
        return cls(trace, gold, read_thresholds(parts), parts.value("provenance", dict))


def as_stored(trace: Trace) -> Trace:
    """The trace at the precision of a saved run, so that saving one changes none of its figures."""
    # With the leader at zero, float16 is finest where the race is closest.
    scores = (trace.scores - trace.scores.max(axis=1, keepdims=True)).clip(-_LARGEST)
    scope = np.floor(trace.columns["scope"] / _SCOPE_STEP).clip(-127, 127) * _SCOPE_STEP
    columns = {**trace.columns, "scope": scope.astype(np.float32)}
    return replace(trace, scores=scores.astype(np.float16).astype(np.float32), columns=columns)


def make_run(guesser: Guesser, trace: Trace, gold: Array) -> Run:
    card = guesser.card
    provenance = {
        "guesser": card.name,
        "title": card.title,
        "label_names": card.label_names,
        "trained_on": card.data.get("trained_on"),
        "training_sha256": card.data.get("sha256"),
        "settings": card.settings,
    }
    return Run(as_stored(trace), gold, guesser.thresholds, provenance)


def evaluate(
    guesser: Guesser,
    texts: Iterable[str],
    labels: Iterable[Any],
    *,
    workers: Workers | None = None,
    progress: Progress = quiet,
) -> Run:
    """Score every prefix of some labelled texts."""
    source = as_texts(texts)
    gold = gold_columns(as_labels(labels, len(source)), guesser.labels)
    if not any(map(str.split, source)):
        raise EarlyGuessError("Evaluating needs texts with words in them, and there are none.")
    traces, done = [], 0
    for trace in (workers or Workers(1)).map(
        type(guesser).trace, guesser, batches(source, _TEXTS_A_STEP)
    ):
        traces.append(trace)
        done += len(trace)
        progress("Scoring every prefix", done / len(source))
    run = make_run(guesser, Trace.join(traces), gold)
    return run.noting(split="test", texts_sha256=digest(source))


def headline(trace: Trace, gold: Array, thresholds: Mapping[str, float]) -> dict[str, float]:
    """The figures of a model card: over texts that have a word, with ``und`` counted as wrong."""
    worded = trace.lengths > 0
    early = Rule.parse(DEFAULT_RULE, 1, thresholds).decide(trace)
    figures = {
        "texts": worded.sum(),
        "accuracy": np.mean((FULL.decide(trace).label == gold)[worded]),
        "early_accuracy": np.mean((early.label == gold)[worded]),
        "early_words": early.words_read[worded].mean(),
        "words": trace.lengths[worded].mean(),
    }
    return {name: round(float(value), 4) for name, value in figures.items()}


def read_run(source: Path | IO[bytes]) -> Run:
    with container.opened("run", source) as parts:
        return Run.unpack(parts)
