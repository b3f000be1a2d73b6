"""A DAG as each variable's parents, in arrays that kernels can change in place."""

from typing import NamedTuple

import numpy as np

from tetradauto.evidence.jit import inline, kernel
from tetradauto.graph.equivalence import from_parents

AS_CHILD, AS_PARENT = range(2)
"""The two rows of `ScoreCache.tokens`."""
SPARE_ROWS = 2
"""One for a variable on the move, and one for the variable that it is passing."""


class ParentSets(NamedTuple):
    """Row j holds the parents of variable j. Spare rows after those hold sets that are being tried."""

    members: np.ndarray
    """[row, place], in no order."""
    sizes: np.ndarray
    keys: np.ndarray
    """[row]: its key in the `ScoreCache`."""
    scores: np.ndarray

    def copy(self) -> ParentSets:
        return ParentSets(*(array.copy() for array in self))

    def as_sets(self) -> list[set[int]]:
        rows = zip(self.members[:-SPARE_ROWS].tolist(), self.sizes.tolist(), strict=False)
        return [set(members[:size]) for members, size in rows]

    def dag(self) -> np.ndarray:
        return from_parents(self.as_sets(), len(self.sizes) - SPARE_ROWS)


@kernel
def position(parents: np.ndarray, count: int, parent: int) -> int:
    """Its place in parents[:count], or -1."""
    for place in range(count):
        if parents[place] == parent:
            return place
    return -1


@inline
def has_parent(sets: ParentSets, row: int, parent: int) -> bool:
    """Whether it is in the set."""
    return position(sets.members[row], sets.sizes[row], parent) >= 0


@inline
def toggle(tokens: np.ndarray, sets: ParentSets, row: int, parent: int) -> None:
    """Adds the parent, or drops it if it is there. The score is left as it was."""
    at = position(sets.members[row], sets.sizes[row], parent)
    sets.keys[row] ^= tokens[AS_PARENT, parent]
    if at < 0:
        sets.members[row, sets.sizes[row]] = parent
        sets.sizes[row] += 1
    else:
        sets.sizes[row] -= 1
        for later in range(at, sets.sizes[row]):
            sets.members[row, later] = sets.members[row, later + 1]


@kernel
def assign(tokens: np.ndarray, sets: ParentSets, row: int, child: int, members: np.ndarray) -> None:
    """Replaces a row's set by `members`, which may be padded with -1. The score is left as it was."""
    sets.sizes[row], sets.keys[row] = 0, tokens[AS_CHILD, child]
    for member in members:
        if member >= 0:
            sets.members[row, sets.sizes[row]] = member
            sets.sizes[row] += 1
            sets.keys[row] ^= tokens[AS_PARENT, member]


@inline
def copy_row(sets: ParentSets, source: int, row: int) -> None:
    """sets[row] = sets[source]"""
    for place in range(sets.sizes[source]):
        sets.members[row, place] = sets.members[source, place]
    sets.sizes[row], sets.keys[row], sets.scores[row] = sets.sizes[source], sets.keys[source], sets.scores[source]
