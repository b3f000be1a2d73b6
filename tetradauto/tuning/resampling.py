"""Fitting on some of the rows, inside a worker."""

import math
import time
from collections.abc import Hashable, Iterator

import numpy as np

from tetradauto.errors import TooSlowError
from tetradauto.graph.model import Graph
from tetradauto.knowledge.conforming import conform
from tetradauto.search.problem import Problem
from tetradauto.tuning.fitting import FitJob

_CELLS_KEPT = 500_000
"""Of a table whose subsamples a worker keeps. StARS's twenty then take 40 MB, and as much again in Java."""


def paced(steps: int, deadline: float) -> Iterator[tuple[int, float]]:
    """Each step's number and its share of the time. Giving up early saves most of the limit, and the warm worker."""
    fastest = math.inf
    for step in range(steps):
        begun = time.time()
        if step > 1 and begun + (steps - step) * fastest > deadline + (deadline - begun) / 2:
            raise TooSlowError(f"would have run past its limit, at {fastest:.2f} s for each fit")
        yield step, begun + (deadline - begun) / (2 * (steps - step))
        fastest = min(fastest, time.time() - begun)


def fit_rows(problem: Problem, rows: np.ndarray, fit: FitJob, deadline: float, key: Hashable = None) -> Graph:
    """With a key, a small table's rows stay in the worker, in Tetrad's own form too."""

    def build() -> tuple[Problem, list[int]]:
        sample = problem.sample.take(rows)
        varying = np.flatnonzero(np.ptp(sample.values, axis=1) > 0).tolist()  # A rare category can vanish.
        return Problem(sample.select(varying), problem.constraints.among(varying), device=problem.device), varying

    part, varying = problem.memo(("rows", key), build) if key and problem.sample.values.size < _CELLS_KEPT else build()
    graph = fit.run(part, deadline).graph if len(varying) > 1 else Graph.of(part.nodes, ())
    part.forget("evidence", "landscape", "linear")
    if len(varying) == problem.sample.columns:
        return graph
    return conform(graph.renamed([problem.nodes[j] for j in varying]).over(problem.nodes), problem.constraints)[0]
