"""A linear correction of the votes that a follower adds up, fitted on held-out text.

A scorer is fitted to whole texts, where its prior hides any lean of the votes. In a conversation
no prior is left, and a small lean in each word adds up.
"""

from dataclasses import replace

import numpy as np

from ..base.arrays import Array, steps_of
from ..calibrator.temperature import cross_entropy
from ..fitting.network import minimise
from ..rules.following import VOTE_WORDS
from ..rules.trace import Trace
from ..scorer.ngram.scorer import NgramScorer

_SPANS, _MOST_LABELS, _FEWEST_WORDS = 16_000, 40, 500  # it is quick, or left out
# Chosen on dev conversations. A filter does best a little bolder than is calibrated for a span.
_SPAN_WORDS, _BOLDNESS, _PULL = 10, 1.3, 0.006


def balanced(scorer: NgramScorer, trace: Trace, gold: Array) -> NgramScorer:
    """``trace`` is calibrated, and holds this scorer's scores for held-out texts."""
    mixing, labels = scorer.model.mixing, len(trace.labels)
    evidence = trace.columns["evidence"]
    row_gold = gold.repeat(trace.lengths)[evidence]
    if labels > _MOST_LABELS or np.bincount(row_gold, minlength=labels).min() < _FEWEST_WORDS:
        return scorer
    counts = trace.counts.clip(max=len(mixing.scales) - 1)
    sums = (trace.scores - mixing.biases[counts]) / mixing.scales[counts, None]
    scale = mixing.scales[VOTE_WORDS] * trace.calibrator.scales[VOTE_WORDS]
    centring = np.eye(labels) - 1 / labels  # only differences between labels mean anything
    votes = steps_of(sums, trace.offsets)[evidence] * scale

    generator, each, spans = np.random.default_rng(0), _SPANS // labels, []
    for label in range(labels):
        totals = votes[row_gold == label].cumsum(axis=0, dtype=float)
        starts = generator.integers(len(totals) - _SPAN_WORDS, size=each)
        spans.append((totals[starts + _SPAN_WORDS] - totals[starts]) @ centring)
    inputs = np.column_stack([np.concatenate(spans), np.ones(each * labels)])
    wanted, unchanged = np.arange(labels).repeat(each), np.eye(labels + 1, labels)

    def loss(values: Array) -> tuple[float, Array]:
        value, slope = cross_entropy(inputs @ values.reshape(unchanged.shape), wanted)
        return value, (inputs.T @ slope).ravel()

    pull = _PULL + _FEWEST_WORDS / len(votes)
    found = minimise(loss, unchanged.ravel() / _BOLDNESS, pull=pull, steps=50)
    weights = _BOLDNESS * found.reshape(unchanged.shape)
    balance = np.vstack([centring @ weights[:-1], weights[-1] / _SPAN_WORDS])
    return replace(scorer, balance=balance.astype(np.float32))
