"""The language of dagitty (Textor and others, 2016)."""

import re

from tetradauto.errors import InputError
from tetradauto.graph.formats.dot import quoted
from tetradauto.graph.model import SYMBOLS, Edge, Graph

_LINKS = {
    "-->": "->",
    "<--": "<-",
    "---": "--",
    "<->": "<->",
    "o->": "@->",
    "<-o": "<-@",
    "o-o": "@-@",
    "--o": "--@",
    "o--": "@--",
}
_ENDS = {link: SYMBOLS[symbol] for symbol, link in _LINKS.items()}
_TEXT = r'"(?:[^"\\]|\\.)*"'
_TOKEN = re.compile(
    rf"\[(?:{_TEXT}|[^\]\"])*\]|[\w.]+\s*=\s*{_TEXT}|({_TEXT}|<->|@->|<-@|@-@|--@|@--|->|<-|--|[\w.]+|[^\s;,])"
)


def to_dagitty(graph: Graph) -> str:
    kind = "pag" if graph.kind == "pag" else "dag" if all(edge.symbol == "-->" for edge in graph.edges) else "pdag"
    edges = (f"{quoted(edge.source)} {_LINKS[edge.symbol]} {quoted(edge.target)}" for edge in graph.edges)
    return "\n".join([f"{kind} {{", *map(quoted, graph.nodes), *edges, "}\n"])


def from_dagitty(text: str, source: str) -> Graph:
    """Follows chains and groups, as in x -> {a b} -> y."""
    nodes: dict[str, None] = {}
    edges: list[Edge] = []
    previous: list[str] = []
    group: list[str] | None = None
    link = ""
    for token in filter(None, _TOKEN.findall(text[text.index("{") + 1 : text.rfind("}")])):
        is_name = (token[0] == '"' and len(token) > 1) or re.fullmatch(r"[\w.]+", token)
        name = re.sub(r"\\(.)", r"\1", token[1:-1]) if token[0] == '"' else token
        if token in _ENDS and previous and group is None and not link:
            link = token
        elif token == "{" and group is None:
            group = []
        elif is_name and group is not None:
            group.append(name)
        elif is_name or (token == "}" and group is not None):
            current, group = [name] if group is None else group, None
            nodes |= dict.fromkeys(current)
            edges += [Edge(a, b, *_ENDS[link]) for a in previous for b in current if link]
            previous, link = current, ""
        else:
            raise InputError(f"{source}: '{token}' is out of place. Write one edge on each line, such as A -> B.")
    return Graph.of(nodes, edges, "pag" if text.lstrip().startswith("pag") else None)
