import math

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from scipy import stats
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.metrics import mutual_info_score

import faulty_learner
from support import HUNG, chain, collider, dags, discrete_collider, mixed_collider, problem_of, skeleton
from tetradauto import Graph, discover, fit, simulate
from tetradauto.learners.records import Algorithm
from tetradauto.learners.registry import ALGORITHMS
from tetradauto.tuning.losses import information, stars
from tetradauto.tuning.losses.forest import forest_predictions
from tetradauto.tuning.losses.oct import markov_boundaries
from tetradauto.tuning.presets import PRESETS
from tetradauto.tuning.proposer import Proposer
from tetradauto.tuning.space import default_space, preset_space


@pytest.mark.parametrize("classes", [0, 4])
def test_the_forest_agrees_with_scikit_learns(classes):
    rng = np.random.default_rng(0)
    x = np.vstack([rng.normal(size=(3, 1200)), rng.integers(4, size=1200)])
    y = np.sin(2 * x[0]) + x[1] * (x[3] > 1) + 0.3 * rng.normal(size=1200)
    y = np.digitize(y, [-0.8, 0, 0.8]) if classes else y
    ours = forest_predictions(x[:, :900], y[:900], classes, x[:, 900:], 0)
    forest = RandomForestClassifier if classes else RandomForestRegressor
    theirs, again = (forest(random_state=seed).fit(x[:, :900].T, y[:900]).predict(x[:, 900:].T) for seed in (0, 1))
    assert np.mean((ours - theirs) ** 2) < 1.5 * np.mean((again - theirs) ** 2)


@given(dags())
def test_markov_boundaries_are_neighbours_in_the_moral_graph(dag):
    moral = nx.moral_graph(nx.DiGraph(dag))
    assert markov_boundaries(Graph.from_adjacency("ABCDEFG"[: len(dag)], dag)) == [
        tuple(sorted(moral[j])) for j in range(len(dag))
    ]


def test_information_matches_its_definitions():
    rng = np.random.default_rng(0)
    x, codes = rng.normal(size=(2, 300)).cumsum(axis=0), rng.integers(2, size=(2, 300)).cumsum(axis=0)
    expected = (-0.5 * np.log(1 - np.corrcoef(x)[0, 1] ** 2) + mutual_info_score(*codes)) / 2
    assert information.mean_information(
        np.array([x[0], codes[0]]), np.array([x[1], codes[1]]), [0, 3]
    ) == pytest.approx(expected)


def test_the_permutation_test_is_uniform_for_equal_predictors_and_catches_a_worse_one():
    rng = np.random.default_rng(0)
    truth = np.array([rng.normal(size=200), rng.integers(3, size=200)])

    def guess(noise):
        return np.array([truth[0] + noise * rng.normal(size=200), np.where(rng.random(200) < noise / 3, 0, truth[1])])

    assert (
        stats.kstest([information.p_value(truth, guess(1), guess(1), [0, 3], rng) for _ in range(60)], "uniform").pvalue
        > 0.01
    )
    best = guess(1)
    candidates = [
        information.Predictions(0, size, values)
        for size, values in ((3, best), (1, guess(2.5)), (2, best + np.array([[1e-3], [0]])))
    ]
    assert information.corrected_choice(candidates, 0, truth, [0, 3], 0, math.inf) == 2


def test_stars_is_monotonised_before_its_threshold():
    found = [(20, 0.03), (2, 0.01), (12, 0.09), (8, 0.04), (5, 0.02)]
    assert stars.corrected_choice([stars.Stability(0, *each) for each in found]) == 3
    assert stars.loss(np.array([1, 0.5, 0, 0.9])) == pytest.approx((0.5 + 0.18) / 4)


def test_stars_takes_the_sparsest_when_none_is_stable_enough():
    found = [(20, 0.06), (4, 0.2), (12, 0.09)]
    assert stars.corrected_choice([stars.Stability(0, *each) for each in found]) == 1


