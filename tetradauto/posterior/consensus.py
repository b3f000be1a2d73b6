"""From many DAGs to the one valid graph with the fewest errors to expect."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from tetradauto.deadlines import is_past
from tetradauto.diagnostics.model_check import check_model
from tetradauto.evidence.model import Evidence
from tetradauto.graph.directions import LEAST_FOR_ARROW
from tetradauto.graph.equivalence import from_parents, rows_as_sets
from tetradauto.graph.model import Graph
from tetradauto.graph.paths import reachable
from tetradauto.knowledge.conforming import obedient_dag
from tetradauto.knowledge.constraints import Constraints
from tetradauto.knowledge.ordering import ordered_class
from tetradauto.posterior.model import Parents
from tetradauto.posterior.ties import Arrow, LocalScore, arrows_of, lines_of, thinned

_LINE_FOR_ARROW, _WRONG_ARROW, _FALSE_EDGE = 0.65, 0.1, -1.15
"""What showing an edge is worth, against 1 for the right mark and 0 for leaving the pair apart.

A line in place of an arrow is true but says less, where a wrong arrow misleads. So a collider is drawn from a
probability of about 0.7. They were chosen among a dozen settings, on the suites `networks` and `grid`.
"""
_SPLIT_VOTE = 0.3
"""The probability that the likeliest of up to three near copies of a cause is sure to have."""
_OFTEN_DRAWN = 0.2
"""A pair that is joined in fewer draws fails the check only because of directions that are themselves in doubt."""
_MOST_CHECKS = 3
"""Each offers the five worst pairs. A graph that still fails is short of more than a few edges."""
_NEEDED = 10.0
"""Nats. A graph that one more edge makes 20,000 times likelier is not one that the posterior believes."""


class _Class(NamedTuple):
    """An equivalence class, as one of its DAGs and the arrows of it that are shown as lines."""

    dag: Parents
    lines: set[Arrow]


class _Loss:
    """The expected worth of showing an edge, against leaving its pair apart."""

    def __init__(self, classes: Sequence[_Class], arrows: np.ndarray) -> None:
        presence = arrows + arrows.T
        undirected = _frequencies((each.lines for each in classes), len(presence))
        directed = _frequencies((arrows_of(each.dag) for each in classes), len(presence)) - undirected
        undirected, absent = undirected + undirected.T, _FALSE_EDGE * (1 - presence)
        self.as_arrow = directed + _WRONG_ARROW * (presence - directed) + absent
        self.as_line = undirected + _LINE_FOR_ARROW * (presence - undirected) + absent
        self.as_arrow -= presence * (arrows < LEAST_FOR_ARROW * presence) / 2  # It would be shown as a line.
        self._ideal = np.maximum(np.maximum(self.as_arrow, self.as_arrow.T), self.as_line).clip(0)

    def _by_edge(self, shown: _Class) -> dict[Arrow, float]:
        return {edge: (self.as_line if edge in shown.lines else self.as_arrow)[edge] for edge in arrows_of(shown.dag)}

    def worth(self, shown: _Class) -> float:
        return sum(self._by_edge(shown).values())

    def improvable_pairs(self, shown: _Class) -> list[list[int]]:
        worths = np.zeros_like(self._ideal)
        for (a, b), worth in self._by_edge(shown).items():
            worths[a, b] = worths[b, a] = worth
        return np.argwhere(np.triu(self._ideal - worths > 1e-9)).tolist()


def consensus(
    arrows: np.ndarray,
    draws: Sequence[Parents],
    best: Parents,
    constraints: Constraints,
    known: np.ndarray,
    local_score: LocalScore,
    deadline: float,
) -> np.ndarray:
    """A PDAG. It climbs pair by pair from the best DAG, from the majority's, and from the most typical draw.

    arrows[a, b] is the probability of a -> b. A `known` edge is an arrow whatever its class says.
    """

    def class_of(dag: Parents) -> _Class:
        return _Class(dag, lines_of(dag, known))

    def climb(shown: _Class) -> _Class:
        value, improved = loss.worth(shown), True
        while improved:
            improved = False
            for a, b in loss.improvable_pairs(shown):
                for other in () if is_past(deadline) else map(class_of, _variants(shown.dag, a, b, constraints)):
                    if (new := loss.worth(other)) > value + 1e-9:
                        shown, value, improved = other, new, True
        return shown

    classes = [class_of(draw) for draw in thinned(draws)]
    loss = _Loss(classes, arrows)
    likely = np.maximum(loss.as_arrow, loss.as_line) * (arrows >= arrows.T) > 0
    voted = rows_as_sets(obedient_dag(likely, constraints)[0].T)
    starts = [class_of(best), class_of(voted), max(classes, key=loss.worth)]
    final = max(map(climb, sorted(starts, key=loss.worth, reverse=True)), key=loss.worth)
    final = class_of(_with_needed_edges(final.dag, arrows, constraints, local_score, deadline))
    pdag = from_parents(final.dag, len(best))
    if constraints.before.any():
        return ordered_class(pdag, known, constraints.before)
    for a, b in final.lines:
        pdag[b, a] = True
    return pdag


def majority(arrows: np.ndarray, constraints: Constraints, local_score: LocalScore, deadline: float) -> np.ndarray:
    """A DAG of the edges that are likelier than not, each in its likelier direction, for draws of no one class."""
    likely = (arrows + arrows.T > 0.5) & (arrows >= arrows.T)
    dag = rows_as_sets(obedient_dag(likely, constraints)[0].T)
    return from_parents(_with_needed_edges(dag, arrows, constraints, local_score, deadline), len(dag))


def with_checked_edges(
    dag: np.ndarray, arrows: np.ndarray, evidence: Evidence, constraints: Constraints, deadline: float
) -> np.ndarray:
    """Each pair that fails the model check and is often drawn is offered to the score, given the final graph."""
    sample, local_score = evidence.sample.one_imputation(), evidence.local
    parents, names = rows_as_sets(dag.T), list(map(str, range(len(dag))))
    offered: set[Arrow] = set()
    for _ in range(_MOST_CHECKS):
        check = check_model(Graph.from_adjacency(names, dag, "dag"), sample, constraints.exogenous, deadline)
        if not (failed := {(int(each.first), int(each.second)) for each in check.violations} - offered):
            break
        offered |= failed
        for a, b in (pair for pair in sorted(failed) if arrows[pair] + arrows[pair[::-1]] >= _OFTEN_DRAWN):
            options = [parents, *_variants(parents, a, b, constraints)]
            parents = max(options, key=lambda each: local_score(a, each[a]) + local_score(b, each[b]))
        dag = from_parents(parents, len(dag))
    return dag


def _with_needed_edges(
    dag: Parents, arrows: np.ndarray, known: Constraints, local_score: LocalScore, deadline: float
) -> Parents:
    """Near copies of a cause split its vote, so neither wins although every draw has one. This adds the likelier."""
    contenders = np.argwhere(arrows >= _SPLIT_VOTE).tolist()
    for a, b in sorted(contenders, key=lambda arrow: -arrows[*arrow]):
        if is_past(deadline):
            break
        missing = a not in dag[b] and b not in dag[a]
        if missing and local_score(b, dag[b] | {a}) - local_score(b, dag[b]) > _NEEDED:
            dag = next((other for other in _variants(dag, a, b, known) if a in other[b]), dag)
    return dag


def _frequencies(edge_sets: Iterable[Iterable[Arrow]], size: int) -> np.ndarray:
    counts: Counter[Arrow] = Counter()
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
    variants, steps = [apart] if apart != dag else [], from_parents(apart, len(dag)) | constraints.before
    for cause, effect in ((a, b), (b, a)):
        if (
            cause not in dag[effect]
            and not constraints.forbidden[cause, effect]
            and not reachable(steps, effect)[cause]
        ):
            variants.append([*apart[:effect], apart[effect] | {cause}, *apart[effect + 1 :]])
    return variants
