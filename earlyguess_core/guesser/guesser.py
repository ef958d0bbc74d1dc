"""The guesser ties the fragmenter, a scorer, the calibrator and the rules together."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..base.arrays import Array
from ..base.inputs import as_labels, as_texts, gold_columns
from ..base.progress import Progress, quiet
from ..calibrator.label_sets import LabelSets
from ..calibrator.router import Router
from ..calibrator.scope import Scope
from ..calibrator.temperature import Calibrator
from ..errors import EarlyGuessError, EarlyGuessWarning
from ..fragmenter.cleaning import Cleaner
from ..rules import promises
from ..rules.labels import read_labels
from ..rules.rule import DEFAULT_RULE, USUAL_WORDS, Rule
from ..rules.stopper import Stopper
from ..rules.thresholds import Costs, read_thresholds
from ..rules.trace import UND, Trace
from ..runs.run import Run
from ..scorer import Scorer, families, scorer_class, scorer_name
from ..storage import container
from ..storage.files import PathLike
from ..storage.parts import Parts
from . import adaptation, calibrating, expectation, follower
from .card import Card, Change
from .memory import Memory, bare, fingerprints, record
from .reader import Reader
from .stream import Guess, Stream, guess_once
from .voting import Voter

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Guesser(Reader):
    """Names a text's dialect from as few words as it can.

    Get one from ``load`` or ``train``. It never changes, so threads can share it.
    """

    thresholds: dict[str, float]  # what "learned" and "confidence" stand for, and on which lengths
    card: Card = field(default_factory=Card)
    memory: Memory = field(default_factory=Memory)
    held_out: Run | None = None  # from training; shipped guessers have ``load_run`` instead

    def __repr__(self) -> str:
        promise = f", promise={self.promise!r}" if self.promise else ""
        return f"Guesser({self.card.name!r}, labels={self.labels}{promise})"

    @property
    def promise(self) -> str | None:
        """What ``calibrate`` promised of the default rule, if anything."""
        return self.card.promise or None

    def rule(
        self, name: str = DEFAULT_RULE, min_words: int = 1, max_words: int | None = None
    ) -> Rule:
        return self._parse(str(name), min_words, max_words)

    @cached_property
    def _parse(self) -> Callable[[str, int, int | None], Rule]:
        """Parsing a rule takes longer than reading a sentence."""
        return lru_cache(maxsize=64, typed=True)(partial(_parse, self.thresholds))

    def guess(
        self,
        texts: Iterable[str],
        *,
        rule: str = DEFAULT_RULE,
        min_words: int = 1,
        max_words: int | None = None,
        probabilities: bool = False,
        coverage: float | None = None,
    ) -> pd.DataFrame:
        """A row per text: label, confidence, decided, words_read and words_total.

        ``max_words`` is a deadline: a text that reaches it is decided there.
        ``probabilities`` adds a column for each label, such as ``p_BE``. ``coverage`` adds
        ``candidates``: the fewest labels that hold the right one that often on held-out text.
        Both are as of the word that the answer comes from.
        """
        import pandas as pd

        columns = self.answers(
            texts,
            rule=rule,
            min_words=min_words,
            max_words=max_words,
            probabilities=probabilities,
            coverage=coverage,
        )
        columns["label"] = pd.array([*self.labels, UND], "str").take(columns["label"])
        return pd.DataFrame(
            columns, texts.index if isinstance(texts, pd.Series) else None, copy=False
        )

    def answers(
        self,
        texts: Iterable[str],
        *,
        rule: str = DEFAULT_RULE,
        min_words: int = 1,
        max_words: int | None = None,
        probabilities: bool = False,
        coverage: float | None = None,
    ) -> dict[str, Array]:
        """The columns of ``guess`` without pandas, with labels as indices and -1 for ``und``."""
        chosen, found = self.rule(rule, min_words, max_words), []
        for trace in self.traces(texts):
            stops = chosen.decide(trace)
            fields = stops.label, stops.confidence, stops.fired, stops.words_read, trace.lengths
            columns = dict(zip(Guess._fields, fields, strict=True))
            if probabilities or coverage is not None:
                then = stops.probabilities(trace)
                if coverage is not None:
                    sets = self.candidates(then, coverage)
                    columns["candidates"] = np.fromiter(sets, object, len(sets))
                if probabilities:
                    columns |= {
                        f"p_{label}": p for label, p in zip(self.labels, then.T, strict=True)
                    }
            found.append(columns)
        return {name: np.concatenate([batch[name] for batch in found]) for name in found[0]}

    def guess_one(
        self,
        text: str,
        *,
        rule: str = DEFAULT_RULE,
        min_words: int = 1,
        max_words: int | None = None,
    ) -> Guess:
        return guess_once(self, self._parse(str(rule), min_words, max_words), text)

    def stream(
        self,
        *,
        rule: str = DEFAULT_RULE,
        min_words: int = 1,
        max_words: int | None = None,
        expected_words: int | None = None,
    ) -> Stream:
        """Guess as words arrive. Use one stream per speaker.

        A stream cannot see how long its text will be. If that is far more than a sentence, give
        ``expected_words``, and it is as careful as ``guess``.
        """
        return Stream(self, self.rule(rule, min_words, max_words).streaming(expected_words))

    @cached_property
    def _voter(self) -> Voter:
        return Voter(self, self.card.expected)

    def follow(self) -> follower.Follower:
        """Say who is speaking now, in a conversation of any length."""
        return follower.Follower(self._voter)

    def followed(self, text: str) -> pd.DataFrame:
        """A row per word: what a follower answered as that word arrived."""
        return follower.followed(self._voter, text)

    def segments(self, text: str) -> pd.DataFrame:
        """A row per turn of a finished text: start, end, label and confidence.

        ``text.split()[start:end]`` are the turn's words.
        """
        return follower.segments(self._voter, text)

    def expecting(self, labels: Iterable[Any] | Mapping[Any, float]) -> Guesser:
        """A guesser for traffic with only these labels, or these shares: ``{"BE": 3, "LU": 1}``.

        Under ``any``, a family's name stands for all its labels. This replaces an earlier
        expectation, and clears the promise, which was made for other traffic.
        """
        wanted = expectation.read(labels, self.labels)
        card = replace(self.card, expected=wanted.by_label(self.labels))
        guesser = replace(self, card=card)._with_possible_families()
        shifts = wanted.shifts(self.card.answer_shares, guesser.scorer)
        calibrator = replace(self.calibrator, shifts=shifts)
        run = self.held_out and expectation.held_out(self.held_out, wanted, calibrator)
        card = replace(card, promise="", scores={}, levels=(), change=None)
        if run and not run.provenance.get("before_adapting"):
            costs = self._costs(run.trace)
            levels = tuple(costs.level(level.threshold) for level in self.card.levels)
            card = replace(card, scores=run.headline("dev"), levels=levels)
        return replace(guesser, calibrator=calibrator, card=card, held_out=run)

    def _with_possible_families(self) -> Guesser:
        if not (self.card.expected and isinstance(self.scorer, families.FamilyScorer)):
            return self
        scorer = self.scorer.among(np.isin(self.labels, list(self.card.expected)))
        return replace(self, scorer=scorer, scope=scorer.router)

    def calibrate(
        self,
        texts: Iterable[str],
        *,
        max_change: float | None = None,
        mean_words: float | None = None,
        labels: Iterable[Any] | None = None,
        max_loss: float | None = None,
        adapt: bool = False,
        progress: Progress = quiet,
    ) -> Guesser:
        """A guesser whose default rule meets one goal on text like ``texts``.

        ``max_change``: with 95% confidence, at most this share of early answers differ from the
        whole-text answer. ``mean_words``: read this many words on average. ``max_loss``, with
        ``labels``: with 95% confidence, lose at most this much accuracy.

        With ``adapt``, it first adapts to two thirds of the texts, and calibrates on the rest.
        Texts that the guesser has already learned are refused: it is too sure of those.
        """
        goal, source = promises.Goal(max_change, mean_words, max_loss), as_texts(texts)
        if (labels is None) != (max_loss is None):
            raise EarlyGuessError("max_loss needs labels, and the other goals take none.")
        gold = None if labels is None else gold_columns(as_labels(labels, len(source)), self.labels)
        new_share = calibrating.new_share(self, self.memory, self.card, source)
        guesser = self
        if adapt:
            aside = calibrating.set_aside(source)
            guesser = self._adapted(
                list(compress(source, ~aside)), "two thirds of these texts", progress
            )
            if guesser is not self:
                source, gold = list(compress(source, aside)), None if gold is None else gold[aside]
        trace = guesser.trace(source)
        thresholds, promise, costs = promises.meet_goal(trace, goal, gold, new_share)
        if self.memory.trained is None:
            promise += f" {calibrating.NO_RECORD}"
        promised = guesser.stopping_by(costs.trace.stopper, thresholds)
        before = self._costs(trace if guesser is self else self.trace(source))
        card = replace(promised._measured(costs, self, before), promise=promise)
        return replace(promised, card=card)

    def adapt(self, texts: Iterable[str], *, progress: Progress = quiet) -> Guesser:
        """A guesser that has also learned from these unlabelled texts.

        Where that could do harm, this warns with the reason and returns the guesser as it is.
        """
        return self._adapted(as_texts(texts), "these texts", progress)

    def _adapted(self, texts: list[str], described: str, progress: Progress) -> Guesser:
        try:
            found = adaptation.adapted(self, self.card, texts, progress)
        except adaptation.Unsafe as reason:
            message = f"The guesser was not adapted to {described}: {reason}"
            warnings.warn(message, EarlyGuessWarning, stacklevel=3)
            return self
        after = self._costs(replace(self, scorer=found.twin).trace(found.held_out))
        card = self._measured(after, self, self._costs(self.trace(found.held_out)))
        data = {**card.data, "adapted_on_texts": len(found.texts)}
        learned = record(fingerprints(bare(found.texts)))
        return replace(
            self,
            scorer=found.scorer,
            # Its promise and accuracy were another model's, and new ones would take labels.
            card=replace(card, data=data, promise="", scores={}),
            memory=replace(self.memory, adapted=(*self.memory.adapted, learned)),
            held_out=self.held_out and self.held_out.noting(before_adapting=True),
        )

    def _costs(self, trace: Trace) -> Costs:
        return Costs(trace, self.thresholds[USUAL_WORDS])

    def stopping_by(self, stopper: Stopper, thresholds: dict[str, float]) -> Guesser:
        """With another default rule, and the held-out run and its figures to match."""
        thresholds, run = self.thresholds | thresholds, self.held_out
        scores = {name: value for name, value in self.card.scores.items() if "early" not in name}
        if run and not run.provenance.get("before_adapting"):
            run = run.stopping_by(stopper, thresholds)
            scores |= run.headline("dev")
        card = replace(self.card, scores=scores)
        return replace(self, stopper=stopper, thresholds=thresholds, card=card, held_out=run)

    def _measured(self, costs: Costs, old: Guesser, old_costs: Costs) -> Card:
        """The card, with what each level costs on some new texts, and what changed from ``old``."""
        default = self.thresholds["learned"]
        marks = sorted({default, *(level.threshold for level in self.card.levels)})
        before = old_costs.stopping(old.thresholds["learned"])
        change = Change.between(before, costs.stopping(default), old.card.promise)
        return replace(self.card, levels=tuple(map(costs.level, marks)), change=change)

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Write a folder, or a zip if the name ends in ``.zip``."""
        container.save("guesser", self.pack(), Path(path).expanduser(), overwrite=overwrite)

    def to_bytes(self) -> bytes:
        """The zip that ``save`` writes. ``load`` takes it back in a ``BytesIO``."""
        return container.zipped("guesser", self.pack())

    def pack(self) -> Parts:
        parts = Parts({"labels": list(self.labels)})
        parts.add("card", self.card.pack())
        scorer = self.scorer
        kind = families.NAME if isinstance(scorer, families.FamilyScorer) else scorer_name(scorer)
        parts.settings |= {"thresholds": self.thresholds, "scorer_name": kind}
        for name in ("cleaner", "scorer", "scope", "calibrator", "stopper", "label_sets", "memory"):
            parts.add(name, getattr(self, name).pack())
        if self.held_out:
            parts.add("held_out", self.held_out.pack())
        return parts

    @classmethod
    def unpack(cls, parts: Parts, find: families.Finder) -> Guesser:
        labels, saved = read_labels(parts), parts.settings
        held_out = Run.unpack(parts.child("held_out")) if "held_out" in saved else None
        if held_out and held_out.labels != labels:
            raise ValueError("its held-out run has other labels")
        card = Card.unpack(parts.child("card"))
        if not set(card.expected) <= set(labels):
            raise ValueError("it expects labels that it does not have")
        guesser = cls(
            labels,
            Cleaner.unpack(parts.child("cleaner")),
            *_scorer_and_scope(parts, labels, find),
            Calibrator.unpack(parts.child("calibrator"), len(labels)),
            Stopper.unpack(parts.child("stopper"), len(labels)),
            read_thresholds(parts, card.usual_words()),
            card,
            Memory.unpack(parts.child("memory")) if "memory" in saved else Memory(),
            held_out,
            label_sets=LabelSets.unpack(parts.child("label_sets"))
            if "label_sets" in saved
            else LabelSets(),
        )
        return guesser._with_possible_families()


def _scorer_and_scope(
    parts: Parts, labels: tuple[str, ...], find: families.Finder
) -> tuple[Scorer | families.FamilyScorer, Scope | Router]:
    kind, scorer, scope = (
        parts.value("scorer_name", str),
        parts.child("scorer"),
        parts.child("scope"),
    )
    if kind != families.NAME:
        return scorer_class(kind).unpack(scorer, len(labels)), Scope.unpack(scope)
    of_families = families.FamilyScorer.unpack(scorer, Router.unpack(scope), find)
    if of_families.labels != labels:
        raise ValueError("its families have other labels")
    return of_families, of_families.router


def _parse(thresholds: dict[str, float], name: str, min_words: int, max_words: int | None) -> Rule:
    rule = Rule.parse(name, min_words, thresholds)
    return rule if max_words is None else rule.within(max_words)
