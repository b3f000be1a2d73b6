"""`compare`: a graph against a reference."""

from dataclasses import dataclass

from tetradauto.api.exchange import GraphSource, read_graph
from tetradauto.errors import InputError, listing
from tetradauto.graph.metrics import Metrics, metrics
from tetradauto.graph.model import Edge, Graph
from tetradauto.names import tetrad_aliases


@dataclass(frozen=True, repr=False)
class Comparison:
    metrics: Metrics
    agreed: tuple[Edge, ...]
    reversed: tuple[Edge, ...]
    """As found. The reference has them the other way."""
    other_marks: tuple[Edge, ...]
    """As found. The reference joins the same pairs, with marks that differ but do not conflict."""
    missing: tuple[Edge, ...]
    new: tuple[Edge, ...]

    def __str__(self) -> str:
        from tetradauto.report.terminal import comparison_summary

        return comparison_summary(self)

    __repr__ = __str__

    def _repr_svg_(self) -> str:
        from tetradauto.api.pictures import draw

        return draw(self)


def compare(graph: GraphSource, truth: GraphSource) -> Comparison:
    """Counts errors by the measures of the AutoCD and KCRL papers, and lists the edges behind them."""
    found, reference = read_graph(graph), read_graph(truth)
    reference = _named_like(reference, found)
    found = _named_like(found, reference)
    if found.edges and reference.edges and not set(found.nodes) & set(reference.nodes):
        raise InputError(
            f"The graphs share no variable: one has {listing(found.nodes, 4)}, the other {listing(reference.nodes, 4)}."
        )
    theirs = {frozenset(edge[:2]): edge for edge in reference.edges}
    groups: dict[str, list[Edge]] = {"agreed": [], "reversed": [], "other_marks": [], "new": []}
    for edge in found.edges:
        other = theirs.pop(frozenset(edge[:2]), None)
        if other is None or edge in (other, other.flipped()):
            groups["agreed" if other else "new"].append(edge)
        else:
            one_way = {edge.symbol, other.symbol} <= {"-->", "o->"}
            groups["reversed" if one_way and edge.source == other.target else "other_marks"].append(edge)
    return Comparison(
        metrics(found, reference),
        missing=tuple(theirs.values()),
        **{name: tuple(edges) for name, edges in groups.items()},
    )


def _named_like(graph: Graph, model: Graph) -> Graph:
    """Undoes Tetrad aliases and differences of letter case."""
    spare = [node for node in model.nodes if node not in graph.nodes]
    known = {node.casefold(): node for node in spare}
    known |= {alias.casefold(): node for node, alias in tetrad_aliases(model.nodes).items() if node in spare}
    return graph.renamed([node if node in model.nodes else known.pop(node.casefold(), node) for node in graph.nodes])
