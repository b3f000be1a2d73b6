"""Drawing DAGs where the model is doubted. The cues give the order, and the evidence the parents within it.

The evidence has no say in the order beyond being one of the cues, so this is a cut posterior (Plummer, 2015).
"""

import numpy as np

from tetradauto.deadlines import is_past
from tetradauto.graph.ancestral import ancestors
from tetradauto.graph.equivalence import rows_as_sets
from tetradauto.knowledge.constraints import Constraints
from tetradauto.knowledge.ordering import against_order
from tetradauto.posterior.chain import redraw_parents, seed_draws
from tetradauto.posterior.sampling import LEAST_DRAWS, Draws
from tetradauto.search.landscape import Landscape
from tetradauto.search.moves import Ordering, settle
from tetradauto.search.parent_sets import AS_CHILD

_ORDERS = 4000
"""For the directions, whose standard error is then below 0.01. An order without its parents costs little."""
_MOST_WORK = 100_000_000
"""Pairs of variables over all those orders. A wide table gets fewer orders."""
_SWEEPS = 2
"""Over each variable's possible parents, from the best set. They give a weak edge its due share."""
_LIKELY = 0.1
"""The presence from which an edge that may run only one way puts its ends in that order."""


def with_numbers_rescored(landscape: Landscape, rng: np.random.Generator) -> Landscape:
    """For use under a noise floor. It shares the other scores, which are the slow ones, by giving numbers new keys."""
    fresh, numbers = Landscape(landscape.evidence, landscape.constraints), landscape.evidence.children("number")
    fresh.cache.tokens[AS_CHILD, numbers] = rng.integers(1, 2**64, numbers.sum(), np.uint64)
    fresh.cache = fresh.cache._replace(score_keys=landscape.cache.score_keys, scores=landscape.cache.scores)
    fresh.use_joint_sets(landscape.rules.joint)
    return fresh


def known_order(constraints: Constraints, presence: np.ndarray) -> np.ndarray:
    """[a, b]: a must come before b. It is acyclic and transitively closed."""
    tiers, first = constraints.tiers, constraints.precedes
    by_tier = (tiers[:, None] < tiers) & (tiers >= 0)[:, None]
    one_way = constraints.forbidden.T & ~constraints.forbidden & (presence >= _LIKELY)
    for more in (by_tier, one_way):
        first = first | (more & ~against_order(more, first))
    return ancestors(first) & ~np.eye(len(first), dtype=bool)


def draw_positions(earliness: np.ndarray, first: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """[draw, variable]: its place in an order from the model of Plackett (1975) and Luce (1959) that obeys `first`.

    Each variable gets a random time. Where two are the wrong way round, both move to the middle.

    Examples
    --------
    >>> places = draw_positions(np.log([3, 1]), np.zeros((2, 2), bool), 10_000, np.random.default_rng(0))
    >>> print((places[:, 0] < places[:, 1]).mean().round(2))
    0.75
    """
    times = -earliness - rng.gumbel(size=(count, len(earliness)))
    moved = times.copy()
    for variable in np.flatnonzero(first.any(axis=0) | first.any(axis=1)):
        itself = np.arange(len(first)) == variable
        latest, earliest = times[:, first[:, variable] | itself].max(axis=1), times[:, first[variable] | itself].min(1)
        moved[:, variable] = (latest + earliest) / 2
    depth = np.broadcast_to(first.sum(axis=0), times.shape)
    return np.lexsort([times, depth, moved]).argsort(axis=1)


def sample_by_cues(
    landscape: Landscape,
    earliness: np.ndarray,
    arrows: np.ndarray,
    count: int,
    rng: np.random.Generator,
    deadline: float,
) -> Draws:
    """Each draw's parents start from the likely neighbours in the evidence's `arrows`, and stay so if time is short."""
    constraints, presence, size = landscape.constraints, arrows + arrows.T, landscape.size
    orders = max(count, min(_ORDERS, _MOST_WORK // size**2))
    positions = draw_positions(earliness, known_order(constraints, presence), orders, rng)
    seed_draws(int(rng.integers(2**31)))
    dags, joined = [], np.zeros((size, size))
    for places in positions[:count]:
        if not (state := _with_parents(landscape, places, presence > 0.5, deadline)):
            break
        dags.append(state.parents.as_sets())
        joined += state.parents.dag()
    if len(dags) < LEAST_DRAWS:
        near = (presence > 0.5) & ~constraints.forbidden
        dags = [rows_as_sets(near.T & (places[:, None] > places)) for places in positions[:LEAST_DRAWS]]
        joined, count = presence * len(dags) / 2, 0
    a, b = np.nonzero(joined := joined + joined.T)
    ahead = np.zeros((size, size))
    ahead[a, b] = (positions[:, a] < positions[:, b]).mean(axis=0)
    ahead = np.where(constraints.forbidden | constraints.forbidden.T, ~constraints.forbidden, ahead)
    return Draws(joined / len(dags) * ahead, dags, min(count, len(dags)), None)


def _with_parents(landscape: Landscape, places: np.ndarray, near: np.ndarray, deadline: float) -> Ordering | None:
    start = landscape.parent_sets(near & (places[:, None] < places))
    state = Ordering(places.argsort().astype(np.int32), (2 * places).astype(np.int32), np.ones(len(near), bool), start)
    for child in range(len(near)):
        if is_past(deadline):
            return None
        settle(landscape.scorer, landscape.cache, landscape.rules, state, child, child)
        for _ in range(_SWEEPS):
            redraw_parents(landscape.scorer, landscape.cache, start, (places >= places[child]).astype(np.int64), child)
    return state
