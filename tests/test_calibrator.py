import numpy as np
import pytest

from earlyguess_core.calibrator.temperature import Calibrator
from earlyguess_core.fitting import network


@pytest.mark.parametrize("truth", [Calibrator(2.5), Calibrator(0.8, 0.5)])
def test_it_finds_the_temperature_that_made_the_labels(truth):
    generator = np.random.default_rng(0)
    scores, counts = generator.normal(0, 3, (30_000, 4)), generator.integers(1, 30, 30_000)
    gold = (truth.scaled(scores, counts) + generator.gumbel(size=scores.shape)).argmax(axis=1)
    found = Calibrator.fit(scores, counts, gold, by_length=bool(truth.length_power))
    assert found.temperature == pytest.approx(truth.temperature, rel=0.06)
    assert found.length_power == pytest.approx(truth.length_power, abs=0.03)


def test_the_networks_gradient_matches_finite_differences():
    generator = np.random.default_rng(0)
    weights = generator.normal(size=network.shape(3)).astype(np.float32)
    inputs, upstream = generator.normal(size=(3, 600)).astype(np.float32), generator.random(600)
    step = (generator.normal(size=weights.shape) * 1e-3).astype(np.float32)
    moved = network.forward(weights + step, inputs) - network.forward(weights - step, inputs)
    expected = 2 * np.sum(network.gradient(weights, inputs, upstream) * step)
    assert upstream @ moved == pytest.approx(expected, rel=0.03)
