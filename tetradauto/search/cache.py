"""Scores of parent sets, each computed once. The search and the sampler ask for the same ones over and over.

A set's key is its child's token XOR each parent's token (Zobrist, 1970), so toggling a parent updates it in one step.
Each key has one slot, and a newcomer takes it.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from tetradauto.evidence.bic import Bic, bic_neighbours
from tetradauto.evidence.handle import Handle
from tetradauto.evidence.jit import entry, inline, kernel
from tetradauto.evidence.local import local_score
from tetradauto.search.parent_sets import AS_CHILD, AS_PARENT, ParentSets, position

NO_VARIABLE = -1
"""Pads a list of parents, or says that none is toggled."""


class Scorer(NamedTuple):
    evidence: Handle
    bic: Bic
    by_bic: bool
    """Whether the score is the linear BIC, and not the evidence."""


class ScoreCache(NamedTuple):
    """Two caches: a large one of single scores, and one of visited sets with the scores of their neighbours."""

    tokens: np.ndarray
    """[AS_CHILD or AS_PARENT, variable]: random bits."""
    locked: np.ndarray
    """[child, parent]: whether the edge may not be toggled, being forbidden or required."""
    score_keys: np.ndarray
    scores: np.ndarray
    visited_keys: np.ndarray
    visited_scores: np.ndarray
    visited_children: np.ndarray
    visited_members: np.ndarray
    """[slot, place], padded with -1. The BIC does not keep them."""
    gains: np.ndarray
    """[slot, variable]: the change in score from toggling that parent, or NaN if it is not yet known."""
    sorted_parents: np.ndarray
    """Scratch space."""


@entry
def toggled_score(
    evidence: Handle, cache: ScoreCache, child: int, parents: np.ndarray, count: int, toggled: int
) -> float:
    """The evidence for parents[:count] with one variable added or dropped, or as they are given NO_VARIABLE."""
    key = cache.tokens[AS_CHILD, child]
    if toggled != NO_VARIABLE:
        key ^= cache.tokens[AS_PARENT, toggled]
    for place in range(count):
        key ^= cache.tokens[AS_PARENT, parents[place]]
    slot = key & np.uint64(len(cache.score_keys) - 1)
    if cache.score_keys[slot] != key:
        # Sorted, so that rounding does not depend on the way here.
        members, size = cache.sorted_parents, np.int64(0)
        adding = toggled != NO_VARIABLE
        for place in range(count + 1):
            parent = parents[place] if place < count else toggled
            if place < count and parent == toggled:
                adding = False
            elif place < count or adding:
                at = size
                while at and members[at - 1] > parent:
                    members[at] = members[at - 1]
                    at -= 1
                members[at] = parent
                size += 1
        cache.score_keys[slot], cache.scores[slot] = key, local_score(evidence, child, members, size)
    return cache.scores[slot]


@inline
def visit(scorer: Scorer, cache: ScoreCache, sets: ParentSets, row: int, child: int) -> int:
    """The slot of the parent set in this row of `sets`. It holds until the next visit."""
    slot: Any = np.int64(sets.keys[row] & np.uint64(len(cache.visited_keys) - 1))
    if cache.visited_keys[slot] != sets.keys[row]:
        _fill_slot(scorer, cache, child, sets.members[row], sets.sizes[row], slot)
        cache.visited_keys[slot] = sets.keys[row]
    return slot


@kernel
def _fill_slot(scorer: Scorer, cache: ScoreCache, child: int, parents: np.ndarray, count: int, slot: int) -> None:
    """Scores a set. A toggle that the knowledge or the limit on parents rules out gets a gain of minus infinity."""
    gains, locked = cache.gains[slot], cache.locked[child]
    if scorer.by_bic:
        cache.visited_scores[slot] = bic_neighbours(scorer.bic, child, parents, count, gains)
    else:
        cache.visited_scores[slot] = toggled_score(scorer.evidence, cache, child, parents, count, np.int64(NO_VARIABLE))
        cache.visited_children[slot] = child
        for place in range(len(parents)):
            cache.visited_members[slot, place] = parents[place] if place < count else NO_VARIABLE
        gains[:] = np.nan
    full = count == len(parents)
    for u in range(len(gains)):
        gains[u] = np.float32(-np.inf) if locked[u] or (full and position(parents, count, u) < 0) else gains[u]


@inline
def gain(scorer: Scorer, cache: ScoreCache, sets: ParentSets, row: int, child: int, slot: int, toggled: int) -> float:
    """score(parents with `toggled` added or dropped) - score(parents), for a set that was just visited."""
    if math.isnan(cache.gains[slot, toggled]):
        score = toggled_score(scorer.evidence, cache, child, sets.members[row], sets.sizes[row], toggled)
        cache.gains[slot, toggled] = score - cache.visited_scores[slot]
    return cache.gains[slot, toggled]
