"""The default loss: minus the log evidence of the best DAG that a graph stands for."""

import functools
import heapq
from collections.abc import Callable

import numpy as np

from tetradauto.evidence.model import Evidence
from tetradauto.graph.equivalence import from_parents, nearest_dag, rows_as_sets
from tetradauto.graph.model import Graph
from tetradauto.learners.order.survey import evidence_of
from tetradauto.learners.problem import Problem
from tetradauto.tuning.evaluation import Evaluation, Request, checked_fit

_MOST_EXTENSIONS = 200
"""Tried in each undirected part, best first. That is all of them unless the part is large and dense."""

Families = dict[int, frozenset[int]]


def evaluate(problem: Problem, request: Request, deadline: float) -> Evaluation:
    graph, notes = checked_fit(problem, request, deadline)
    return Evaluation(graph, losses(problem, [graph], deadline)[0], notes)


def losses(problem: Problem, graphs: list[Graph], deadline: float) -> list[float]:
    evidence = evidence_of(problem, deadline)

    def loss(graph: Graph) -> float:
        return -float(evidence.by_variable(best_extension(evidence, graph.adjacency())).sum())

    return list(map(problem.memo("losses", lambda: functools.lru_cache(64)(loss)), graphs))


def best_extension(evidence: Evidence, pdag: np.ndarray) -> np.ndarray:
    """Equivalent DAGs differ by reversals of covered edges (Chickering, 1995), each within one undirected part."""
    parents = [frozenset(group) for group in rows_as_sets(nearest_dag(pdag)[0].T)]
    lines = rows_as_sets(pdag & pdag.T)
    local = functools.cache(evidence.local)
    left = {node for node, others in enumerate(lines) if others}
    while left:
        part = [min(left)]
        for node in part:
            part += sorted(lines[node] - set(part))
        left -= set(part)
        for node, group in _best_in_part({node: parents[node] for node in part}, lines, local).items():
            parents[node] = group
    return from_parents(parents, len(pdag))


def _best_in_part(start: Families, lines: list[set[int]], local: Callable[[int, frozenset[int]], float]) -> Families:
    seen = {tuple(start.values())}
    queue = [(0.0, 0, start)]
    lowest, best = 0.0, start
    for _ in range(_MOST_EXTENSIONS):
        if not queue:
            break
        loss, _, families = heapq.heappop(queue)
        if loss < lowest:
            lowest, best = loss, families
        for b, group in families.items():
            for a in (a for a in group & lines[b] if families[a] == group - {a}):
                turned = families | {a: families[a] | {b}, b: families[a]}
                if (key := tuple(turned.values())) not in seen:
                    seen.add(key)
                    change = sum(local(node, families[node]) - local(node, turned[node]) for node in (a, b))
                    heapq.heappush(queue, (loss + change, len(seen), turned))
    return best
