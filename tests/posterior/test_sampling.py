"""The edge probabilities, against a sum over every DAG."""

import functools
import itertools
import math

import numpy as np
import pytest

from support import edges, linear, problem_of
from tetradauto import Knowledge, discover, simulate
from tetradauto.posterior import candidates
from tetradauto.posterior.sampling import agreement_of, sample
from tetradauto.search.order_search import OrderSearch
from tetradauto.search.survey import evidence_of, landscape_of, survey

KNOWLEDGE = {
    "none": None,
    "tiers": Knowledge(tiers=[["X1", "X2"], ["X3"]]),
    "edges": Knowledge(required=[("X2", "X4")], forbidden=[("X1", "X3")], probable={("X3", "X2"): 0.7}),
    "before": Knowledge(before=[("X4", "X1"), ("X3", "X2")]),
}


@functools.cache
def all_dags(size):
    """[graph, parent, child]"""
    first, second = np.triu_indices(size, 1)
    chosen = np.arange(2 ** len(first))[:, None] >> np.arange(len(first)) & 1
    orders = map(np.array, itertools.permutations(range(size)))
    codes = np.unique([chosen @ (1 << order[first] * size + order[second]) for order in orders])
    return (codes[:, None] >> np.arange(size * size) & 1).reshape(-1, size, size)


def exact_arrows(problem):
    evidence, known, size = evidence_of(problem, math.inf), problem.constraints, problem.sample.columns
    dags = all_dags(size)
    dags = dags[~(dags & known.forbidden).any(axis=(1, 2)) & (dags >= known.required).all(axis=(1, 2))]
    dags = dags[~np.linalg.matrix_power(dags | known.before, size).any(axis=(1, 2))]
    local = functools.cache(lambda child, bits: evidence.local(child, [j for j in range(size) if bits >> j & 1]))
    parents = np.einsum("gpc,p->gc", dags, 1 << np.arange(size)).tolist()
    scores = np.array([sum(itertools.starmap(local, enumerate(sets))) for sets in parents])
    return np.average(dags, axis=0, weights=np.exp(scores - scores.max()))


def test_the_enumeration_has_robinsons_counts():
    assert (len(all_dags(4)), len(all_dags(5))) == (543, 29_281)


@pytest.mark.parametrize(("rows", "degree"), [(60, 2), (500, 3)])
@pytest.mark.parametrize("known", KNOWLEDGE)
@pytest.mark.parametrize("kind", ["continuous", "discrete", "mixed"])
@pytest.mark.parametrize("size", [4, 5])
def test_probabilities_are_those_of_exact_enumeration(size, kind, known, rows, degree):
    frame = simulate(nodes=size, rows=rows, degree=degree, data=kind, categories=3, seed=size).data
    problem = problem_of(frame, KNOWLEDGE[known])
    start = survey(problem, 0, math.inf).dag
    search = OrderSearch(landscape_of(problem, math.inf), start, np.random.default_rng(0), math.inf)
    draws = sample(search, 4, 150, math.inf)
    assert not draws.agreement.disputed and np.abs(draws.arrows - exact_arrows(problem)).max() < 0.03


def test_poor_candidates_do_not_change_the_answer(monkeypatch):
    monkeypatch.setattr(candidates, "_CLOSEST", 1)
    monkeypatch.setattr(candidates, "_SWEEPS", 1)
    monkeypatch.setattr(candidates, "_NEARBY", 0)
    problem = problem_of(simulate(nodes=5, rows=40, degree=2).data)
    search = OrderSearch(landscape_of(problem, math.inf), np.arange(5), np.random.default_rng(0), math.inf)
    assert np.abs(sample(search, 4, 1000, math.inf).arrows - exact_arrows(problem)).max() < 0.03


def test_a_long_gaussian_chain_is_lines_at_one_half():
    names = "ABCDEFGHI"
    result = discover(linear(" ".join(map("".join, itertools.pairwise(names))), rows=5000), trials=1)
    assert edges(result) == {f"{a} --- {b}" for a, b in itertools.pairwise(names)}
    assert [edge.direction for edge in result.edges] == pytest.approx([0.5] * 8, abs=0.03)
    assert "chains agree" in str(result)


def test_chains_that_differ_are_reported():
    counts = np.zeros((4, 3, 3))
    counts[:, 0, 1], counts[:3, 2, 1], counts[3, 1, 2] = [48, 52, 50, 50], 100, 100
    assert agreement_of(counts, np.full(4, 100)) == (4, 0.25, ((1, 2),))
    assert agreement_of(counts[:1], np.full(1, 100)) is None
