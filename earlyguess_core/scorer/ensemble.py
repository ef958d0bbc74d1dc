"""Any scorers mixed: a weighted sum of their calibrated log-probabilities, fitted on dev."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from ..base.arrays import Array, last_rows, offsets_of, owners, running_sum, select
from ..base.progress import Progress
from ..calibrator.temperature import Calibrator, cross_entropy, log_softmax
from ..errors import EarlyGuessError
from ..fitting.examples import Examples
from ..fitting.network import minimise
from ..fragmenter.cleaning import cleaner, punctuation_in
from ..fragmenter.fragments import Fragments, fragment
from ..storage.parts import Parts
from . import Fitted, read_settings, scorer_class
from .member import Member

_MAX_MEMBERS = 8


@dataclass(frozen=True)
class Settings:
    # Each is a scorer's name, or a mapping of "scorer", perhaps "profile", and its settings.
    members: tuple[Any, ...] = ("ngram", "svm")


def blend(logs: Sequence[Array], weights: Array) -> Array:
    return np.tensordot(weights, np.stack(logs), 1).astype(np.float32)


def fit_weights(logs: Sequence[Array], offsets: Array, gold: Array) -> Array:
    """Weights for members' log-probabilities on held-out texts.

    Whole texts count as much as all their prefixes. If the mix names fewer whole texts rightly
    than the best member does, it is moved toward that member until it does not.
    """
    worded = np.diff(offsets) > 0
    last, row_gold, gold = last_rows(offsets), gold[owners(offsets)], gold[worded]
    rows = np.stack(logs)

    def loss(weights: Array) -> tuple[float, Array]:
        value, gradient = 0.0, np.zeros(len(weights))
        for part, wanted in ((rows, row_gold), (rows[:, last], gold)):
            cost, slope = cross_entropy(np.tensordot(weights, part, 1), wanted)
            value, gradient = value + cost, gradient + np.tensordot(part, slope, 2)
        return value, gradient

    def right(weights: Array) -> int:
        return int(np.sum(blend(list(rows[:, last]), weights).argmax(axis=1) == gold))

    even = np.full(len(logs), 1 / len(logs))
    found = minimise(loss, even, pull=1 / len(gold), steps=40, lowest=0)
    best = max(np.eye(len(logs), dtype=np.float32), key=right)
    steps = (found + (best - found) * np.float32(share) for share in np.linspace(0, 0.9, 10))
    return next((weights for weights in steps if right(weights) >= right(best)), best)


@dataclass(frozen=True, eq=False)
class EnsembleScorer:
    members: tuple[Member, ...]
    weights: Array
    profile: ClassVar[str] = "typed"

    @classmethod
    def fit(cls, examples: Examples, settings: Mapping[str, Any], progress: Progress) -> Fitted:
        given = read_settings(Settings, settings).members
        specs = [dict(each) if isinstance(each, Mapping) else {"scorer": each} for each in given]
        names = [str(spec.pop("scorer", "")) for spec in specs]
        if not 2 <= len(specs) <= _MAX_MEMBERS or "ensemble" in names:
            raise EarlyGuessError(f"An ensemble has 2 to {_MAX_MEMBERS} members, none an ensemble.")
        kinds = [scorer_class(name) for name in names]  # a missing extra shows before any training
        dev = np.flatnonzero(examples.is_scored_dev)
        source, lengths = examples.fragments.source, np.diff(examples.fragments.offsets)
        offsets = offsets_of(lengths[dev])
        members, logs, used, refitted = [], [], [], False
        for place, (kind, spec) in enumerate(zip(kinds, specs, strict=True)):
            profile = spec.pop("profile", examples.profile)
            clean = cleaner(profile, punctuation_in(source, profile))
            own = replace(examples, fragments=fragment(source, clean), profile=profile)
            fitted = kind.fit(own, spec, _part_of(progress, place, len(specs)))
            rows, _ = select(
                offsets_of(lengths[fitted.held_out]), fitted.held_out.searchsorted(dev)
            )
            scores, counts = (
                fitted.scores[rows],
                running_sum(own.fragments.take(dev).evidence, offsets),
            )
            gold = examples.gold[dev][owners(offsets)]
            calibrator = Calibrator.fit(scores, counts, gold, by_length=True)
            members.append(Member(fitted.scorer, clean, calibrator))
            logs.append(log_softmax(calibrator.scaled(scores, counts)))
            used.append({"scorer": names[place], "profile": profile, **fitted.settings})
            refitted |= fitted.trained_on_dev
        weights = fit_weights(logs, offsets, examples.gold[dev])
        record = {"members": used, "weights": weights.astype(float).round(3).tolist()}
        return Fitted(cls(tuple(members), weights), dev, blend(logs, weights), record, refitted)

    def score(self, fragments: Fragments, state: Any = None) -> tuple[Array, Any]:
        states = state or [None for _ in self.members]
        pairs = zip(self.members, states, strict=True)
        logs, states = zip(
            *(member.logs(fragments.source, own) for member, own in pairs), strict=True
        )
        return blend(logs, self.weights), states

    def pack(self) -> Parts:
        parts = Parts({}, {"weights": self.weights})
        for place, member in enumerate(self.members):
            parts.add(f"member{place}", member.pack())
        return parts

    @classmethod
    def unpack(cls, parts: Parts, label_count: int) -> EnsembleScorer:
        weights = parts.array("weights", np.float32, None)
        if not 2 <= len(weights) <= _MAX_MEMBERS:
            raise ValueError("it has too few members, or too many")
        children = (parts.child(f"member{place}") for place in range(len(weights)))
        return cls(tuple(Member.unpack(child, label_count) for child in children), weights)


def _part_of(progress: Progress, place: int, count: int) -> Progress:
    return lambda step, done: progress(step, (place + done) / count)
