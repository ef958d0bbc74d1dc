"""Each hand-written gradient, against finite differences."""

import numpy as np
import pytest

from earlyguess_core.base.arrays import offsets_of, running_sum
from earlyguess_core.calibrator import temperature
from earlyguess_core.fitting import network
from earlyguess_core.rules.stopper import INPUTS, Stopper
from earlyguess_core.scorer import ensemble
from earlyguess_core.scorer.ngram.experts import PAIR_INPUTS, WORD_INPUTS, Opinions
from earlyguess_core.scorer.ngram.mixer import Mixer

RANDOM = np.random.default_rng(0)
OFFSETS = offsets_of(RANDOM.integers(1, 9, 60))
ROWS, GOLD = int(OFFSETS[-1]), RANDOM.integers(3, size=60)


def normal(*shape):
    return np.random.default_rng(shape).normal(size=shape).astype(np.float32)


def fit_mixer():
    word_ids = np.random.default_rng(1).integers(-1, 40, ROWS).astype(np.int32)
    views = normal(WORD_INPUTS, 40, 3), normal(PAIR_INPUTS, ROWS, 3)
    Mixer.fit(
        Opinions(OFFSETS, word_ids, *views), GOLD, normal(3), 0, scarce=False, has_lexicon=False
    )


def fit_calibrator():
    counts, gold = running_sum(np.ones(ROWS, int), OFFSETS), GOLD.repeat(np.diff(OFFSETS))
    temperature.Calibrator.fit(normal(ROWS, 3), counts, gold, by_length=True)


def fit_stopper():
    Stopper.fit(normal(INPUTS, ROWS) / 3, normal(ROWS).clip(0) / 5, OFFSETS, normal(3))


def fit_ensemble():
    ensemble.fit_weights(list(normal(2, ROWS, 3)), OFFSETS, GOLD)


@pytest.mark.parametrize("fit", [fit_mixer, fit_calibrator, fit_stopper, fit_ensemble])
def test_the_gradient_that_the_optimiser_gets(monkeypatch, fit):
    given = []

    def instead(loss, prior, **_):
        given.append((loss, prior))
        return prior.astype(np.float32)

    for module in (network, temperature, ensemble):
        monkeypatch.setattr(module, "minimise", instead)
    fit()
    ((loss, prior),) = given
    # Away from the start, where the hidden units have no say and half the gradient is zero.
    point, step = (prior + normal(len(prior)) / 5).astype(np.float32), 2e-3
    moves = np.eye(len(point), dtype=np.float32) * step
    numeric = np.array([loss(point + move)[0] - loss(point - move)[0] for move in moves]) / (
        2 * step
    )
    np.testing.assert_allclose(
        loss(point)[1], numeric, rtol=0.02, atol=0.005 * np.abs(numeric).max()
    )
