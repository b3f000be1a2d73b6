"""From the best trials to the answer: polish their graphs, sample around the best, and sum the draws up."""

import itertools
import time
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tetradauto.deadlines import is_past, part_way
from tetradauto.diagnostics.disputes import disputed_arrows
from tetradauto.graph.equivalence import rows_as_sets
from tetradauto.graph.model import Graph
from tetradauto.posterior.consensus import consensus
from tetradauto.posterior.model import Posterior, Refined
from tetradauto.posterior.sampling import Draws, sample
from tetradauto.search.extension import best_extension
from tetradauto.search.landscape import Landscape
from tetradauto.search.order_search import OrderSearch
from tetradauto.search.problem import Problem
from tetradauto.search.survey import landscape_of

_CHAINS, _ROUNDS = 4, 150
"""Four chains are the usual least for comparing them. 600 independent draws would give a standard error of 0.02."""
_BOOTSTRAPS = 9
"""Where the noise is uneven. Each counts as a third of the evidence's own draws, so that they have three quarters."""
_LEAST_DRAWS = 10
"""Fewer give no probabilities worth stating, and a worse graph than the best one found."""
_STORED_DRAWS = 100
"""Enough for an effect's interval, which needs a regression for each different one."""
_LEAST_CHECK = 0.3
"""Seconds for the check of the noise, which is all that it takes up to a few hundred columns."""


def refine(problem: Problem, graphs: Sequence[Graph], seed: int, effort: float, deadline: float) -> Refined:
    """`effort` multiplies the kicks and the draws."""
    landscape, rng = landscape_of(problem, deadline), np.random.default_rng(seed)
    evidence, constraints = landscape.evidence, problem.constraints
    best = _polish(landscape, graphs, rng, effort, deadline)
    disputed = disputed_arrows(landscape, best, rng, part_way(deadline, 0.15))
    uneven = ()
    draws = _sample(landscape, best, rng, round(_ROUNDS * effort), part_way(deadline, 0.85))
    identifiable = problem.sample.continuous
    parents, posterior = rows_as_sets(best.T), None
    if draws is None or len(draws.dags) < _LEAST_DRAWS:
        pdag = consensus(best * 1.0, [parents], parents, constraints, identifiable, evidence.local, deadline)
    else:
        pdag = consensus(draws.arrows, draws.dags, parents, constraints, identifiable, evidence.local, deadline)
        arrows = draws.arrows
        stored = [draws.dags[place] for place in np.sort(rng.permutation(len(draws.dags))[:_STORED_DRAWS])]
        posterior = Posterior.of_dags(problem.nodes, arrows, stored, draws.count, draws.agreement)
    return Refined(problem.graph(pdag, "cpdag"), posterior, disputed, uneven)


def _polish(
    landscape: Landscape, graphs: Sequence[Graph], rng: np.random.Generator, effort: float, deadline: float
) -> np.ndarray:
    """The best DAG that searching on from each graph finds."""
    found: list[np.ndarray] = []
    for graph in graphs:
        if not (found and is_past(deadline)):
            start = best_extension(landscape.evidence, graph.adjacency())
            search = OrderSearch(landscape, start, rng, part_way(deadline, 0.12))
            search.improve(round(2 * landscape.size * effort))
            found.append(search.dag())
    return max(found, key=landscape.evidence.of)


def _sample(
    landscape: Landscape, best: np.ndarray, rng: np.random.Generator, rounds: int, deadline: float
) -> Draws | None:
    return sample(OrderSearch(landscape, best, rng, deadline), _CHAINS, rounds, deadline)


