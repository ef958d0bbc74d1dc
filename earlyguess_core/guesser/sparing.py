"""Asking a wrapped model for no more prefixes than a rule needs."""

from collections.abc import Iterable, Iterator

import numpy as np

from ..base.arrays import owners, select
from ..base.inputs import batches
from ..fragmenter.fragments import fragment
from ..rules.own import Decider
from ..rules.trace import Trace
from ..scorer.prefixes import repeating, score_distinct
from ..scorer.wrapped import WrappedScorer
from .reader import Reader

_GROWTH = 1.25  # each round reads this much further: few rounds, and little read past a stop


def traces_to_the_stop(reader: Reader, texts: Iterable[str], rule: Decider) -> Iterator[Trace]:
    """As ``Reader.traces``, but a text's rows may be wrong after the last that the rule reads."""
    if not isinstance(scorer := reader.scorer, WrappedScorer):
        return reader.traces(texts)
    return (_in_rounds(reader, scorer, batch, rule) for batch in batches(texts))


def _in_rounds(reader: Reader, scorer: WrappedScorer, texts: list[str], rule: Decider) -> Trace:
    fragments = fragment(texts, reader.cleaner)
    words = list(fragments.words())
    scores = np.zeros((len(fragments.word_ids), len(reader.labels)), np.float32)
    trace = reader.trace_of(fragments, scores, reader.scope.score(fragments)[0])
    counts, owner = np.where(fragments.evidence, trace.counts, 0), owners(trace.offsets)
    waiting, done, nothing = np.flatnonzero(trace.lengths), 0, np.zeros_like(scores[:1])
    while len(waiting):
        depth = min(max(done + 1, int(done * _GROWTH)), scorer.longest)
        rows, offsets = select(trace.offsets, waiting)
        if len(new := rows[(counts[rows] > done) & (counts[rows] <= depth)]):
            ends = zip(owner[new].tolist(), counts[new].tolist(), strict=True)
            prefixes = [" ".join(words[text][:count]) for text, count in ends]
            scores[new] = score_distinct(prefixes, scorer.score_texts)
        is_scored = (counts[rows] > 0) & (counts[rows] <= depth)
        scores[rows] = repeating(scores[rows], is_scored, offsets, nothing)
        last_read = trace.offsets[waiting] + rule.decide(trace.take(waiting)).words_read - 1
        waiting, done = waiting[trace.counts[last_read].clip(max=scorer.longest) > depth], depth
    return trace
