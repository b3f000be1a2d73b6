"""The graph objects of networkx and causal-learn, which the caller installs."""

import importlib
from dataclasses import replace
from typing import Any

import numpy as np

from tetradauto.errors import InputError
from tetradauto.graph.formats.attributes import Figures, from_attributes
from tetradauto.graph.formats.edge_list import refuse_lost_meaning
from tetradauto.graph.model import SYMBOLS, Edge, Graph

_CAUSAL_LEARN_CODES = np.array([0, 2, 1, -1])
"""For no edge, a circle, an arrowhead and a tail. Its [a, b] is the mark at a."""


def _library(module: str, package: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError:
        raise InputError(f"This format needs {package}. Run: pip install {package}") from None


def to_networkx(graph: Graph, figures: Figures | None = None) -> Any:
    """An edge without exactly one arrowhead goes both ways. The attribute "edge" holds its marks."""
    networkx = _library("networkx", "networkx")
    result = (networkx.MultiDiGraph if graph.has_double_edges else networkx.DiGraph)(kind=graph.stated_kind or "")
    result.add_nodes_from((node, {"latent": True} if node in graph.latent else {}) for node in graph.nodes)
    result.add_edges_from(
        (edge.source, edge.target, {"edge": edge.symbol, **(figures or {}).get(edge[:2], {})}) for edge in graph.arcs()
    )
    return result


def from_networkx(graph: Any) -> Graph:
    edges = (
        Edge(str(a), str(b), *SYMBOLS[symbol or ("---" if graph.has_edge(b, a) else "-->")])
        for a, b, symbol in graph.edges(data="edge")
    )
    nodes = {str(node): attributes for node, attributes in graph.nodes(data=True)}
    return from_attributes(nodes, edges, graph.graph.get("kind"))


def to_causal_learn(graph: Graph) -> Any:
    refuse_lost_meaning(graph, "causal-learn's graph", matrix=True)
    node = _library("causallearn.graph.GraphNode", "causal-learn").GraphNode
    result = _library("causallearn.graph.GeneralGraph", "causal-learn").GeneralGraph(
        [node(name) for name in graph.nodes]
    )
    result.graph = _CAUSAL_LEARN_CODES[graph.marks().T]
    result.reconstitute_dpath(result.get_graph_edges())
    return result


def from_causal_learn(graph: Any) -> Graph:
    found = Graph.from_marks(graph.get_node_names(), (graph.graph.T[..., None] == _CAUSAL_LEARN_CODES).argmax(axis=2))
    return replace(found, kind="pag") if found.kind == "admg" else found  # Its two-headed edges come from FCI.
