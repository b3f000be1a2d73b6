"""Orienting a graph so that some causal order has each variable after those that are known to come before it."""

import heapq

import numpy as np

from tetradauto.graph.ancestral import ancestors
from tetradauto.graph.equivalence import cpdag, rows_as_sets, topological_order
from tetradauto.graph.paths import reachable


def against_order(arrows: np.ndarray, first: np.ndarray) -> np.ndarray:
    """Arrows without which the others form no cycle with the acyclic `first`. Each may point the other way."""
    against = np.zeros_like(arrows)
    if topological_order(arrows | first) is None:
        above = ancestors(first)
        for a, b in np.argwhere(arrows):
            if above[b, a]:
                against[a, b] = True
            elif not above[a, b]:
                above[above[:, a]] |= above[b]
    return against


def ordered_dag(pdag: np.ndarray, first: np.ndarray) -> tuple[np.ndarray, bool]:
    """A DAG that forms no cycle with `first`, and whether it has the PDAG's arrows and colliders.

    This is Dor and Tarsi's (1992) removal of sinks, in which a node also waits for those that it must precede. Removing
    one never spoils another's turn, so an exact DAG is found if there is one.
    """
    turned = against_order(pdag & ~pdag.T, first)
    pdag = (pdag & ~turned) | turned.T
    first = first | (pdag & ~pdag.T)
    around, lines, waiting = rows_as_sets(pdag | pdag.T), rows_as_sets(pdag & pdag.T), first.sum(axis=1)

    def new_colliders(node: int) -> int:
        return sum(len(around[node] - around[other]) - 1 for other in lines[node])

    ready = {node: new_colliders(node) for node in np.flatnonzero(waiting == 0).tolist()}
    queue = sorted((cost, node) for node, cost in ready.items())
    dag, exact = np.zeros_like(pdag), not turned.any()
    while queue:
        cost, sink = heapq.heappop(queue)
        if ready.get(sink) != cost:
            continue
        del ready[sink]
        exact &= not cost
        waiting -= first[:, sink]
        for other in around[sink]:
            dag[other, sink] = True
            around[other].discard(sink)
            lines[other].discard(sink)
        for node in around[sink].union(np.flatnonzero(first[:, sink] & (waiting == 0)).tolist()):
            if not waiting[node]:
                ready[node] = new_colliders(node)
                heapq.heappush(queue, (ready[node], node))
    return dag, exact


def ordered_class(dag: np.ndarray, known: np.ndarray, before: np.ndarray) -> np.ndarray:
    """As `cpdag`, with an arrow too for each line that only one way round obeys `before`, which the DAG must."""
    pdag = cpdag(dag, known)
    if not before.any():
        return pdag
    steps = pdag | before
    earlier, later = np.nonzero(before)
    on_a_cycle = reachable(steps, np.unique(later)) & reachable(steps.T, np.unique(earlier))
    nodes = np.flatnonzero(on_a_cycle)
    grid, forced = np.ix_(nodes, nodes), np.zeros_like(dag)
    part, first = pdag[grid], before[grid]
    for a, b in np.argwhere(dag[grid] & part.T):
        turned = part.copy()
        turned[a, b] = False
        forced[nodes[a], nodes[b]] = not ordered_dag(turned, first)[1]
    return cpdag(dag, known | forced) if forced.any() else pdag
