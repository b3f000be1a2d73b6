"""Graphviz's DOT language."""

import re

from tetradauto.errors import InputError
from tetradauto.graph.formats.attributes import from_attributes
from tetradauto.graph.model import SYMBOLS, Edge, End, Graph

_SHAPES = {End.TAIL: "none", End.ARROW: "normal", End.CIRCLE: "odot"}


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def edge_ends(edge: Edge) -> str:
    return f"dir=both, arrowtail={_SHAPES[edge.source_end]}, arrowhead={_SHAPES[edge.target_end]}"


def to_dot(graph: Graph) -> str:
    kind = f"  kind={graph.kind};\n" if graph.stated_kind else ""
    nodes = (f"  {quoted(node)}{' [latent=true, style=dashed]' * (node in graph.latent)};\n" for node in graph.nodes)
    edges = (f"  {quoted(edge.source)} -> {quoted(edge.target)} [{edge_ends(edge)}];\n" for edge in graph.edges)
    return f"digraph {{\n{kind}{''.join(nodes)}{''.join(edges)}}}\n"


def from_dot(text: str, source: str) -> Graph:
    import pygraphviz

    # igraph writes our attribute "edge" without the quotes that a keyword needs.
    text = re.sub(r"(?m)^(\s+)edge=", r'\1"edge"=', text)
    try:
        parsed = pygraphviz.AGraph(string=text)
    except ValueError:
        raise InputError(f"{source} is not valid DOT. Check it with Graphviz.") from None

    def end(edge: pygraphviz.Edge, side: str, drawn_by: str) -> End:
        direction = edge.attr.get("dir") or ("forward" if parsed.directed else "none")
        shape = (edge.attr.get(side) or "normal") if direction in (drawn_by, "both") else "none"
        return {"none": End.TAIL, "odot": End.CIRCLE}.get(shape, End.ARROW)

    names = {node: str(node).replace("\\\\", "\\") for node in parsed.nodes()}
    edges = (
        Edge(
            names[edge[0]],
            names[edge[1]],
            *SYMBOLS.get(edge.attr.get("edge"), (end(edge, "arrowtail", "back"), end(edge, "arrowhead", "forward"))),
        )
        for edge in parsed.edges()
    )
    nodes = {name: dict(node.attr) for node, name in names.items()}
    return from_attributes(nodes, edges, parsed.graph_attr.get("kind"))
