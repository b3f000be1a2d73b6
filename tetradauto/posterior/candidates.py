"""A pilot run through the orders, which finds the parent sets and the neighbourhoods that chains should try.

It weighs orders and not graphs, so its own draws are biased and are never counted. What it misses makes a chain
slower, but does not change what the chain converges to.
"""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tetradauto.deadlines import is_past
from tetradauto.search.cache import NO_VARIABLE
from tetradauto.search.landscape import Landscape
from tetradauto.search.moves import WANDER
from tetradauto.search.order_search import OrderSearch
from tetradauto.search.parent_sets import AS_CHILD, AS_PARENT, ParentSets

_SWEEPS = 24
"""Each tries every variable in every position, so a few dozen see most sets that are best under a likely order."""
_DOMINATED = 8.0
"""A set that gains more than this by dropping a parent is 3,000 times less likely in every graph, and is not listed."""
_NEARBY = 3.0
"""A set within one toggle of one that a graph held is listed too, if it is at most so many nats worse."""
_CLOSEST = 5
"""Variables of which every subset is scored. It costs 32 scores a variable, and up to 6 variables it is every set."""

_Sets = tuple[np.ndarray, np.ndarray, np.ndarray]
"""Each set's child, members and score."""


class Candidates(NamedTuple):
    """Each array is cut into a stretch for each variable, which `start` or `neighbour_start` marks."""

    start: np.ndarray
    keys: np.ndarray
    """[set]"""
    members: np.ndarray
    """[set, place], padded with -1."""
    scores: np.ndarray
    neighbour_start: np.ndarray
    neighbours: np.ndarray
    """Each once for every graph that joins it to the variable."""


def pilot(search: OrderSearch) -> list[ParentSets]:
    """The search's graph, and that after each sweep."""
    search.landscape.cache.visited_keys[:] = 0  # Earlier trials must have no say, or a seed would not repeat.
    states = [search.state.parents.copy()]
    while len(states) <= _SWEEPS and not search.late:
        search.move(search.rng.permutation(search.landscape.size), WANDER)
        states.append(search.state.parents.copy())
    return states


def candidates_around(landscape: Landscape, states: Sequence[ParentSets], deadline: float) -> Candidates:
    """From these graphs, and from every set that has been tried since the pilot began."""
    cache = landscape.cache
    edges = np.array([(a, b) for state in states for b, parents in enumerate(state.as_sets()) for a in parents], int)
    ends = np.vstack([edges.reshape(-1, 2), edges.reshape(-1, 2)[:, ::-1]])
    ends = ends[ends[:, 0].argsort(kind="stable")]
    held = np.concatenate([state.keys[: landscape.size] for state in states])
    listed = [_visited_sets(landscape, held), _closest_subsets(landscape, ends, deadline)]
    children, members, scores = (np.concatenate(parts) for parts in zip(*listed, strict=True))
    members = np.ascontiguousarray(-np.sort(-members, axis=1)[:, : (members >= 0).sum(axis=1).max(initial=1)])
    tokens = np.where(members >= 0, cache.tokens[AS_PARENT, members], np.uint64(0))
    keys = cache.tokens[AS_CHILD, children] ^ np.bitwise_xor.reduce(tokens, axis=1)
    kept = np.unique(keys, return_index=True)[1]
    kept = kept[children[kept].argsort(kind="stable")]
    variables = np.arange(landscape.size + 1)
    return Candidates(
        start=children[kept].searchsorted(variables),
        keys=keys[kept],
        members=members[kept],
        scores=scores[kept],
        neighbour_start=ends[:, 0].searchsorted(variables),
        neighbours=ends[:, 1].copy(),
    )


def _visited_sets(landscape: Landscape, held: np.ndarray) -> _Sets:
    """Those that were tried, and those near the ones that were held, whose keys are given."""
    cache = landscape.cache
    slots = np.flatnonzero(cache.visited_keys)
    members = cache.visited_members[slots]
    by_dropping = np.where(members >= 0, cache.gains[slots[:, None], members], -np.inf)
    useful = ~(by_dropping > _DOMINATED).any(axis=1)
    slots, members = slots[useful], members[useful]

    own = np.flatnonzero(np.isin(cache.visited_keys[slots], held))
    rows, toggled = np.nonzero(cache.gains[slots[own]] > -_NEARBY)
    rows, nearby = own[rows], members[own[rows]]
    is_member = nearby == toggled[:, None]
    nearby[is_member] = NO_VARIABLE
    nearby[~is_member.any(axis=1), -1] = toggled[
        ~is_member.any(axis=1)
    ]  # The last place is free unless the set is full.

    scores = cache.visited_scores[slots]
    return (
        cache.visited_children[np.concatenate([slots, slots[rows]])],
        np.vstack([members, nearby]),
        np.concatenate([scores, scores[rows] + cache.gains[slots[rows], toggled]]),
    )


def _closest_subsets(landscape: Landscape, ends: np.ndarray, deadline: float) -> _Sets:
    """Every subset of each variable's closest few. In a dense patch, these join modes that the pilot cannot cross."""
    joined = sparse.csr_array((np.ones(len(ends)), ends.T), (landscape.size,) * 2)
    two_steps = joined @ joined
    children, members, scores = [], [], []
    for child in range(landscape.size):
        if is_past(deadline):
            break
        ranked = np.lexsort([-matrix[[child]].toarray()[0] for matrix in (two_steps, joined)])
        required = np.flatnonzero(landscape.rules.required[child]).tolist()
        closest = ranked[~landscape.cache.locked[child, ranked]][:_CLOSEST].tolist()
        best_within: dict[tuple[int, ...], float] = {}
        for subset in (each for size in range(len(closest) + 1) for each in itertools.combinations(closest, size)):
            score = landscape.evidence.local(child, [*required, *subset])
            smaller = itertools.combinations(subset, len(subset) - 1) if subset else ()
            best_within[subset] = max([score, *map(best_within.__getitem__, smaller)])
            if score > best_within[subset] - _DOMINATED:
                children.append(child)
                members.append([*required, *subset, *[NO_VARIABLE] * landscape.capacity][: landscape.capacity])
                scores.append(score)
    return np.array(children, np.int16), np.array(members, np.int16).reshape(-1, landscape.capacity), np.array(scores)
