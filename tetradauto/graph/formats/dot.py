"""Graphviz's DOT language."""

from tetradauto.errors import InputError
from tetradauto.graph.model import Edge, End, Graph

_SHAPES = {End.TAIL: "none", End.ARROW: "normal", End.CIRCLE: "odot"}


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def edge_ends(edge: Edge) -> str:
    return f"dir=both, arrowtail={_SHAPES[edge.source_end]}, arrowhead={_SHAPES[edge.target_end]}"


def to_dot(graph: Graph) -> str:
    nodes = (f"  {quoted(node)};\n" for node in graph.nodes)
    edges = (f"  {quoted(edge.source)} -> {quoted(edge.target)} [{edge_ends(edge)}];\n" for edge in graph.edges)
    return f"digraph {{\n{''.join(nodes)}{''.join(edges)}}}\n"


def from_dot(text: str, source: str) -> Graph:
    import pygraphviz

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
        Edge(names[e[0]], names[e[1]], end(e, "arrowtail", "back"), end(e, "arrowhead", "forward"))
        for e in parsed.edges()
    )
    return Graph.of(names.values(), edges)
