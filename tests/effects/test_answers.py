import math
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from support import ROOT, chain, collider, command, linear, problem_of, saved, skeleton
from tetradauto import Edge, Graph, InputError, check, discover, effect, fit, simulate
from tetradauto.api.exchange import parse_graph
from tetradauto.diagnostics.model_check import check_model
from tetradauto.posterior.refinement import refine
from tetradauto.search.survey import survey


def graph(text):
    return parse_graph(text, "text")


def test_the_optimal_set_and_the_total_effect():
    frame = linear("IX CX XM PM MY CY", rows=20_000) * [1, 1, 1, 1, 10, 1]
    found = effect(graph("dag { I -> X <- C -> Y; X -> M -> Y; P -> M }"), "x", "Y", data=frame)
    assert (found.status, found.adjustment) == ("identified", ("C", "P"))
    assert found.low < 0.064 < found.high and found.high - found.low < 0.005


@pytest.mark.parametrize("binary_cause", [True, False])
def test_a_binary_outcome_gets_a_change_in_probability(binary_cause):
    rng = np.random.default_rng(0)
    c = rng.normal(size=20_000)
    x = c + rng.normal(size=len(c))
    x = (x > 0) * 1.0 if binary_cause else x
    frame = pd.DataFrame({"C": c, "X": x, "Y": np.where(rng.random(len(c)) < expit(x + c), "well", "ill")})
    truth = np.mean(expit(1 + c) - expit(c)) if binary_cause else np.mean(expit(x + c) * expit(-x - c))
    found = effect(graph("dag { C -> {X Y}; X -> Y }"), "X", "Y", data=frame)
    assert (
        found.low - 0.003 < truth < found.high + 0.003 and found.high - found.low < 0.04 and "Y is well" in str(found)
    )


def test_an_open_edge_gives_a_range_and_is_named():
    frame = chain(rows=5000)
    found = effect(discover(frame, trials=2), "B", "C", data=frame)
    assert (found.status, found.estimate, found.deciding_edges) == ("ambiguous", None, ("B --- C",))
    assert [each.estimate for each in found.possibilities] == pytest.approx(
        [0, 0.8], abs=0.04
    ) and found.low == 0 < 0.75 < found.high


def test_with_hidden_causes():
    frame = collider(rows=5000)
    result = fit(frame, "fci")
    assert effect(result, "C", "D", data=frame).estimate == pytest.approx(0.8, abs=0.04)
    assert effect(result, "D", "C", data=frame).estimate == 0
    assert "not identifiable" in str(effect(result, "A", "D", data=frame))


def test_a_run_finds_its_file_and_notices_a_change(tmp_path):
    discover(saved(collider(), tmp_path), trials=2, out=tmp_path / "run", na="A=99")
    assert "Estimate: 0." in command("effect", tmp_path / "run", "C", "D").stdout
    assert "agree" in command("check", tmp_path / "run").stdout
    saved(collider(seed=1), tmp_path)
    with pytest.raises(InputError, match="has changed"):
        effect(tmp_path / "run", "C", "D")


@pytest.mark.parametrize("kind", ["continuous", "discrete", "mixed"])
def test_the_model_check_holds_its_level(kind):
    draws = (simulate(data=kind, nodes=8, rows=500, categories=4, seed=seed) for seed in range(200))
    assert 0.01 < np.mean([bool(check(drawn.graph, drawn.data).violations) for drawn in draws]) < 0.11


def test_the_model_check_names_a_removed_edge():
    found = check(Graph.of("ABCD", [Edge("A", "C"), Edge("C", "D")]), collider())
    assert {*found.violations[0][:2]} == {"B", "C"} and "does NOT fit" in str(found)
    assert "does NOT fit" in str(discover(collider(), algorithms="boss penaltyDiscount=900", trials=1))


def test_the_worked_example(tmp_path):
    done = subprocess.run(
        [sys.executable, ROOT / "examples/worked_example.py"], cwd=tmp_path, capture_output=True, text=True
    )
    assert "id is a row number" in done.stdout and "Adjust for" in done.stdout and (tmp_path / "graph.png").exists()


def test_past_its_deadline_the_check_stops_and_the_edges_go_unweighed():
    frame = simulate(nodes=40, rows=300, seed=1).data
    problem = problem_of(frame)
    found = problem.graph(survey(problem, 0, math.inf).dag, "dag")
    late = refine(problem, [found], 0, 1, deadline=0)
    assert late.posterior is None and skeleton(late.graph) == skeleton(found)
    past = np.zeros(40, bool)
    assert check_model(found, problem.sample, past, 0).tests == 0 < check_model(found, problem.sample, past).tests
