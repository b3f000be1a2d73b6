"""Iterated local search over variable orders."""

import math

import numpy as np

from tetradauto.deadlines import is_past
from tetradauto.graph.equivalence import topological_order
from tetradauto.knowledge.conforming import obedient_dag
from tetradauto.knowledge.constraints import Constraints
from tetradauto.search.landscape import Landscape
from tetradauto.search.moves import CLIMB, JUMP, Ordering, move, settle
from tetradauto.search.parent_sets import SPARE_ROWS

_PROGRESS = 0.01
"""A kick that gains fewer nats has found a graph just as likely, and so does not renew the patience."""
_ROUNDING = 1e-6
"""Equivalent DAGs can differ by so much, according to the columns' units."""


class OrderSearch:
    """An order with its best parent sets, and the moves that change it. Past the deadline, they do nothing."""

    def __init__(self, landscape: Landscape, start: np.ndarray, rng: np.random.Generator, deadline: float) -> None:
        """`start` is a DAG that obeys the knowledge, or an order of the variables."""
        self.landscape, self.rng, self.deadline = landscape, rng, deadline
        if start.ndim == 2:
            known = landscape.constraints
            dag = obedient_dag(start, known)[0] if known.before.any() else start
            order = np.array(topological_order(dag | known.before), np.int32)
        else:
            dag, order = landscape.constraints.required, _repaired(start, landscape.constraints)
        order = order[landscape.rules.span[order, 0].argsort(kind="stable")]
        self.state = Ordering(
            order=order,
            rank=(2 * order.argsort()).astype(np.int32),
            unsettled=np.ones(landscape.size, bool),
            parents=landscape.parent_sets(dag),
        )
        self._totals = np.zeros(landscape.size)
        for child in range(landscape.size):
            if not self.late:
                settle(landscape.scorer, landscape.cache, landscape.rules, self.state, child, child)

    @property
    def late(self) -> bool:
        return is_past(self.deadline)

    @property
    def score(self) -> float:
        return float(self.state.parents.scores[:-SPARE_ROWS].sum())

    def dag(self) -> np.ndarray:
        return self.state.parents.dag()

    def move(self, nodes: np.ndarray, how: int) -> bool:
        """Returns whether any of them had a better position."""
        rose, landscape = False, self.landscape
        fixed = landscape.scorer, landscape.cache, landscape.rules
        for begin in range(0, len(nodes), landscape.batch):
            if not self.late:
                batch = nodes[begin : begin + landscape.batch].astype(np.int64)
                rose |= move(*fixed, self.state, batch, self.rng.random(len(batch)), how, self._totals)
        return rose

    def climb(self) -> None:
        """Moves variables to their best positions, until none has a better one."""
        while self.move(self.rng.permutation(np.flatnonzero(self.state.unsettled)), CLIMB):
            pass
        self.state.unsettled[:] = False

    def kick(self) -> None:
        """Throws a variable and some of its parents elsewhere, climbs, and keeps the outcome unless it is worse."""
        kept, before, sets = self.state.copy(), self.score, self.state.parents
        node = self.rng.integers(self.landscape.size)
        parents = sets.members[node, : sets.sizes[node]]
        self.move(np.append(parents[self.rng.random(len(parents)) < self.rng.random()], node), JUMP)
        self.climb()
        if self.score < before - _ROUNDING:
            self.state = kept

    def improve(self, patience: int) -> None:
        """Climbs, then kicks until `patience` kicks in a row have found nothing better."""
        self.climb()
        best, idle = self.score, 0
        while idle < patience and not self.late:
            self.kick()
            best, idle = (self.score, 0) if self.score > best + _PROGRESS else (best, idle + 1)


def _repaired(order: np.ndarray, constraints: Constraints) -> np.ndarray:
    """Sorted by tier, with each variable after those that are known to precede it."""
    key, first = (constraints.tiers * len(order) + order.argsort()).astype(float), constraints.precedes
    for child in (topological_order(first) or ()) if first.any() else ():
        key[child] = max(key[child], key[first[:, child]].max(initial=-np.inf) + 1e-4)
    return key.argsort(kind="stable").astype(np.int32)


def neighbourly_order(correlation: np.ndarray, first: int) -> np.ndarray:
    """Each next variable is the one best explained by those before it, so that a long chain starts in one piece."""
    size = len(correlation)
    order, factor, left = [first], np.zeros((size, size)), np.ones(size)
    for j in range(size - 1):
        last = order[-1]
        if left[last] > 1e-6:  # With more columns than rows, the later ones add nothing.
            factor[j] = (correlation[last] - factor[:j, last] @ factor[:j]) / math.sqrt(left[last])
        left -= factor[j] ** 2
        left[last] = np.inf
        order.append(int(left.argmin()))
    return np.array(order)
