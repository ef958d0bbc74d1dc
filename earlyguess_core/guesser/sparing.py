"""Asking a wrapped model for no more prefixes than a rule needs."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from ..base.arrays import Array, select
from ..base.inputs import batches
from ..fragmenter.fragments import fragment
from ..rules.own import Decider
from ..rules.trace import Trace
from ..scorer.prefixes import score_prefixes
from ..scorer.wrapped import WrappedScorer
from .reader import Reader

_GROWTH = 1.25  # each round reads this much further: few rounds, and little read past a stop


def traces_to_the_stop(reader: Reader, texts: Iterable[str], rule: Decider) -> Iterator[Trace]:
    """As ``Reader.traces``, but a text's rows may be wrong after the last that the rule reads."""
    if not isinstance(scorer := reader.scorer, WrappedScorer):
        return reader.traces(texts)
    return (_in_rounds(reader, scorer, batch, rule) for batch in batches(texts))


def _in_rounds(reader: Reader, scorer: WrappedScorer, texts: list[str], rule: Decider) -> Trace:
    known: dict[str, Array] = {}

    def remembering(prefixes: list[str]) -> Array:
        if new := [prefix for prefix in prefixes if prefix not in known]:
            known.update(zip(new, scorer.score_texts(new), strict=True))
        return np.array([known[prefix] for prefix in prefixes])

    fragments, labels = fragment(texts, reader.cleaner), len(reader.labels)
    scores = np.zeros((len(fragments.word_ids), labels), np.float32)
    trace = reader.trace_of(fragments, scores, reader.scope.score(fragments)[0])
    waiting, depth = np.flatnonzero(trace.lengths), 1
    while len(waiting):
        own = fragments.take(waiting).compact()
        rows = select(trace.offsets, waiting)[0]
        scores[rows] = score_prefixes(own, None, remembering, labels, depth)[0]
        so_far = trace.take(waiting)
        last_read = so_far.offsets[:-1] + rule.decide(so_far).words_read - 1
        waiting = waiting[so_far.counts[last_read].clip(max=scorer.longest) > depth]
        depth = min(max(depth + 1, int(depth * _GROWTH)), scorer.longest)
    return replace(trace, scores=scores)
