"""Iterated local search over variable orders."""

import math
import time
from collections.abc import Iterator

import numpy as np

from tetradauto.evidence.bic import build_bic
from tetradauto.evidence.model import Evidence
from tetradauto.graph.equivalence import from_parents, topological_order
from tetradauto.knowledge.constraints import Constraints
from tetradauto.learners.order.families import Memory, Scorer, State, settle
from tetradauto.learners.order.joint import LARGEST, joint_sets
from tetradauto.learners.order.moves import CLIMB, JUMP, move

JointSets = tuple[np.ndarray, np.ndarray, np.ndarray]

MOST_PARENTS = 48
_CACHE_BYTES = 1 << 27
_BATCH, _CELLS_BETWEEN_LOOKS = 32, 8_000_000
"""Moves between looks at the clock. They are fewer where each one reads a long table."""
_VALLEY = 100.0
"""A variable stops sliding once the score has fallen this far, for each thousand rows."""


def _capacity(constraints: Constraints) -> int:
    return min(len(constraints.required), MOST_PARENTS + int(constraints.required.sum(axis=0).max()))


def _spans(tiers: np.ndarray) -> np.ndarray:
    """If every variable has a tier, every graph has an order that keeps each tier together."""
    tiers = tiers * (tiers.min() >= 0)
    return np.column_stack([np.sort(tiers).searchsorted(tiers), np.sort(tiers).searchsorted(tiers, "right") - 1])


