"""The one graph type."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal, NamedTuple, get_args

import numpy as np

from tetradauto.errors import InputError, listing

GraphKind = Literal["dag", "cpdag", "pag", "admg", "mag", "skeleton"]
"""An ADMG is a diagram whose two-headed edges are hidden causes. In a MAG, an arrow too may hide one."""


class End(IntEnum):
    """The mark at one end of an edge. The numbers are pcalg's."""

    CIRCLE = 1
    ARROW = 2
    TAIL = 3


_LEFT = {End.CIRCLE: "o", End.ARROW: "<", End.TAIL: "-"}
_RIGHT = {End.CIRCLE: "o", End.ARROW: ">", End.TAIL: "-"}
SYMBOLS = {f"{_LEFT[left]}-{_RIGHT[right]}": (left, right) for left in End for right in End}
_READING_ORDER = (End.TAIL, End.CIRCLE, End.ARROW)


class Edge(NamedTuple):
    source: str
    target: str
    source_end: End = End.TAIL
    target_end: End = End.ARROW

    @property
    def symbol(self) -> str:
        return f"{_LEFT[self.source_end]}-{_RIGHT[self.target_end]}"

    def flipped(self) -> Edge:
        return Edge(self.target, self.source, self.target_end, self.source_end)

    def __str__(self) -> str:
        return f"{self.source} {self.symbol} {self.target}"


def implied_kind(edges: Iterable[Edge]) -> GraphKind:
    symbols = {edge.symbol for edge in edges} - {"-->", "<--"}
    if not symbols <= {"---", "<->"}:
        return "pag"
    return "admg" if "<->" in symbols else "cpdag" if symbols else "dag"


@dataclass(frozen=True)
class Graph:
    """Named nodes, and edges with a mark at each end. Build one with `Graph.of`.

    Attributes
    ----------
    nodes : tuple of str
        In the order that matrices follow.
    edges : tuple of Edge
        Each points right, if it points at all.
    kind : {"dag", "cpdag", "pag", "admg", "mag", "skeleton"}
        A CPDAG may have further arrows that are known.

    Examples
    --------
    >>> graph = Graph.of(["rain", "wet"], [Edge("rain", "wet")])
    >>> graph.kind, graph.adjacency().tolist()
    ('dag', [[False, True], [False, False]])
    """

    nodes: tuple[str, ...]
    edges: tuple[Edge, ...]
    kind: GraphKind
    latent: tuple[str, ...] = ()
    """The nodes that are not measured."""

    @classmethod
    def of(
        cls, nodes: Iterable[str], edges: Iterable[Edge], kind: GraphKind | None = None, latent: Iterable[str] = ()
    ) -> Graph:
        """Edges are turned to point right and sorted, so equal graphs compare equal.

        A pair has one edge, except that in an ADMG an arrow may have a two-headed edge beside it.
        """
        nodes, edges, latent = tuple(nodes), list(edges), set(latent)
        kind = kind or implied_kind(edges)
        if kind not in get_args(GraphKind):
            raise InputError(f"A graph cannot be a '{kind}'. Choose from: {listing(get_args(GraphKind))}.")
        place = {node: i for i, node in enumerate(nodes)}
        by_pair: dict[tuple[frozenset[str], bool], Edge] = {}
        for edge in edges:
            if edge.source == edge.target or not {edge.source, edge.target} <= place.keys():
                raise InputError(f"The edge {edge} must join two different nodes of the graph.")
            left = (_READING_ORDER.index(edge.source_end), place[edge.source])
            edge = edge.flipped() if left > (_READING_ORDER.index(edge.target_end), place[edge.target]) else edge
            key = frozenset(edge[:2]), kind == "admg" and edge.symbol == "<->"
            if (other := by_pair.setdefault(key, edge)) != edge:
                raise InputError(f"The graph has both {other} and {edge}. Keep one of them.")
        ordered = sorted(by_pair.values(), key=lambda edge: (place[edge.source], place[edge.target], edge.source_end))
        return cls(nodes, tuple(ordered), kind, tuple(node for node in nodes if node in latent))

    @property
    def measured(self) -> tuple[str, ...]:
        return tuple(node for node in self.nodes if node not in self.latent)

    @property
    def stated_kind(self) -> GraphKind | None:
        """For a file to state, where the marks alone would be read as saying more than they do."""
        return self.kind if self.kind in ("pag", "mag", "skeleton") and implied_kind(self.edges) != self.kind else None

    @property
    def has_double_edges(self) -> bool:
        return len({frozenset(edge[:2]) for edge in self.edges}) < len(self.edges)

    @classmethod
    def from_adjacency(cls, nodes: Sequence[str], matrix: np.ndarray, kind: GraphKind | None = None) -> Graph:
        """The inverse of `adjacency`."""
        edges = (
            Edge(nodes[a], nodes[b], End.TAIL, End.TAIL if matrix[b, a] else End.ARROW) for a, b in np.argwhere(matrix)
        )
        return cls.of(nodes, edges, kind)

    @classmethod
    def from_marks(cls, nodes: Sequence[str], marks: np.ndarray, kind: GraphKind | None = None) -> Graph:
        """The inverse of `marks`."""
        pairs = np.argwhere(np.triu(marks))
        return cls.of(nodes, (Edge(nodes[a], nodes[b], End(marks[b, a]), End(marks[a, b])) for a, b in pairs), kind)

    def arcs(self) -> list[Edge]:
        """For formats that have only arrows: each edge, and again turned round unless it points one way."""
        return [*self.edges, *(edge.flipped() for edge in self.edges if edge.symbol not in ("-->", "o->"))]

    def marks(self) -> np.ndarray:
        """[a, b] is the `End` at b of the edge between a and b, or 0. Of a double edge, it holds the arrow."""
        place = {node: i for i, node in enumerate(self.nodes)}
        matrix = np.zeros((len(place), len(place)), np.int8)
        for source, target, source_end, target_end in sorted(self.edges, key=lambda edge: edge.source_end):
            matrix[place[source], place[target]], matrix[place[target], place[source]] = target_end, source_end
        return matrix

    def adjacency(self) -> np.ndarray:
        """[a, b] alone is an edge with its only arrowhead at b. Any other edge sets both [a, b] and [b, a]."""
        marks = self.marks()
        arrow = marks == End.ARROW
        return (marks > 0) & (arrow | ~arrow.T)

    def renamed(self, names: Sequence[str]) -> Graph:
        new = dict(zip(self.nodes, names, strict=True))
        edges = (Edge(new[a], new[b], *ends) for a, b, *ends in self.edges)
        return Graph.of(names, edges, self.kind, map(new.__getitem__, self.latent))

    def over(self, nodes: Iterable[str]) -> Graph:
        """The same edges among more nodes, or with the nodes in another order."""
        return Graph.of(nodes, self.edges, self.kind, self.latent)

    def among(self, measured: Sequence[str]) -> Graph:
        """Only these, and after them the unmeasured variables."""
        kept = {*measured, *self.latent}
        edges = (edge for edge in self.edges if edge.source in kept and edge.target in kept)
        return Graph.of([*measured, *self.latent], edges, self.kind, self.latent)

    def __str__(self) -> str:
        return "\n".join(map(str, self.edges)) or "(no edges)"
