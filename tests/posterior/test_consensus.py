import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from support import dags
from tetradauto.graph.equivalence import cpdag, from_parents, nearest_dag, rows_as_sets
from tetradauto.knowledge.constraints import Constraints
from tetradauto.posterior.consensus import consensus
from tetradauto.posterior.model import EdgeProbability, Posterior
from tetradauto.posterior.ties import known_arrows

COLLIDER, CHAIN, REVERSED = [set(), {0, 2}, set()], [set(), {0}, {1}], [{1}, {2}, set()]


def agreed(draws, known=None, identifiable=False, score=lambda child, parents: 0):
    size = len(draws[0])
    arrows = np.mean([from_parents(draw, size) for draw in draws], axis=0)
    known = known or Constraints.none(size)
    sure = known_arrows(arrows, np.full((size, size), identifiable), known)
    return consensus(arrows, draws, draws[0], known, sure, score, math.inf)


@given(dags())
def test_one_dag_gives_its_class(dag):
    assert (agreed([rows_as_sets(dag.T)]) == cpdag(dag)).all()


@given(dags(5), st.data())
def test_any_draws_give_a_valid_graph_that_obeys_the_knowledge(dag, data):
    orders = data.draw(st.lists(st.permutations(range(len(dag))), min_size=2, max_size=5))
    draws, known = [dag[np.ix_(order, order)] for order in orders], Constraints.none(len(dag))
    known.forbidden[:] = ~np.any(draws, axis=0) & ~np.eye(len(dag), dtype=bool)
    pdag = agreed([rows_as_sets(draw.T) for draw in draws], known)
    assert nearest_dag(pdag)[1] and not (pdag & known.forbidden).any()


def test_the_majority_beats_the_best_single_graph():
    assert (agreed([CHAIN, *[COLLIDER] * 9]) == from_parents(COLLIDER, 3)).all()
    assert not agreed([CHAIN, *[[set()] * 3] * 9]).any()


def test_a_collider_that_is_barely_likelier_than_not_is_drawn_as_lines():
    assert agreed([COLLIDER] * 11 + [CHAIN] * 4 + [REVERSED] * 5).sum() == 4


def test_a_direction_within_a_class_is_drawn_only_where_the_score_can_tell():
    draws = [CHAIN] * 19 + [REVERSED]
    assert (agreed(draws, identifiable=True) == from_parents(CHAIN, 3)).all() and agreed(draws).sum() == 4


def test_near_copies_of_a_cause_do_not_cancel_each_other():
    draws = [[set(), {0}, {0}]] * 9 + [[set(), {0}, {1}]] * 8 + [[set(), {0}, set()]] * 3
    assert not agreed(draws)[2].any()
    pdag = agreed(draws, score=lambda child, parents: 50.0 * bool(parents))
    assert pdag[0, 2] and not pdag[1, 2]


def test_a_posterior_holds_any_kind_of_edge():
    kinds = (EdgeProbability(0, "-->", 1, 0.5), EdgeProbability(0, "<->", 1, 0.4))
    posterior = Posterior(("a", "b"), kinds, ((0,), (1,), ()))
    assert list(map(str, posterior.graphs())) == ["a --> b", "a <-> b", "(no edges)"]
    np.testing.assert_allclose(posterior.arrows(), [[0, 0.7], [0.2, 0]])