def test_stars_is_the_instability_of_real_fits():
    frame = simulate(nodes=6, rows=100, weakest=0.1).data
    result = discover(frame, loss="stars", algorithms="boss", trials=1)
    rng, ordered = np.random.default_rng(0), frame[list(result.variable_order)]
    shares = np.mean(
        [fit(ordered.iloc[rng.permutation(100)[:50]], "boss").graph.marks() > 0 for _ in range(20)], axis=0
    )
    assert result.winner.loss == pytest.approx((2 * shares * (1 - shares)).sum() / 30)


@pytest.mark.parametrize("preset", ["autocd", "autocd+", "stars"])
def test_an_empty_graph_does_not_win_by_being_stable(monkeypatch, preset):
    faulty_learner.register(monkeypatch, "empty")
    result = discover(chain(rows=200), preset=preset, algorithms="empty,pc test=fisher-z alpha=0.4", trials=5)
    assert "empty" in {trial.algorithm for trial in result.trials} and skeleton(result) >= {"AB", "BC"}


@pytest.mark.parametrize(
    ("preset", "frame", "loss"),
    [
        ("autocd", collider(), "stars"),
        ("autocd+", discrete_collider(), "oct"),
        ("autocd-pc", mixed_collider(400), "oct"),
        ("autocd-pc+", collider(), "stars"),
        ("stars", discrete_collider(), "stars"),
        ("oct", collider(), "oct"),
    ],
)
def test_presets(preset, frame, loss):
    result = discover(frame, preset=preset, algorithms="boss,fges", trials=10)
    assert dict(result.options)["loss"] == loss and not dict(result.options)["standardised"] and not result.refined
    assert (result.trials[0].algorithm == "pc") == ("-pc" in preset)
    assert result.trials[-1].origin == ("random" if preset == loss else "smac")
    assert skeleton(result) >= {"AC", "BC", "CD"}


def test_the_papers_space():
    proposer = Proposer(preset_space(PRESETS["autocd"], (), problem_of(chain()).sample), 0, random=True)
    drawn = [proposer.ask(set())[0] for _ in range(400)]
    assert len({each.algorithm for each in drawn}) == 11
    for name, low, high in (
        ("penaltyDiscount", 0, 2),
        ("alpha", 0.01, 0.05),
        ("num_iter", 500, 2000),
        ("numStarts", 1, 10),
    ):
        values = [each.settings[name] for each in drawn if name in each.settings]
        assert low <= min(values) < low + (high - low) / 5 and high - (high - low) / 5 < max(values) <= high


@pytest.mark.parametrize("loss", ["stars", "oct"])
def test_a_hopeless_configuration_is_dropped_early(loss):
    hopeless = "fges penaltyDiscount=500"
    result = discover(
        collider(), loss=loss, algorithms=hopeless, also=[f"boss penaltyDiscount={k}" for k in range(1, 7)], trials=8
    )
    assert result.trials[-1].status == "dropped" and result.winner.algorithm == "boss"


def test_smac_proposes_trials_from_every_back_end():
    frame = collider(rows=200)
    usual = [each.name for each in default_space(problem_of(frame).sample, 25).algorithms]
    result = discover(frame, algorithms=usual, trials=70, trial_limit=HUNG)
    finished = {trial.algorithm for trial in result.trials if trial.status == "ok" and trial.origin == "smac"}
    assert {ALGORITHMS[name].backend for name in finished} >= {"tetrad", "gcastle"} and "kcrl" in finished
    assert "gcastle-direct-lingam" in {trial.algorithm for trial in result.trials if trial.origin == "start"}


def test_without_the_extra_a_search_says_what_it_left_out(monkeypatch):
    monkeypatch.setattr(Algorithm, "installed", property(lambda algorithm: not algorithm.needs))
    assert "'neural' is not installed: gcastle-direct-lingam" in discover(chain(), trials=2).notes[0]
