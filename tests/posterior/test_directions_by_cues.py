"""Where the model fits the evidence decides, and where it does not the cues and the knowledge do."""

import itertools
import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from support import dags, edges, linear, problem_of
from tetradauto import Knowledge, discover, simulate
from tetradauto.diagnostics.misfit import misfit_of
from tetradauto.graph.ancestral import ancestors
from tetradauto.posterior.cued_orders import draw_positions, sample_by_cues
from tetradauto.posterior.cues import cues_of
from tetradauto.posterior.weights import trust_in
from tetradauto.search.survey import evidence_of, landscape_of


def trust(frame, dag):
    problem = problem_of(frame)
    evidence = evidence_of(problem, math.inf)
    return trust_in(misfit_of(evidence, dag, problem.constraints.forbidden, np.random.default_rng(0)), *frame.shape)


def trial(rows=900):
    """A balanced design, whose outcomes have a lumpy hidden cause. No family fits them."""
    rng = np.random.default_rng(0)
    arm, age, frail = np.arange(rows) % 3, rng.integers(30, 70, rows), rng.random(rows) < 0.3
    pain = np.where(frail, 3, 1) * (arm + 0.05 * age) + rng.exponential(0.4, rows)
    cost = (pain * rng.lognormal(0, 0.5, rows) - 3).clip(0)
    return pd.DataFrame({"arm": np.array(list("abc"))[arm], "age": age, "pain": pain, "cost": cost})


@pytest.mark.parametrize("kind", ["continuous", "mixed", "discrete"])
def test_a_true_model_is_trusted_however_its_numbers_are_rounded(kind):
    drawn = simulate(data=kind, categories=3, seed=3)
    assert [trust(frame, drawn.graph.adjacency()) for frame in (drawn.data, drawn.data.round(1))] == [1, 1]


def test_where_the_model_fits_the_evidence_overrules_the_cues():
    rng, frame = np.random.default_rng(0), linear("AC BC CD", rows=1500, noise="skewed")
    frame["E"] = np.where(rng.random(1500) < expit(2 * (frame.D - frame.D.median())), "yes", "no")
    result = discover(frame, trials=1)
    assert edges(result) == {"A --> C", "B --> C", "C --> D", "D --> E"}
    assert min(edge.direction for edge in result.edges) > 0.95 and "noise" not in {note.kind for note in result.notes}


def test_where_it_does_not_a_design_comes_first_and_nothing_is_certain():
    result = discover(trial(), trials=1)
    assert {"arm --> pain", "age --> pain"} <= edges(result) and "noise" in {note.kind for note in result.notes}
    assert all(edge.direction < 1 for edge in result.edges)


@pytest.mark.parametrize(
    "known", [Knowledge(tiers=[["cost"], ["pain"], ["arm"]]), Knowledge(before=[("cost", "pain"), ("pain", "arm")])]
)
def test_knowledge_overrules_the_cues(known):
    result = discover(trial(), knowledge=known, trials=1)
    sure = {(edge.source, edge.target) for edge in result.edges if edge.direction == 1}
    assert {("cost", "pain"), ("pain", "arm")} <= sure
    assert not any(edge[:2] == ("arm", "pain") for graph in result.posterior.graphs() for edge in graph.edges)


@given(dags(), st.integers(0, 99))
def test_orders_obey_what_is_known(dag, seed):
    rng, first = np.random.default_rng(seed), ancestors(dag) & ~np.eye(len(dag), dtype=bool)
    places = draw_positions(3 * rng.normal(size=len(dag)), first, 20, rng)
    assert (places[:, :, None] < places[:, None])[:, first].all()


def test_presence_is_that_of_a_sum_over_orders_and_parent_sets():
    problem = problem_of(linear("AC BC", rows=60, strength=0.35))
    landscape, early = landscape_of(problem, math.inf), np.array([1.0, 0.0, -0.5])
    exact = np.zeros((3, 3))
    for order in itertools.permutations(range(3)):
        chance = np.prod([np.exp(early[order[k]]) / np.exp(early[list(order[k:])]).sum() for k in range(3)])
        for place, child in enumerate(order):
            sets = [list(each) for k in range(3) for each in itertools.combinations(order[:place], k)]
            weights = np.exp([landscape.evidence.local(child, parents) for parents in sets])
            for parents, weight in zip(sets, weights / weights.sum(), strict=True):
                exact[parents, child] += chance * weight
    arrows = sample_by_cues(landscape, early, np.zeros((3, 3)), 3000, np.random.default_rng(0), math.inf).arrows
    np.testing.assert_allclose(arrows + arrows.T, exact + exact.T, atol=0.03)
    assert arrows[0, 2] / (arrows[0, 2] + arrows[2, 0]) == pytest.approx(expit(1.5), abs=0.02)


def test_cues_follow_neither_units_nor_the_order_of_columns():
    def cues(frame, arrows):
        sample = problem_of(frame).sample
        return cues_of(sample, sample, arrows, math.inf)

    frame, arrows = trial(), np.eye(4, k=1) * 0.8
    other = frame.assign(pain=1000 * frame.pain + 7).iloc[:, ::-1]
    np.testing.assert_allclose(cues(frame, arrows), cues(other, arrows[::-1, ::-1])[::-1], atol=1e-4)
