"""Tetrad's text format for graphs."""

import re

from tetradauto.errors import InputError
from tetradauto.graph.model import SYMBOLS, Edge, Graph
from tetradauto.names import tetrad_aliases

_EDGE = re.compile(r"(?:\d+\.\s+)?(\S+)\s+(\S{3})\s+(\S+)(?:\s.*)?")


def to_text(graph: Graph) -> str:
    aliases = tetrad_aliases(graph.nodes)
    graph = graph.renamed([aliases.get(node, node) for node in graph.nodes])
    edges = "".join(f"{number}. {edge}\n" for number, edge in enumerate(graph.edges, 1))
    return f"Graph Nodes:\n{';'.join(graph.nodes)}\n\nGraph Edges:\n{edges}"


def from_text(text: str, source: str) -> Graph:
    """Reads from "Graph Nodes:" on, so the graph may follow other output."""
    nodes: list[str] = []
    edges: list[Edge] = []
    section = ""
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if line.endswith(":") or (not line and section == "Graph Edges:" and edges):
            section = line
        elif line and section == "Graph Nodes:":
            nodes += filter(None, (name.strip().strip("()[]") for name in re.split("[;,]", line)))
        elif line and section == "Graph Edges:":
            match = _EDGE.fullmatch(line)
            if not match or match[2] not in (*SYMBOLS, "..."):
                raise InputError(f"{source}, line {number}: '{line}' is not an edge. Write it as '1. A --> B'.")
            if match[2] != "...":
                edges.append(Edge(match[1], match[3], *SYMBOLS[match[2]]))
    if not nodes or len(set(nodes)) < len(nodes):
        raise InputError(f"{source} must list each node once, after a line 'Graph Nodes:'.")
    return Graph.of(nodes, edges)
