import numpy as np
import pandas as pd
import pytest
from scipy import optimize

from support import chain, collider, discrete_collider, edges, linear, skeleton, table_of
from tetradauto import Edge, Graph, InputError, Knowledge, discover, fit, load_run, simulate
from tetradauto.graph.equivalence import is_valid
from tetradauto.knowledge.constraints import Constraints
from tetradauto.learners.registry import ALGORITHMS
from tetradauto.posterior.bootstrap import tally
from tetradauto.tuning.losses.mag_bic import log_determinant

FOR_PAGS = [name for name, record in ALGORITHMS.items() if record.output == "pag" and record.rows == "cases"]


def test_a_hidden_cause_is_found_and_explained():
    result = discover(linear("AB UB UC DC", rows=2000).drop(columns="U"), latent=True, trials=4)
    assert edges(result) == {"A o-> B", "B <-> C", "D o-> C"} and "share a hidden cause" in str(result)


def test_categories_are_tuned_by_oct():
    result = discover(discrete_collider(), latent=True, trials=2)
    assert dict(result.options)["loss"] == "oct" and edges(result) == {"A o-> C", "B o-> C", "C --> D"}


@pytest.mark.parametrize("name", FOR_PAGS)
def test_knowledge_in_a_pag(name):
    assert ("A", "D", "-->", None, None, True) in fit(
        chain(extra="D"), name, knowledge=Knowledge(required=[("A", "D")])
    ).edges
    confounded = linear("UA UB").drop(columns="U")
    assert edges(fit(confounded, name, knowledge=Knowledge(tiers=["A", "B"]))) == {"A o-> B"}


def test_pags_and_dags_do_not_compete():
    for options in (
        {"algorithms": "fci"},
        {"algorithms": "boss", "latent": True},
        {"loss": "evidence", "latent": True},
    ):
        with pytest.raises(InputError, match="latent"):
            discover(chain(), **options)


def test_the_mag_likelihood_is_the_maximum():
    covariance = linear("AB UB UC DC AC").drop(columns="U").corr().to_numpy()
    arrows, confounded = np.zeros((2, 4, 4), bool)
    arrows[[0, 3], [1, 2]] = confounded[[1, 2], [2, 1]] = True

    def deviance(x):
        b, omega = np.eye(4), np.diag(np.exp(x[3:]))
        b[[1, 2], [0, 3]], omega[confounded] = -x[:2], np.tanh(x[2]) * np.exp(x[4:6].mean())
        return np.linalg.slogdet(omega)[1] + np.trace(np.linalg.solve(omega, b @ covariance @ b.T)) - 4

    assert log_determinant(covariance, arrows, confounded) == pytest.approx(
        optimize.minimize(deviance, np.zeros(7)).fun, abs=1e-6
    )


def test_lags_follow_time():
    drawn = simulate(nodes=5, lags=2, weakest=0.6, rows=2000)
    result = discover(drawn.data, lags=2, trials=3)
    assert skeleton(result) == skeleton(drawn.graph) and not any(":" in edge.target for edge in result.edges)


def test_no_row_looks_back_into_another_subject_and_blocks_stay_whole():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"who": ["a", "b"] * 50, "x": np.arange(100) // 2 + [0.5, 1000.5] * 50, "y": rng.normal(size=100)}
    )
    sample = table_of(frame, lags=2, subject="who").sample
    assert sample.rows == 96 and (sample.values[0] - sample.values[4] == 2).all()
    rows = sample.resample(rng, with_replacement=False)
    assert sorted(rows) == list(range(96)) and 5 < (np.diff(rows) != 1).sum() < 96 / sample.block_length


def test_a_bootstrap_is_seeded_and_saved(tmp_path):
    frame = collider(rows=60)
    first, again = (fit(frame, "boss", bootstrap=12, workers=count, out=tmp_path, overwrite=True) for count in (1, 2))
    assert (
        first.frequencies
        == again.frequencies
        == load_run(tmp_path).frequencies
        != fit(frame, "boss", bootstrap=12, seed=1).frequencies
    )
    table = pd.read_csv(tmp_path / "bootstrap.csv")
    assert (
        list(table) == ["from", "to", "edge", "frequency"] and 0 < table.frequency.min() < 0.5 < table.frequency.max()
    )


def test_votes_for_a_cycle_give_a_valid_graph_and_keep_their_counts():
    votes = [
        Graph.of("ABC", map(Edge, *zip(*pairs.split(), strict=True), strict=True))
        for pairs in ("AB BC", "BC CA", "CA AB")
    ]
    estimate = tally(votes, Constraints.none(3), "highest")
    assert is_valid(estimate.graph) and estimate.repairs
    assert set(estimate.frequencies) == {(a, "-->", (a + 1) % 3, 2 / 3) for a in range(3)}
