"""Tetrad's text format for graphs."""

import json
import re
from collections.abc import Iterable
from typing import Any

from tetradauto.errors import InputError
from tetradauto.graph.model import SYMBOLS, Edge, End, Graph
from tetradauto.names import tetrad_aliases

_ATTRIBUTES = "Graph Attributes:"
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
    nodes = ";".join(f"({name[node]})" if node in graph.latent else name[node] for node in graph.nodes)
    kind = f"\n{_ATTRIBUTES}\nkind: {graph.kind}\n" if graph.stated_kind and graph.edges else ""
    return f"Graph Nodes:\n{nodes}\n\nGraph Edges:\n{''.join(lines)}{kind}"


def to_tetrad_json(graph: Graph) -> str:
    """The form of causal-cmd's _graph.json."""
    types = {name: "LATENT" if name in graph.latent else "MEASURED" for name in graph.nodes}
    nodes = {name: {"name": name, "nodeType": types[name], "centerX": -1, "centerY": -1} for name in graph.nodes}
    edges = [
        {"node1": nodes[a], "node2": nodes[b], "endpoint1": at_a.name, "endpoint2": at_b.name, "properties": []}
        for a, b, at_a, at_b in graph.edges
    ]
    plain: dict[str, Any] = {"nodes": list(nodes.values()), "edgesSet": edges}
    plain |= {name: [] for name in ("ambiguousTriples", "underLineTriples", "dottedUnderLineTriples")}
    plain["attributes"] = {"kind": graph.kind} if graph.stated_kind else {}
    return json.dumps(plain, indent=1, ensure_ascii=False) + "\n"


def from_tetrad_json(plain: dict[str, Any]) -> Graph:
    """Tetrad writes each constant by its name, and reads it by its number. Either will do."""

    def constant(value: Any, names: tuple[str, ...]) -> str:
        return value if isinstance(value, str) else names[value["ordinal"]]

    edges = []
    for edge in plain["edgesSet"]:
        ends = [constant(edge[end], ("TAIL", "ARROW", "CIRCLE", "STAR", "NULL")) for end in ("endpoint1", "endpoint2")]
        if "NULL" not in ends:  # A bootstrap lists the pairs that lost the vote so.
            edges.append(Edge(edge["node1"]["name"], edge["node2"]["name"], *(End[end] for end in ends)))
    types = {node["name"]: constant(node.get("nodeType", ""), ("MEASURED", "LATENT")) for node in plain["nodes"]}
    latent = [name for name in types if types[name] == "LATENT"]
    return Graph.of(types, edges, plain.get("attributes", {}).get("kind"), latent)


def from_text(text: str, source: str) -> Graph:
    """Reads from "Graph Nodes:" on, so the graph may follow other output."""
    nodes: list[str] = []
    edges: list[Edge] = []
    latent: list[str] = []
    section = ""
    kind: Any = None
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if line.endswith(":") or (not line and section == "Graph Edges:" and edges):
            section = line
        elif line and section == "Graph Nodes:":
            names = [name.strip() for name in re.split("[;,]", line)]
            nodes += filter(None, (name.strip("()[]") for name in names))
            latent += [name.strip("()") for name in names if name.startswith("(")]
        elif line.startswith("kind: ") and section == _ATTRIBUTES:
            kind = line.removeprefix("kind: ")
        elif line and section == "Graph Edges:":
            match = _EDGE.fullmatch(line)
            if not match or match[2] not in (*SYMBOLS, "..."):
                raise InputError(f"{source}, line {number}: '{line}' is not an edge. Write it as '1. A --> B'.")
            if match[2] != "...":
                edges.append(Edge(match[1], match[3], *SYMBOLS[match[2]]))
    if not nodes or len(set(nodes)) < len(nodes):
        raise InputError(f"{source} must list each node once, after a line 'Graph Nodes:'.")
    return Graph.of(nodes, edges, kind, latent)
