"""What to adjust for. Variables are numbered, and graphs are matrices as in `graph/`."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tetradauto.graph.ancestral import ancestors, nearest_mag
from tetradauto.graph.equivalence import nearest_dag
from tetradauto.graph.model import End
from tetradauto.graph.paths import reachable

Adjustment = tuple[int, ...] | None
"""None says that the cause has no path to the outcome, so the effect is 0."""

_MOST_ORIENTATIONS = 500
"""Of the cause's open edges. It is all of them unless nine or more of them can point at it together."""


class Possibilities(NamedTuple):
    adjustments: list[Adjustment]
    """One if the graph settles the effect, several if it leaves a choice, and none if no adjustment will do."""
    deciding: list[tuple[int, int]]
    """The pairs whose edges stand in the way."""


def _on_causal_paths(steps: np.ndarray, cause: int, outcome: int) -> np.ndarray:
    return reachable(steps, cause) & reachable(steps.T, outcome, np.arange(len(steps)) != cause)


def optimal_adjustment(dag: np.ndarray, cause: int, outcome: int) -> Adjustment:
    """The other parents of the mediators and the outcome. No set has less variance (Henckel and others, 2022)."""
    mediators = _on_causal_paths(dag, cause, outcome)
    if not mediators.any():
        return None
    return tuple(j for j in np.flatnonzero(dag[:, mediators].any(axis=1) & ~mediators).tolist() if j != cause)


def in_class(pdag: np.ndarray, cause: int, outcome: int) -> Possibilities:
    """Tries each way of directing the cause's open edges."""
    adjustments: dict[Adjustment, None] = {}
    open_edges = pdag[cause] & pdag[:, cause]
    deciding = np.zeros(len(pdag), bool)
    for parents, _ in zip(
        _cliques(pdag | pdag.T, np.flatnonzero(open_edges).tolist()), range(_MOST_ORIENTATIONS), strict=False
    ):
        directed = pdag.copy()
        directed[open_edges, cause] = False
        directed[parents, cause], directed[cause, parents] = True, False
        dag, exact = nearest_dag(directed)
        known = np.flatnonzero(pdag[:, cause] & ~open_edges)
        if exact and (pdag | pdag.T)[parents][:, known].all() and _same_colliders(pdag, dag, cause):
            adjustments[optimal_adjustment(dag, cause, outcome)] = None
            deciding |= open_edges & dag[cause] & _on_causal_paths(dag, cause, outcome)
    pairs = [(cause, other) for other in np.flatnonzero(deciding).tolist()]
    return Possibilities(list(adjustments), pairs if len(adjustments) > 1 else [])


def in_doubt(pdag: np.ndarray, cause: int, outcome: int) -> Possibilities:
    """For lines that mean only that a direction is in doubt: each may run either way that closes no cycle.

    It tries each way of directing the cause's lines. Each set is then valid however the other lines run.
    """
    above = ancestors(pdag & ~pdag.T)
    pdag = pdag & ~above.T
    own_lines = np.flatnonzero(pdag[cause] & pdag[:, cause]).tolist()
    adjustments: dict[Adjustment, None] = {}
    deciding = np.zeros_like(pdag)
    for parents in itertools.islice(_subsets(own_lines), _MOST_ORIENTATIONS):
        steps = pdag.copy()
        steps[own_lines, cause] = False
        steps[parents, cause], steps[cause, parents] = True, False
        before, after = above[:, steps[:, cause]].any(axis=1), above[steps[cause]].any(axis=0)
        if (before & after).any():
            continue
        steps[np.ix_(~before, before)] = False  # Nothing that the cause reaches can lead back to it.
        reached = reachable(steps, cause)
        if not after[outcome]:
            adjustments[None] = None
        if reached[outcome]:
            adjustments[_nearest_blockers(pdag, steps[:, cause], reached, cause, outcome)] = None
            on_paths = _on_causal_paths(steps, cause, outcome)
            deciding[cause] |= steps[cause] & on_paths
            if not after[outcome]:
                deciding |= np.outer(on_paths, on_paths & ~after)
    lines = [(a, b) for a, b in np.argwhere(deciding & pdag & pdag.T).tolist()] or [(cause, b) for b in own_lines]
    return Possibilities(list(adjustments), lines if len(adjustments) > 1 else [])


def _subsets(items: list[int]) -> Iterator[list[int]]:
    """The smallest and the largest come first, so that the first few have each item both in and out."""
    for size in sorted(range(len(items) + 1), key=lambda size: min(size, len(items) - size)):
        yield from map(list, itertools.combinations(items, size))


