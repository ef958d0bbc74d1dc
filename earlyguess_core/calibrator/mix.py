"""Probabilities assume a mix of labels. Which one, and which mix does a collection really have?

A text's probabilities over the assumed mix are its ``ratios``: how well each label explains it. The
estimate is the mix that makes the whole collection likeliest (Saerens et al. 2002).
"""

from collections.abc import Sequence
from functools import cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from ..base.arrays import Array
from ..fitting.network import minimise
from ..storage.parts import Parts
from .temperature import log_softmax

_TINY = 1e-12
_RAREST = 0.005  # a label that never led is rare, not impossible
# On new speakers, a guesser leans toward a label or away from it by up to this much, in log-odds.
# It is the least, in quarters, at which the intervals cover 95% on the dev texts of GDI, the only
# dev set known to have other speakers than its training set.
_LEAN = 0.5
_LEAN_OF_ONE_TEXT = 4.0  # two standard errors of the assumed mix, were it fitted on a single text
_FEWEST_FOLDS = 3  # with every label, to tell how far folds disagree
_UNLIKELY = 1.92  # a log-likelihood this far below the best is outside a 95% interval
_BIN, _BINS = 0.125, 128  # log ratios are rounded to steps, this many on each side of zero
_SHARES = np.sin(np.linspace(0, np.pi / 2, 401)) ** 2  # finest near 0 and 1


class Mix(NamedTuple):
    """For each label."""

    shares: tuple[float, ...]  # that the probabilities assume
    texts: tuple[int, ...]  # the held-out texts that showed it
    doubts: tuple[float, ...] = ()  # how unsure the guesser was of those, on average

    @classmethod
    def fit(cls, probabilities: Array, gold: Array, folds: Array | None = None) -> Mix:
        """The shares that, divided out of held-out probabilities, leave no label favoured.

        Where these differ from the labels' own shares, the guesser leans. As far as ``folds`` of
        different speakers disagree on that, the lean is the speakers', and is left out.
        """
        texts = np.bincount(gold, minlength=probabilities.shape[1])
        shares = _unfavouring(probabilities, gold)
        if folds is not None and texts.all():
            own = texts / len(gold)
            shares = own * (shares / own) ** _agreement(probabilities, gold, folds)
        rounded = (shares / shares.sum()).round(6).clip(1e-6)
        doubts = np.bincount(gold, _doubts(probabilities / rounded).sum(axis=1), len(texts))
        columns = rounded, texts, (doubts / texts.clip(1)).round(4)
        return cls(*(tuple(column.tolist()) for column in columns))

    @classmethod
    def unpack(cls, parts: Parts) -> Mix:
        shares, texts, doubts = (np.array(parts.value(name, list), float) for name in cls._fields)
        numbers = np.concatenate([shares, texts, doubts])
        is_whole = (
            len(shares) == len(texts)
            and len(doubts) in (0, len(shares))
            and shares.all()
            and len(shares)
        )
        if not (is_whole and numbers.ndim == 1 and np.all((numbers >= 0) & (numbers < 1e12))):
            raise ValueError("its mix of labels is not valid")
        return cls(*(tuple(each.tolist()) for each in (shares, texts.astype(int), doubts)))

    @classmethod
    def supposed(cls, answer_shares: Array, texts: float) -> Mix:
        """For a guesser of format 1, from how often each label led on so many held-out texts."""
        shares = answer_shares.clip(_RAREST)
        shares /= shares.sum()
        return cls(tuple(shares.tolist()), tuple((shares * texts).astype(int).tolist()))

    def shifted(self, shifts: Sequence[float]) -> Mix:
        """What is assumed once a calibrator adds these to the log-odds."""
        if not shifts:
            return self
        shares = np.exp(np.subtract(shifts, max(shifts))) * self.shares
        return self._replace(shares=tuple((shares / shares.sum()).tolist()))

    def among(self, is_kept: Array) -> Mix:
        return self._replace(
            **{name: tuple(compress(column, is_kept)) for name, column in self._asdict().items()}
        )


def _unfavouring(probabilities: Array, gold: Array) -> Array:
    texts = np.bincount(gold, minlength=probabilities.shape[1])
    seen = np.flatnonzero(texts)
    shares = (probabilities.sum(axis=0) + 1 / len(texts)) / (len(gold) + 1)
    if len(seen) > 1:
        logs, weights = np.log(probabilities[:, seen] + _TINY), 1 / (texts[gold] * len(seen))
        is_gold = gold[:, None] == seen

        def loss(log_shares: Array) -> tuple[float, Array]:
            even = log_softmax(np.ascontiguousarray(logs - log_shares))
            return -float(weights @ even[is_gold]), weights @ (is_gold - np.exp(even))

        shares[seen] = np.exp(minimise(loss, np.log(shares[seen]), pull=1 / len(gold), steps=50))
    return shares


