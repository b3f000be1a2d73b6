"""`compare`: a graph against a reference."""

from dataclasses import replace

from tetradauto.api.exchange import GraphSource, read_graph
from tetradauto.errors import InputError, listing
from tetradauto.graph.ancestral import among_measured
from tetradauto.graph.metrics import metrics
from tetradauto.graph.model import Edge, End, Graph
from tetradauto.names import tetrad_aliases
from tetradauto.results.comparison import Comparison


def compare(graph: GraphSource, truth: GraphSource) -> Comparison:
    """Count errors by the measures of the AutoCD and KCRL papers, and list the edges behind them.

    Parameters
    ----------
    graph, truth : Result, Graph or path
        Anything that `read_graph` takes.

    Returns
    -------
    Comparison
        Its `metrics`, and the edges that are `agreed`, `reversed`, with `other_marks`, `missing` and `new`.

    Examples
    --------
    >>> from tetradauto import Edge, Graph, compare
    >>> found = compare(Graph.of("ABC", [Edge("A", "B")]), Graph.of("ABC", [Edge("A", "B"), Edge("B", "C")]))
    >>> found.metrics.shd, str(found.missing[0])
    (1, 'B --> C')
    """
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
