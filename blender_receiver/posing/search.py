"""Finding the cheapest of a few numbers, where the cost has no slope to follow."""

from collections.abc import Callable

import numpy as np

from ..vectors import Array

Cost = Callable[[Array], Array]

CLEARANCE = 0.004
"""What is left between the skin and the prop, in hand space."""
DEPTH_COST = 60
"""Of skin that is inside the prop. A gap costs far less."""
COARSE_STEPS, FINE_STEPS = (0.15, 0.1, 0.06, 0.04, 0.02), (0.04, 0.02, 0.012, 0.006, 0.003)
"""Shares of each number's range."""

_TRIES_NEARBY = 40


def search(cost: Cost, starts: Array, low: Array, high: Array, steps: tuple[float, ...]) -> Array:
    """The cheapest of `starts`, bettered by ever smaller random steps, which are the same in every run."""
    random, rows, costs = np.random.default_rng(0), starts, cost(starts)
    for step in steps:
        best = np.argsort(costs)[:4]
        moves = random.normal(size=(_TRIES_NEARBY, len(low))) * step * (high - low)
        tries = np.clip(rows[np.resize(best, _TRIES_NEARBY)] + moves, low, high)
        rows, costs = np.vstack((rows[best], tries)), np.concatenate((costs[best], cost(tries)))
    return np.asarray(rows[costs.argmin()])
