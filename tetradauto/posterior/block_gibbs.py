"""Drawing the parent sets of several neighbouring variables at once, given all the others (Goudie and Mukherjee, 2016).

One such step can turn a whole path, or replace a collider, without passing through the poor graphs in between.

Cut every edge into the block. A parent set's *signature* is then the block's members that are in it or are its
ancestors. A choice of sets is acyclic exactly when the signatures form a DAG over the block. Such a DAG has one
layering: its roots, then the roots of what is left, and so on. So summing over layerings counts every graph once, where
summing over orders would count it once for each order that it fits (Kuipers and Moffa, 2017).

A variable that is known to come before another counts as its parent here, though not in the score.

Subsets of the block are bit masks, and all weights are logarithms.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from tetradauto.evidence.jit import inline, kernel, log_add
from tetradauto.posterior.candidates import Candidates
from tetradauto.search.parent_sets import ParentSets, assign

BLOCK_SIZE = 6
"""A step costs up to 4 ** size operations. At 6 that is about what reading the block's candidates costs."""
_NEGLIGIBLE = 14.0
"""Layerings this far below the best are skipped. Each has under a millionth of its weight."""


class BlockWork(NamedTuple):
    """Scratch space."""

    members: np.ndarray
    """[place in the block]: the variable."""
    order: np.ndarray
    """The variables, in an order that the graph roughly follows."""
    earlier_start: np.ndarray
    earlier: np.ndarray
    """Those known to come before each variable, from its place in `earlier_start` to the next one's."""
    below: np.ndarray
    """[variable]: the members that are it or its ancestors."""
    signatures: np.ndarray
    """[candidate set]"""
    within: np.ndarray
    """[member, subset]: the weight of its sets whose signature lies in that subset."""
    at_best: np.ndarray
    """[subset]: the weight of the other members in their best order, once that subset is placed."""
    layerings: np.ndarray
    """[subset, last layer]: the weight of all ways to give that subset parents within itself."""
    entering: np.ndarray
    """[subset]: its weight as the next layer."""


def build_block_work(order: np.ndarray, candidates: Candidates, before: np.ndarray) -> BlockWork:
    subsets = 1 << BLOCK_SIZE
    return BlockWork(
        members=np.zeros(BLOCK_SIZE, np.int64),
        order=order.astype(np.int64),
        earlier_start=np.append(0, before.sum(axis=0).cumsum()),
        earlier=np.ascontiguousarray(np.nonzero(before.T)[1]),
        below=np.zeros(len(order), np.int64),
        signatures=np.zeros(len(candidates.keys), np.int64),
        within=np.zeros((BLOCK_SIZE, subsets)),
        at_best=np.zeros(subsets),
        layerings=np.zeros((subsets, subsets)),
        entering=np.zeros(subsets),
    )


@kernel
def mark_descendants(sets: ParentSets, work: BlockWork, size: int) -> None:
    """below[v] = the union of below[parent] over v's parents, and a member's own bit for members[:size]."""
    below = work.below
    below[:] = 0
    for place in range(size):
        below[work.members[place]] = 1 << place
    changed = True
    while changed:
        changed = False
        for variable in work.order:
            marks = below[variable] | _marks_of_earlier(work, variable)
            for place in range(sets.sizes[variable]):
                marks |= below[sets.members[variable, place]]
            if marks != below[variable] and not _is_member(work, size, variable):
                below[variable], changed = marks, True


@inline
def _marks_of_earlier(work: BlockWork, variable: int) -> int:
    """The union of `below` over those known to come before it."""
    marks = 0
    for place in range(work.earlier_start[variable], work.earlier_start[variable + 1]):
        marks |= work.below[work.earlier[place]]
    return marks


@inline
def _is_member(work: BlockWork, size: int, variable: int) -> bool:
    """Whether it is in members[:size]."""
    found = False
    for place in range(size):
        found |= work.members[place] == variable
    return found


@kernel
def redraw_block(tokens: np.ndarray, sets: ParentSets, candidates: Candidates, work: BlockWork, centre: int) -> None:
    """A Gibbs step: draws from the posterior over the candidate sets of a block around the centre."""
    size = _choose_block(sets, candidates, work, centre)
    if size == 0:
        return
    mark_descendants(sets, work, size)
    _weigh_signatures(candidates, work, size)
    _weigh_layerings(work, size)
    # From the last layer back to the roots, each in proportion to its share of the sum.
    placed = (1 << size) - 1
    layer = _draw_last_layer(work, size, placed, np.int64(0))
    while placed:
        placed ^= layer
        before = _draw_last_layer(work, size, placed, layer) if placed else np.int64(0)
        for place in range(size):
            if layer >> place & 1:
                child = work.members[place]
                drawn = _draw_set(candidates, work, child, placed, before)
                assign(tokens, sets, child, child, candidates.members[drawn])
        layer = before


