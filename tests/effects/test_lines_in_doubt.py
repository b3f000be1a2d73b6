"""Graphs whose lines fit no equivalence class, through everything that takes a graph."""

import itertools
import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tetradauto
from support import chain, collider, command, dags, edges, linear, mixed_graph, orientations
from tetradauto import Knowledge, TetradSearch, check, compare, discover, draw, effect, export, fit, load_run
from tetradauto.api.exchange import TEXT_FORMATS, parse_graph, read_graph
from tetradauto.effects.adjustment import in_doubt, optimal_adjustment
from tetradauto.posterior.model import Posterior
from tetradauto.runs import pipeline
from tetradauto.runs.assembly import assemble

SHAPES = ["A>B B-C C>D", "A>B B-C D>C", "A-B B-C C-D A-D"]


def discovered(monkeypatch, frame, text, chances, **options):
    """A run of `discover` whose search is made to end with this graph and these probabilities of arrows."""

    def with_that_finding(run, found, *rest):
        names = run.study.names
        arrows = np.array([[chances.get(a + b, 1 - chances.get(b + a, 1)) for b in names] for a in names])
        graph = replace(mixed_graph(text).over(names).renamed(found.graph.nodes), kind="cpdag")
        posterior = Posterior.of_dags(graph.nodes, arrows, [], 600, None)
        return assemble(run, replace(found, graph=graph, posterior=posterior), *rest)

    monkeypatch.setattr(pipeline, "assemble", with_that_finding)
    return discover(frame, trials=1, workers=1, **options)


@given(dags(6), st.integers(0, 10**6))
def test_the_true_effect_of_every_orientation_is_among_the_possibilities(dag, seed):
    rng, size = np.random.default_rng(seed), len(dag)
    pdag = dag | (dag.T & (rng.random(dag.shape) < 0.4))
    found = {pair: in_doubt(pdag, *pair) for pair in itertools.permutations(range(size), 2)}
    for each in itertools.islice(orientations(pdag), 40):
        totals = np.linalg.inv(np.eye(size) - each * rng.uniform(0.5, 1, dag.shape))
        covariance = totals.T @ totals
        for (x, y), (adjustments, deciding) in found.items():
            slopes = [
                0 if z is None else np.linalg.solve(covariance[np.ix_([x, *z], [x, *z])], covariance[[x, *z], y])[0]
                for z in adjustments
            ]
            assert np.isclose(slopes, totals[x, y]).any()
            assert bool(deciding) == (len(adjustments) > 1) and all(pdag[a, b] and pdag[b, a] for a, b in deciding)
    assert all(in_doubt(dag, *pair).adjustments == [optimal_adjustment(dag, *pair)] for pair in found)


@pytest.mark.parametrize(("cause", "truth"), [("B", 0.8), ("A", 0.64)])
def test_a_line_is_open_although_one_way_would_make_a_collider(cause, truth):
    found = effect(mixed_graph("A>B B-C"), cause, "C", data=chain(rows=5000))
    assert (found.status, found.deciding_edges) == ("ambiguous", ("B --- C",))
    assert [each.estimate for each in found.possibilities] == pytest.approx([0, truth], abs=0.05)


def test_a_line_that_is_beside_the_question_leaves_it_settled():
    found = effect(mixed_graph("A>B B-C D>C"), "A", "B", data=linear("AB BC DC", rows=5000))
    assert found.status == "identified" and found.low < 0.8 < found.high


@pytest.mark.parametrize("text", SHAPES)
def test_everything_takes_such_a_run(monkeypatch, tmp_path, text):
    frame, graph = linear("AB BC DC"), mixed_graph(text)
    chances = {a + b: 0.9 if mark == ">" else 0.5 for a, mark, b in text.split()}
    result = discovered(monkeypatch, frame, text, chances, out=tmp_path)
    assert result.graph == graph and result.check.tests and check(result, frame).tests == result.check.tests
    for again in (load_run(tmp_path), pickle.loads(pickle.dumps(result))):
        assert again == result and again.dag == result.dag and again.edge_table().equals(result.edge_table())
    for file in (tmp_path / "edges.csv", tmp_path / "graph.txt"):
        assert compare(file, result).metrics.shd == 0 and check(file, frame).tests and edges(read_graph(file))
    for name in TEXT_FORMATS:
        assert parse_graph(export(result, name), name).over(graph.nodes) == graph
        assert parse_graph(export(result, name, dag=True), name).over(graph.nodes) == result.dag
    assert all(read_graph(export(result, name)) == graph for name in ("networkx", "causal-learn"))
    assert "<svg" in draw(result) and effect(result, "B", "C", data=frame).status == "ambiguous"


