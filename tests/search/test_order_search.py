import itertools
import math

import numpy as np
import pandas as pd
import pytest

import tetradauto
from support import edges, problem_of
from tetradauto.evidence.families.registry import linear_gaussian
from tetradauto.evidence.model import Evidence
from tetradauto.evidence.prior import Prior
from tetradauto.graph.equivalence import cpdag
from tetradauto.search.extension import best_extension
from tetradauto.search.joint import find_joint_sets
from tetradauto.search.landscape import Landscape
from tetradauto.search.order_search import OrderSearch


def subsets(items):
    return itertools.chain.from_iterable(itertools.combinations(items, size) for size in range(len(items) + 1))


def optimum(local, size):
    """Dynamic programming over all DAGs."""
    scores = {(v, group): local(v, group) for v in range(size) for group in subsets([u for u in range(size) if u != v])}
    best = {(): 0}
    for group in list(subsets(range(size)))[1:]:
        rests = [(v, tuple(u for u in group if u != v)) for v in group]
        best[group] = max(best[rest] + max(scores[v, parents] for parents in subsets(rest)) for v, rest in rests)
    return best[tuple(range(size))]


def setting(prior, **options):
    problem = problem_of(tetradauto.simulate(**options).data)
    return Evidence(problem.sample, prior, problem.constraints.probable), problem.constraints


@pytest.mark.parametrize("seed", range(4))
def test_it_reaches_the_exact_bic_optimum(seed):
    evidence, free = setting(linear_gaussian(), nodes=7, degree=4, seed=seed)
    x = evidence.sample.values.T

    def bic(child, parents):
        left = x[:, child] - x[:, parents] @ np.linalg.lstsq(x[:, parents], x[:, child])[0]
        return -500 * np.log(left.var()) - len(parents) * np.log(1000)

    search = OrderSearch(Landscape(evidence, free, 2), np.arange(7), np.random.default_rng(0), math.inf)
    search.improve(100)
    assert search.score == pytest.approx(optimum(bic, 7))


@pytest.mark.parametrize("kind", ["continuous", "discrete", "mixed"])
def test_it_reaches_the_exact_evidence_optimum(kind):
    evidence, free = setting(Prior(), nodes=7, degree=3, data=kind, categories=6)
    landscape = Landscape(evidence, free)
    landscape.use_joint_sets(find_joint_sets(landscape, 500, math.inf))
    search = OrderSearch(landscape, np.arange(7), np.random.default_rng(0), math.inf)
    search.improve(100)
    assert evidence.of(search.dag()) == pytest.approx(optimum(evidence.local, 7))


def test_a_class_is_scored_by_its_best_member():
    evidence, _ = setting(Prior(), nodes=5, degree=4, noise="skewed")
    members = [np.less.outer(order, order) for order in itertools.permutations(range(5))]
    found = best_extension(evidence, cpdag(members[0]))
    assert evidence.of(found) == pytest.approx(max(evidence.of(dag) for dag in members))


def test_parents_that_matter_only_together_are_found():
    rng = np.random.default_rng(0)
    a, b, d = rng.integers(3, size=(3, 1000))
    frame = pd.DataFrame(
        {"A": a, "B": b, "C": np.where(rng.random(1000) < 0.8, (a + b) % 3, rng.integers(4, size=1000)), "D": d}
    )
    found = edges(tetradauto.fit(frame.map("c{}".format), "order"))
    assert len(found) == 2 and "D" not in "".join(found)


def test_more_than_64_variables():
    drawn = tetradauto.simulate(nodes=130, weakest=0.5, rows=2000)
    assert tetradauto.compare(tetradauto.fit(drawn.data, "order", patience=1), drawn.graph).metrics.normalised_shd < 0.1