def _agreement(probabilities: Array, gold: Array, folds: Array) -> float:
    """The share of the folds' mean lean that is not chance (James and Stein's estimate)."""
    texts = np.bincount(gold)
    parts = (folds == fold for fold in np.unique(folds))
    whole = [part for part in parts if len(np.unique(gold[part])) == len(texts)]
    if len(whole) < _FEWEST_FOLDS:
        return 1.0
    leans = np.log([_unfavouring(probabilities[part], gold[part]) / texts for part in whole])
    leans -= leans.mean(axis=1, keepdims=True)
    by_chance = leans.var(axis=0, ddof=1).sum() / len(leans)
    return float(max(1 - by_chance / (np.square(leans.mean(axis=0)).sum() + _TINY), 0))


def estimate(ratios: Array) -> Array:
    """The likeliest shares, as if one more text were spread over the labels, so that none is zero.

    Newton's method takes a dozen steps where EM takes hundreds.

    >>> estimate(np.repeat([[0.7, 0.3], [0.3, 0.7]], [660, 340], axis=0)).round(1).tolist()
    [0.9, 0.1]
    """
    texts, labels = ratios.shape
    spread, shares = 1 / labels, np.full(labels, 1 / labels)
    for _ in range(100):
        after = with_shares(ratios, shares)
        slope = after.sum(axis=0) + spread - (texts + 1) * shares
        # Where a share is falling toward zero, its own slope bends it more than ``spread`` does.
        bend = after.T @ after + np.diag(np.maximum(spread, spread - slope))
        step = np.linalg.solve(bend, slope)
        if step @ slope < 1e-4:
            break
        shares = shares * (1 + step).clip(0.1, 10)
        shares /= shares.sum()
    return shares


def with_shares(ratios: Array, shares: Array) -> Array:
    """Each text's probabilities, in a collection that has these shares."""
    weighted = ratios * shares
    return weighted / (ratios @ shares)[:, None]


def interval(ratios: Array, shares: Array, mix: Mix) -> tuple[Array, Array]:
    """For each label against the rest: the shares that could have given these texts.

    The low end supposes that the guesser leans toward the label, and the high end away from it.
    """
    labels = len(shares)
    rest = (ratios @ shares)[:, None] - ratios * shares
    logs = np.log((ratios * (1 - shares) + _TINY) / (rest.clip(0) + _TINY))
    leans = np.hypot(_LEAN, _LEAN_OF_ONE_TEXT / np.sqrt(np.maximum(mix.texts, 1)))

    def likely(shifted: Array) -> Array:
        bins = np.rint(shifted / _BIN).clip(-_BINS, _BINS).astype(np.int64) + _BINS
        width = 2 * _BINS + 1
        counts = np.bincount((bins + width * np.arange(labels)).ravel(), minlength=width * labels)
        fits = counts.reshape(labels, width) @ _log_likelihoods()
        return fits >= fits.max(axis=1, keepdims=True) - _UNLIKELY

    low = np.where(likely(logs - leans), _SHARES, 1).min(axis=1)
    high = np.where(likely(logs + leans), _SHARES, 0).max(axis=1)
    more = _unknown_errors(ratios, shares, mix)
    return (np.minimum(low, shares) - more).clip(0), (np.maximum(high, shares) + more).clip(0, 1)


def _doubts(ratios: Array) -> Array:
    """A row's sum is the chance of an error, were a label drawn by the ratios alone."""
    even = with_shares(ratios, np.ones(ratios.shape[1]))
    return even * (1 - even)


def _unknown_errors(ratios: Array, shares: Array, mix: Mix) -> Array:
    """The share of texts that each label may win or lose without the guesser knowing.

    Where it is less sure than on held-out text, the text is of a new kind, and it is taken to be
    wrong by as much again. An error concerns two labels.
    """
    doubts = _doubts(ratios).mean(axis=0)
    surplus = doubts.sum() - shares @ mix.doubts if mix.doubts else 0
    return 2 * max(surplus, 0) * doubts / (doubts.sum() + _TINY)


@cache
def _log_likelihoods() -> Array:
    """Of one text, by its rounded log ratio and the label's share."""
    ratios = np.exp(_BIN * np.arange(-_BINS, _BINS + 1))
    return np.log(1 - _SHARES + np.outer(ratios, _SHARES))
