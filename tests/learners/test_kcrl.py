import math

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import expm

from support import chain, collider, edges, linear, problem_of, skeleton
from tetradauto import InputError, Knowledge, fit
from tetradauto.graph.equivalence import is_valid
from tetradauto.knowledge.constraints import bind
from tetradauto.learners.kcrl.reward import Reward, cycles
from tetradauto.learners.kcrl.scores import Score
from tetradauto.learners.registry import ALGORITHMS


def paper_reward(frame, knowledge=None):
    problem = problem_of(frame)
    settings = ALGORITHMS["kcrl"].configure({"preset": "paper"}, problem.sample).settings
    return Reward(Score(problem, settings, math.inf), bind(knowledge or Knowledge(), tuple(frame)), settings)


@given(st.integers(0, 2**30))
def test_cycles_are_measured_as_published(seed):
    graph = (np.random.default_rng(seed).random((6, 6)) < 0.25) & ~np.eye(6, dtype=bool)
    assert cycles(graph[None], "exponential").sum() == pytest.approx(np.trace(expm(graph * 1.0)) - 6, abs=1e-7)
    assert cycles(graph[None], "polynomial").sum() == pytest.approx(
        np.trace(np.linalg.matrix_power(np.eye(6) + graph / 6, 6)) - 6, abs=1e-7
    )
    assert (cycles(graph[None], "exponential").sum() == 0) == nx.is_directed_acyclic_graph(nx.DiGraph(graph))


def test_a_long_cycle_is_not_lost_in_rounding():
    assert cycles(np.roll(np.eye(40, dtype=bool), 1, axis=1)[None], "exponential").sum() > 0


def test_the_papers_reward():
    frame = chain()
    x = (frame - frame.mean()).to_numpy()

    def fit_term(graph):
        left = [x[:, j] - x[:, row] @ np.linalg.lstsq(x[:, row], x[:, j])[0] for j, row in enumerate(graph)]
        return np.log(np.square(left).sum() / 500)

    graph = np.array([[0, 1, 0], [1, 0, 0], [0, 1, 0]], bool)
    low, high = fit_term(~np.eye(3, dtype=bool)), fit_term(np.zeros((3, 3), bool))
    score = 5 * (fit_term(graph) + 3 * np.log(500) / 1500 - low) / (high - low)
    reward = paper_reward(frame, Knowledge(required=[("A", "C")], forbidden=[("B", "C")]))
    reward.tighten(best_score=3)
    expected = score + 1 + 0.01 * (np.trace(expm(graph * 1.0)) - 3) + 0.2 * 2
    assert reward.total(reward.parts(graph[None]))[0] == pytest.approx(-expected)


@pytest.mark.parametrize(
    "settings",
    [
        {"decoder": "bilinear", "acyclicity": "polynomial"},
        {"decoder": "tensor", "score": "bic"},
        {"decoder": "transformer", "score": "bic", "regression": "quadratic"},
        {"score": "bic-equal-variances", "regression": "gaussian-process"},
        {"preset": "paper", "iterations": 40, "interval": 10},
    ],
    ids=str,
)
def test_each_of_the_papers_choices_finds_a_chain(settings):
    result = fit(chain(rows=300), "kcrl", patience=0, **settings)
    assert is_valid(result.graph) and skeleton(result) >= {"AB", "BC"}


def test_the_critic_lets_a_policy_learn():
    frame = linear("AB BC CD DE EF FG")
    found = fit(frame, "kcrl", familyCredit=False, entropy=0.001, patience=1)
    assert skeleton(found) >= {"AB", "BC", "CD", "DE", "EF", "FG"} and len(found.edges) <= 8


def test_pruning_ignores_units_and_keeps_required_edges():
    frame = collider(extra="E") * [1, 1e3, 1e-3, 1, 1]
    result = fit(frame, "kcrl", score="bic", patience=2, knowledge=Knowledge(required=[("A", "E")]))
    assert edges(result) == {"A --> C", "B --> C", "C --> D", "A --> E"} and not result.winner.reason


@pytest.mark.parametrize(("name", "settings"), [("kcrl", {"patience": 1}), ("order", {})])
def test_soft_knowledge_tips_a_weak_edge_but_not_a_strong_one(name, settings):
    def found(frame, chance):
        known = Knowledge(probable={("A", "B"): chance, ("B", "A"): chance})
        return skeleton(fit(frame, name, knowledge=known, **settings))

    weak = linear("AB", strength=0.1, extra="C", seed=2)
    assert (found(weak, 0.99), found(weak, 0.002)) == ({"AB"}, set())
    assert found(linear("AB", extra="C"), 0.002) == {"AB"}


def test_a_gpu_is_used_or_its_absence_explained():
    import torch

    if torch.cuda.is_available():
        assert skeleton(fit(chain(), "kcrl", patience=0, device="cuda")) == {"AB", "BC"}
    else:
        with pytest.raises(InputError, match="no GPU"):
            fit(chain(), "kcrl", device="cuda")
