"""The guesser ties the fragmenter, a scorer, the calibrator and the rules together."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from itertools import compress
from pathlib import Path
from typing import Any, overload

import numpy as np
lazy import pandas as pd

from ..base.arrays import Array, owners
from ..base.inputs import as_labels, as_text, as_texts, gold_columns
from ..base.once import computed_once
from ..base.progress import Progress, quiet
from ..calibrator.mix import Mix
from ..errors import EarlyGuessError, EarlyGuessWarning
from ..rules import promises
from ..rules.own import AnyRule, Decider, read_rule
from ..rules.rule import DEFAULT_RULE, USUAL_WORDS, Rule
from ..rules.stopper import Stopper
from ..rules.thresholds import Costs
from ..rules.trace import Trace, label_column
from ..runs.run import Run
from ..scorer import families, scorer_name
from ..scorer.wrapped import CANNOT_BE_SAVED, WrappedScorer
from ..storage import container
from ..storage.files import PathLike
from ..storage.parts import Parts
from . import adaptation, calibrating, expectation, explaining, follower, shares
from .card import Card, Change
from .memory import Memory, bare, fingerprints, record
from .own_stream import OwnRuleStream
from .reader import Reader
from .sparing import traces_to_the_stop
from .stream import Guess, Stream, guess_once
from .voting import Voter
lazy from .explanation import Explanation
lazy from .markers import markers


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

    @computed_once
    def mix(self) -> Mix:
        """The shares of the labels that its confidence assumes."""
        return self.card.assumed_mix(len(self.labels)).shifted(self.calibrator.shifts)

    @overload
    def rule(self, name: str = ..., min_words: int = ..., max_words: int | None = ...) -> Rule: ...

    @overload
    def rule(self, name: AnyRule, min_words: int = ..., max_words: int | None = ...) -> Decider: ...

    def rule(
        self, name: AnyRule = DEFAULT_RULE, min_words: int = 1, max_words: int | None = None
    ) -> Decider:
        if isinstance(name, str):
            return self._parse(name, min_words, max_words)
        return read_rule(self.thresholds, name, min_words, max_words)

    @computed_once
    def _parse(self) -> Callable[[str, int, int | None], Any]:
        """Parsing a rule takes longer than reading a sentence."""
        return lru_cache(maxsize=64, typed=True)(partial(read_rule, self.thresholds))

    def guess(
        self,
        texts: Iterable[str],
        *,
        rule: AnyRule = DEFAULT_RULE,
        min_words: int = 1,
        max_words: int | None = None,
        probabilities: bool = False,
        coverage: float | None = None,
        own_mix: bool = False,
    ) -> pd.DataFrame:
        """A row per text: label, confidence, decided, words_read and words_total.

        ``max_words`` is a deadline: a text that reaches it is decided there.
        ``probabilities`` adds a column for each label, such as ``p_BE``. ``coverage`` adds
        ``candidates``: the fewest labels that hold the right one that often on held-out text.
        Both are as of the word that the answer comes from.

        Confidence depends on how common each label is. With ``own_mix``, the texts are one
        collection, and are answered in the light of its ``shares``.
        """
        source = as_texts(texts) if own_mix else texts
        columns = (self.expecting_mix_of(source) if own_mix else self).answers(
            source,
            rule=rule,
            min_words=min_words,
            max_words=max_words,
            probabilities=probabilities,
            coverage=coverage,
        )
        columns["label"] = label_column(self.labels, columns["label"])
        return pd.DataFrame(
            columns, texts.index if isinstance(texts, pd.Series) else None, copy=False
        )

    def answers(
        self,
        texts: Iterable[str],
        *,
        rule: AnyRule = DEFAULT_RULE,
        min_words: int = 1,
        max_words: int | None = None,
        probabilities: bool = False,
        coverage: float | None = None,
    ) -> dict[str, Array]:
        """The columns of ``guess`` without pandas, with labels as indices and -1 for ``und``."""
        chosen, found = self.rule(rule, min_words, max_words), []
        for trace in traces_to_the_stop(self, texts, chosen):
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
        rule: AnyRule = DEFAULT_RULE,
        min_words: int = 1,
        max_words: int | None = None,
    ) -> Guess:
        if isinstance(rule, str):
            return guess_once(self, self._parse(rule, min_words, max_words), text)
        return self.stream(rule=rule, min_words=min_words, max_words=max_words).push(text)

    def stream(
        self,
        *,
        rule: AnyRule = DEFAULT_RULE,
        min_words: int = 1,
        max_words: int | None = None,
        expected_words: int | None = None,
    ) -> Stream:
        """Guess as words arrive. Use one stream per speaker.

        A stream cannot see how long its text will be. If that is far more than a sentence, give
        ``expected_words``, and it is as careful as ``guess``.
        """
        chosen = self.rule(rule, min_words, max_words).streaming(expected_words)
        return Stream(self, chosen) if isinstance(chosen, Rule) else OwnRuleStream(self, chosen)

    def explain(self, text: str) -> pd.DataFrame:
        """A row per word, with what it added to each label's log-odds: a plus made it likelier.

        A notebook shows it as coloured words.
        """
        text = as_text(text)
        return Explanation.of(text.split(), self.labels, self.effects(self.trace([text])))

    def effects(self, trace: Trace) -> explaining.Effects:
        """The numbers of ``explain``, and each word's colour, from the trace of one text."""
        firsts = np.array([0, len(self.labels)])
        if isinstance(self.scorer, families.FamilyScorer):
            firsts = self.scorer.firsts
        return explaining.effects(trace, np.array(self.mix.shares), owners(firsts))

    def markers(
        self,
        texts: Iterable[str],
        top: int = 20,
        *,
        labels: Iterable[Any] | None = None,
        min_count: int = 2,
    ) -> pd.DataFrame:
        """Each label's ``top`` most telling words in these texts: label, word, weight and count.

        ``weight`` is the lead, in log-odds, that the word alone gives its label. ``count`` is of
        its uses in that label's texts: by ``labels``, or else by the guesser's own answers.
        """
        return markers(self, np.array(self.mix.shares), texts, labels, top, min_count)

    def shares(self, texts: Iterable[str]) -> pd.DataFrame:
        """By label: its estimated ``share`` of the texts, and an interval, ``low`` to ``high``.

        Counting answers would pull every share toward even. ``und`` texts are left out:
        ``attrs["und"]`` counts them, and ``attrs["texts"]`` the rest.
        """
        return shares.Collection.read(self, self.mix, texts).table()

    def expecting_mix_of(self, texts: Iterable[str]) -> Guesser:
        """``expecting`` the ``shares`` of these texts, if any is in its language."""
        found = shares.Collection.read(self, self.mix, texts)
        if not found.is_answered.any():
            return self
        return self.expecting(dict(zip(self.labels, found.by_label(found.shares), strict=True)))

    def keep(self, texts: Iterable[str], label: str, *, precision: float = 0.9) -> pd.DataFrame:
        """The texts of one label: as many as leave ``precision`` of them right, by its estimate.

        The columns are ``text`` and ``confidence``, which allows for the collection's own mix, and
        the index says where each stood. ``attrs["of_about"]`` is how many the collection may hold.
        """
        return shares.keep(self, self.mix, texts, label, precision)

    @computed_once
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
        guesser = replace(self, card=card).with_possible_families()
        weights = np.array([card.class_weight.get(label, 1) for label in self.labels])
        shifts = wanted.shifts(card.assumed_mix(len(weights)).shares, weights, guesser.scorer)
        calibrator = replace(self.calibrator, shifts=shifts)
        run = self.held_out and expectation.held_out(self.held_out, wanted, calibrator)
        card = replace(card.scored_on(None), promise="", levels=(), change=None)
        if run and not run.provenance.get("before_adapting"):
            costs = self._costs(run.trace)
            levels = tuple(costs.level(level.threshold) for level in self.card.levels)
            card = replace(card.scored_on(run), levels=levels)
        return replace(guesser, calibrator=calibrator, card=card, held_out=run)

    def with_possible_families(self) -> Guesser:
        """Under ``any``, with a router that refuses the families that are not expected."""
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
            card=replace(card.scored_on(None), data=data, promise=""),
            memory=replace(self.memory, adapted=(*self.memory.adapted, learned)),
            held_out=self.held_out and self.held_out.noting(before_adapting=True),
        )

    def _costs(self, trace: Trace) -> Costs:
        return Costs(trace, self.thresholds[USUAL_WORDS])

    def stopping_by(self, stopper: Stopper, thresholds: dict[str, float]) -> Guesser:
        """With another default rule, and the held-out run and its figures to match."""
        thresholds, run = self.thresholds | thresholds, self.held_out
        scores = _not_early(self.card.scores)
        by_label = {label: _not_early(own) for label, own in self.card.label_scores.items()}
        if run and not run.provenance.get("before_adapting"):
            run = run.stopping_by(stopper, thresholds)
            scores, by_label = scores | run.headline("dev"), run.label_scores()
        card = replace(self.card, scores=scores, label_scores=by_label)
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
        if isinstance(scorer, WrappedScorer):
            raise EarlyGuessError(CANNOT_BE_SAVED)
        kind = families.NAME if isinstance(scorer, families.FamilyScorer) else scorer_name(scorer)
        parts.settings |= {"thresholds": self.thresholds, "scorer_name": kind}
        for name in ("cleaner", "scorer", "scope", "calibrator", "stopper", "label_sets", "memory"):
            parts.add(name, getattr(self, name).pack())
        if self.held_out:
            parts.add("held_out", self.held_out.pack())
        return parts


def _not_early(scores: dict[str, float]) -> dict[str, float]:
    return {name: value for name, value in scores.items() if "early" not in name}
