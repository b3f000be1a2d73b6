"""Directions that the score cannot tell. Counting DAGs would still lean: a chain's end is its root in few of them."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from tetradauto.graph.directions import MOST_FOR_LINE
from tetradauto.graph.equivalence import reversible_edges
from tetradauto.knowledge.constraints import Constraints
from tetradauto.posterior.model import Parents

_BEYOND_DOUBT = 0.9
"""The probability from which a direction is drawn even at the price of a graph that is no equivalence class."""
_TOLD = 1.5
"""Nats by which turning an edge round must change the score. The prior on effect sizes alone moves it by less."""
_LEAN = 2.0
"""Nats for each level, by which the score leans from a number to a category even where the model is true.

A logit bends to fit almost anything, where a density does not.
"""
_MOST_ARROWS = 200_000
"""Over all the draws whose equivalence classes are worked out, which takes about half a second for so many."""

Arrow = tuple[int, int]
LocalScore = Callable[[int, set[int]], float]


def arrows_of(dag: Parents) -> list[Arrow]:
    return [(a, b) for b, group in enumerate(dag) for a in group]


def thinned(dags: Sequence[Parents]) -> Sequence[Parents]:
    return dags[:: 1 + len(dags) * len(arrows_of(dags[0])) // _MOST_ARROWS]


def lines_of(dag: Parents, known: np.ndarray) -> set[Arrow]:
    return reversible_edges(dag, (edge for edge in arrows_of(dag) if known[edge]))


def told_apart(best: Parents, levels: np.ndarray, local_score: LocalScore) -> np.ndarray:
    """[a, b]: whether the score prefers one direction of this edge by itself, given the parents that its ends share."""
    told = np.zeros((len(best),) * 2, bool)
    for a, b in reversible_edges(best):
        shared = best[a] & best[b]
        forward, backward = (local_score(v, shared | {u}) + local_score(u, shared) for u, v in ((a, b), (b, a)))
        cause, effect = (a, b) if forward > backward else (b, a)
        lean = 0 if levels[cause] else _LEAN * levels[effect]
        told[a, b] = told[b, a] = abs(forward - backward) > _TOLD + lean
    return told


def known_arrows(arrows: np.ndarray, told: np.ndarray, constraints: Constraints) -> np.ndarray:
    """Edges that point this way even where an equivalent DAG has them the other."""
    return constraints.known_arrows | (told & (arrows > MOST_FOR_LINE * (arrows + arrows.T)))


def with_ties_halved(arrows: np.ndarray, dags: Sequence[Parents], told: np.ndarray, known: np.ndarray) -> np.ndarray:
    """An edge counts half each way in every draw whose class leaves it open, unless the score can tell."""
    drawn: Counter[Arrow] = Counter()
    tied: Counter[Arrow] = Counter()
    for dag in thinned(dags):
        drawn.update(arrows_of(dag))
        tied.update(edge for edge in lines_of(dag, known) if not told[edge])
    halved = arrows.copy()
    for a, b in {*tied, *(edge[::-1] for edge in tied)}:
        share = (drawn[a, b] + (tied[b, a] - tied[a, b]) / 2) / (drawn[a, b] + drawn[b, a])
        halved[a, b] = share * (arrows[a, b] + arrows[b, a])
    return halved


def with_lines_tempered(arrows: np.ndarray, pdag: np.ndarray) -> np.ndarray:
    """A direction that hangs on a collider too doubtful to draw is stated no more surely than a line allows."""
    presence = arrows + arrows.T
    lines = pdag & pdag.T & (np.maximum(arrows, arrows.T) < _BEYOND_DOUBT * presence)
    return np.where(lines, arrows.clip((1 - MOST_FOR_LINE) * presence, MOST_FOR_LINE * presence), arrows)
