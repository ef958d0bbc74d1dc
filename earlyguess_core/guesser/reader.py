"""The part of a guesser that reads: the paper's first three steps, from texts to a trace."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

from ..base.allocator import reuse_freed_memory
from ..base.arrays import Array
from ..base.inputs import as_text, batches
from ..base.once import computed_once
from ..calibrator.label_sets import LabelSets
from ..calibrator.router import Language, Router
from ..calibrator.scope import Scope
from ..calibrator.temperature import Calibrator
from ..fragmenter.cleaning import Cleaner
from ..fragmenter.fragments import Context, Fragments, fragment
from ..rules.stopper import Stopper
from ..rules.trace import Judge, Trace
from ..scorer import Scorer
from ..scorer.families import FamilyScorer
from ..scorer.member import Member
from ..scorer.ngram.scorer import NgramScorer
from ..scorer.wrapped import WrappedScorer
from .family_shortcut import FamilyShortcut
from .shortcut import Shortcut


class State(NamedTuple):
    """What each step has kept of a text so far."""

    context: Context | None = None
    scorer: Any = None
    scope: Any = None


_START = State()


@dataclass(frozen=True, eq=False, repr=False)
class Reader:
    labels: tuple[str, ...]
    cleaner: Cleaner
    scorer: Scorer | FamilyScorer | WrappedScorer
    scope: Scope | Router
    calibrator: Calibrator
    stopper: Stopper
    label_sets: LabelSets = field(default_factory=LabelSets, kw_only=True)

    def advance(self, texts: Sequence[str], state: State = _START) -> tuple[Trace, State]:
        """The trace of some texts. Pass the state back, with one text, to continue it."""
        return self.read(self.fragments(texts, state.context), state)

    def fragments(self, texts: Sequence[str], context: Context | None = None) -> Fragments:
        """As ``read`` needs them."""
        has_members = isinstance(self.scorer, FamilyScorer)
        return fragment(texts, self.cleaner, context, keep_forms=has_members)

    def read(self, fragments: Fragments, state: State = _START) -> tuple[Trace, State]:
        scores, scorer_state = self.scorer.score(fragments, state.scorer)
        scope, scope_state = self.scope.score(fragments, state.scope)
        after = State(fragments.context, scorer_state, scope_state)
        return self.trace_of(fragments, scores, scope), after

    def trace_of(self, fragments: Fragments, scores: Array, scope: Array) -> Trace:
        columns = {"evidence": fragments.evidence, "scope": scope}
        return Trace(self.labels, scores, fragments.offsets, columns, self.calibrator, self.stopper)

    @computed_once
    def shortcut(self) -> Shortcut | FamilyShortcut | None:
        """The same steps in compiled code alone, where the scorer allows it."""
        judge = Judge.of(self.calibrator, self.stopper)
        if isinstance(self.scorer, NgramScorer) and isinstance(self.scope, Scope):
            return Shortcut.to_a_rule(self.cleaner, self.scorer.model, self.scope.voting, judge)
        if isinstance(self.scorer, FamilyScorer):
            return FamilyShortcut(self.cleaner, self.scorer, judge)
        return None

    @property
    def as_member(self) -> Member:
        assert not isinstance(self.scorer, FamilyScorer | WrappedScorer)
        return Member(self.scorer, self.cleaner, self.calibrator)

    def __getstate__(self) -> dict[str, Any]:
        """A copy, or a worker process, makes its own shortcuts."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def traces(self, texts: Iterable[str]) -> Iterator[Trace]:
        """A trace for each batch of texts, so that memory does not grow with their number."""
        reuse_freed_memory()
        return (self.advance(batch)[0] for batch in batches(texts))

    def trace(self, texts: Iterable[str]) -> Trace:
        """What the guesser thought after each word of each text."""
        return Trace.join(list(self.traces(texts)))

    def candidates(self, probabilities: Array, coverage: float) -> list[tuple[str, ...]]:
        """What ``guess`` calls so, for rows of a trace's probabilities; likeliest first."""
        return self.label_sets.candidates(probabilities, coverage, self.labels)

    def language(self, text: str) -> Language | None:
        """Under ``any``: the text's family, Standard German, or "another language".

        None for a text with no word to go on, and for a guesser of one family.
        """
        if not isinstance(self.scope, Router):
            return None
        return self.scope.language(fragment([as_text(text)], self.cleaner))