@inline
def _choose_block(sets: ParentSets, candidates: Candidates, work: BlockWork, centre: int) -> int:
    """Grows a block along the pilot's edges, and returns its size.

    A variable whose present set is no candidate is then left out, since it could not come back to it. Nothing else
    depends on the present graph, and the step cannot change who is left out, so it stays reversible.
    """
    work.members[0], size = centre, np.int64(1)
    for _ in range(8 * BLOCK_SIZE):
        member = work.members[int(np.random.random() * size)]
        first, end = candidates.neighbour_start[member], candidates.neighbour_start[member + 1]
        if size == BLOCK_SIZE or end == first:
            break
        neighbour = candidates.neighbours[first + int(np.random.random() * (end - first))]
        if not _is_member(work, size, neighbour):
            work.members[size] = neighbour
            size += 1
    kept: Any = np.int64(0)
    for member in work.members[:size]:
        listed = False
        for key in candidates.keys[candidates.start[member] : candidates.start[member + 1]]:
            listed |= key == sets.keys[member]
        if listed:
            work.members[kept] = member
            kept += 1
    return kept


@inline
def _weigh_signatures(candidates: Candidates, work: BlockWork, size: int) -> None:
    """within[member, U] = log sum(exp(score)) over its sets with a signature inside U. The sum is Yates's (1937)."""
    for place in range(size):
        child, within = work.members[place], work.within[place]
        within[: 1 << size] = -np.inf
        known = _marks_of_earlier(work, child)
        for found in range(candidates.start[child], candidates.start[child + 1]):
            signature = known
            for parent in candidates.members[found]:
                signature |= work.below[parent] if parent >= 0 else 0
            work.signatures[found] = signature
            if not signature >> place & 1:
                within[signature] = log_add(within[signature], candidates.scores[found])
        for bit in range(size):
            for subset in range(1 << size):
                if subset >> bit & 1 and not subset >> place & 1:
                    within[subset] = log_add(within[subset], within[subset ^ (1 << bit)])


@kernel
def _after(work: BlockWork, place: int, placed: int, last: int) -> float:
    """A member's weight in the layer after `last`: log(exp(within[placed]) - exp(within[placed - last]))."""
    whole, earlier = work.within[place, placed], work.within[place, placed ^ last]
    if placed == 0:
        return whole
    return whole + math.log(-math.expm1(earlier - whole)) if whole > earlier else -np.inf


@inline
def _weigh_layerings(work: BlockWork, size: int) -> None:
    """layerings[U + R, R] = sum_L layerings[U, L] * prod_{member in R} `_after`(member, U, L)"""
    everyone, at_best, entering = (1 << size) - 1, work.at_best, work.entering
    at_best[everyone] = 0
    for placed in range(everyone - 1, -1, -1):
        at_best[placed] = -np.inf
        for place in range(size):
            if not placed >> place & 1:
                at_best[placed] = max(at_best[placed], work.within[place, placed] + at_best[placed | 1 << place])
    bar = at_best[0] - _NEGLIGIBLE
    work.layerings[: everyone + 1, : everyone + 1] = -np.inf
    work.layerings[0, 0] = 0
    for placed in range(everyone):
        for last in range(placed + 1):
            if not work.layerings[placed, last] + at_best[placed] > bar:
                continue
            # Each member that is still free doubles the layers that could come next.
            entering[0], free = work.layerings[placed, last], 0
            for place in range(size):
                weight = -np.inf if placed >> place & 1 else _after(work, place, placed, last)
                others = free
                while weight > -np.inf:
                    layer = others | 1 << place
                    entering[layer] = entering[others] + weight
                    if entering[layer] + at_best[placed | layer] > bar:
                        work.layerings[placed | layer, layer] = log_add(
                            work.layerings[placed | layer, layer], entering[layer]
                        )
                    if others == 0:
                        free |= 1 << place
                        break
                    others = (others - 1) & free


@kernel
def _draw_last_layer(work: BlockWork, size: int, placed: int, following: int) -> int:
    """The last layer of `placed`, given the one that follows it."""
    chosen, total = placed, -np.inf
    for last in range(placed + 1):
        weight = work.layerings[placed, last]
        for place in range(size):
            if weight > -np.inf and following >> place & 1:
                weight += _after(work, place, placed, last)
        total = log_add(total, weight)
        if replaces(weight, total):
            chosen = last
    return chosen


@inline
def _draw_set(candidates: Candidates, work: BlockWork, child: int, placed: int, last: int) -> int:
    """One of the child's sets whose signature lies in `placed` and, unless that is empty, meets its `last` layer."""
    chosen, total = -1, -np.inf
    for found in range(candidates.start[child], candidates.start[child + 1]):
        signature = work.signatures[found]
        if signature & ~placed == 0 and (placed == 0 or signature & last):
            total = log_add(total, candidates.scores[found])
            if replaces(candidates.scores[found], total):
                chosen = found
    return chosen


@inline
def replaces(weight: float, total: float) -> bool:
    """True with probability exp(weight - total). Asked of each option in turn, it draws one by weight (Chao, 1982)."""
    return weight > total - _NEGLIGIBLE and np.random.random() < math.exp(weight - total)
