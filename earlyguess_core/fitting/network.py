"""A tiny network: a linear term plus one hidden layer. The mixer and the stopper each use one.

Its weights are one matrix. Row 0 is the linear term and each other row a hidden unit; the columns
are the inputs, then a bias, then the unit's weight in the output.
"""

from collections.abc import Callable, Sequence

import numpy as np
lazy from scipy.optimize import Bounds, minimize
lazy from threadpoolctl import threadpool_limits

from ..base.arrays import Array
from ..base.kernels import kernel

LINEAR = 0  # the row of the linear term
HIDDEN = 8
_BLOCK = 512


def shape(inputs: int) -> tuple[int, int]:
    return HIDDEN + 1, inputs + 2


def start(linear: Sequence[float] | Array, bias: float, seed: int) -> Array:
    """Weights that compute just the linear term, with hidden units ready to be used."""
    weights = np.random.default_rng(seed).normal(0, 0.4, shape(len(linear)))
    weights[:, -1] = 0
    weights[0] = [*linear, bias, 0]
    return weights


@kernel
def forward(weights: Array, inputs: Array) -> Array:
    """One output for each column of ``inputs``."""
    features, count = inputs.shape
    outputs = np.zeros(count, np.float32)
    unit = np.empty(min(count, _BLOCK), np.float32)
    for first in range(0, count, _BLOCK):
        block = outputs[first : first + _BLOCK]
        for row in range(len(weights)):
            unit[:] = weights[row, features]
            for feature in range(features):
                weight, values = weights[row, feature], inputs[feature, first : first + _BLOCK]
                for at in range(len(block)):
                    unit[at] += weight * values[at]
            weight = weights[row, features + 1] if row else np.float32(1)
            floor = np.float32(0 if row else -np.inf)
            for at in range(len(block)):
                block[at] += weight * max(unit[at], floor)
    return outputs


def gradient(weights: Array, inputs: Array, upstream: Array) -> Array:
    """The gradient of ``upstream @ forward(weights, inputs)`` in the weights."""
    upstream = upstream.astype(np.float32)
    # In place: these two arrays are most of a fit's memory.
    units = weights[:, :-2] @ inputs
    units += weights[:, -2:-1]
    flow = (np.maximum(units, 0, out=units) > 0) * upstream
    flow *= weights[:, -1:]
    flow[0] = upstream
    result = np.column_stack([flow @ inputs.T, flow.sum(1), units @ upstream])
    result[0, -1] = 0
    return result


def minimise(
    loss: Callable[[Array], tuple[float, Array]],
    prior: Array,
    *,
    pull: float,
    steps: int,
    lowest: Array | float = -np.inf,
) -> Array:
    """L-BFGS from ``prior``, with a pull back to it, so that little data changes little."""

    def penalised(values: Array) -> tuple[float, Array]:
        value, slope = loss(values.astype(np.float32))
        away = values - prior
        return value + float(np.sum(pull * away**2)), slope + 2 * pull * away

    # On one thread, so that the result does not depend on the number of cores. It is no slower.
    with threadpool_limits(1):
        found = minimize(
            penalised,
            prior,
            jac=True,
            method="L-BFGS-B",
            bounds=Bounds(lowest),
            options={"maxfun": steps},
        )
    return np.asarray(found.x, np.float32)
