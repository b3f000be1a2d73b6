"""Moving one variable through an order, while each variable keeps the best parents that come before it.

The scheme is that of BOSS (Andrews and others, 2023). As in FLOP (Wienöbst, Henckel and Weichwald, 2025), a parent
set grows and shrinks from where it was, and not from nothing.
"""

import math
from typing import NamedTuple

import numpy as np

from tetradauto.evidence.jit import entry, inline, kernel
from tetradauto.search.cache import ScoreCache, Scorer, gain, visit
from tetradauto.search.parent_sets import ParentSets, assign, copy_row, has_parent, toggle
from tetradauto.search.problem import JointSets

CLIMB, JUMP, WANDER = range(3)
"""A variable goes to its best position, to a random one, or to one drawn in proportion to exp(score)."""
_TIE = 1e-4
"""Scores closer than this are equal. Gains are kept in single precision, so less would be rounding."""


class Rules(NamedTuple):
    """What holds for every order."""

    required: np.ndarray
    """[child, parent]"""
    ordered: np.ndarray
    """[a, b]: whether the knowledge says which of the two comes first."""
    span: np.ndarray
    """[variable]: the first and the last position that its tier allows."""
    joint: JointSets
    cutoff: float
    """A variable stops sliding once the score has fallen this far."""


class Ordering(NamedTuple):
    order: np.ndarray
    """[position]: the variable there."""
    rank: np.ndarray
    """[variable]: twice its position, so that a variable on the move fits between two others."""
    unsettled: np.ndarray
    """[variable]: whether its surroundings have changed since it last climbed."""
    parents: ParentSets

    def copy(self) -> Ordering:
        return Ordering(self.order.copy(), self.rank.copy(), self.unsettled.copy(), self.parents.copy())


@inline
def _better_joint_set(joint: JointSets, state: Ordering, row: int, child: int) -> int:
    """The best that fits the order and beats the set in this row, or -1."""
    for found in range(joint.start[child], joint.start[child + 1]):
        if joint.scores[found] <= state.parents.scores[row] + _TIE:
            break
        fits = True
        for member in joint.members[found]:
            fits &= member < 0 or state.rank[member] < state.rank[child]
        if fits:
            return found
    return -1


@entry
def settle(scorer: Scorer, cache: ScoreCache, rules: Rules, state: Ordering, row: int, child: int) -> None:
    """Toggles whichever earlier variable gains most, until none gains and no joint set is better."""
    sets, rank, own = state.parents, state.rank, state.rank[child]
    for _ in range(8 * sets.members.shape[1] + 8):  # Rounding could otherwise make it circle.
        slot = visit(scorer, cache, sets, row, child)
        sets.scores[row] = cache.visited_scores[slot]
        gains, best, top = cache.gains[slot], -1, np.float32(_TIE)
        for u in range(len(rank)):
            # "Not at most" is also true of a gain that is still unknown.
            if (rank[u] < own) & (not gains[u] <= top) and gain(scorer, cache, sets, row, child, slot, u) > top:
                best, top = u, gains[u]
        if best >= 0:
            toggle(cache.tokens, sets, row, best)
            continue
        found = _better_joint_set(rules.joint, state, row, child)
        if found < 0:
            return
        assign(cache.tokens, sets, row, child, rules.joint.members[found])
    sets.scores[row] = cache.visited_scores[visit(scorer, cache, sets, row, child)]


@kernel
def _slide(
    scorer: Scorer,
    cache: ScoreCache,
    rules: Rules,
    state: Ordering,
    node: int,
    end: int,
    commit: bool,
    totals: np.ndarray,
) -> int:
    """Passes the node by its neighbours as far as position `end`, and fills totals[position] with the change in score.

    Returns the last position reached. Without `commit`, the order and the parent sets stay as they were.
    """
    sets, size, at = state.parents, len(state.order), state.rank[node] // 2
    start, step = at, 1 if end > at else -1
    moving, passed, change = size, size + 1, 0.0
    copy_row(sets, node, moving)
    while at != end and (commit or change > -rules.cutoff):
        other = state.order[at + step]
        if rules.ordered[node, other]:
            break
        at += step
        state.rank[node] = state.rank[other] + step
        # Whichever of the two now comes first loses a possible parent, and the other gains one.
        for turn in range(2):
            child, parent, row = (node, other, moving) if turn else (other, node, other)
            gaining = (step > 0) == (turn == 1)
            if gaining:
                offered = gain(scorer, cache, sets, row, child, visit(scorer, cache, sets, row, child), parent)
                changes = offered > _TIE or _better_joint_set(rules.joint, state, row, child) >= 0
            else:
                changes = has_parent(sets, row, parent)
            if not changes:
                continue
            change -= sets.scores[row]
            if commit:
                _unsettle(state, row, child)
            elif not turn:
                row = passed
                copy_row(sets, other, row)
            if not gaining:
                toggle(cache.tokens, sets, row, parent)
            settle(scorer, cache, rules, state, row, child)
            change += sets.scores[row]
            if commit:
                _unsettle(state, row, child)
        totals[at] = change
    state.rank[node] = 2 * start
    if commit:
        copy_row(sets, moving, node)
        for place in range(start, at, step):
            state.order[place] = state.order[place + step]
            state.rank[state.order[place]] = 2 * place
        state.order[at], state.rank[node] = node, 2 * at
    return at


@inline
def _unsettle(state: Ordering, row: int, child: int) -> None:
    """Marks the child and its parents as worth moving again."""
    state.unsettled[child] = True
    for place in range(state.parents.sizes[row]):
        state.unsettled[state.parents.members[row, place]] = True


@entry
def move(
    scorer: Scorer,
    cache: ScoreCache,
    rules: Rules,
    state: Ordering,
    nodes: np.ndarray,
    uniforms: np.ndarray,
    how: int,
    totals: np.ndarray,
) -> bool:
    """Moves each node in turn, with one uniform random number for each. Returns whether any had a better position.

    totals[position] is scratch space.
    """
    rose = False
    yes, no = np.bool_(True), np.bool_(False)  # Literals would each compile a copy of _slide.
    for turn in range(len(nodes)):
        node = np.int64(nodes[turn])
        first, last = rules.span[node, 0], rules.span[node, 1]
        target = first + np.int64(uniforms[turn] * (last + 1 - first))
        if how != JUMP:
            totals[state.rank[node] // 2] = 0
            low = _slide(scorer, cache, rules, state, node, first, no, totals)
            high = _slide(scorer, cache, rules, state, node, last, no, totals)
            top = 0.0
            for at in range(low, high + 1):
                top = max(top, totals[at])
            rose |= top > 10 * _TIE
            running = 0.0
            for at in range(low, high + 1):
                # Ties are broken at random, which lets a climb cross plateaus.
                running += math.exp(totals[at] - top) if how == WANDER else 1.0 * (totals[at] > top - _TIE)
                totals[at] = running
            target = low
            while totals[target] <= uniforms[turn] * running and target < high:
                target += 1
        _slide(scorer, cache, rules, state, node, target, yes, totals)
        state.unsettled[node] = how == JUMP
    return rose
