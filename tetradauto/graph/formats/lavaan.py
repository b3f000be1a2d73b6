"""Model syntax for the R package lavaan."""

import json
import re
from collections.abc import Collection, Sequence

import numpy as np

from tetradauto.errors import InputError
from tetradauto.graph.ancestral import diagram_parts
from tetradauto.graph.directions import likeliest_dag
from tetradauto.graph.model import Edge, End, Graph
from tetradauto.names import unused

HEADING = "# lavaan model"
_LAG = re.compile(r":\d+$")
_RESERVED = re.compile(
    "if|else|repeat|while|function|for|next|break|in|TRUE|FALSE|NULL|Inf|NaN|NA(_(integer|real|character|complex)_)?"
)


def _r_names(nodes: Sequence[str]) -> list[str]:
    """As R's make.names() gives them, so that they match the columns of read.csv()."""
    names: list[str] = []
    for node in nodes:
        name = node if node[:1].isalpha() or re.match(r"\.(?![0-9])", node) else f"X{node}"
        name = "".join(char if char.isalpha() or char in "0123456789._" else "." for char in name)
        name += "." * bool(_RESERVED.fullmatch(name))
        names.append(name if name == node else unused(name, {*nodes, *names}, "."))
    return names


def to_lavaan(graph: Graph, set_aside: Collection[str] = (), dag: Graph | None = None) -> str:
    """lavaan has no open edge, so lines point as in the likeliest `dag`, and in a PAG all but sure arrows covary.

    Columns that were `set_aside` stay out of the model, since text or a constant would stop it from being fitted.
    """
    if graph.kind == "skeleton":
        raise InputError("A skeleton has no directions, and lavaan needs them. Use an algorithm such as pc.")
    names = np.array(_r_names(graph.nodes), object)
    lines = [
        HEADING,
        *(f"# {name} is {json.dumps(node)}" for node, name in zip(graph.nodes, names, strict=True) if name != node),
    ]
    left_out = np.isin(graph.nodes, list(set_aside)) & ~graph.marks().any(axis=0)
    nodes = set(graph.nodes)
    past = np.array([(present := _LAG.sub("", node)) != node and present in nodes for node in graph.nodes])
    given, graph = graph, graph.renamed(list(names))
    if graph.kind == "pag":
        arrows = Graph.of(names, (edge for edge in graph.edges if edge.symbol == "-->")).adjacency()
        covary = (graph.marks() > 0) & ~arrows & ~arrows.T
    else:
        lines += [f"# The direction of {edge} is in doubt." for edge in graph.edges if edge.symbol == "---"]
        pdag, covary = diagram_parts(graph)
        if (pdag & pdag.T).any():
            pdag = (dag or likeliest_dag(Graph.from_adjacency(given.nodes, pdag))).adjacency()
        arrows = pdag
    lines += [f"# The graph is a {graph.kind}."] * (graph.kind in ("pag", "mag"))
    latent = np.isin(names, graph.latent)
    loadings = arrows & latent[:, None] & ~latent
    regressions = arrows & ~loadings
    # Unless told not to, sem() lets the first causes covary, and the last effects too.
    first, last = ~arrows.any(axis=0) & ~left_out, ~regressions.any(axis=1) & regressions.any(axis=0)
    unlinked = (np.outer(first, first) | np.outer(last, last)) & ~covary
    in_the_past = np.outer(past, past)  # No edge was sought there, so none is ruled out.
    lines += [f"{names[j]} =~ {' + '.join(names[loadings[j]]) or 0}" for j in np.flatnonzero(latent)]
    for operator, prefix, matrix in (
        ("~", "", regressions.T),
        ("~~", "", np.triu(covary)),
        ("~~", "0*", np.triu(unlinked & ~in_the_past, 1)),
        ("~~", "NA*", np.triu(in_the_past, 1)),
    ):
        for name, row in zip(names, matrix, strict=True):
            lines += [f"{name} {operator} {' + '.join(prefix + names[row])}"] * bool(row.any())
    lines += [f"{'# ' * out}{name} ~~ {name}" for name, out in zip(names, left_out.tolist(), strict=True)]
    return "\n".join([*lines, ""])


def from_lavaan(text: str, source: str) -> Graph:
    """Reads what `to_lavaan` writes."""
    original = {name: json.loads(node) for name, node in re.findall(r'(?m)^# (\S+) is (".*")$', text)}
    open_pairs = set(map(frozenset, re.findall(r"(?m)^# The direction of (\S+) --- (\S+)", text)))
    nodes, edges, latent = [], [], []
    for left, operator, right in re.findall(r"(?m)^(?:# )?([\w.]+) (=~|~~?) (.*)$", text):
        latent += [left] * (operator == "=~")
        for other in (other for other in right.split(" + ") if not other.startswith(("0", "NA*"))):
            if other == left:
                nodes.append(left)
            elif operator == "~~":
                edges.append(Edge(other, left, End.ARROW, End.ARROW))
            else:
                head = End.TAIL if {left, other} in open_pairs else End.ARROW
                edges.append(Edge(*((left, other) if operator == "=~" else (other, left)), End.TAIL, head))
    (kind,) = re.findall(r"(?m)^# The graph is a (\w+)\.$", text) or [None]
    return Graph.of(nodes, edges, kind, latent).renamed([original.get(node, node) for node in nodes])
