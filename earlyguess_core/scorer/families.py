"""The scorer of ``any``: a router finds the family word by word, and its guesser the dialect."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol

import numpy as np

from ..base.arrays import Array, offsets_of, owners, positions
from ..base.kernels import reading_kernel
from ..base.once import computed_once
from ..calibrator.router import Routed, Router
from ..errors import EarlyGuessError
from ..fragmenter.fragments import Fragments, cleaned_again
from ..storage.parts import Parts
from .member import Member
from .ngram.scorer import NgramScorer

NAME = "families"
# In a stream, a family that has not led yet reads the words it missed once it leads, or once they
# are this many characters, so that a stream's memory stays bounded.
_MOST_UNREAD = 500


class Shipped(Protocol):
    """What a family needs of a guesser."""

    @property
    def labels(self) -> tuple[str, ...]: ...

    @property
    def as_member(self) -> Member: ...


Finder = Callable[[str], Shipped]


@dataclass(frozen=True, eq=False)
class Family:
    name: str
    labels: tuple[str, ...]  # the member's own
    used: tuple[str, ...]  # those that no other family stands for
    source: Member | Finder  # a shipped member is opened when first needed

    @computed_once
    def _opened(self) -> Shipped:
        assert not isinstance(self.source, Member)
        if (found := self.source(self.name)).labels != self.labels:
            raise EarlyGuessError(
                f"{self.name} has changed. Run: earlyguess rebuild any --overwrite"
            )
        return found

    @property
    def member(self) -> Member:
        return self.source if isinstance(self.source, Member) else self._opened.as_member

    @computed_once
    def columns(self) -> Array:
        return np.array([self.labels.index(label) for label in self.used])


class Backlog(NamedTuple):
    """A stream's latest words, and how many of their characters each member has read."""

    text: str
    read: tuple[int, ...]

    @classmethod
    def empty(cls, members: int) -> Backlog:
        return cls("", (0,) * members)

    def after(self, words: str, leaders: Iterable[int]) -> tuple[dict[int, str], Backlog]:
        """What each member must read now, and what is left waiting.

        >>> Backlog("ja", (2, 0)).after("nei", [1])
        ({1: 'ja nei'}, Backlog(text='ja nei', read=(2, 6)))
        """
        text, read = f"{self.text} {words}", list(self.read)
        if len(self.text) > _MOST_UNREAD:
            return {place: text[start:] for place, start in enumerate(read)}, self.empty(len(read))
        due = {}
        for place in leaders:
            due[place], read[place] = text[read[place] :], len(text)
        return due, Backlog(text, tuple(read))


class Layout(NamedTuple):
    """The columns, as the kernels read them."""

    firsts: Array
    is_possible: Array


