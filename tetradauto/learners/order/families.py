"""The best parents for a variable, among those that come before it. Scores are cached with their neighbours'."""

import math
from typing import Any, NamedTuple

import numpy as np

from tetradauto.evidence.bic import Bic, bic_neighbours
from tetradauto.evidence.handle import Handle
from tetradauto.evidence.jit import entry, inline, kernel
from tetradauto.evidence.local import local_evidence

TINY = 1e-4


class Scorer(NamedTuple):
    evidence: Handle
    bic: Bic
    by_bic: bool


class Memory(NamedTuple):
    """What holds for every order. Each cache has one place for a key, and a newcomer takes it."""

    tokens: np.ndarray
    """[0, child] ^ [1, parent] ^ [1, parent] ... is a family's key."""
    locked: np.ndarray
    """[child, parent]: whether the edge is forbidden, required or screened out."""
    required: np.ndarray
    span: np.ndarray
    """[variable] holds the first and the last position that it may take."""
    keys: np.ndarray
    scores: np.ndarray
    gains: np.ndarray
    """[place, variable]: the change from adding or dropping that parent, or NaN if not yet known."""
    set_keys: np.ndarray
    set_scores: np.ndarray
    sorted_parents: np.ndarray
    joint_start: np.ndarray
    joint_members: np.ndarray
    """Parent sets that adding one at a time would miss, best first for each child and padded with -1."""
    joint_scores: np.ndarray


class State(NamedTuple):
    """An order and its families. Slot j holds variable j's family, and two more slots hold tentative ones."""

    order: np.ndarray
    rank: np.ndarray
    """Twice the position, so that a variable on the move fits between two others."""
    parents: np.ndarray
    sizes: np.ndarray
    key: np.ndarray
    score: np.ndarray
    unsettled: np.ndarray


@entry
def set_evidence(evidence: Handle, m: Memory, child: int, parents: np.ndarray, count: int, toggled: int) -> float:
    """Of the parents with one variable added or dropped, or with none if that is -1."""
    key = m.tokens[0, child] if toggled < 0 else m.tokens[0, child] ^ m.tokens[1, toggled]
    for place in range(count):
        key ^= m.tokens[1, parents[place]]
    slot = key & np.uint64(len(m.set_keys) - 1)
    if m.set_keys[slot] != key:
        # Sorted, so that rounding does not depend on the way here.
        members, size = m.sorted_parents, np.int64(0)
        adding = toggled >= 0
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
        m.set_keys[slot], m.set_scores[slot] = key, local_evidence(evidence, child, members, size)
    return m.set_scores[slot]


@inline
def look_up(scorer: Scorer, m: Memory, s: State, slot: int, child: int) -> int:
    """The place in the cache of the family in a slot."""
    place: Any = np.int64(s.key[slot] & np.uint64(len(m.keys) - 1))
    if m.keys[place] != s.key[slot]:
        _remember(scorer, m, child, s.parents[slot], s.sizes[slot], place)
        m.keys[place] = s.key[slot]
    return place


@kernel
def _remember(scorer: Scorer, m: Memory, child: int, parents: np.ndarray, count: int, place: int) -> None:
    gains, locked = m.gains[place], m.locked[child]
    if scorer.by_bic:
        m.scores[place] = bic_neighbours(scorer.bic, child, parents, count, gains)
    else:
        m.scores[place] = set_evidence(scorer.evidence, m, child, parents, count, np.int64(-1))
        gains[:] = np.nan
    full = count == len(parents)
    for u in range(len(gains)):
        gains[u] = np.float32(-np.inf) if locked[u] or (full and position(parents, count, u) < 0) else gains[u]


@inline
def gain(scorer: Scorer, m: Memory, s: State, slot: int, child: int, place: int, toggled: int) -> float:
    if math.isnan(m.gains[place, toggled]):
        score = set_evidence(scorer.evidence, m, child, s.parents[slot], s.sizes[slot], toggled)
        m.gains[place, toggled] = score - m.scores[place]
    return m.gains[place, toggled]


@kernel
def position(parents: np.ndarray, count: int, parent: int) -> int:
    for place in range(count):
        if parents[place] == parent:
            return place
    return -1


@inline
def toggle(m: Memory, s: State, slot: int, parent: int) -> None:
    at = position(s.parents[slot], s.sizes[slot], parent)
    s.key[slot] ^= m.tokens[1, parent]
    if at < 0:
        s.parents[slot, s.sizes[slot]] = parent
        s.sizes[slot] += 1
    else:
        s.sizes[slot] -= 1
        for later in range(at, s.sizes[slot]):
            s.parents[slot, later] = s.parents[slot, later + 1]


@inline
def copy_family(s: State, source: int, slot: int) -> None:
    for place in range(s.sizes[source]):
        s.parents[slot, place] = s.parents[source, place]
    s.sizes[slot], s.key[slot], s.score[slot] = s.sizes[source], s.key[source], s.score[source]


@inline
def better_joint_set(m: Memory, s: State, slot: int, child: int) -> int:
    for found in range(m.joint_start[child], m.joint_start[child + 1]):
        if m.joint_scores[found] <= s.score[slot] + TINY:
            break
        fits = True
        for member in m.joint_members[found]:
            fits &= member < 0 or s.rank[member] < s.rank[child]
        if fits:
            return found
    return -1


@entry
def settle(scorer: Scorer, m: Memory, s: State, slot: int, child: int) -> None:
    """Grows and shrinks the family in a slot until no step helps."""
    rank, own = s.rank, s.rank[child]
    for _ in range(8 * s.parents.shape[1] + 8):  # Rounding could otherwise make it circle.
        place = look_up(scorer, m, s, slot, child)
        s.score[slot] = m.scores[place]
        gains, best, top = m.gains[place], -1, np.float32(TINY)
        for u in range(len(rank)):
            if (rank[u] < own) & (not gains[u] <= top) and gain(scorer, m, s, slot, child, place, u) > top:
                best, top = u, gains[u]
        if best >= 0:
            toggle(m, s, slot, best)
            continue
        found = better_joint_set(m, s, slot, child)
        if found < 0:
            return
        s.sizes[slot], s.key[slot] = 0, m.tokens[0, child]
        for member in m.joint_members[found]:
            if member >= 0:
                toggle(m, s, slot, member)
    s.score[slot] = m.scores[look_up(scorer, m, s, slot, child)]
