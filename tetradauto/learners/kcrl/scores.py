"""The scores that KCRL can be rewarded by. Graphs here are [child, parent], and lower is better."""

import functools
import math
from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import pdist, squareform

from tetradauto.evidence.model import Evidence
from tetradauto.learners.records import Settings
from tetradauto.search.problem import Problem
from tetradauto.search.survey import survey_of

RANGE = 5.0
"""The empty graph scores this, and the best conceivable fit scores 0."""
_CACHED_PARENT_SETS = 100_000
"""Parent sets whose scores are kept. The bound keeps a long training's memory flat."""
_SMALL_COEFFICIENT = 0.3
"""Pruning by coefficient drops edges below this, the threshold of NOTEARS."""
_KERNEL_ROWS = 1000
"""For a Gaussian process, whose cost grows as their cube."""


class Score:
    def __init__(self, problem: Problem, settings: Settings, deadline: float) -> None:
        self._values, self._regression = problem.sample.values, settings.get("regression", "linear")
        self.size, rows = self._values.shape
        self._pooled = settings["score"] == "bic-equal-variances"
        local_score: Callable[[int, np.ndarray], float]
        if settings["score"] == "evidence":
            found = survey_of(problem, deadline)
            # Soft knowledge enters through the prior penalty, and must not count twice.
            evidence = Evidence(found.scored or problem.sample, found.prior)
            local_score, self._edge_cost, nat = (lambda child, parents: -evidence.local(child, parents)), 0.0, 1.0
        else:
            per = rows * self.size if self._pooled else rows
            local_score, self._edge_cost, nat = self._variance, math.log(rows) / per, 2 / per
        self._logged = settings["score"] == "bic"
        self._local_score = functools.lru_cache(_CACHED_PARENT_SETS)(
            lambda child, row: local_score(child, np.flatnonzero(np.frombuffer(row, bool)))
        )
        self._scale, self._floor = 1.0, 0.0
        full = self._greedy() if settings["score"] == "evidence" else ~np.eye(self.size, dtype=bool)
        floor = self.of(full) - self._edge_cost * full.sum()
        self._scale, self._floor = RANGE / max(self.of(np.zeros_like(full)) - floor, 20 * nat), floor
        self.nat = nat * self._scale
        """One unit of log likelihood on this scale."""

    def by_child(self, graphs: np.ndarray) -> np.ndarray:
        """[graph, child]. Each row adds up to that graph's score."""
        size, raw = self.size, graphs.tobytes()
        terms = np.array([self._local_score(at // size % size, raw[at : at + size]) for at in range(0, len(raw), size)])
        terms = terms.reshape(-1, size)
        if self._pooled:
            terms = np.log(terms.sum(axis=1, keepdims=True) + 1e-8) / size
        elif self._logged:
            terms = np.log(terms + 1e-8)
        return (terms + self._edge_cost * graphs.sum(axis=2) - self._floor / size) * self._scale

    def of(self, graph: np.ndarray) -> float:
        return float(self.by_child(graph[None]).sum())

    def _greedy(self) -> np.ndarray:
        """Each variable's best parents, cycles and all."""
        graph = np.zeros((self.size, self.size), bool)
        for child, row in enumerate(graph):
            toggles = np.eye(self.size, dtype=bool)
            toggles[child, child] = False
            while True:
                best = min(row ^ toggles, key=lambda option: (self._local_score(child, option.tobytes()), option.sum()))
                if (best == row).all():
                    break
                row[:] = best
        return graph

    def _features(self, parents: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The centred terms of a regression, and the two parents that each involves."""
        x, involved = self._values[parents], np.array([parents, parents])
        if self._regression == "quadratic":
            a, b = np.triu_indices(len(parents))
            x, involved = np.vstack([x, x[a] * x[b]]), np.hstack([involved, [parents[a], parents[b]]])
        return x - x.mean(axis=1, keepdims=True), involved

    def _coefficients(self, child: int, x: np.ndarray) -> np.ndarray:
        scale = np.linalg.norm(x, axis=1) + 1e-300
        unit = x / scale[:, None]
        return np.linalg.solve(unit @ unit.T + 1e-10 * np.eye(len(x)), unit @ self._values[child]) / scale

    def _variance(self, child: int, parents: np.ndarray) -> float:
        y = self._values[child] - self._values[child].mean()
        if len(parents) and self._regression == "gaussian-process":
            step = math.ceil(len(y) / _KERNEL_ROWS)
            distances = pdist(self._values[parents, ::step].T, "sqeuclidean")
            kernel = np.exp(-0.5 * squareform(distances) / (np.median(distances) or 1))
            left = np.linalg.solve(kernel + np.eye(len(kernel)), y[::step])
            return float(left @ left + 1) / len(left)
        x = self._features(parents)[0]
        return float(np.var(y - self._coefficients(child, x) @ x))

    def pruned(self, graph: np.ndarray, keep: np.ndarray, how: str, prior: np.ndarray) -> np.ndarray:
        """`prior` is what each edge adds to the cost, beside the score."""
        graph = graph.copy()
        if how == "coefficient":
            for child, row in enumerate(graph):
                x, involved = self._features(np.flatnonzero(row))
                large = np.abs(self._coefficients(child, x)) > _SMALL_COEFFICIENT
                row &= keep[child] | np.isin(np.arange(self.size), involved[:, large])
        while how == "score" and len(edges := np.argwhere(graph & ~keep)):
            without = np.repeat(graph[None], len(edges), axis=0)
            without[np.arange(len(edges)), *edges.T] = False
            costs = self.by_child(without).sum(axis=1) - prior[*edges.T]
            if costs.min() >= self.of(graph):
                break
            graph = without[costs.argmin()]
        return graph
