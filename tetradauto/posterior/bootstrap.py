"""How often each edge appears when a configuration is fitted to resampled rows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tetradauto.graph.model import Edge, Graph
from tetradauto.knowledge.conforming import conform
from tetradauto.knowledge.constraints import Constraints
from tetradauto.posterior.ensembles import Resampling
from tetradauto.posterior.model import EdgeProbability, arrow_matrix
from tetradauto.search.problem import Problem
from tetradauto.tuning.fitting import FitJob
from tetradauto.tuning.resampling import fit_rows
from tetradauto.workers.job import Job


@dataclass(frozen=True)
class ResampleJob(Job[Graph]):
    fit: FitJob
    resampling: Resampling
    number: int
    """From 0. The one after the last resample is the table itself."""

    def warm_up(self) -> None:
        self.fit.warm_up()

    def run(self, problem: Problem, deadline: float) -> Graph:
        sample, resampling = problem.sample, self.resampling
        rows = np.arange(sample.rows)
        if self.number < resampling.resamples:
            rng, size = (
                np.random.default_rng([self.fit.seed, self.number]),
                max(1, int(sample.rows * resampling.size / 100)),
            )
            rows = sample.resample(rng, size, with_replacement=resampling.with_replacement)
        return fit_rows(problem, rows if resampling.with_replacement else np.sort(rows), self.fit, deadline)


class Ensemble(NamedTuple):
    graph: Graph
    """What the resamples voted for, made valid."""
    repairs: tuple[str, ...]
    frequencies: tuple[EdgeProbability, ...]
    """Each edge that was seen, with its share of the resamples."""
    resamples: tuple[Graph, ...]


def tally(graphs: Sequence[Graph], constraints: Constraints, ensemble: str) -> Ensemble:
    nodes, place = graphs[0].nodes, {node: j for j, node in enumerate(graphs[0].nodes)}
    counts = Counter(edge for graph in graphs for edge in graph.edges)
    shares = {edge: count / len(graphs) for edge, count in counts.most_common()}
    frequencies = tuple(
        EdgeProbability(place[edge.source], edge.symbol, place[edge.target], share) for edge, share in shares.items()
    )
    commonest: dict[frozenset[str], Edge] = {}
    for edge in shares:
        commonest.setdefault(frozenset(edge[:2]), edge)
    arrows = arrow_matrix(frequencies, len(nodes))
    absent = 1 - arrows - arrows.T
    bars = {"preserved": np.zeros_like(absent), "highest": absent, "majority": np.full_like(absent, 0.5)}[ensemble]
    kept = (edge for edge in commonest.values() if shares[edge] > bars[place[edge.source], place[edge.target]] + 1e-9)
    return Ensemble(*conform(Graph.of(nodes, kept, graphs[0].kind), constraints), frequencies, tuple(graphs))
