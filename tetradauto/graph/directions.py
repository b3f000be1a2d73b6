"""A graph beside the probabilities of its directions: marks that agree with them, and its likeliest DAG."""

import heapq
from collections.abc import Mapping, Sequence

import numpy as np

from tetradauto.errors import InputError
from tetradauto.graph.ancestral import ancestors
from tetradauto.graph.equivalence import rows_as_sets, topological_order
from tetradauto.graph.model import Edge, End, Graph

LEAST_FOR_ARROW = 0.6
"""The probability below which a direction is about even. Sampling alone moves a figure of 0.5 by up to 0.1."""
MOST_FOR_LINE = 0.8
"""The probability above which a line would hide what is known: 4 to 1. Between the two, either mark is fair."""

Directions = Mapping[tuple[str, str], float]
"""For (a, b), the probability of a -> b given that they are adjacent. One order of each pair will do."""
Pairs = Sequence[tuple[str, str]]
"""For (a, b), it is known that no path leads from b to a."""


def _chance(directions: Directions, a: str, b: str) -> float:
    return directions[a, b] if (a, b) in directions else round(1 - directions.get((b, a), 0.5), 9)


def _leaning(edge: Edge, directions: Directions) -> tuple[float, str, str]:
    """The likelier direction's probability, cause and effect."""
    return max((_chance(directions, a, b), a, b) for a, b in (edge[:2], edge.flipped()[:2]))


class _Ancestry:
    """Arrows that stay acyclic as more are added."""

    def __init__(
        self, arrows: np.ndarray, place: Mapping[str, int], before: Pairs, tiers: np.ndarray | None = None
    ) -> None:
        self._earlier, self._later = (np.array([place[pair[end]] for pair in before], int) for end in (0, 1))
        self.arrows, self.above = arrows.copy(), ancestors(arrows)
        self._tiers = tiers if tiers is not None and tiers.max(initial=0) > 0 else None

    def add(self, a: int, b: int) -> None:
        self.arrows[a, b] = True
        if not self.above[a, b]:
            self.above[self.above[:, a]] |= self.above[b]

    def breaks_order(self, a: int, b: int) -> bool:
        """Whether a -> b would lead from a later tier or variable to an earlier one, directly or through others."""
        if (self.above[self._later, a] & self.above[b, self._earlier]).any():
            return True
        if self._tiers is None:
            return False
        below = self._tiers[self.above[b]]
        return bool(((below >= 0) & (below < self._tiers[self.above[:, a]].max())).any())


def with_agreeing_marks(
    graph: Graph, directions: Directions, settled: Sequence[Edge] = (), before: Pairs = ()
) -> Graph:
    """A DAG or a CPDAG whose marks agree with the directions. A mark that does already is kept.

    The `settled` arrows, which are acyclic, stay. Where the others would close a cycle or lead against `before`, the
    least sure is a line.
    """
    place, fixed = {node: j for j, node in enumerate(graph.nodes)}, {frozenset(edge[:2]) for edge in settled}
    ancestry, edges = _Ancestry(Graph.of(graph.nodes, settled).adjacency(), place, before), list(settled)
    free = ((_leaning(edge, directions), edge) for edge in graph.edges if frozenset(edge[:2]) not in fixed)
    for (chance, a, b), edge in sorted(free, reverse=True):
        points = chance > MOST_FOR_LINE or (edge == Edge(a, b) and chance >= LEAST_FOR_ARROW)
        if points and not ancestry.above[place[b], place[a]] and not ancestry.breaks_order(place[a], place[b]):
            ancestry.add(place[a], place[b])
            edges.append(Edge(a, b))
        else:
            edges.append(Edge(a, b, End.TAIL, End.TAIL))
    is_open = any(edge.symbol == "---" for edge in edges)
    return Graph.of(graph.nodes, edges, "cpdag" if is_open else graph.kind, graph.latent)


def has_dag(graph: Graph) -> bool:
    """Whether it is a DAG or a CPDAG of only lines and acyclic arrows."""
    if graph.kind not in ("dag", "cpdag") or any(edge.symbol not in ("-->", "---") for edge in graph.edges):
        return False
    pdag = graph.adjacency()
    return topological_order(pdag & ~pdag.T) is not None


