"""JSON and GraphML."""

import json
from xml.etree import ElementTree

from tetradauto.graph.model import SYMBOLS, Edge, Graph

_GRAPHML = "http://graphml.graphdrawing.org/xmlns"


def to_json(graph: Graph) -> str:
    edges = [{"from": edge.source, "to": edge.target, "edge": edge.symbol} for edge in graph.edges]
    return json.dumps({"kind": graph.kind, "nodes": graph.nodes, "edges": edges}, indent=1, ensure_ascii=False) + "\n"


def from_json(text: str, source: str) -> Graph:
    plain = json.loads(text)
    return Graph.of(
        plain["nodes"], (Edge(e["from"], e["to"], *SYMBOLS[e["edge"]]) for e in plain["edges"]), plain.get("kind")
    )


def to_graphml(graph: Graph) -> str:
    """Readers refuse a mix of directed and undirected edges, so an edge without one arrowhead goes both ways."""
    root = ElementTree.Element("graphml", xmlns=_GRAPHML)
    ElementTree.SubElement(root, "key", {"id": "edge", "for": "edge", "attr.name": "edge", "attr.type": "string"})
    body = ElementTree.SubElement(root, "graph", edgedefault="directed")
    for node in graph.nodes:
        ElementTree.SubElement(body, "node", id=node)
    for edge in graph.arcs():
        element = ElementTree.SubElement(body, "edge", source=edge.source, target=edge.target)
        ElementTree.SubElement(element, "data", key="edge").text = edge.symbol
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, "unicode") + "\n"


def from_graphml(text: str, source: str) -> Graph:
    root = ElementTree.fromstring(text)
    plain = "-->" if root.find("{*}graph[@edgedefault='undirected']") is None else "---"
    edges = (
        Edge(
            edge.attrib["source"],
            edge.attrib["target"],
            *SYMBOLS[next((d.text for d in edge if d.text in SYMBOLS), plain)],
        )
        for edge in root.iterfind(".//{*}edge")
    )
    return Graph.of((node.attrib["id"] for node in root.iterfind(".//{*}node")), edges)
