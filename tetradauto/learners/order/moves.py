"""Moving one variable through the order, which is how the search both climbs and samples."""

import math

import numpy as np

from tetradauto.evidence.jit import entry, inline, kernel
from tetradauto.learners.order.families import (
    TINY,
    Memory,
    Scorer,
    State,
    better_joint_set,
    copy_family,
    gain,
    look_up,
    position,
    settle,
    toggle,
)

CLIMB, JUMP, SAMPLE = range(3)
"""A variable goes to its best position, to a random one, or to one drawn from the posterior."""


@inline
def _softplus(x: float) -> float:
    return 0.0 if x < -8 else x if x > 20 else math.log1p(math.exp(x))


@kernel
def _nearby_mass(scorer: Scorer, m: Memory, s: State, slot: int, child: int) -> float:
    """The log weight of all parent sets that fit the order, against the best one's, if toggles are independent."""
    place, total = look_up(scorer, m, s, slot, child), 0.0
    for u in range(len(s.rank)):
        if s.rank[u] < s.rank[child]:
            total += _softplus(gain(scorer, m, s, slot, child, place, u))
    return total


@kernel
def _slide(
    scorer: Scorer,
    m: Memory,
    s: State,
    node: int,
    end: int,
    commit: bool,
    mass: bool,
    cutoff: float,
    totals: np.ndarray,
) -> int:
    """Passes the node by its neighbours as far as position `end`, noting the change in score at each position.

    Returns the last position reached. Without `commit`, the order and the families stay as they were.
    """
    size, at = len(s.order), s.rank[node] // 2
    start, step = at, 1 if end > at else -1
    moving, change = size, 0.0
    copy_family(s, node, moving)
    while at != end and change > -cutoff:
        other = s.order[at + step]
        if m.required[other, node] or m.required[node, other]:
            break
        at += step
        # Whichever of the two now comes first loses a possible parent, and the other gains one.
        for turn in range(2):
            child, parent, slot = (node, other, moving) if turn else (other, node, other)
            gaining = (step > 0) == (turn == 1)
            s.rank[node] = s.rank[other] + step
            offered = 0.0
            if gaining or mass:
                offered = gain(scorer, m, s, slot, child, look_up(scorer, m, s, slot, child), parent)
            if gaining:
                changes = offered > TINY or better_joint_set(m, s, slot, child) >= 0
            else:
                changes = position(s.parents[slot], s.sizes[slot], parent) >= 0
            if not changes:
                change += mass * _softplus(offered) * (1 if gaining else -1)
                continue
            change -= s.score[slot]
            if mass:
                s.rank[node] = s.rank[other] - step
                change -= _nearby_mass(scorer, m, s, slot, child)
                s.rank[node] = s.rank[other] + step
            if commit:
                _unsettle(s, slot, child)
            elif not turn:
                slot = size + 1
                copy_family(s, other, slot)
            if not gaining:
                toggle(m, s, slot, parent)
            settle(scorer, m, s, slot, child)
            change += s.score[slot] + (_nearby_mass(scorer, m, s, slot, child) if mass else 0.0)
            if commit:
                _unsettle(s, slot, child)
        totals[at] = change
    s.rank[node] = 2 * start
    if commit:
        copy_family(s, moving, node)
        for place in range(start, at, step):
            s.order[place] = s.order[place + step]
            s.rank[s.order[place]] = 2 * place
        s.order[at], s.rank[node] = node, 2 * at
    return at


@inline
def _unsettle(s: State, slot: int, child: int) -> None:
    s.unsettled[child] = True
    for place in range(s.sizes[slot]):
        s.unsettled[s.parents[slot, place]] = True


@entry
def move(
    scorer: Scorer,
    m: Memory,
    s: State,
    nodes: np.ndarray,
    dice: np.ndarray,
    how: int,
    cutoff: float,
    totals: np.ndarray,
) -> bool:
    """Moves each node in turn, using one uniform number for each. Returns whether the score rose.

    Climbing leaves marked as unsettled only the variables whose surroundings have changed since they last moved.
    """
    rose = False
    yes, no = np.bool_(True), np.bool_(False)  # Literals would each compile a copy of _slide.
    for turn in range(len(nodes)):
        node = np.int64(nodes[turn])
        first, last = m.span[node, 0], m.span[node, 1]
        target = first + np.int64(dice[turn] * (last + 1 - first))
        if how != JUMP:
            target = np.int64(s.rank[node] // 2)
            totals[target] = 0
            low = _slide(scorer, m, s, node, first, no, how == SAMPLE, cutoff, totals)
            high = _slide(scorer, m, s, node, last, no, how == SAMPLE, cutoff, totals)
            top = 0.0
            for at in range(low, high + 1):
                top = max(top, totals[at])
            rose |= top > 10 * TINY
            running = 0.0
            for at in range(low, high + 1):
                # Ties are broken at random, which lets a climb cross plateaus.
                running += math.exp(totals[at] - top) if how == SAMPLE else 1.0 * (totals[at] > top - TINY)
                totals[at] = running
            target = low
            while totals[target] <= dice[turn] * running and target < high:
                target += 1
        _slide(scorer, m, s, node, target, yes, no, np.inf, totals)
        s.unsettled[node] = how == JUMP
    return rose
