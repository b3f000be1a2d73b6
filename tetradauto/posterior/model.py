"""What is believed about the graph, as plain data."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tetradauto.graph.model import SYMBOLS, Edge, Graph

LEAST_PRESENCE = 0.01
"""A pair that is less likely to be joined is left out. Most of a wide table's pairs are."""

Parents = list[set[int]]
"""A DAG, as each variable's parents."""


class EdgeProbability(NamedTuple):
    """One kind of edge between two numbered variables."""

    source: int
    mark: str
    """Such as "-->" or "<->"."""
    target: int
    probability: float


class Agreement(NamedTuple):
    """Whether chains that started apart came to the same probabilities."""

    chains: int
    error: float
    """The largest standard error of an arrow's probability, from its spread between the chains."""
    disputed: tuple[tuple[int, int], ...]
    """The pairs on which they clearly differ. Empty if they agree."""


@dataclass(frozen=True, repr=False)
class Posterior:
    """The figures beside each edge come from `edges`, and an effect's interval from `draws`."""

    nodes: tuple[str, ...]
    edges: tuple[EdgeProbability, ...]
    draws: tuple[tuple[int, ...], ...]
    """Some of the graphs that were drawn, each as places in `edges`."""
    draw_count: int = 0
    """How many the probabilities rest on. 0 where a stored run does not say."""
    agreement: Agreement | None = None
    """None where only one chain ran."""

    @classmethod
    def of_dags(
        cls, nodes: Sequence[str], arrows: np.ndarray, dags: Sequence[Parents], count: int, agreement: Agreement | None
    ) -> Posterior:
        """arrows[a, b] is the probability of a -> b."""
        drawn = [sorted((a, b) for b, parents in enumerate(dag) for a in parents) for dag in dags]
        likely = map(tuple, np.argwhere((arrows > 0) & (arrows + arrows.T >= LEAST_PRESENCE)).tolist())
        places = {pair: place for place, pair in enumerate(sorted({*likely}.union(*drawn)))}
        edges = tuple(EdgeProbability(a, "-->", b, round(float(arrows[a, b]), 6)) for a, b in places)
        return cls(tuple(nodes), edges, tuple(tuple(map(places.__getitem__, dag)) for dag in drawn), count, agreement)

    def arrows(self) -> np.ndarray:
        """[a, b]: the probability of nodes[a] -> nodes[b]."""
        return arrow_matrix(self.edges, len(self.nodes))

    def graphs(self) -> list[Graph]:
        """The draws."""
        edges = [Edge(self.nodes[a], self.nodes[b], *SYMBOLS[mark]) for a, mark, b, _ in self.edges]
        return [Graph.of(self.nodes, (edges[place] for place in draw)) for draw in self.draws]

    def __repr__(self) -> str:
        return f"<Posterior over {len(self.nodes)} variables, with {len(self.draws)} of its draws>"


class Refined(NamedTuple):
    """What `refinement.refine` hands back."""

    graph: Graph
    posterior: Posterior | None
    """None if the time ran out first."""
    disputed: np.ndarray
    """[a, b]: forbidden arrows that the data favour, and required ones that they do not."""
    trust: float
    """The share of the posterior that follows the evidence's own directions. The cues give the rest."""


def arrow_matrix(edges: Iterable[EdgeProbability], size: int) -> np.ndarray:
    """[a, b]: the probability of a -> b. An edge with the same mark at both ends counts half each way."""
    arrows = np.zeros((size, size))
    for a, mark, b, probability in edges:
        forward = 1 if len(set(SYMBOLS[mark])) > 1 else 0.5
        arrows[a, b] += probability * forward
        arrows[b, a] += probability * (1 - forward)
    return arrows
