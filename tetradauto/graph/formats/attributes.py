"""What DOT, GraphML and networkx have in common: nodes and edges with attributes."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from tetradauto.graph.model import Edge, Graph

Figures = Mapping[tuple[str, str], Mapping[str, float]]
"""For an arc, numbers by name, such as its strength."""

_MADE_UP_ID = re.compile(r"n?\d+")


def from_attributes(nodes: Mapping[str, Mapping[str, Any]], edges: Iterable[Edge], kind: Any) -> Graph:
    """Programs such as igraph and Gephi number the nodes, and keep their names in an attribute."""
    latent = [node for node in nodes if str(nodes[node].get("latent")).lower() in ("true", "1")]
    graph = Graph.of(nodes, edges, kind or None, latent)
    for attribute in ("name", "label") if all(map(_MADE_UP_ID.fullmatch, nodes)) else ():
        names = [str(each.get(attribute) or "") for each in nodes.values()]
        if all(names) and len(set(names)) == len(names):
            return graph.renamed(names)
    return graph