def test_what_needs_a_dag_takes_the_likeliest(monkeypatch, tmp_path):
    frame = linear("AB CB")
    for chance, last, fits in ((0.3, "C --> B", True), (0.45, "B --> C", False)):
        result = discovered(monkeypatch, frame, "A>B B-C", {"AB": 0.9, "BC": chance}, out=tmp_path, overwrite=True)
        assert edges(result.dag) == {"A --> B", last} and ("B ~ A + C" in export(result, "lavaan")) == fits
        assert (not result.check.violations) == (not check(result, frame).violations) == fits
        assert last in command("export", tmp_path, "--format", "tetrad", "--dag").stdout
        search = TetradSearch(frame)
        search.result = result
        search.use_fisher_z()
        assert last in search.get_dag_string() and "B --- C" in search.get_string()
        assert (search.markov_check(result, condition_set_type="LOCAL_MARKOV").frac_dep_ind == 0) == fits


def test_every_output_shows_the_marks_that_agree(monkeypatch, tmp_path):
    chances, shown = {"AB": 0.55, "BC": 0.1, "CD": 0.85}, {"A --- B", "C --> B", "C --> D"}
    result = discovered(monkeypatch, linear("AB BC CD"), "A>B B>C C-D", chances, out=tmp_path)
    assert (
        edges(result) == edges(read_graph(tmp_path / "edges.csv")) == edges(read_graph(tmp_path / "graph.txt")) == shown
    )
    assert [edge.direction for edge in result.edges] == [0.55, 0.9, 0.85] and "C  -->  B" in str(result)
    assert edges(tetradauto.CausalDiscovery(trials=1).fit(linear("AB BC CD")).graph_) == shown


def test_a_cycle_of_sure_directions_is_broken_and_named(monkeypatch):
    result = discovered(monkeypatch, chain(), "A-B B-C A-C", {"AB": 0.9, "BC": 0.95, "CA": 0.85})
    assert edges(result) == {"A --> B", "B --> C", "A --- C"} and "close a cycle: A --- C" in result.notes[-1]
    assert result.edges[1][:5] == ("A", "C", "---", 1, 0.2) and ("A", "C", 1, 0.2) in result.probabilities


def test_the_knowledge_directs_an_edge_that_no_draw_had(monkeypatch):
    result = discovered(monkeypatch, chain(), "A>B B>C", {"BC": 1}, knowledge=Knowledge(tiers=[["A"], ["B"]]))
    assert result.edges[0] == ("A", "B", "-->", 0, 1, False)


def test_a_bootstrap_of_dags_that_disagree_gives_lines_and_a_pag_is_left_alone():
    frame = tetradauto.simulate(nodes=8, rows=150, seed=1).data
    result = fit(frame, "direct-lingam", bootstrap=12, workers=1)
    assert result.graph.kind == "cpdag" and result.resamples[0].kind == "dag"
    assert all(e.direction >= 0.6 if e.edge == "-->" else 0.2 <= e.direction <= 0.8 for e in result.edges)
    pag = fit(collider(), "fci", bootstrap=3, workers=1)
    assert pag.dag is None and "A o-> C" in edges(pag)


@pytest.mark.parametrize("chance", [0.55, 0.7, 0.9])
def test_no_path_leads_against_before(monkeypatch, tmp_path, chance):
    known = Knowledge(before=[("C", "A")])
    result = discovered(monkeypatch, chain(), "A-B B-C", {"AB": chance, "BC": chance}, knowledge=known, out=tmp_path)
    assert {"A --> B", "B --> C"} not in (edges(result), edges(result.dag)) and load_run(tmp_path).dag == result.dag
    assert load_run(tmp_path).before == (("C", "A"),)
