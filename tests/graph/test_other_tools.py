"""Graphs as other tools write them. The testthat suite has lavaan, dagitty and igraph themselves as judges."""

import os
import subprocess
import sys

import networkx
import pygraphviz
import pytest

from support import edges, linear
from tetradauto import Edge, Graph, InputError, check, effect, export, read_graph
from tetradauto.api.exchange import TEXT_FORMATS, parse_graph


def diagram(text):
    return parse_graph(text, "The diagram")


@pytest.mark.parametrize(
    ("text", "kind", "found", "latent"),
    [
        ("dag { X -> Y  Z -> Y  X <-> Z }", "admg", {"X --> Y", "Z --> Y", "X <-> Z"}, ()),
        ("mag { X -> Y  Z -> Y }", "mag", {"X --> Y", "Z --> Y"}, ()),
        ("dag study { U [latent] X <- U -> Y }", "dag", {"U --> X", "U --> Y"}, ("U",)),
        ('dag { graph [bb="0,0,1,1"] X -> Y  X <-> Y }', "admg", {"X --> Y", "X <-> Y"}, ()),
    ],
)
def test_a_diagram_keeps_its_meaning_in_and_out(text, kind, found, latent):
    graph = diagram(text)
    assert (graph.kind, edges(graph), graph.latent) == (kind, found, latent) and "graph" not in graph.nodes
    for format in ("tetrad", "dot", "graphml", "json", "dagitty", "lavaan"):
        assert diagram(export(graph, format)).over(graph.nodes) == graph, format
    assert read_graph(export(graph, "networkx")).over(graph.nodes) == graph


def test_a_format_that_would_lose_the_meaning_is_refused():
    graph = diagram("dag { U [latent] X <- U -> Y  X -> Y  X <-> Y }")
    for format in TEXT_FORMATS:
        if format.startswith("pcalg"):
            with pytest.raises(InputError):
                export(graph, format)


def test_adjustment_follows_the_kind_of_diagram():
    frame = linear("UX UZ XY ZY", rows=4000).drop(columns="U")
    for text in ("dag { X -> Y  Z -> Y  X <-> Z }", "dag { U [latent] X -> Y  Z -> Y  X <- U -> Z }"):
        found = effect(diagram(text), "X", "Y", data=frame)
        assert found.adjustment == ("Z",) and found.estimate == pytest.approx(0.8, abs=0.05)
    for text in ("mag { X -> Y  Z -> Y }", "dag { X -> Y  X <-> Y }"):
        assert effect(diagram(text), "X", "Y", data=frame).status == "not identifiable"


def test_a_hidden_cause_is_not_tested_as_an_independence():
    frame = linear("UA UB BC", rows=2000)
    assert check(diagram("dag { A -> C <- B }"), frame.drop(columns="U")).violations
    for table in (frame, frame.drop(columns="U")):
        assert not check(diagram("dag { U [latent] A <- U -> B -> C }"), table).violations


def test_names_come_from_labels_where_ids_are_numbers(tmp_path):
    drawn = pygraphviz.AGraph(directed=True)
    for number, name in enumerate(["age", "blood pressure"]):
        drawn.add_node(number, label=name)
    drawn.add_edge(0, 1)
    named = networkx.DiGraph([("n0", "n1")])
    networkx.set_node_attributes(named, {"n0": "age", "n1": "blood pressure"}, "name")
    for text in (drawn.string(), "\n".join(networkx.generate_graphml(named))):
        assert edges(diagram(text)) == {"age --> blood pressure"}


def test_graphmls_undirected_edge_is_a_line():
    text = "\n".join(networkx.generate_graphml(networkx.DiGraph(["AB", "BC"])))
    assert edges(diagram(text.replace('target="B"', 'target="B" directed="false"'))) == {"A --- B", "B --> C"}


def test_an_export_to_standard_output_is_utf_8_in_any_locale(tmp_path):
    graph = Graph.of(["\u00e2ge", "\u8840\u5727"], [Edge("\u00e2ge", "\u8840\u5727")])
    export(graph, "json", out=tmp_path / "g.json")
    line = [sys.executable, "-m", "tetradauto", "export", tmp_path / "g.json", "--format", "graphml"]
    printed = subprocess.run(line, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True).stdout
    assert list(networkx.parse_graphml(printed).edges) == [graph.nodes]
