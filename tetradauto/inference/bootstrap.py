"""How often each edge appears when a configuration is fitted to resampled rows."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from tetradauto.graph.model import Edge, Graph
from tetradauto.inference.estimate import Estimate
from tetradauto.knowledge.conforming import conform
from tetradauto.knowledge.constraints import Constraints
from tetradauto.learners.problem import Problem
from tetradauto.tuning.evaluation import Request
from tetradauto.tuning.resampling import fit_rows

ENSEMBLES = ("preserved", "highest", "majority")


def replicate(problem: Problem, request: Request, number: int, deadline: float) -> Graph:
    """A worker's job. A time series is drawn in moving blocks."""
    rows, block = problem.sample.rows, min(problem.sample.block, problem.sample.rows)
    starts = np.random.default_rng([request.seed, number]).integers(rows - block + 1, size=-(-rows // block))
    return fit_rows(problem, (starts[:, None] + np.arange(block)).ravel()[:rows], request, deadline)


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
    return Estimate(graph, arrows, frequencies=rows, repairs=repairs)
