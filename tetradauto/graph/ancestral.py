"""Graphs with hidden causes, on matrices of marks where [a, b] is the `End` at b."""

import numpy as np

from tetradauto.graph.equivalence import nearest_dag, topological_order
from tetradauto.graph.model import End, Graph
from tetradauto.graph.paths import reachable


def ancestors(arrows: np.ndarray) -> np.ndarray:
    """[a, b] says that a is b or one of its ancestors. For all pairs, one pass is far quicker than `reachable`."""
    reach = np.eye(len(arrows), dtype=bool)
    for node in reversed(topological_order(arrows) or ()):
        reach[node] |= reach[arrows[node]].any(axis=0)
    return reach


def as_marks(arrows: np.ndarray, confounded: np.ndarray) -> np.ndarray:
    return np.where(arrows | confounded, End.ARROW, End.TAIL * arrows.T).astype(np.int8)


def nearest_mag(marks: np.ndarray, required: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
    """The arrows and two-headed edges of an ancestral graph: for a legal PAG, one that it stands for (Zhang, 2008)."""
    heads, joined = marks == End.ARROW, marks > 0
    confounded = heads & heads.T
    one_way = heads & ~heads.T
    arrows = nearest_dag(joined & ~heads & ~heads.T)[0] | one_way
    if topological_order(arrows) is None:
        arrows = nearest_dag(arrows, required)[0]
    above = ancestors(arrows)
    return arrows | (confounded & above), confounded & ~above & ~above.T


def collider_marks(dag: np.ndarray) -> np.ndarray:
    """What a DAG still shows once hidden causes are allowed: its skeleton and its colliders."""
    joined = dag | dag.T
    apart = ~joined & ~np.eye(len(dag), dtype=bool)
    return np.where(dag & (apart.astype(np.float32) @ dag > 0), End.ARROW, End.CIRCLE * joined).astype(np.int8)


def diagram_parts(graph: Graph) -> tuple[np.ndarray, np.ndarray]:
    """The adjacency matrix of its arrows and lines, and that of its two-headed edges."""
    confounding, others = ([edge for edge in graph.edges if (edge.symbol == "<->") == both] for both in (True, False))
    return Graph.of(graph.nodes, others).adjacency(), Graph.of(graph.nodes, confounding).adjacency()


def among_measured(graph: Graph) -> tuple[np.ndarray, np.ndarray]:
    """Arrows and two-headed edges that imply the same of the measured nodes (Verma's latent projection, 1993).

    Where the graph stands for many, they are those of one.
    """
    if graph.kind == "admg":
        pdag, confounded = diagram_parts(graph)
        arrows = nearest_dag(pdag)[0]
    else:
        arrows, confounded = nearest_mag(graph.marks())
    for node in map(graph.nodes.index, graph.latent):
        children = arrows[node].copy()
        arrows |= np.outer(arrows[:, node], children)
        confounded |= np.outer(children, children | confounded[node]) | np.outer(confounded[node], children)
    np.fill_diagonal(confounded, False)
    measured = np.ix_(*[[node not in graph.latent for node in graph.nodes]] * 2)
    return arrows[measured], confounded[measured]


def inseparable(arrows: np.ndarray, confounded: np.ndarray) -> list[tuple[int, int]]:
    """Pairs that no edge joins and no set separates. An ancestral graph without any is maximal."""
    above, into = ancestors(arrows), arrows | confounded
    ends = np.flatnonzero(confounded.any(axis=1)).tolist()
    pairs = []
    for a in ends:
        for b in (b for b in ends if b > a and not into[a, b] and not into[b, a]):
            allowed = above[:, a] | above[:, b]
            if (reachable(confounded, into[a] & allowed, allowed) & into[b]).any():
                pairs.append((a, b))
    return pairs
