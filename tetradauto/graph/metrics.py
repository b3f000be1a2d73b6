"""How far a graph is from a reference, by the measures of the AutoCD and KCRL papers."""

from dataclasses import dataclass

import numpy as np

from tetradauto.graph.directions import has_dag, likeliest_dag
from tetradauto.graph.equivalence import cpdag, equivalence_class, is_valid
from tetradauto.graph.model import Graph


@dataclass(frozen=True)
class Metrics:
    shd: int
    """Pairs whose edge differs in any way, after both graphs are reduced to their equivalence classes."""
    normalised_shd: float
    """That count, over the pairs adjacent in either graph. So are the next three, which count adjacencies."""
    causal_accuracy: float
    false_positives: float
    false_negatives: float
    dag_shd: int
    """Extra, missing and reversed edges in the graphs as given. An undirected edge fits either direction."""
    fdr: float
    """Extra and reversed edges, over the edges found."""
    tpr: float
    """Edges found and not reversed, over the reference's edges."""


def _reduced(graph: Graph) -> Graph:
    """Its equivalence class. Where its lines fit no class, they stay lines, and the rest is reduced as usual."""
    if not has_dag(graph) or is_valid(graph):
        return equivalence_class(graph)
    return Graph.from_adjacency(graph.nodes, cpdag(likeliest_dag(graph).adjacency()) | graph.adjacency(), "cpdag")


def metrics(found: Graph, truth: Graph) -> Metrics:
    nodes = tuple(dict.fromkeys(truth.nodes + found.nodes))
    found, truth = found.over(nodes), truth.over(nodes)
    differs = _reduced(found).marks() != _reduced(truth).marks()
    ours, theirs = found.adjacency(), truth.adjacency()

    def pairs(matrix: np.ndarray) -> int:
        return int(np.triu(matrix | matrix.T).sum())

    either, right = pairs(ours | theirs), pairs(ours & theirs)
    extra, missing = either - pairs(theirs), either - pairs(ours)
    return Metrics(
        shd=pairs(differs),
        normalised_shd=pairs(differs) / max(1, either),
        causal_accuracy=1 - (extra + missing) / max(1, either),
        false_positives=extra / max(1, either),
        false_negatives=missing / max(1, either),
        dag_shd=either - right,
        fdr=(pairs(ours) - right) / max(1, pairs(ours)),
        tpr=right / max(1, pairs(theirs)),
    )