@dataclass(frozen=True, eq=False)
class FamilyScorer:
    """A label's score is its family's, plus its own log-probability within the family.

    Only the leading family's member is asked. The other families' labels share theirs evenly.
    """

    router: Router
    families: tuple[Family, ...]
    # The shipped file only names its members. Any other holds them, to open the same for ever.
    saves_only_names: bool = False
    possible: Array | None = None  # for each column, where a caller expects only some

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(f"{each.name}/{label}" for each in self.families for label in each.used)

    @computed_once
    def firsts(self) -> Array:
        """Each family's first column, and then the number of columns."""
        return offsets_of([len(family.used) for family in self.families])

    @computed_once
    def layout(self) -> Layout:
        possible = np.full(self.firsts[-1], True) if self.possible is None else self.possible
        return Layout(self.firsts, possible)

    def among(self, possible: Array) -> FamilyScorer:
        """A family with no possible label becomes another language."""
        is_left = np.logical_or.reduceat(possible, self.firsts[:-1])
        gone = tuple(
            each.name for each, left in zip(self.families, is_left, strict=True) if not left
        )
        return replace(self, router=replace(self.router, ruled_out=gone), possible=possible)

    def shared_out(self, scores: Array) -> Array:
        return scores if self.possible is None else share_out(scores, self.layout)

    def score(self, fragments: Fragments, state: Any = None) -> tuple[Array, Any]:
        members = len(self.families)
        sums, backlog, states = state or (None, Backlog.empty(members), {})
        routed, sums = self.router.route(fragments, sums)
        scores = spread(routed.scores, self.firsts)
        if len(fragments) != 1:
            self._fill_batch(scores, routed, fragments)
            return self.shared_out(scores), None
        due, backlog = backlog.after(fragments.source[0], set(routed.leader.tolist()) - {-1})
        states, rows = dict(states), np.arange(len(scores))
        for place, text in due.items():
            family = self.families[place]
            logs, states[place] = family.member.logs([text], states.get(place), family.columns)
            self.fill(scores, routed, place, rows, logs[len(logs) - len(rows) :])
        return self.shared_out(scores), (sums, backlog, states)

    def _fill_batch(self, scores: Array, routed: Routed, fragments: Fragments) -> None:
        """Each member reads a text only as far as its family leads, which is often one word."""
        needed = np.zeros((len(self.families) + 1, len(fragments)), np.int64)
        needed[routed.leader, owners(fragments.offsets)] = positions(fragments.offsets)
        for place, family in enumerate(self.families):
            if (words := needed[place]).any():
                own = cleaned_again(fragments, words, family.member.cleaner)
                logs = family.member.logs_of(own, None, family.columns)[0]
                rows = np.arange(len(logs)) + (fragments.offsets - own.offsets)[:-1].repeat(words)
                self.fill(scores, routed, place, rows, logs)

    def fill(self, scores: Array, routed: Routed, family: int, rows: Array, logs: Array) -> None:
        """Write a member's log-probabilities into those of some rows where its family leads."""
        fill_in(logs, rows, scores, routed, family, self.firsts[family])

    def pack(self) -> Parts:
        parts = Parts()
        for family in self.families:
            own = Parts({"labels": list(family.labels), "used": list(family.used)})
            if not self.saves_only_names:
                own.add("member", family.member.pack())
            parts.add(family.name, own)
        return parts

    @classmethod
    def unpack(cls, parts: Parts, router: Router, find: Finder) -> FamilyScorer:
        families = []
        for name in (family.name for family in router.families):
            own = parts.child(name)
            labels, used = (tuple(map(str, own.value(key, list))) for key in ("labels", "used"))
            if not used or not set(used) <= set(labels):
                raise ValueError("its families' labels are not valid")
            is_inside = "member" in own.settings
            source = Member.unpack(own.child("member"), len(labels)) if is_inside else find
            if isinstance(source, Member) and not (
                isinstance(source.scorer, NgramScorer) and source.cleaner.profile == "typed"
            ):
                raise ValueError("one of its families is not an n-gram guesser of typed text")
            families.append(Family(name, labels, used, source))
        return cls(router, tuple(families))


@reading_kernel(lambda by_family, _: len(by_family))
def spread(by_family: Array, firsts: Array) -> Array:
    scores = np.empty((len(by_family), firsts[-1]), np.float32)
    shares = np.log(firsts[1:] - firsts[:-1]).astype(np.float32)
    for row in range(len(scores)):
        for family in range(len(shares)):
            # Unsigned, so that the compiler does not check each index for a negative one.
            for column in range(np.uint64(firsts[family]), np.uint64(firsts[family + 1])):
                scores[row, column] = by_family[row, family] - shares[family]
    return scores


@reading_kernel(lambda scores, _: len(scores))
def share_out(scores: Array, layout: Layout) -> Array:
    """In place. A family's possible labels share all of its probability, so that ruling out a
    dialect never sends its speakers to another language."""
    firsts, is_possible = layout
    for family in range(len(firsts) - 1):
        first, end = firsts[family], firsts[family + 1]
        if not 0 < is_possible[first:end].sum() < end - first:
            continue
        for row in range(len(scores)):
            whole = kept = -np.inf
            for column in range(first, end):
                whole = np.logaddexp(whole, scores[row, column])
                if is_possible[column]:
                    kept = np.logaddexp(kept, scores[row, column])
            for column in range(first, end):
                scores[row, column] += whole - kept
    return scores


@reading_kernel(lambda logs, *_: len(logs))
def fill_in(
    logs: Array, rows: Array, scores: Array, routed: Routed, family: int, first: int
) -> None:
    by_family, leader, _ = routed
    for at, row in enumerate(rows):
        if leader[row] == family:
            for label in range(logs.shape[1]):
                scores[row, np.uint64(first + label)] = by_family[row, family] + logs[at, label]
