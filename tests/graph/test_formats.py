import io
import re

import networkx as nx
import pytest

from support import collider, command
from tetradauto import Edge, Graph, InputError, draw, export, fit, read_graph
from tetradauto.api.exchange import TEXT_FORMATS, parse_graph
from tetradauto.graph.model import SYMBOLS

NAMES = ["blood pressure", "R&D", "<b>", "=1+1", 'say "a\\b"', "âge", "alone"]


def graph(names, *edges):
    return Graph.of(names, (Edge(names[a], names[b], *SYMBOLS[symbol]) for a, symbol, b in edges))


def cpdag(names):
    return graph(names, (1, "-->", 2), (3, "-->", 2), (2, "-->", 0), (4, "---", 5))


@pytest.mark.parametrize("format", [*TEXT_FORMATS, "networkx", "causal-learn"])
@pytest.mark.parametrize("kind", ["cpdag", "pag"])
def test_every_name_and_mark_survives(format, kind):
    names = list("ABCDEFG") if format == "tetrad" else NAMES
    original = (
        cpdag(names) if kind == "cpdag" else graph(names, (1, "o->", 2), (3, "<->", 2), (2, "-->", 0), (4, "o-o", 5))
    )
    if (format, kind) == ("pcalg-cpdag", "pag"):
        with pytest.raises(InputError, match="pcalg-pag"):
            export(original, format)
    elif (format, kind) == ("lavaan", "pag"):
        assert len(re.findall(r"~~ (?!0\*)", export(original, format))) == len(names) + 3
    else:
        exported = export(original, format)
        loaded = parse_graph(exported, "text") if format in TEXT_FORMATS else read_graph(exported)
        assert loaded.over(names) == original and (format == "csv" or set(loaded.nodes) == set(names))


def test_other_libraries_see_the_same_directions():
    original = cpdag(list("ABCDEFG"))
    assert set(nx.read_graphml(io.BytesIO(export(original, "graphml").encode())).predecessors("C")) == {"B", "D"}
    learned = export(original, "causal-learn")
    assert {node.get_name() for node in learned.get_parents(learned.get_node("C"))} == {"B", "D"}
    assert "[row b; column a] alone is a --> b" in export(original, "pcalg-cpdag") and "\nC,0,1,0,1," in export(
        original, "pcalg-cpdag"
    )


@pytest.mark.parametrize(
    "text",
    [
        'dag {\nbb="0,0,1,1"\nA [exposure,pos="0.1,-2"]\n{A B} -> C -> D }',
        "dag{D <- C <- A; B->C}",
        "digraph g { A -> C -> D; B -> C [color=red] }",
        "From\tTo\nA\tC\nB\tC\nC\tD",
    ],
)
def test_diagrams_as_people_write_them(text):
    assert {str(edge) for edge in parse_graph(text, "text").edges} == {"A --> C", "B --> C", "C --> D"}


def test_pictures(tmp_path):
    svg = draw(cpdag(NAMES), tmp_path / "g.png")
    assert (
        "&lt;b&gt;" in svg
        and "<b>" not in svg
        and "R&amp;D" in svg
        and (tmp_path / "g.png").read_bytes()[1:4] == b"PNG"
    )
    near = draw(cpdag(NAMES), tmp_path / "g.pdf", focus="R&D")
    assert "=1+1" in near and "blood" not in near and (tmp_path / "g.pdf").read_bytes()[:4] == b"%PDF"
    with pytest.raises(InputError, match="exists"):
        draw(cpdag(NAMES), tmp_path / "g.png")


def test_from_the_command_line(tmp_path):
    assert "<svg" in fit(collider(), "boss", out=tmp_path / "run")._repr_svg_()
    (tmp_path / "mine.txt").write_text(
        command("export", tmp_path / "run", "--format", "dagitty").stdout.replace('"C" -> "D"', "D -> C")
    )
    done = command("compare", "run", "mine.txt", "--picture", "c.svg", cwd=tmp_path)
    assert "Reversed (as found), 1: C --> D" in done.stdout and (tmp_path / "c.svg").exists()
