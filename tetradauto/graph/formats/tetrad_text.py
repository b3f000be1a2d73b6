"""Tetrad's text format for graphs."""

import json
import re
from collections.abc import Iterable

from tetradauto.errors import InputError
from tetradauto.graph.model import SYMBOLS, Edge, Graph
from tetradauto.names import tetrad_aliases

_EDGE = re.compile(r"(?:\d+\.\s+)?(\S+)\s+(\S{3})\s+(\S+)(?:\s.*)?")


def to_text(graph: Graph, frequencies: Iterable[tuple[str, str, str, float]] = ()) -> str:
    """`frequencies` are a bootstrap's rows of from, to, edge and share."""
    name = {node: node for node in graph.nodes} | tetrad_aliases(graph.nodes)
    seen: dict[frozenset[str], list[tuple[str, float]]] = {}
    for a, b, symbol, share in frequencies:
        seen.setdefault(frozenset((a, b)), []).append((f"{name[a]} {symbol} {name[b]}", share))
    lines = []
    for number, edge in enumerate(graph.edges, 1):
        if kinds := seen.get(frozenset(edge[:2]), []):
            present = sum(share for _, share in kinds)
            kinds = [*kinds, ("no edge", max(0, 1 - present)), ("edge", present)]
        figures = ";".join(f"[{kind}]:{share:.4f}" for kind, share in kinds)
        lines.append(f"{number}. {name[edge.source]} {edge.symbol} {name[edge.target]} {figures}".rstrip() + "\n")
    return f"Graph Nodes:\n{';'.join(name.values())}\n\nGraph Edges:\n{''.join(lines)}"


def to_tetrad_json(graph: Graph) -> str:
    """The form of causal-cmd's _graph.json."""
    nodes = {name: {"name": name, "nodeType": "MEASURED", "centerX": -1, "centerY": -1} for name in graph.nodes}
    edges = [
        {"node1": nodes[a], "node2": nodes[b], "endpoint1": at_a.name, "endpoint2": at_b.name, "properties": []}
        for a, b, at_a, at_b in graph.edges
    ]
    triples = {name: [] for name in ("ambiguousTriples", "underLineTriples", "dottedUnderLineTriples")}  # type: ignore[var-annotated]
    return (
        json.dumps({"nodes": list(nodes.values()), "edgesSet": edges, **triples}, indent=1, ensure_ascii=False) + "\n"
    )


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
