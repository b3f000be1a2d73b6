"""Where the data disagree with the knowledge."""

from collections.abc import Callable

import numpy as np

from tetradauto.graph.equivalence import cpdag
from tetradauto.knowledge.constraints import Constraints
from tetradauto.search.landscape import Landscape
from tetradauto.search.order_search import OrderSearch

_TRUSTED = 0.9
"""The trust from which the data's directions are set against the user's."""
_DISAGREEMENT = 2.0
"""The log Bayes factor, about 7 to 1, by which a graph without the knowledge must be better."""


def disputed_arrows(
    landscape: Landscape,
    best: np.ndarray,
    trust_in: Callable[[np.ndarray], float],
    rng: np.random.Generator,
    deadline: float,
) -> np.ndarray:
    """[a, b]: forbidden arrows that the data favour, and required ones that they do not.

    Unless the data's own graph earns trust, only whether a pair is joined can be disputed.
    """
    evidence, constraints = landscape.evidence, landscape.constraints
    if not constraints.restricts:
        return np.zeros_like(best)
    search = OrderSearch(Landscape(evidence, Constraints.none(landscape.size)), best, rng, deadline)
    search.improve(2 * landscape.size)
    free = search.dag()
    if evidence.of(free) - evidence.of(best) < _DISAGREEMENT:
        return np.zeros_like(best)
    allowed = (cpdag(free) if trust_in(free) >= _TRUSTED else free | free.T) & ~constraints.forbidden
    return (free & ~allowed & ~allowed.T) | (constraints.required & ~(free | free.T))