class Landscape:
    """A score and the knowledge, with everything learned about them so far."""

    def __init__(self, evidence: Evidence, constraints: Constraints, bic_penalty: float | None = None) -> None:
        """Given a penalty, the score is the linear BIC, which is far quicker than the evidence."""
        self.evidence, self.constraints = evidence, constraints
        self.size = size = evidence.sample.columns
        self.cutoff = _VALLEY * max(1.0, evidence.rows / 1000)
        by_bic = bic_penalty is not None
        by_rows = not (by_bic or evidence.sample.continuous.all())
        self.batch = int(np.clip(_CELLS_BETWEEN_LOOKS // evidence.sample.values.size, 1, _BATCH)) if by_rows else _BATCH
        correlation = evidence.correlation() if by_bic else np.eye(1)
        bic = build_bic(correlation, evidence.rows, bic_penalty or 0, _capacity(constraints))
        self.scorer = Scorer(evidence.handle, bic, by_bic)
        cache_bytes = min(_CACHE_BYTES, (400 if by_bic else 20_000) * size**2)
        places = 1 << int(math.log2(max(256, cache_bytes // (4 * size + 16))))
        set_places = 1 if by_bic else 1 << min(23, size + 6)
        self.memory = Memory(
            np.random.default_rng(0).integers(1, 2**64, (2, size), np.uint64),
            np.ascontiguousarray((constraints.forbidden | constraints.required).T | np.eye(size, dtype=bool)),
            np.ascontiguousarray(constraints.required.T),
            _spans(constraints.tiers),
            np.zeros(places, np.uint64),
            np.empty(places),
            np.empty((places, size), np.float32),
            np.zeros(set_places, np.uint64),
            np.empty(set_places),
            np.zeros(size + 1, np.int32),
            np.zeros(size + 1, np.int64),
            np.zeros((0, LARGEST), np.int32),
            np.zeros(0),
        )

    def find_joint_sets(self, effort: int, deadline: float) -> JointSets:
        families = self.evidence.families
        found = [
            joint_sets(self.evidence.handle, self.memory, child, families.tables.levels, effort)
            if families.categorical[child] and time.time() < deadline
            else (np.zeros((0, LARGEST), np.int32), np.zeros(0))
            for child in range(self.size)
        ]
        return (
            np.cumsum([0, *(len(scores) for _, scores in found)]),
            np.ascontiguousarray(np.vstack([members for members, _ in found])),
            np.concatenate([scores for _, scores in found]),
        )

    def use_joint_sets(self, joint: JointSets) -> None:
        self.memory = self.memory._replace(joint_start=joint[0], joint_members=joint[1], joint_scores=joint[2])


class Walker:
    """An order with its best families, and the moves that change it."""

    def __init__(self, landscape: Landscape, start: np.ndarray, rng: np.random.Generator, deadline: float) -> None:
        """`start` is a DAG that obeys the knowledge, or an order of the variables."""
        self.landscape, self.rng, self.deadline = landscape, rng, deadline
        size, tokens, required = landscape.size, landscape.memory.tokens, landscape.constraints.required
        dag = start if start.ndim == 2 else required
        order = (
            np.array(topological_order(dag), np.int32) if start.ndim == 2 else _repaired(start, landscape.constraints)
        )
        order = order[landscape.memory.span[order, 0].argsort(kind="stable")]
        self.state = s = State(
            order,
            (2 * order.argsort()).astype(np.int32),
            np.zeros((size + 2, _capacity(landscape.constraints)), np.int32),
            np.zeros(size + 2, np.int32),
            np.zeros(size + 2, np.uint64),
            np.zeros(size + 2),
            np.ones(size, bool),
        )
        self._totals = np.zeros(size)
        for child in range(size):
            optional = np.flatnonzero(dag[:, child] & ~landscape.memory.locked[child])
            parents = np.concatenate([np.flatnonzero(required[:, child]), optional])[: s.parents.shape[1]]
            s.parents[child, : len(parents)], s.sizes[child] = parents, len(parents)
            s.key[child] = np.bitwise_xor.reduce(tokens[1, parents], initial=tokens[0, child])
            if not self.late:
                settle(landscape.scorer, landscape.memory, s, child, child)

    @property
    def late(self) -> bool:
        return time.time() > self.deadline

    @property
    def score(self) -> float:
        return float(self.state.score[:-2].sum())

    def dag(self) -> np.ndarray:
        s = self.state
        return from_parents((s.parents[j, : s.sizes[j]].tolist() for j in range(len(s.order))), len(s.order))

    def snapshot(self) -> State:
        return State(*(array.copy() for array in self.state))

    def move(self, nodes: np.ndarray, how: int) -> bool:
        rose = False
        scorer, memory = self.landscape.scorer, self.landscape.memory
        step = self.landscape.batch
        for begin in range(0, len(nodes), step):
            if not self.late:
                batch = nodes[begin : begin + step].astype(np.int64)
                rose |= move(
                    scorer,
                    memory,
                    self.state,
                    batch,
                    self.rng.random(len(batch)),
                    how,
                    self.landscape.cutoff,
                    self._totals,
                )
        return rose

    def climb(self) -> None:
        while self.move(self.rng.permutation(np.flatnonzero(self.state.unsettled)), CLIMB):
            pass
        self.state.unsettled[:] = False

    def kicks(self) -> Iterator[None]:
        """Each step throws a variable and some of its parents elsewhere, climbs, and keeps the outcome unless worse."""
        while not self.late:
            kept, before = self.snapshot(), self.score
            node = self.rng.integers(self.landscape.size)
            parents = self.state.parents[node, : self.state.sizes[node]]
            self.move(np.append(parents[self.rng.random(len(parents)) < self.rng.random()], node), JUMP)
            self.climb()
            if self.score < before:
                self.state = kept
            yield

    def improve(self, patience: int) -> None:
        """Climbs, then kicks until `patience` kicks in a row have found nothing better."""
        self.climb()
        best, idle = self.score, 0
        kicks = self.kicks()
        while idle < patience and next(kicks, False) is None:
            best, idle = (self.score, 0) if self.score > best + 0.01 else (best, idle + 1)


def _repaired(order: np.ndarray, constraints: Constraints) -> np.ndarray:
    """Sorted by tier, with each required cause before its effect."""
    key = (constraints.tiers * len(order) + order.argsort()).astype(float)
    for child in (topological_order(constraints.required) or ()) if constraints.required.any() else ():
        key[child] = max(key[child], key[constraints.required[:, child]].max(initial=-np.inf) + 1e-4)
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
