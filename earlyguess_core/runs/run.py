"""A Run is a Trace with its gold labels and provenance. It holds numbers and labels, never text."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any, NamedTuple, overload

import numpy as np
lazy import pandas as pd

from ..base.arrays import Array, offsets_of
from ..base.once import computed_once
from ..base.tally import Tally
from ..calibrator.temperature import Calibrator, log_softmax
from ..errors import EarlyGuessError
from ..rules.labels import read_labels
from ..rules.own import AnyRule, Decider, read_rule
from ..rules.rule import DEFAULT_RULE, Rule
from ..rules.stopper import Stopper
from ..rules.thresholds import read_thresholds, usual_words
from ..rules.trace import Trace
from ..scorer.ensemble import blend
from ..storage import container
from ..storage.files import PathLike
from ..storage.parts import Parts
from .sampling import Sampling

_LARGEST = 60_000  # float16 holds no more
_SCOPE_STEP = 1 / 8  # rules compare scope with whole numbers, so rounding it down changes nothing


class Outcome(NamedTuple):
    """What a rule made of each text that has a word."""

    gold: Array
    answers: Array  # -1 for ``und``
    words_read: Array
    fired: Array

    @property
    def right(self) -> Array:
        return np.equal(self.answers, self.gold)

    @property
    def accuracy(self) -> float:
        return float(self.right.mean())


@dataclass(frozen=True, eq=False)
class Run:
    """Every chart and table is a function of one of these."""

    trace: Trace
    gold_columns: Array  # each text's gold label, as a column of the trace
    thresholds: dict[str, float]
    provenance: dict[str, Any]
    groups: Array | None = None  # a number for each text's speaker, never a name

    @property
    def labels(self) -> tuple[str, ...]:
        return self.trace.labels

    @computed_once
    def gold(self) -> Array:
        """Each text's gold label, as a string."""
        return np.array(self.labels, object)[self.gold_columns]

    @computed_once
    def correct(self) -> Array:
        """For each row, whether the leading label is the gold one."""
        return np.equal(self.trace.leaders, np.repeat(self.gold_columns, self.trace.lengths))

    @property
    def fingerprint(self) -> str:
        """Tells whether two runs hold the same scores."""
        return hashlib.sha256(self.trace.scores.astype(np.float16).tobytes()).hexdigest()[:16]

    @property
    def is_hollow(self) -> bool:
        """A shipped ensemble's file has zeros for scores: its members' runs give the real ones."""
        return "members" in self.provenance and not self.trace.scores.any()

    @property
    def sampling(self) -> Sampling | None:
        about = self.provenance.get("sample")
        return Sampling.unpack(Parts(about)) if about else None

    @property
    def caveat(self) -> str:
        """What a reader must know before trusting a held-out run's figures. It may be empty."""
        caveats = []
        if self.provenance.get("held_out") == "texts":
            caveats.append(
                "No speakers were given, so these figures assume that new text comes from the "
                "same people. On other speakers, expect less: 15 points less on Swiss German."
            )
        if self.provenance.get("before_adapting"):
            caveats.append(
                "These figures are from before the guesser was adapted. To score it as it is "
                "now, evaluate it on labelled text that it has not learned."
            )
        return " ".join(caveats)

    def outcome(self, rule: AnyRule = DEFAULT_RULE, min_words: int = 1) -> Outcome:
        """The one way to count: as deployed, over texts that have a word, with ``und`` wrong."""
        worded, stops = self.trace.lengths > 0, self.rule(rule, min_words).decide(self.trace)
        columns = self.gold_columns, stops.label, stops.words_read, stops.fired
        return Outcome(*(column[worded] for column in columns))

    def headline(self, split: str) -> dict[str, float]:
        """The figures of a model card, under names such as ``dev_accuracy``."""
        whole, early = self.outcome("full"), self.outcome()
        figures = {
            "texts": len(whole.gold),
            "accuracy": whole.accuracy,
            "early_accuracy": early.accuracy,
            "early_words": early.words_read.mean(),
            "words": whole.words_read.mean(),
        }
        return {f"{split}_{name}": round(float(value), 4) for name, value in figures.items()}

    def label_scores(self) -> dict[str, dict[str, float]]:
        """For a model card: each label's figures on whole texts, and its F1 by the default rule."""
        whole, early = (
            Tally.of(found.gold, found.answers, len(self.labels))
            for found in (self.outcome("full"), self.outcome())
        )
        figures = {"texts": whole.gold, **whole.scores()._asdict(), "early_f1": early.scores().f1}
        return {
            label: {name: round(float(values[column]), 4) for name, values in figures.items()}
            for column, label in enumerate(self.labels)
            if whole.gold[column]
        }

    def stopping_by(self, stopper: Stopper, thresholds: dict[str, float]) -> Run:
        """The same scores, for a guesser that stops elsewhere."""
        return replace(self, trace=replace(self.trace, stopper=stopper), thresholds=thresholds)

    @overload
    def rule(self, name: str = ..., min_words: int = ...) -> Rule: ...

    @overload
    def rule(self, name: AnyRule, min_words: int = ...) -> Decider: ...

    def rule(self, name: AnyRule = DEFAULT_RULE, min_words: int = 1) -> Decider:
        return read_rule(self.thresholds, name, min_words, None)

    def name_of(self, label: str) -> str:
        return str(self.provenance.get("label_names", {}).get(label, label))

    def noting(self, **provenance: Any) -> Run:
        return replace(self, provenance={**self.provenance, **provenance})

    def sample(self, words: int, seed: int = 0) -> Run:
        """A seeded sample of whole texts, with about this many words."""
        sampling = Sampling(words, seed, len(self.trace))
        texts = sampling.among(self.trace.lengths)
        return self if len(texts) == len(self.trace) else self.take(texts).drawn_by(sampling)

    def drawn_by(self, sampling: Sampling) -> Run:
        """With a note of how its texts were chosen, unless they are all that there were."""
        is_whole = len(self.trace) == sampling.of_texts
        return self if is_whole else self.noting(sample=sampling._asdict())

    def take(self, texts: Array) -> Run:
        groups = None if self.groups is None else self.groups[texts]
        gold = self.gold_columns[texts]
        return replace(self, trace=self.trace.take(texts), gold_columns=gold, groups=groups)

    def to_frame(self) -> pd.DataFrame:
        """The trace's table, with each text's gold label."""
        table, gold = self.trace.to_frame(), self.gold_columns.repeat(self.trace.lengths)
        table.insert(2, "gold", pd.Categorical.from_codes(gold, pd.Index(self.labels)))
        return table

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
        if self.groups is not None:
            parts.arrays["groups"] = self.groups.astype(np.uint32)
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
            Calibrator.unpack(parts.child("calibrator"), len(labels)),
            Stopper.unpack(parts.child("stopper"), len(labels)),
        )
        thresholds = read_thresholds(parts, usual_words(trace.lengths.mean()))
        groups = parts.array("groups", np.uint32, len(gold)) if "groups" in parts.arrays else None
        run = cls(trace, gold, thresholds, parts.value("provenance", dict), groups)
        sampling = run.sampling  # read now, so that a damaged note is refused
        if sampling and sampling.of_texts < len(trace):
            raise ValueError("it has more texts than its sample was drawn from")
        return run


