"""From the best trials to the answer: search on from them, sample around the best, and weigh each edge."""

import itertools
import time
from collections.abc import Iterator, Sequence

import numpy as np

from tetradauto.graph.equivalence import cpdag, from_parents, rows_as_sets
from tetradauto.graph.model import Graph
from tetradauto.inference.consensus import Parents, consensus
from tetradauto.inference.estimate import Estimate
from tetradauto.inference.noise_check import uneven_noise
from tetradauto.inference.second_opinions import lenient, plain
from tetradauto.knowledge.constraints import Constraints
from tetradauto.learners.order.sampling import posterior_draws
from tetradauto.learners.order.search import Landscape, Walker
from tetradauto.learners.order.survey import landscape_of
from tetradauto.learners.problem import Problem
from tetradauto.tuning.evidence_loss import best_extension

_CHAINS, _DOUBTING_CHAINS, _DRAWS, _BURN_IN = 4, 12, 1200, 10
_LEAST_DRAWS = 3
"""A majority of fewer is a worse graph than the best one found."""
_LEAST_CHECK = 0.3
"""Seconds for the check of the noise, which is all that it takes up to a few hundred columns."""
_KEPT = 100
_HEDGE = 0.5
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
    uneven = (
        ()
        if problem.sample.moments_only
        else tuple(uneven_noise(evidence, best, max(share(0.3), time.time() + _LEAST_CHECK)))
    )
    disputed = _disputed(landscape, best, rng, share(0.15)) if constraints.restricts else ()
    if uneven:  # The data's taste in directions is then not worth a remark.
        disputed = tuple((a, b, why) for a, b, why in disputed if why == "required" or constraints.forbidden[b, a])
    count = _DOUBTING_CHAINS if uneven else _CHAINS
    own = _CHAINS - bool(uneven or problem.sample.kind == "mixed")
    chains: list[list[Parents]] = []

    def grounds() -> Iterator[Landscape]:
        yield from [landscape] * own
        if own < count and chains:
            draws = [draw for drawn in chains for draw in drawn]
            seen = sum(from_parents(draw, size) / len(draws) for draw in draws)
            presence = (best + seen) + (best + seen).T
            yield from plain(landscape, presence, best, rng) if uneven else lenient(landscape, presence)

    for chain, ground in zip(range(count), grounds(), strict=False):
        walker = Walker(ground, best, rng, share(0.85 / (count - chain + 0.2)))
        if ground is not landscape:
            walker.improve(size if uneven else 0)
        drawn = _chain(walker, round(_DRAWS * effort / count), share(0.9), deadline)
        if len(drawn) >= _LEAST_DRAWS:
            chains.append(drawn[min(_BURN_IN, len(drawn) // 4) :])
        elif not chains:  # On a wide table the climb was cut short too, and a sweep may have got further.
            best = max(best, walker.dag(), key=lambda dag: evidence.by_variable(dag).sum())
        if time.time() > deadline or len(drawn) < _BURN_IN:
            break
    # Each chain counts the same, however far it got.
    longest = max(map(len, chains), default=0)
    draws = [chain[place * len(chain) // longest] for chain in chains for place in range(longest)]
    parents = rows_as_sets(best.T)
    identifiable = problem.sample.continuous & (evidence.weights.identifying and not uneven)
    agreed = consensus(draws or [parents], parents, constraints, identifiable, deadline)
    kept = tuple(
        [(a, b) for b, group in enumerate(dag) for a in sorted(group)] for dag in draws[:: 1 + len(draws) // _KEPT]
    )
    arrows = _hedged(agreed.arrows, constraints) if uneven else agreed.arrows
    graph, enough = problem.graph(agreed.pdag, "cpdag"), len(draws) >= _BURN_IN
    return Estimate(graph, arrows if enough else None, len(draws), disputed, dags=kept if enough else (), uneven=uneven)


def _chain(walker: Walker, wanted: int, last_start: float, deadline: float) -> list[Parents]:
    """Where sweeps are slow, a chain takes the time of those after it, since they would only repeat its burn-in."""
    own_deadline, walker.deadline = walker.deadline, last_start
    drawn = []
    for draw in itertools.islice(posterior_draws(walker, deadline), wanted):
        drawn.append(draw)
        if len(drawn) > 2 * _BURN_IN and time.time() > own_deadline:
            break
    return drawn


def _hedged(arrows: np.ndarray, constraints: Constraints) -> np.ndarray:
    """On real tables with uneven noise, directions that every score agrees on are still often backwards."""
    settled = constraints.known_arrows | constraints.known_arrows.T | constraints.forbidden | constraints.forbidden.T
    return np.where(settled, arrows, (1 - _HEDGE) * arrows + _HEDGE * (arrows + arrows.T) / 2)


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
