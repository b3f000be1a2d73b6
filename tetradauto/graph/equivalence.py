"""Markov equivalence on boolean matrices, where [a, b] alone is a -> b and both ways is a --- b."""

import heapq
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from tetradauto.graph.model import Graph


def rows_as_sets(matrix: np.ndarray) -> list[set[int]]:
    sets: list[set[int]] = [set() for _ in matrix]
    for flat in np.flatnonzero(matrix).tolist():
        sets[flat // len(matrix)].add(flat % len(matrix))
    return sets


def from_parents(parents: Iterable[Iterable[int]], size: int) -> np.ndarray:
    matrix = np.zeros((size, size), bool)
    for child, group in enumerate(parents):
        for parent in group:
            matrix[parent, child] = True
    return matrix


def topological_order(arrows: np.ndarray) -> list[int] | None:
    """None if there is a cycle."""
    children, waiting = rows_as_sets(arrows), arrows.sum(axis=0).tolist()
    order = [node for node, count in enumerate(waiting) if not count]
    for node in order:
        for child in children[node]:
            waiting[child] -= 1
            if not waiting[child]:
                order.append(child)
    return order if len(order) == len(arrows) else None


def nearest_dag(pdag: np.ndarray, fixed: np.ndarray | None = None) -> tuple[np.ndarray, bool]:
    """A DAG on the same skeleton, and whether it has the same arrows and colliders (Dor and Tarsi, 1992).

    Where no such DAG exists, each step breaks as little as it can, and never one of the acyclic `fixed` arrows.
    """
    out, into = rows_as_sets(pdag), rows_as_sets(pdag.T)
    held = rows_as_sets(np.zeros_like(pdag) if fixed is None else fixed)

    def harm(node: int) -> tuple[bool, int, int]:
        around = out[node] | into[node]
        new_colliders = sum(len(around - out[other] - into[other]) - 1 for other in out[node] & into[node])
        return bool(held[node] & around), len(out[node] - into[node]), new_colliders

    current = {node: harm(node) for node in range(len(pdag))}
    queue = sorted((cost, node) for node, cost in current.items())
    dag, exact = np.zeros_like(pdag), True
    while queue:
        cost, sink = heapq.heappop(queue)
        if current.get(sink) != cost:
            continue
        del current[sink]
        exact &= not any(cost)
        around = out[sink] | into[sink]
        for other in around:
            dag[other, sink] = True
            out[other].discard(sink)
            into[other].discard(sink)
        for other in around:
            current[other] = harm(other)
            heapq.heappush(queue, (current[other], other))
    return dag, exact


def reversible_edges(parents: list[set[int]], known: Iterable[Sequence[int]] = ()) -> set[tuple[int, int]]:
    """The DAG's arrows that colliders, the `known` arrows and Meek's four rules (1995) leave open."""
    around = [set(group) for group in parents]
    for child, group in enumerate(parents):
        for parent in group:
            around[parent].add(child)
    sure = [{a for a in group if len(group - around[a]) > 1} for group in parents]
    for a, b in known:
        if a in parents[b]:
            sure[b].add(a)

    def forced(a: int, b: int) -> bool:
        if sure[a] - around[b] or any(a in sure[middle] for middle in sure[b]):
            return True
        shared = sure[b] & around[a]
        return any(len(shared - around[c]) > 1 or (sure[c] & around[a]) - around[b] for c in shared)

    undecided = {(a, b) for b, group in enumerate(parents) for a in group - sure[b]}
    while settled := {(a, b) for a, b in undecided if forced(a, b)}:
        undecided -= settled
        for a, b in settled:
            sure[b].add(a)
    return undecided


def cpdag(dag: np.ndarray, known: np.ndarray | None = None) -> np.ndarray:
    """The DAG's equivalence class, narrowed to the DAGs that keep its `known` arrows."""
    result = dag.copy()
    for a, b in reversible_edges(rows_as_sets(dag.T), () if known is None else np.argwhere(dag & known).tolist()):
        result[b, a] = True
    return result


def is_valid(graph: Graph) -> bool:
    """Whether a DAG or a CPDAG stands for at least one DAG."""
    allowed = {"-->"} if graph.kind == "dag" else {"-->", "---"}
    return {edge.symbol for edge in graph.edges} <= allowed and nearest_dag(graph.adjacency())[1]


def is_class(pdag: np.ndarray) -> bool:
    """Whether it stands for some DAGs with the same colliders, among which each of its lines runs both ways."""
    dag, exact = nearest_dag(pdag)
    return exact and bool((cpdag(dag, pdag & ~pdag.T) == pdag).all())


def equivalence_class(graph: Graph) -> Graph:
    """The CPDAG of the DAGs that the graph stands for. Any other kind, or an invalid graph, comes back as it is."""
    if graph.kind not in ("dag", "cpdag") or not is_valid(graph):
        return graph
    its_class = Graph.from_adjacency(graph.nodes, cpdag(nearest_dag(graph.adjacency())[0]), "cpdag")
    return replace(its_class, latent=graph.latent)
