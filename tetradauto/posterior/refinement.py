"""From the best trials to the answer: polish their graphs, sample around the best, and sum the draws up."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tetradauto.deadlines import is_past, part_way
from tetradauto.diagnostics.disputes import disputed_arrows
from tetradauto.diagnostics.misfit import misfit_of
from tetradauto.graph.equivalence import rows_as_sets
from tetradauto.graph.model import Graph
from tetradauto.posterior.consensus import consensus, majority, with_checked_edges
from tetradauto.posterior.cued_orders import sample_by_cues, with_numbers_rescored
from tetradauto.posterior.cues import cues_of
from tetradauto.posterior.model import Parents, Posterior, Refined
from tetradauto.posterior.sampling import LEAST_DRAWS, Draws, sample
from tetradauto.posterior.ties import known_arrows, told_apart, with_lines_tempered, with_ties_halved
from tetradauto.posterior.weights import earliness, noise_floor, trust_in
from tetradauto.search.extension import best_extension
from tetradauto.search.landscape import Landscape
from tetradauto.search.order_search import OrderSearch
from tetradauto.search.problem import Problem
from tetradauto.search.survey import landscape_of

_CHAINS, _ROUNDS = 4, 150
"""Four chains are the usual least for comparing them. 600 independent draws would give a standard error of 0.02."""
ROUNDS_FOR_CUES = 25
"""Of the chains, where their directions are only one cue among many."""
_CUED_DRAWS = 240
"""Where they are the whole posterior. They are independent, so a presence has a standard error of at most 0.03."""
_CUED_ARROW = 0.625
"""The direction from which the cues draw an arrow: 5 to 3. Below that, a wrong one is too common."""
_STORED_DRAWS = 100
"""Enough for an effect's interval, which needs a regression for each different one."""


def refine(problem: Problem, graphs: Sequence[Graph], seed: int, effort: float, deadline: float) -> Refined:
    """`effort` multiplies the kicks and the draws."""
    landscape, rng = landscape_of(problem, deadline), np.random.default_rng(seed)
    evidence, constraints = landscape.evidence, problem.constraints
    best = _polish(landscape, graphs, rng, effort, deadline)

    def examine(dag: np.ndarray) -> tuple[float, float]:
        if problem.sample.moments_only:  # A covariance matrix has no rows in which a misfit or a cue could show.
            return 1.0, 0.0
        misfit = misfit_of(evidence, dag, constraints.forbidden, rng)
        return trust_in(misfit, evidence.rows, landscape.size), noise_floor(misfit)

    trust, floor = examine(best)
    disputed = disputed_arrows(landscape, best, lambda dag: examine(dag)[0], rng, part_way(deadline, 0.15))
    rounds = round((_ROUNDS if trust else ROUNDS_FOR_CUES) * effort)
    draws, known = sample_by_evidence(landscape, best, rounds, rng, part_way(deadline, 0.2 + 0.65 * trust))
    if trust < 1:
        early = earliness(cues_of(problem.given, problem.sample, draws.arrows, part_way(deadline, 0.3)))
        count = max(LEAST_DRAWS, round(_CUED_DRAWS * (1 - trust) * effort))
        with evidence.with_noise_floor(floor):
            doubted = with_numbers_rescored(landscape, rng)
            cued = sample_by_cues(doubted, early, draws.arrows, count, rng, part_way(deadline, 0.85))
        draws = _mixed(draws, cued, trust, rng)
    if trust >= 0.5:
        pdag = consensus(draws.arrows, draws.dags, rows_as_sets(best.T), constraints, known, evidence.local, deadline)
        draws = replace(draws, arrows=with_lines_tempered(draws.arrows, pdag))
    else:
        with evidence.with_noise_floor(floor):
            dag = majority(draws.arrows, constraints, evidence.local, deadline)
            dag = with_checked_edges(dag, draws.arrows, evidence, constraints, deadline)
        pdag = dag | (dag & (draws.arrows < _CUED_ARROW * (draws.arrows + draws.arrows.T))).T
    posterior = None
    if draws.count >= LEAST_DRAWS:
        stored = _some(draws.dags, _STORED_DRAWS, rng)
        posterior = Posterior.of_dags(problem.nodes, draws.arrows, stored, draws.count, draws.agreement)
    return Refined(problem.graph(pdag, "cpdag"), posterior, disputed, trust)


def sample_by_evidence(
    landscape: Landscape, best: np.ndarray, rounds: int, rng: np.random.Generator, deadline: float
) -> tuple[Draws, np.ndarray]:
    """With the arrows that are known beyond their class. If the time allows too few draws, the best DAG is the one."""
    parents = rows_as_sets(best.T)
    told = told_apart(parents, landscape.evidence.sample.levels, landscape.evidence.local)
    draws = sample(OrderSearch(landscape, best, rng, deadline), _CHAINS, rounds, deadline)
    if draws is None or len(draws.dags) < LEAST_DRAWS:
        draws = Draws(best * 1.0, [parents], 1, None)
    known = known_arrows(draws.arrows, told, landscape.constraints)
    return replace(draws, arrows=with_ties_halved(draws.arrows, draws.dags, told, known)), known


def _mixed(own: Draws, cued: Draws, trust: float, rng: np.random.Generator) -> Draws:
    """The evidence's draws and the cues', in the proportion of the trust."""
    total = min(len(cued.dags) / (1 - trust), max(len(own.dags), len(cued.dags)))
    dags = _some(own.dags, round(trust * total), rng) + _some(cued.dags, round((1 - trust) * total), rng)
    count = round(trust * own.count + (cued.count or (1 - trust) * min(own.count, total)))
    return Draws(trust * own.arrows + (1 - trust) * cued.arrows, dags, count, own.agreement if trust >= 0.5 else None)


def _some(dags: Sequence[Parents], count: int, rng: np.random.Generator) -> list[Parents]:
    return [dags[place] for place in np.sort(rng.permutation(len(dags))[:count])]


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
    return max(found, key=lambda dag: round(landscape.evidence.of(dag), 6))
