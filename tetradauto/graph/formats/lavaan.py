"""Model syntax for the R package lavaan."""

import json
import re

from tetradauto.graph.equivalence import nearest_dag
from tetradauto.graph.model import Edge, End, Graph

HEADING = "# lavaan model"


def to_lavaan(graph: Graph) -> str:
    """lavaan has no open edge, so a CPDAG becomes one of its DAGs, and in a PAG all but sure arrows covary."""
    names: dict[str, str] = {}
    for node in graph.nodes:
        name = re.sub(r"[^\w.]", ".", node if node[:1].isalpha() else f"X{node}")
        while name != node and (name in graph.nodes or name in names.values()):
            name += "."
        names[node] = name
    lines = [HEADING, *(f"# {name} is {json.dumps(node)}" for node, name in names.items() if name != node)]
    if graph.kind != "pag":
        lines += [
            f"# The direction of {names[e.source]} --- {names[e.target]} is arbitrary."
            for e in graph.edges
            if e.symbol == "---"
        ]
        graph = Graph.from_adjacency(graph.nodes, nearest_dag(graph.adjacency())[0])
    for node in graph.nodes:
        if parents := [names[edge.source] for edge in graph.edges if edge.target == node and edge.symbol == "-->"]:
            lines.append(f"{names[node]} ~ {' + '.join(parents)}")
    lines += [f"{names[edge.source]} ~~ {names[edge.target]}" for edge in graph.edges if edge.symbol != "-->"]
    return "\n".join([*lines, *(f"{name} ~~ {name}" for name in names.values()), ""])


def from_lavaan(text: str, source: str) -> Graph:
    """Reads what `to_lavaan` writes."""
    original = {name: json.loads(node) for name, node in re.findall(r'(?m)^# (\S+) is (".*")$', text)}
    open_pairs = set(map(frozenset, re.findall(r"(?m)^# The direction of (\S+) --- (\S+)", text)))
    nodes, edges = [], []
    for left, operator, right in re.findall(r"(?m)^([\w.]+) (~~?) (.*)$", text):
        for other in right.split(" + "):
            if other == left:
                nodes.append(left)
            else:
                head = End.TAIL if {left, other} in open_pairs else End.ARROW
                edges.append(Edge(other, left, End.ARROW if operator == "~~" else End.TAIL, head))
    return Graph.of(nodes, edges).renamed([original.get(node, node) for node in nodes])
