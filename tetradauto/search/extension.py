"""The best DAG that a graph with undirected edges stands for."""

import functools
import heapq
from collections.abc import Callable

import numpy as np

from tetradauto.evidence.model import Evidence
from tetradauto.graph.equivalence import from_parents, nearest_dag, rows_as_sets
from tetradauto.graph.paths import components

_MOST_EXTENSIONS = 200
"""Tried in each undirected part, best first. That is all of them unless the part is large and dense."""

Part = dict[int, frozenset[int]]
"""The parents of each variable in one undirected part."""


def best_extension(evidence: Evidence, pdag: np.ndarray) -> np.ndarray:
    """Equivalent DAGs differ by reversals of covered edges (Chickering, 1995), each within one undirected part."""
    parents = [frozenset(group) for group in rows_as_sets(nearest_dag(pdag)[0].T)]
    undirected = pdag & pdag.T
    lines = rows_as_sets(undirected)
    local = functools.cache(evidence.local)
    for members in (members for members in components(undirected) if len(members) > 1):
        part = members.tolist()
        for node, group in _best_in_part({node: parents[node] for node in part}, lines, local).items():
            parents[node] = group
    return from_parents(parents, len(pdag))


def _best_in_part(start: Part, lines: list[set[int]], local: Callable[[int, frozenset[int]], float]) -> Part:
    seen = {tuple(start.values())}
    queue = [(0.0, 0, start)]
    lowest, best = 0.0, start
    for _ in range(_MOST_EXTENSIONS):
        if not queue:
            break
        loss, _, parents = heapq.heappop(queue)
        if loss < lowest:
            lowest, best = loss, parents
        for b, group in parents.items():
            for a in (a for a in group & lines[b] if parents[a] == group - {a}):
                turned = parents | {a: parents[a] | {b}, b: parents[a]}
                if (key := tuple(turned.values())) not in seen:
                    seen.add(key)
                    change = sum(local(node, parents[node]) - local(node, turned[node]) for node in (a, b))
                    # Rounded, so that a column's units cannot break a tie.
                    heapq.heappush(queue, (round(loss + change, 6), len(seen), turned))
    return best