def as_stored(trace: Trace) -> Trace:
    """The trace at the precision of a saved run, so that saving one changes none of its figures."""
    # With the leader at zero, float16 is finest where the race is closest.
    scores = (trace.scores - trace.scores.max(axis=1, keepdims=True)).clip(-_LARGEST)
    scope = np.floor(trace.columns["scope"] / _SCOPE_STEP).clip(-127, 127) * _SCOPE_STEP
    columns = {**trace.columns, "scope": scope.astype(np.float32)}
    return replace(trace, scores=scores.astype(np.float16).astype(np.float32), columns=columns)


def read_run(source: Path | IO[bytes]) -> Run:
    with container.opened("run", source) as parts:
        run = Run.unpack(parts)
        return _filled(run, source) if run.is_hollow else run


def _filled(run: Run, source: Path | IO[bytes]) -> Run:
    """From the members' runs, which lie beside the ensemble's."""
    about = run.provenance
    names = [Path(f"{name}.{about['split']}.zip").name for name in about["settings"]["members"]]
    paths = [source.with_name(name) for name in names] if isinstance(source, Path) else []
    if not paths or not all(path.is_file() for path in paths):
        raise EarlyGuessError(
            "This ensemble's run holds no scores of its own. They come from its members' runs, "
            f"which must lie beside it: {', '.join(names)}."
        )
    members = []
    for path in paths:
        with container.opened("run", path) as parts:
            members.append(Run.unpack(parts))
    if [member.fingerprint for member in members] != about["members"]:
        raise EarlyGuessError("The members of this ensemble have changed since it was made.")
    return blended(run, members)


def member_logs(members: list[Run]) -> list[np.ndarray]:
    traces = [member.trace for member in members]
    return [log_softmax(trace.calibrator.scaled(trace.scores, trace.counts)) for trace in traces]


def blended(run: Run, members: list[Run]) -> Run:
    scores = blend(member_logs(members), np.array(run.provenance["settings"]["weights"]))
    return replace(run, trace=as_stored(replace(run.trace, scores=scores)))
