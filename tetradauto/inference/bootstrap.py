"""How often each edge appears when a configuration is fitted to resampled rows."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tetradauto.graph.model import Edge, Graph
from tetradauto.inference.estimate import Estimate
from tetradauto.knowledge.conforming import conform
from tetradauto.knowledge.constraints import Constraints
from tetradauto.learners.problem import Problem
from tetradauto.tuning.evaluation import Request
from tetradauto.tuning.resampling import fit_rows, shuffled_rows

ENSEMBLES = ("preserved", "highest", "majority")


class Resampling(NamedTuple):
    resamples: int
    ensemble: str = "highest"
    size: float = 100
    """As a percentage of the rows."""
    with_replacement: bool = True
    add_original: bool = False
    """Whether the table itself has a vote, after the resamples."""


def resampled_rows(problem: Problem, resampling: Resampling, rng: np.random.Generator) -> np.ndarray:
    """A time series is drawn in blocks."""
    rows, block = problem.sample.rows, min(problem.sample.block, problem.sample.rows)
    wanted = max(1, int(rows * resampling.size / 100))
    if not resampling.with_replacement:
        return np.sort(shuffled_rows(problem, rng)[:wanted])
    starts = rng.integers(rows - block + 1, size=-(-wanted // block))
    return (starts[:, None] + np.arange(block)).ravel()[:wanted]


def replicate(problem: Problem, request: Request, resampling: Resampling, number: int, deadline: float) -> Graph:
    """A worker's job."""
    rng, is_original = np.random.default_rng([request.seed, number]), number == resampling.resamples
    rows = np.arange(problem.sample.rows) if is_original else resampled_rows(problem, resampling, rng)
    return fit_rows(problem, rows, request, deadline)


def tally(graphs: Sequence[Graph], constraints: Constraints, ensemble: str) -> Estimate:
    """The ensemble graph, made valid, with the raw frequencies beside it."""
    nodes, place = graphs[0].nodes, {node: j for j, node in enumerate(graphs[0].nodes)}
    shares = {
        edge: count / len(graphs) for edge, count in Counter(edge for g in graphs for edge in g.edges).most_common()
    }
    arrows = np.zeros((len(nodes), len(nodes)))
    commonest: dict[frozenset[str], Edge] = {}
    for edge, share in shares.items():
        forward = 1 if edge.target_end != edge.source_end else 0.5
        arrows[place[edge.source], place[edge.target]] += share * forward
        arrows[place[edge.target], place[edge.source]] += share * (1 - forward)
        commonest.setdefault(frozenset(edge[:2]), edge)
    absent = 1 - arrows - arrows.T
    bars = {"preserved": np.zeros_like(absent), "highest": absent, "majority": np.full_like(absent, 0.5)}[ensemble]
    kept = (edge for edge in commonest.values() if shares[edge] > bars[place[edge.source], place[edge.target]] + 1e-9)
    graph, repairs = conform(Graph.of(nodes, kept, graphs[0].kind), constraints)
    rows = tuple((place[edge.source], place[edge.target], edge.symbol, share) for edge, share in shares.items())
    return Estimate(graph, arrows, frequencies=rows, resamples=tuple(graphs), repairs=repairs)
