"""From the best trials to the answer: search on from them, sample around the best, and weigh each edge."""

import itertools
import time
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tetradauto.evidence.model import Evidence
from tetradauto.graph.equivalence import cpdag, from_parents, rows_as_sets
from tetradauto.graph.model import Graph
from tetradauto.inference.consensus import Parents, consensus
from tetradauto.inference.estimate import Estimate
from tetradauto.knowledge.constraints import Constraints
from tetradauto.learners.order.sampling import posterior_draws
from tetradauto.learners.order.search import Landscape, Walker
from tetradauto.learners.order.survey import landscape_of
from tetradauto.learners.problem import Problem
from tetradauto.tuning.evidence_loss import best_extension

_CHAINS, _DRAWS, _BURN_IN = 4, 300, 10
_KEPT = 100
_LENIENCY, _PLAUSIBLE = 0.0, 0.05
_DISAGREEMENT = 2.0
"""The log Bayes factor at which the data are said to disagree with the knowledge."""


def refine(problem: Problem, graphs: Sequence[Graph], seed: int, effort: float, deadline: float) -> Estimate:
    """`effort` multiplies the kicks and the draws."""
    landscape, rng, size = landscape_of(problem, deadline), np.random.default_rng(seed), problem.sample.columns
    evidence, constraints = landscape.evidence, problem.constraints

    def share(part: float) -> float:
        return time.time() + part * (deadline - time.time())

    walkers: list[Walker] = []
    for graph in graphs:
        if not walkers or time.time() < deadline:
            walkers.append(Walker(landscape, best_extension(evidence, graph.adjacency()), rng, share(0.12)))
            walkers[-1].improve(round(2 * size * effort))
    best = max((walker.dag() for walker in walkers), key=lambda dag: evidence.by_variable(dag).sum())
    disputed = _disputed(landscape, best, rng, share(0.15)) if constraints.restricts else ()
    chains: list[list[Parents]] = []
    ground = landscape
    for chain in range(_CHAINS):
        if chain == _CHAINS // 2 and problem.sample.kind == "mixed":
            ground = _lenient(landscape, best, [draw for drawn in chains for draw in drawn])
        walker = Walker(ground, best, rng, share(0.85 / (_CHAINS - chain + 0.2)))
        if ground is not landscape:
            walker.climb()
        if drawn := list(itertools.islice(posterior_draws(walker), round(_DRAWS * effort))):
            chains.append(drawn[min(_BURN_IN, len(drawn) // 4) :])
    # Each chain counts the same, however far it got.
    longest = max(map(len, chains), default=0)
    draws = [chain[place * len(chain) // longest] for chain in chains for place in range(longest)]
    parents = rows_as_sets(best.T)
    identifiable = problem.sample.continuous & evidence.weights.identifying
    agreed = consensus(draws or [parents], parents, constraints, identifiable, deadline)
    kept = tuple(
        [(a, b) for b, group in enumerate(dag) for a in sorted(group)] for dag in draws[:: 1 + len(draws) // _KEPT]
    )
    return Estimate(
        problem.graph(agreed.pdag, "cpdag"), agreed.arrows if draws else None, len(draws), disputed, dags=kept
    )


def _lenient(landscape: Landscape, best: np.ndarray, draws: list[Parents]) -> Landscape:
    """Between a number and a category, the checked likelihood leans one way and the Gaussian one the other.

    The Gaussian one gets a say in directions only, since it would buy its leaning with edges that are not there.
    """
    evidence, known = landscape.evidence, landscape.constraints
    seen = best + sum(from_parents(draw, len(best)) / len(draws) for draw in draws)
    lenient = Evidence(evidence.sample, replace(evidence.weights, leniency=_LENIENCY), known.probable)
    return Landscape(lenient, replace(known, forbidden=known.forbidden | (seen + seen.T < _PLAUSIBLE)))


def _disputed(
    landscape: Landscape, best: np.ndarray, rng: np.random.Generator, deadline: float
) -> tuple[tuple[int, int, str], ...]:
    """Where the best graph without the knowledge is clearly better and cannot be made to obey it."""
    evidence, constraints = landscape.evidence, landscape.constraints
    walker = Walker(Landscape(evidence, Constraints.none(landscape.size)), best, rng, deadline)
    walker.improve(2 * landscape.size)
    free = walker.dag()
    if evidence.by_variable(free).sum() - evidence.by_variable(best).sum() < _DISAGREEMENT:
        return ()
    pdag = cpdag(free)
    allowed = pdag & ~constraints.forbidden
    return (
        *((a, b, "forbidden") for a, b in np.argwhere(free & ~allowed & ~allowed.T).tolist()),
        *((a, b, "required") for a, b in np.argwhere(constraints.required & ~(free | free.T)).tolist()),
    )
