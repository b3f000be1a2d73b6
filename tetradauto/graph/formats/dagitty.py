"""The language of dagitty (Textor and others, 2016)."""

import re
from collections.abc import Iterator
from urllib.parse import quote, unquote

from tetradauto.errors import InputError
from tetradauto.graph.model import SYMBOLS, Edge, Graph, GraphKind
from tetradauto.names import unused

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
_TEXT = r'"(?:\\"|[^"])*"'
_TOKEN = re.compile(
    rf"[\w.]+\s*=\s*(?:{_TEXT}|[\w.]+)|(\[(?:{_TEXT}|[^\]\"])*\]|{_TEXT}|<->|@->|<-@|@-@|--@|@--|->|<-|--|[\w.]+|[^\s;,])"
)
_ATTRIBUTE = re.compile(rf"([\w.]+)(?:\s*=\s*({_TEXT}|[\w.]+))?")
_KEYWORDS = ("graph", "node")
_LATENT = {"latent", "l", "unobserved", "u"}
START = rf"\A\s*(dag|pdag|pag|mag)(?:\s+(?:[\w.]+|{_TEXT}))?\s*\{{"


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '\\"') + '"'


def _unquoted(token: str) -> str:
    return token[1:-1].replace('\\"', '"') if token.startswith('"') else token


def to_dagitty(graph: Graph) -> str:
    """A name that dagitty cannot read gets an alias, and is kept in the attribute "original"."""
    if graph.kind == "skeleton":
        raise InputError("dagitty would read a skeleton as an equivalence class. Choose a format such as dot or json.")
    names: dict[str, str] = {}
    lines = []
    for node in graph.nodes:
        readable = f"{node}_" if node in _KEYWORDS else re.sub(r'[\x00-\x1f\x7f]|\\(?="|$)', "_", node)
        names[node] = node if readable == node else unused(readable, {*graph.nodes, *names.values()})
        attributes = ["latent"] * (node in graph.latent) + [f'original="{quote(node)}"'] * (readable != node)
        lines.append(_quoted(names[node]) + f" [{','.join(attributes)}]" * bool(attributes))
    lines += [f"{_quoted(names[e.source])} {_LINKS[e.symbol]} {_quoted(names[e.target])}" for e in graph.edges]
    is_open = any(edge.symbol == "---" for edge in graph.edges)
    kind = graph.kind if graph.kind in ("pag", "mag") else "pdag" if is_open else "dag"
    return "\n".join([f"{kind} {{", *lines, "}\n"])


def from_dagitty(text: str, source: str) -> Graph:
    start = re.match(START, text)
    assert start
    diagram = _Diagram(source)
    diagram.read_group(iter(filter(None, _TOKEN.findall(text[start.end() :]))))
    nodes = diagram.attributes
    kinds: dict[str, GraphKind] = {"pag": "pag", "mag": "mag"}
    graph = Graph.of(nodes, diagram.edges, kinds.get(start[1]), [n for n in nodes if _LATENT & nodes[n].keys()])
    return graph.renamed([unquote(nodes[node].get("original", "")) or node for node in nodes])


class _Diagram:
    def __init__(self, source: str) -> None:
        self.source = source
        self.attributes: dict[str, dict[str, str]] = {}
        self.edges: list[Edge] = []

    def read_group(self, tokens: Iterator[str]) -> list[str]:
        """Up to its closing brace. Follows chains and groups, as in x -> {a b} -> y, and returns the nodes in it."""
        members: list[str] = []
        previous: list[str] = []
        link, is_edge = "", False
        for token in tokens:
            if token == "}" and not link:
                return members
            if token in _ENDS and previous and not link:
                link = token
            elif token[0] == "[" and len(token) > 1:
                for node in () if is_edge else previous:
                    self.attributes[node] |= {name: _unquoted(value) for name, value in _ATTRIBUTE.findall(token)}
            elif token in _KEYWORDS and not link:
                previous = []
            elif token == "{" or re.fullmatch(rf"{_TEXT}|[\w.]+", token):
                current = self.read_group(tokens) if token == "{" else [_unquoted(token)]
                self.attributes |= {node: self.attributes.get(node, {}) for node in current}
                self.edges += [Edge(a, b, *_ENDS[link]) for a in previous for b in current if link]
                members, previous, link, is_edge = members + current, current, "", bool(link)
            else:
                raise InputError(f"{self.source}: '{token}' is out of place. Write each edge on a line, as A -> B.")
        raise InputError(f"{self.source} ends too soon. Close each {{ with a }}.")
