"""JSON and GraphML."""

import json
from xml.etree import ElementTree

from tetradauto.errors import InputError
from tetradauto.graph.formats.attributes import Figures, from_attributes
from tetradauto.graph.formats.tetrad_text import from_tetrad_json
from tetradauto.graph.model import SYMBOLS, Edge, Graph

_GRAPHML = "http://graphml.graphdrawing.org/xmlns"
_KEYS = (
    ("kind", "graph", "string"),
    ("name", "node", "string"),
    ("latent", "node", "boolean"),
    ("edge", "edge", "string"),
)


def to_json(graph: Graph) -> str:
    edges = [{"from": edge.source, "to": edge.target, "edge": edge.symbol} for edge in graph.edges]
    plain = {
        "kind": graph.kind,
        "nodes": graph.nodes,
        "edges": edges,
        **({"latent": graph.latent} if graph.latent else {}),
    }
    return json.dumps(plain, indent=1, ensure_ascii=False) + "\n"


def from_json(text: str, source: str) -> Graph:
    plain = json.loads(text)
    if "edgesSet" in plain:
        return from_tetrad_json(plain)
    if not {"nodes", "edges"} <= plain.keys():
        raise InputError(f"{source} is JSON, but has no nodes and edges. For a run, give its folder.")
    edges = (Edge(edge["from"], edge["to"], *SYMBOLS[edge["edge"]]) for edge in plain["edges"])
    return Graph.of(plain["nodes"], edges, plain.get("kind"), plain.get("latent", ()))


def to_graphml(graph: Graph, figures: Figures | None = None) -> str:
    """Readers refuse a mix of directed and undirected edges, so an edge without one arrowhead goes both ways."""
    root = ElementTree.Element("graphml", xmlns=_GRAPHML)
    figures = figures or {}
    numbers = dict.fromkeys((name, "edge", "double") for each in figures.values() for name in each)
    for name, owner, kind in (*_KEYS, *numbers):
        ElementTree.SubElement(root, "key", {"id": name, "for": owner, "attr.name": name, "attr.type": kind})
    body = ElementTree.SubElement(root, "graph", edgedefault="directed")
    if graph.stated_kind:
        ElementTree.SubElement(body, "data", key="kind").text = graph.kind
    for node in graph.nodes:
        element = ElementTree.SubElement(body, "node", id=node)
        ElementTree.SubElement(element, "data", key="name").text = node
        if node in graph.latent:
            ElementTree.SubElement(element, "data", key="latent").text = "true"
    for edge in graph.arcs():
        element = ElementTree.SubElement(body, "edge", source=edge.source, target=edge.target)
        ElementTree.SubElement(element, "data", key="edge").text = edge.symbol
        for name, figure in figures.get(edge[:2], {}).items():
            ElementTree.SubElement(element, "data", key=name).text = str(figure)
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, "unicode") + "\n"


def from_graphml(text: str, source: str) -> Graph:
    root = ElementTree.fromstring(text)
    meanings = {key.get("id"): key.get("attr.name", "").lower() for key in root.iterfind("{*}key")}

    def attributes(element: ElementTree.Element) -> dict[str, str]:
        """yEd's label is the only text inside a key without a name."""
        parts = element.iterfind("{*}data")
        return {meanings.get(part.get("key")) or "label": "".join(part.itertext()).strip() for part in parts}

    body = next(root.iterfind("{*}graph"), root)
    directed = "false" if body.get("edgedefault") == "undirected" else "true"
    edges = []
    for edge in root.iterfind(".//{*}edge"):
        plain = "-->" if edge.get("directed", directed) in ("true", "1") else "---"
        symbol = next((part.text for part in edge if part.text in SYMBOLS), plain)
        edges.append(Edge(edge.attrib["source"], edge.attrib["target"], *SYMBOLS[symbol]))
    nodes = {node.attrib["id"]: attributes(node) for node in root.iterfind(".//{*}node")}
    return from_attributes(nodes, edges, attributes(body).get("kind"))
