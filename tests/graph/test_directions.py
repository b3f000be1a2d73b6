"""Marks and the likeliest DAG, against every way of directing the lines."""

import itertools

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import dags, edges, mixed_graph, orientations
from tetradauto import Graph, InputError, compare
from tetradauto.graph.directions import likeliest_dag, with_agreeing_marks
from tetradauto.graph.equivalence import cpdag

SEEDS = st.integers(0, 10**6)


def named(matrix):
    return Graph.from_adjacency("ABCDEFG"[: len(matrix)], matrix)


def colliders(dag):
    apart = ~(dag | dag.T)
    triples = itertools.permutations(range(len(dag)), 3)
    return {(a, c, b) for a, c, b in triples if a < b and dag[a, c] and dag[b, c] and apart[a, b]}


def is_acyclic(arrows):
    return nx.is_directed_acyclic_graph(nx.DiGraph(arrows))


@pytest.mark.parametrize(
    ("given", "chance", "shown"),
    [
        ("A>B", 0.6, "A --> B"),
        ("A>B", 0.599, "A --- B"),
        ("A>B", 0.2, "A --- B"),
        ("A>B", 0.199, "B --> A"),
        ("A-B", 0.8, "A --- B"),
        ("A-B", 0.801, "A --> B"),
        ("A-B", 0.2, "A --- B"),
        ("A-B", 0.199, "B --> A"),
    ],
)
def test_a_mark_changes_only_where_it_disagrees(given, chance, shown):
    graph = with_agreeing_marks(mixed_graph(given), {("A", "B"): chance})
    assert edges(graph) == {shown} and (graph.kind == "cpdag" or "-->" in shown)


def test_the_least_sure_arrow_of_a_cycle_gives_way_unless_it_is_settled():
    graph, chances = mixed_graph("A>B B>C A-C"), {("A", "B"): 0.7, ("B", "C"): 0.75, ("C", "A"): 0.9}
    assert edges(with_agreeing_marks(graph, chances)) == {"A --- B", "B --> C", "C --> A"}
    assert edges(with_agreeing_marks(graph, chances, graph.edges[:1])) == {"A --> B", "B --- C", "C --> A"}


@given(dags(), SEEDS)
def test_any_figures_give_acyclic_arrows_and_a_dag_that_keeps_them(dag, seed):
    rng, graph = np.random.default_rng(seed), named(cpdag(dag))
    chances = {edge[:2]: rng.random() for edge in graph.edges}
    shown = with_agreeing_marks(graph, chances)
    pdag, one = shown.adjacency(), likeliest_dag(shown, chances)
    arrows, found = pdag & ~pdag.T, one.adjacency()
    assert is_acyclic(found) and (found >= arrows).all() and ((found | found.T) == (dag | dag.T)).all()
    for edge in shown.edges:
        chance = chances.get(edge[:2]) or 1 - chances[edge.target, edge.source]
        a, b = map(shown.nodes.index, edge[:2] if chance > 0.5 else edge.flipped()[:2])
        closes_a_cycle = nx.has_path(nx.DiGraph(arrows), b, a)
        assert chance >= 0.6 if edge.symbol == "-->" else 0.2 <= chance <= 0.8 or closes_a_cycle
    assert edges(likeliest_dag(shown.over(shown.nodes[::-1]), chances)) == edges(one)


@given(dags(6), SEEDS)
def test_even_lines_make_no_collider_that_can_be_avoided(dag, seed):
    rng = np.random.default_rng(seed)
    pdag = dag | (dag.T & (rng.random(dag.shape) < 0.6))
    chances = {edge[:2]: rng.uniform(0.41, 0.59) for edge in named(pdag).edges}
    own = colliders(pdag & ~pdag.T)
    avoidable = any(colliders(each) == own for each in orientations(pdag))
    assert (colliders(likeliest_dag(named(pdag), chances).adjacency()) == own) == avoidable


def test_a_ring_of_lines_gets_one_collider_and_the_chain_above_it_none():
    graph = mixed_graph("A-B A-C B>D B>E B>F B>G D-E E-F F-G G-D")
    assert len(colliders(likeliest_dag(graph).adjacency())) == 1


def test_the_surest_line_goes_first_and_the_tiers_hold_through_others():
    chances = {("A", "B"): 0.8, ("B", "C"): 0.7, ("C", "A"): 0.65}
    assert edges(likeliest_dag(mixed_graph("A-B B-C A-C"), chances)) == {"A --> B", "B --> C", "A --> C"}
    for chance in (0.55, 0.75):
        dag = likeliest_dag(mixed_graph("A-B B-C"), {("A", "B"): chance, ("B", "C"): chance}, [["C"], ["A"]])
        assert edges(dag) != {"A --> B", "B --> C"}
    assert edges(likeliest_dag(mixed_graph("A-B"), {("A", "B"): 0.55})) == {"A --> B"}


def test_a_cycle_or_a_pag_has_no_dag():
    with pytest.raises(InputError, match="cycle"):
        likeliest_dag(mixed_graph("A>B B>C C>A"))
    with pytest.raises(InputError, match="kind is pag"):
        likeliest_dag(Graph.of("AB", [], "pag"))


def test_lines_that_fit_no_class_cost_only_themselves_in_a_comparison():
    found, truth = mixed_graph("A>B B-C D>C E>F F>G"), mixed_graph("A>B C>B D>C F>E F>G")
    assert compare(found, found).metrics.shd == 0
    assert compare(found, truth).metrics.shd == compare(found.among("ABCD"), truth.among("ABCD")).metrics.shd
