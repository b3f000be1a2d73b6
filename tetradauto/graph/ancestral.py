"""Graphs with hidden causes, on matrices of marks where [a, b] is the `End` at b."""

import numpy as np

from tetradauto.graph.equivalence import nearest_dag, topological_order
from tetradauto.graph.model import End


def ancestors(arrows: np.ndarray) -> np.ndarray:
    """[a, b] says that a is b or one of its ancestors."""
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


def inseparable(arrows: np.ndarray, confounded: np.ndarray) -> list[tuple[int, int]]:
    """Pairs that no edge joins and no set separates. An ancestral graph without any is maximal."""
    above, into = ancestors(arrows), arrows | confounded
    ends = np.flatnonzero(confounded.any(axis=1)).tolist()
    pairs = []
    for a in ends:
        for b in (b for b in ends if b > a and not into[a, b] and not into[b, a]):
            allowed = above[:, a] | above[:, b]
            reached = into[a] & allowed
            while (further := confounded[reached].any(axis=0) & allowed & ~reached).any():
                reached |= further
            if (reached & into[b]).any():
                pairs.append((a, b))
    return pairs
