"""`compare`: a graph against a reference."""

from dataclasses import dataclass, replace

from tetradauto.api.exchange import GraphSource, read_graph
from tetradauto.errors import InputError, listing
from tetradauto.graph.ancestral import among_measured
from tetradauto.graph.metrics import Metrics, metrics
from tetradauto.graph.model import Edge, End, Graph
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
    found, reference = _seen_like(found, reference), _seen_like(reference, found)
    if found.edges and reference.edges and not set(found.nodes) & set(reference.nodes):
        raise InputError(
            f"The graphs share no variable: one has {listing(found.nodes, 4)}, the other {listing(reference.nodes, 4)}."
        )
    ours, theirs = ({*each.edges, *map(Edge.flipped, each.edges)} for each in (found, reference))
    groups: dict[str, list[Edge]] = {"agreed": [], "reversed": [], "other_marks": [], "new": []}
    unmatched = [edge for edge in reference.edges if edge not in ours]
    by_pair = {frozenset(edge[:2]): edge for edge in unmatched}
    matched = set()
    for edge in found.edges:
        if edge in theirs:
            groups["agreed"].append(edge)
        elif (other := by_pair.pop(frozenset(edge[:2]), None)) is None:
            groups["new"].append(edge)
        else:
            matched.add(other)
            one_way = {edge.symbol, other.symbol} <= {"-->", "o->"}
            groups["reversed" if one_way and edge.source == other.target else "other_marks"].append(edge)
    return Comparison(
        metrics(found, reference),
        missing=tuple(edge for edge in unmatched if edge not in matched),
        **{name: tuple(edges) for name, edges in groups.items()},
    )


def _seen_like(graph: Graph, other: Graph) -> Graph:
    """Unmeasured variables that the other graph lacks give way to the edges that they make among the rest."""
    if not (hidden := tuple(node for node in graph.latent if node not in other.nodes)):
        return graph
    graph = replace(graph, latent=hidden)
    arrows, confounded = among_measured(graph)
    nodes, lines = graph.measured, {frozenset(edge[:2]): edge for edge in graph.edges if edge.symbol == "---"}
    edges = [lines.get(frozenset(edge[:2]), edge) for edge in Graph.from_adjacency(nodes, arrows).edges]
    return Graph.of(nodes, [*edges, *Graph.from_marks(nodes, End.ARROW * confounded).edges])


def _named_like(graph: Graph, model: Graph) -> Graph:
    """Undoes Tetrad aliases and differences of letter case."""
    spare = [node for node in model.nodes if node not in graph.nodes]
    known = {node.casefold(): node for node in spare}
    known |= {alias.casefold(): node for node, alias in tetrad_aliases(model.nodes).items() if node in spare}
    return graph.renamed([node if node in model.nodes else known.pop(node.casefold(), node) for node in graph.nodes])
