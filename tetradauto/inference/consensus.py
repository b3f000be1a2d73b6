"""From many DAGs to each edge's probability, and to the one valid graph with the fewest errors to expect."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from tetradauto.graph.equivalence import from_parents, reversible_edges, rows_as_sets
from tetradauto.knowledge.conforming import obedient_dag
from tetradauto.knowledge.constraints import Constraints

Parents = list[set[int]]

IDENTIFIED = 0.85
"""How probable a direction must be to be drawn, where the equivalence class leaves it open."""
_WRONG_MARK = 0.3
"""What a true edge with the wrong mark is worth, against 1 with the right one."""


@dataclass(frozen=True, eq=False)
class Consensus:
    pdag: np.ndarray
    arrows: np.ndarray
    """[a, b] is the probability of a -> b."""


def consensus(
    draws: Sequence[Parents], best: Parents, constraints: Constraints, identifiable: np.ndarray, deadline: float
) -> Consensus:
    """`identifiable` marks the variables between which the score can tell equivalent DAGs apart."""
    size = len(best)
    arrows = _frequencies((_arrows(draw) for draw in draws), size)
    present = arrows + arrows.T
    known = constraints.known_arrows | ((arrows > IDENTIFIED * present) & np.outer(identifiable, identifiable))

    def open_edges(dag: Parents) -> set[tuple[int, int]]:
        return reversible_edges(dag, (edge for edge in _arrows(dag) if known[edge]))

    thinned = draws[:: 1 + len(draws) * len(_arrows(best)) // 200_000]
    opens = [open_edges(draw) for draw in thinned]
    undirected = _frequencies(opens, size)
    directed = _frequencies((_arrows(draw) for draw in thinned), size) - undirected
    # What showing a mark is worth, against leaving the pair apart.
    as_arrow, as_line = (
        (1 - _WRONG_MARK) * right + _WRONG_MARK * present - (1 - present)
        for right in (directed, undirected + undirected.T)
    )

    def worth(dag: Parents, lines: set[tuple[int, int]]) -> float:
        return sum(as_line[edge] if edge in lines else as_arrow[edge] for edge in _arrows(dag))

    likely = np.maximum(as_arrow, as_line) * (arrows >= arrows.T) > 0
    majority = rows_as_sets(obedient_dag(likely, constraints)[0].T)
    starts = [(dag, open_edges(dag)) for dag in (best, majority)]
    starts.append(max(zip(thinned, opens, strict=True), key=lambda start: worth(*start)))
    ideal = np.maximum(np.maximum(as_arrow, as_arrow.T), as_line).clip(0)
    finals = []
    for dag, lines in sorted(starts, key=lambda start: -worth(*start)):
        value, improved = worth(dag, lines), True
        while improved:
            improved = False
            shown = np.zeros((size, size))
            for a, b in _arrows(dag):
                shown[a, b] = shown[b, a] = as_line[a, b] if (a, b) in lines else as_arrow[a, b]
            for a, b in np.argwhere(np.triu(ideal - shown > 1e-9)).tolist():
                for other in _variants(dag, a, b, constraints) if time.time() < deadline else ():
                    if (new := worth(other, other_lines := open_edges(other))) > value + 1e-9:
                        dag, lines, value, improved = other, other_lines, new, True
        finals.append((value, dag, lines))
    _, dag, lines = max(finals, key=lambda final: final[0])
    pdag = from_parents(dag, size)
    for a, b in lines:
        pdag[b, a] = True
    return Consensus(pdag, arrows)


def _arrows(dag: Parents) -> list[tuple[int, int]]:
    return [(a, b) for b, group in enumerate(dag) for a in group]


def _frequencies(edge_sets: Iterable[Iterable[tuple[int, int]]], size: int) -> np.ndarray:
    counts: Counter[tuple[int, int]] = Counter()
    total = 0
    for edges in edge_sets:
        counts.update(edges)
        total += 1
    matrix = np.zeros((size, size))
    for edge, count in counts.items():
        matrix[edge] = count / total
    return matrix


def _variants(dag: Parents, a: int, b: int, constraints: Constraints) -> list[Parents]:
    """The other DAGs that differ in this one pair and obey the knowledge."""
    if constraints.required[a, b] or constraints.required[b, a]:
        return []
    apart = list(dag)
    apart[a], apart[b] = dag[a] - {b}, dag[b] - {a}
    variants = [apart] if apart != dag else []
    for cause, effect in ((a, b), (b, a)):
        if (
            cause not in dag[effect]
            and not constraints.forbidden[cause, effect]
            and effect not in _ancestors(apart, cause)
        ):
            variants.append([*apart[:effect], apart[effect] | {cause}, *apart[effect + 1 :]])
    return variants


def _ancestors(dag: Parents, node: int) -> set[int]:
    found, frontier = set(), dag[node]
    while frontier:
        found |= frontier
        frontier = set().union(*(dag[member] for member in frontier)) - found
    return found