def likeliest_dag(
    graph: Graph, directions: Directions | None = None, tiers: Sequence[Sequence[str]] = (), before: Pairs = ()
) -> Graph:
    """One DAG for a graph of arrows and lines, which need not be a valid CPDAG.

    Arrows are kept. Lines follow their directions, surest first, unless that closes a cycle or breaks the order. Those
    that are about even make no new collider if that can be avoided. Ties go by name, so the nodes' order has no say.

    Examples
    --------
    >>> graph = Graph.of("abc", [Edge("a", "b"), Edge("b", "c", End.TAIL, End.TAIL)])
    >>> [str(likeliest_dag(graph, {("b", "c"): chance}).edges[1]) for chance in (0.45, 0.3)]
    ['b --> c', 'c --> b']
    """
    if not has_dag(graph):
        why = "its arrows form a cycle" if graph.kind in ("dag", "cpdag") else f"its kind is {graph.kind}"
        raise InputError(f"The graph stands for no DAG, as {why}. Give one of lines and acyclic arrows.")
    names, directions = sorted(graph.nodes), directions or {}
    place, pdag = {node: j for j, node in enumerate(names)}, graph.over(names).adjacency()
    ranks = {node: rank for rank, tier in enumerate(tiers) for node in tier}
    ancestry = _Ancestry(pdag & ~pdag.T, place, before, np.array([ranks.get(node, -1) for node in names]))
    leans: dict[tuple[int, int], float] = {}
    lines = (_leaning(edge, directions) for edge in graph.edges if edge.symbol == "---")
    for chance, cause, effect in sorted(lines, reverse=True):
        a, b = place[cause], place[effect]
        if chance < LEAST_FOR_ARROW:
            leans[a, b], leans[b, a] = chance - 0.5, 0.5 - chance
        else:
            ways = ((a, b), (b, a))
            ancestry.add(*min(ways, key=lambda way: (ancestry.above[way[::-1]], ancestry.breaks_order(*way))))
    if leans:
        _direct_even_lines(ancestry, leans, tiers_first=bool(directions))
    return Graph.of(graph.nodes, Graph.from_adjacency(names, ancestry.arrows).edges, "dag", graph.latent)


def _direct_even_lines(ancestry: _Ancestry, leans: Mapping[tuple[int, int], float], *, tiers_first: bool) -> None:
    """Takes away one sink after another, as `nearest_dag` does, but weighs the tiers and the leanings too.

    A cycle lies within one strongly connected part, so each is done on its own, and a collider that one part cannot
    avoid costs the others none. A graph without figures is an equivalence class, which comes before the tiers.
    """
    from scipy.sparse import csgraph, csr_array  # It is slow to load, and a DAG does without.

    pdag = ancestry.arrows.copy()
    pdag[tuple(np.array(list(leans)).T)] = True
    part = csgraph.connected_components(csr_array(pdag), connection="strong")[1]
    around, parents = rows_as_sets(pdag | pdag.T), rows_as_sets(ancestry.arrows.T)
    lines, waiting = rows_as_sets(pdag & pdag.T), rows_as_sets(ancestry.arrows & (part[:, None] == part))

    def cost(node: int) -> tuple[int, int, float]:
        causes = parents[node] | lines[node]
        colliders = sum(len(causes - around[other]) - 1 for other in lines[node])
        late = sum(ancestry.breaks_order(other, node) for other in lines[node])
        lean = round(sum(leans[node, other] for other in lines[node]), 9)
        return (late, colliders, lean) if tiers_first else (colliders, late, lean)

    queue, done = sorted((cost(node), node) for node in range(len(pdag)) if not waiting[node]), set()
    while queue:
        queued, sink = heapq.heappop(queue)
        if sink in done:
            continue
        if (now := cost(sink)) != queued:
            heapq.heappush(queue, (now, sink))
            continue
        done.add(sink)
        for other in lines[sink]:
            ancestry.add(other, sink)
        for other in around[sink] - done:
            lines[other].discard(sink)
            waiting[other].discard(sink)
            if not waiting[other]:
                heapq.heappush(queue, (cost(other), other))
