"""Ways in which Tetrad, called naively, gives a wrong graph or none. docs/tetrad.md lists them."""

import itertools

import numpy as np
import pandas as pd
import pytest

import tetradauto
from support import HUNG, chain, collider, discrete_collider, edges, linear, problem_of, skeleton
from tetradauto import Knowledge, SearchError, fit
from tetradauto.data.sample import Sample
from tetradauto.graph.equivalence import is_valid
from tetradauto.knowledge.constraints import Constraints
from tetradauto.learners.registry import ALGORITHMS
from tetradauto.search.problem import Problem
from tetradauto.tuning.fitting import FitJob
from tetradauto.tuning.space import default_space
from tetradauto.workers.job import Timing
from tetradauto.workers.pool import LocalPool

PC_FAMILY = ["pc", "pc-stable", "cpc", "cpc-stable", "pc-max"]


def unscreened(values, name):
    """A fit on values that the table's own checks would never let through."""
    sample = Sample(np.ascontiguousarray(values), ("continuous",) * len(values))
    with LocalPool(1) as pool:
        pool.load(Problem(sample, Constraints.none(len(values))))
        return pool.run(FitJob.of(ALGORITHMS[name].configure({}, sample), 0), Timing(limit=3))


@pytest.mark.parametrize("name", ["boss", "grasp", "fges"])
@pytest.mark.parametrize("score", ["sem-bic", "dg-bic"])
def test_class_defaults_neither_fill_the_graph_nor_cap_a_hub(name, score):
    hub = " ".join(f"A{child}" for child in "BCDEFGHIJKLM")
    assert skeleton(fit(linear(hub), name, score=score)) == set(hub.split())


def test_boss_finishes_with_any_required_edge():
    frame = linear("AB BC CD", rows=100, extra="E")
    for a, b in itertools.permutations(frame, 2):
        assert f"{a} --> {b}" in edges(fit(frame, "boss", knowledge=Knowledge(required=[(a, b)]), trial_limit=HUNG))


@pytest.mark.parametrize("name", PC_FAMILY)
def test_a_dropped_required_edge_is_put_back_on_the_record(name):
    result = fit(chain(extra="D"), name, knowledge=Knowledge(required=[("A", "D")]))
    assert "A --> D" in edges(result) and "added 1 required edge" in result.notes[0]


def test_illegal_outputs_are_repaired_on_the_record():
    results = [fit(tetradauto.simulate(degree=5, rows=300, seed=seed).data, "cpc") for seed in range(12)]
    assert all(is_valid(result.graph) for result in results)
    assert any("stood for no DAG" in result.winner.reason for result in results)


@pytest.mark.parametrize(("name", "discrete"), [("boss", False), ("fges", False), ("boss", True), ("pc", True)])
def test_blanks_make_no_false_edges(name, discrete):
    frame, rng = discrete_collider() if discrete else collider(rows=1500), np.random.default_rng(5)
    frame["E"] = pd.Series(rng.choice(["u", "v"], 1500) if discrete else rng.normal(size=1500)).mask(
        rng.random(1500) < 0.1
    )
    assert skeleton(fit(frame, name)) == {"AC", "BC", "CD"}


def test_the_bridge_refuses_blanks():
    values = chain().to_numpy().T.copy()
    values[0, 0] = np.nan
    assert "has blanks" in unscreened(values, "dagma").reason


@pytest.mark.parametrize("name", PC_FAMILY)
def test_a_test_that_throws_fails_the_fit_and_screening_prevents_it(name):
    frame = linear("AB BC CD DE").eval("F = A + C")
    assert unscreened(frame.to_numpy().T, name).status == "failed"
    assert skeleton(fit(frame, name)) == {"AB", "BC", "CD", "DE"}


@pytest.mark.parametrize("test", ["chi-square", "g-square"])
def test_sparse_strata_are_no_evidence_of_independence(test):
    rng = np.random.default_rng(0)
    c = rng.integers(10, size=300)
    a = (c + rng.integers(5, size=300)) % 10
    frame = pd.DataFrame({"A": a, "B": np.where(np.arange(300) < 10, 0, a), "C": c}).map("c{}".format)
    result = fit(frame, "pc", test=test)
    assert "AB" in skeleton(result) and "too few rows" in result.winner.reason


def test_g_square_uses_its_alpha():
    frame = tetradauto.simulate(data="discrete", categories=3, degree=0, nodes=8).data
    assert (
        len(fit(frame, "pc", test="g-square", alpha=0.5).edges)
        > len(fit(frame, "pc", test="g-square", alpha=1e-4).edges)
        == 0
    )


def test_the_degenerate_gaussian_test_holds_its_level():
    frame = tetradauto.simulate(data="mixed", categories=4, degree=0, nodes=50).data
    assert 0.025 < len(fit(frame, "pc", test="dg-lr", alpha=0.05, depth=0).edges) / 1225 < 0.075


def test_cci_sees_the_independence_in_a_chain():
    assert skeleton(fit(chain(rows=300), "pc", test="cci")) == {"AB", "BC"}


def test_ica_lingam_keeps_negative_effects_and_neither_lingam_is_a_default():
    assert edges(fit(collider(rows=3000, strength=-0.8, noise="skewed"), "ica-lingam")) == {
        "A --> C",
        "B --> C",
        "C --> D",
    }
    defaults = {algorithm.name for algorithm in default_space(problem_of(chain()).sample, 1e6).algorithms}
    assert "boss" in defaults and not defaults & {"direct-lingam", "ica-lingam"}
    assert "misses most arrows" in fit(chain(), "direct-lingam").notes[-1]


def test_a_fit_can_neither_end_nor_block_the_caller():
    with pytest.raises(SearchError, match="more rows than columns"):
        fit(tetradauto.simulate(nodes=15, rows=12).data, "ica-lingam")
    with pytest.raises(SearchError, match="ran past its limit"):
        fit(tetradauto.simulate(nodes=100).data, "dagma", trial_limit=0.3)
    assert skeleton(fit(chain(), "boss")) == {"AB", "BC"}


@pytest.mark.parametrize("name", ["pc-stable", "cpc-stable", "pc-max", "grasp"])
def test_searches_that_race_still_repeat(name):
    for seed in range(8):
        frame = tetradauto.simulate(degree=4, rows=200, seed=seed).data
        assert len({fit(frame, name).graph for _ in range(3)}) == 1
