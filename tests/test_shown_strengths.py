"""Signs and strengths in pictures and in graphs for other tools."""

import re
from dataclasses import replace

import networkx as nx
import pytest

from support import collider, command
from tetradauto import InputError, draw, export, fit, read_graph
from tetradauto.graph.model import Edge, End, Graph
from tetradauto.report.drawing import geometry
from tetradauto.report.pictures import picture_of


@pytest.fixture(scope="module")
def result():
    return fit(collider() * [1, -1, 1, 1], "boss")


def test_a_picture_has_strength_as_width_and_sign_as_colour(result):
    drawn = geometry(picture_of(result))["edges"]
    assert [edge["colour"][:7] for edge in drawn] == ["#1d4ed8", "#dc2626", "#1d4ed8"]
    widths = [0.4 + 3.6 * edge.strength for edge in result.edges]
    assert [edge["width"] for edge in drawn] == pytest.approx(widths, abs=0.01)


def test_a_picture_of_the_strongest_edges(result, tmp_path):
    result.save(tmp_path / "run")
    assert command("draw", tmp_path / "run", "--out", tmp_path / "g.svg", "--strongest", 1).returncode == 0
    picture = (tmp_path / "g.svg").read_text()
    assert re.findall(r">(\w)</text>", picture) == ["C", "D"] and "1 strongest of 3" in picture
    assert draw(result, strongest=3) == draw(result)
    assert ">A</text>" in draw(result, focus="A", strongest=1)
    for source, count in ((result, 0), (result, 0.5), (result.graph, 2)):
        with pytest.raises(InputError, match="strongest"):
            draw(source, strongest=count)


def test_graphml_and_networkx_have_the_figures_of_each_arc(result):
    graph = Graph.of("ABCD", [Edge("A", "C", End.TAIL, End.TAIL), *result.graph.edges[1:]])
    line = result.edges[0]._replace(edge="---", presence=0.9, direction=0.3)
    run = replace(result, graph=graph, edges=(line, *result.edges[1:]))
    figures = {"presence": 0.9, "direction": 0.7, "sign": 1, "strength": line.strength}
    for found in (export(run, "networkx"), nx.parse_graphml(export(run, "graphml"))):
        assert found.edges["C", "A"] == {"edge": "---", **figures} and found.edges["A", "C"]["direction"] == 0.3
        assert found.edges["B", "C"] == {"edge": "-->", "sign": -1, "strength": result.edges[1].strength}
        assert read_graph(found) == graph
    assert export(run, "networkx", dag=True).edges["C", "A"] == {"edge": "-->", **figures}
