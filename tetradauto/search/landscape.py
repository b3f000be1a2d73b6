"""A score and the knowledge, with everything learned about them so far. Searches and chains share one."""

import math

import numpy as np

from tetradauto.evidence.bic import build_bic
from tetradauto.evidence.model import Evidence
from tetradauto.knowledge.constraints import Constraints
from tetradauto.search.cache import ScoreCache, Scorer
from tetradauto.search.moves import Rules
from tetradauto.search.parent_sets import AS_CHILD, AS_PARENT, SPARE_ROWS, ParentSets
from tetradauto.search.problem import JointSets

_MOST_PARENTS = 48
"""Beyond those required. It sizes the arrays, and is far above what a table can show for one variable."""
_MOST_CACHE_BYTES = 1 << 27
"""For the visited sets. With the 2 ** 23 single scores at most, a worker's caches stay near 256 MB."""
_BYTES_PER_PAIR, _BIC_BYTES_PER_PAIR = 20_000, 400
"""For a narrow table's cache. The BIC is so quick to compute that only a cache within the processor's own pays."""
_BATCH, _CELLS_BETWEEN_LOOKS = 32, 8_000_000
"""Moves between looks at the clock. They are fewer where each one reads a long table."""
_VALLEY = 100.0
"""For each thousand rows, the fall in score past which a sliding variable is not expected to recover."""


class Landscape:
    def __init__(self, evidence: Evidence, constraints: Constraints, bic_penalty: float | None = None) -> None:
        """Given a penalty, the score is the linear BIC, which is far quicker than the evidence."""
        self.evidence, self.constraints = evidence, constraints
        self.size = size = evidence.sample.columns
        self.capacity = min(size, _MOST_PARENTS + int(constraints.required.sum(axis=0).max()))
        by_bic = bic_penalty is not None
        reads_rows = evidence.reads_every_row and not by_bic
        affordable = _CELLS_BETWEEN_LOOKS // evidence.sample.values.size
        self.batch = int(np.clip(affordable, 1, _BATCH)) if reads_rows else _BATCH
        correlation = evidence.correlation() if by_bic else np.eye(1)
        self.scorer = Scorer(
            evidence.handle, build_bic(correlation, evidence.rows, bic_penalty or 0, self.capacity), by_bic
        )
        self.cache = self._new_cache()
        self.rules = Rules(
            required=np.ascontiguousarray(constraints.required.T),
            ordered=np.ascontiguousarray(constraints.precedes | constraints.precedes.T),
            span=_spans(constraints.tiers),
            joint=JointSets(np.zeros(size + 1, np.int64), np.zeros((0, 1), np.int32), np.zeros(0)),
            cutoff=_VALLEY * max(1.0, evidence.rows / 1000),
        )

    def _new_cache(self) -> ScoreCache:
        size, by_bic, known = self.size, self.scorer.by_bic, self.constraints
        room = min(_MOST_CACHE_BYTES, (_BIC_BYTES_PER_PAIR if by_bic else _BYTES_PER_PAIR) * size**2)
        visited = 1 << int(math.log2(max(256, room // (4 * size + 16))))
        single = 1 if by_bic else 1 << min(23, size + 6)
        return ScoreCache(
            tokens=np.random.default_rng(0).integers(1, 2**64, (2, size), np.uint64),
            locked=np.ascontiguousarray((known.forbidden | known.required).T | np.eye(size, dtype=bool)),
            score_keys=np.zeros(single, np.uint64),
            scores=np.empty(single),
            visited_keys=np.zeros(visited, np.uint64),
            visited_scores=np.empty(visited),
            visited_children=np.empty(visited, np.int16),
            visited_members=np.empty((0 if by_bic else visited, self.capacity), np.int16),
            gains=np.empty((visited, size), np.float32),
            sorted_parents=np.zeros(size + 1, np.int32),
        )

    def use_joint_sets(self, joint: JointSets) -> None:
        self.rules = self.rules._replace(joint=joint)

    def parent_sets(self, dag: np.ndarray) -> ParentSets:
        """Those of dag[parent, child], with every required edge and no forbidden one. They are not yet scored."""
        rows, tokens = self.size + SPARE_ROWS, self.cache.tokens
        sets = ParentSets(
            members=np.zeros((rows, self.capacity), np.int32),
            sizes=np.zeros(rows, np.int32),
            keys=np.zeros(rows, np.uint64),
            scores=np.zeros(rows),
        )
        for child in range(self.size):
            optional = np.flatnonzero(dag[:, child] & ~self.cache.locked[child])
            parents = np.concatenate([np.flatnonzero(self.rules.required[child]), optional])[: self.capacity]
            sets.members[child, : len(parents)], sets.sizes[child] = parents, len(parents)
            sets.keys[child] = np.bitwise_xor.reduce(tokens[AS_PARENT, parents], initial=tokens[AS_CHILD, child])
        return sets


def _spans(tiers: np.ndarray) -> np.ndarray:
    """If every variable has a tier, every graph has an order that keeps each tier together."""
    tiers = tiers * (tiers.min() >= 0)
    return np.column_stack([np.sort(tiers).searchsorted(tiers), np.sort(tiers).searchsorted(tiers, "right") - 1])