def _nearest_blockers(
    pdag: np.ndarray, parents: np.ndarray, reached: np.ndarray, cause: int, outcome: int
) -> tuple[int, ...]:
    """Of what the cause cannot have `reached`, those that the outcome meets first in the back doors' moral graph.

    That graph takes every line both ways, so it holds each DAG's own. In a DAG, this is the optimal set.
    """
    steps = pdag.copy()
    steps[cause], steps[:, cause] = False, parents
    steps &= reachable(steps.T, np.array([cause, outcome]))
    met = np.arange(len(steps)) == outcome
    frontier = met.copy()
    while frontier.any():
        families = frontier | steps[frontier].any(axis=0)
        around = families | steps[:, families].any(axis=1)
        frontier = around & reached & ~met
        met |= around
    return tuple(np.flatnonzero(met & ~reached).tolist())


def _same_colliders(pdag: np.ndarray, dag: np.ndarray, cause: int) -> bool:
    apart = ~(pdag | pdag.T)[cause] & (np.arange(len(pdag)) != cause)
    return not dag[np.ix_(apart, dag[cause] & pdag[:, cause])].any()


def _cliques(joined: np.ndarray, candidates: list[int]) -> Iterator[list[int]]:
    yield []
    for place, first in enumerate(candidates):
        for rest in _cliques(joined, [other for other in candidates[place + 1 :] if joined[first, other]]):
            yield [first, *rest]


def in_pag(marks: np.ndarray, cause: int, outcome: int) -> Possibilities:
    """The generalised adjustment criterion (Perković, Textor, Kalisch and Maathuis, 2018)."""
    possible = (marks > 0) & (marks.T != End.ARROW)
    mediators = _on_causal_paths(possible, cause, outcome)
    if not mediators.any():
        return Possibilities([None], [])
    firsts = np.flatnonzero(possible[cause] & mediators).tolist()
    if doubtful := [(cause, first) for first in firsts if not _visible(marks, cause, first)]:
        return Possibilities([], doubtful)
    chosen = reachable(possible.T, np.array([cause, outcome])) & ~reachable(possible, np.flatnonzero(mediators))
    chosen[cause] = False
    arrows, confounded = nearest_mag(marks)
    arrows[cause, firsts] = False
    separated = _separated(arrows, confounded, cause, outcome, chosen)
    return Possibilities([tuple(np.flatnonzero(chosen).tolist())] if separated else [], [])


def in_diagram(arrows: np.ndarray, confounded: np.ndarray, cause: int, outcome: int) -> Possibilities:
    """In an ADMG, the optimal set if that blocks every other path, and else the set that does if any does."""
    mediators = _on_causal_paths(arrows, cause, outcome)
    if not mediators.any():
        return Possibilities([None], [])
    mediators[cause] = False
    forbidden = reachable(arrows, np.flatnonzero(mediators)) | (np.arange(len(arrows)) == cause)
    backdoors = arrows.copy()
    backdoors[cause, mediators] = False
    for candidates in (arrows[:, mediators].any(axis=1), reachable(arrows.T, np.array([cause, outcome]))):
        if _separated(backdoors, confounded, cause, outcome, chosen := candidates & ~forbidden):
            return Possibilities([tuple(np.flatnonzero(chosen).tolist())], [])
    return Possibilities([], [])


def _visible(marks: np.ndarray, a: int, b: int) -> bool:
    """Whether a --> b is known to be free of hidden confounding (Zhang, 2008)."""
    heads = marks == End.ARROW
    parents = heads[:, b] & (marks[b] == End.TAIL)
    colliders = reachable(heads & heads.T & parents, a)
    return bool(parents[a] and (heads[:, colliders].any(axis=1) & (marks[b] == 0) & (np.arange(len(marks)) != b)).any())


def _separated(arrows: np.ndarray, confounded: np.ndarray, a: int, b: int, given: np.ndarray) -> bool:
    """By the moral graph of the ancestors, with a hidden parent for each two-headed edge."""
    pairs, size = np.argwhere(np.triu(confounded)), len(arrows)
    dag = np.pad(arrows, (0, len(pairs)))
    dag[size + np.arange(len(pairs))[:, None], pairs] = True
    dag &= ancestors(dag)[:, [a, b, *np.flatnonzero(given)]].any(axis=1)
    moral = dag | dag.T | (dag @ dag.T)
    moral[:, np.flatnonzero(given)] = False
    return not reachable(moral, a)[b]
