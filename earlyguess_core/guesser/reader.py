"""The part of a guesser that reads: the paper's first three steps, from texts to a trace."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from ..base.inputs import batches
from ..calibrator.scope import Scope
from ..calibrator.temperature import Calibrator
from ..fragmenter.cleaning import Cleaner
from ..fragmenter.fragments import Fragments, fragment
from ..rules.stopper import Stopper
from ..rules.trace import Trace
from ..scorer import Scorer


@dataclass(frozen=True, eq=False, repr=False)
class Reader:
    labels: tuple[str, ...]
    cleaner: Cleaner
    scorer: Scorer
    scope: Scope
    calibrator: Calibrator
    stopper: Stopper

    def advance(self, fragments: Fragments, state: Any = (None, None)) -> tuple[Trace, Any]:
        """The trace of some texts. Pass the state back, with one text, to continue it."""
        scores, scorer_state = self.scorer.score(fragments, state[0])
        scope, scope_state = self.scope.score(fragments, state[1])
        columns = {"evidence": fragments.evidence, "scope": scope}
        trace = Trace(
            self.labels, scores, fragments.offsets, columns, self.calibrator, self.stopper
        )
        return trace, (scorer_state, scope_state)

    def traces(self, texts: Iterable[str]) -> Iterator[Trace]:
        """A trace for each batch of texts, so that memory does not grow with their number."""
        return (self.advance(fragment(batch, self.cleaner))[0] for batch in batches(texts))

    def trace(self, texts: Iterable[str]) -> Trace:
        """What the guesser thought after each word of each text."""
        return Trace.join(list(self.traces(texts)))
