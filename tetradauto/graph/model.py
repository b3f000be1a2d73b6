"""The one graph type."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal, NamedTuple

import numpy as np

from tetradauto.errors import InputError

GraphKind = Literal["dag", "cpdag", "pag"]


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

    def flipped(self) -> "Edge":
        return Edge(self.target, self.source, self.target_end, self.source_end)

    def __str__(self) -> str:
        return f"{self.source} {self.symbol} {self.target}"


@dataclass(frozen=True)
class Graph:
    """A DAG, a CPDAG (with any further arrows that are known) or a PAG. Build one with `Graph.of`."""

    nodes: tuple[str, ...]
    edges: tuple[Edge, ...]
    kind: GraphKind

    @classmethod
    def of(cls, nodes: Iterable[str], edges: Iterable[Edge], kind: GraphKind | None = None) -> "Graph":
        """Edges are turned to point right and sorted, so equal graphs compare equal."""
        nodes = tuple(nodes)
        place = {node: i for i, node in enumerate(nodes)}
        by_pair: dict[frozenset[str], Edge] = {}
        for edge in edges:
            if edge.source == edge.target or not {edge.source, edge.target} <= place.keys():
                raise InputError(f"The edge {edge} must join two different nodes of the graph.")
            left = (_READING_ORDER.index(edge.source_end), place[edge.source])
            edge = edge.flipped() if left > (_READING_ORDER.index(edge.target_end), place[edge.target]) else edge
            if (other := by_pair.setdefault(frozenset(edge[:2]), edge)) != edge:
                raise InputError(f"The graph has both {other} and {edge}. Keep one of them.")
        ordered = tuple(sorted(by_pair.values(), key=lambda edge: (place[edge.source], place[edge.target])))
        symbols = {edge.symbol for edge in ordered}
        return cls(
            nodes, ordered, kind or ("dag" if symbols <= {"-->"} else "cpdag" if symbols <= {"-->", "---"} else "pag")
        )

    @classmethod
    def from_adjacency(cls, nodes: Sequence[str], matrix: np.ndarray, kind: GraphKind | None = None) -> "Graph":
        """The inverse of `adjacency`."""
        edges = (
            Edge(nodes[a], nodes[b], End.TAIL, End.TAIL if matrix[b, a] else End.ARROW) for a, b in np.argwhere(matrix)
        )
        return cls.of(nodes, edges, kind)

    @classmethod
    def from_marks(cls, nodes: Sequence[str], marks: np.ndarray, kind: GraphKind | None = None) -> "Graph":
        """The inverse of `marks`."""
        pairs = np.argwhere(np.triu(marks))
        return cls.of(nodes, (Edge(nodes[a], nodes[b], End(marks[b, a]), End(marks[a, b])) for a, b in pairs), kind)

    def arcs(self) -> list[Edge]:
        """For formats that have only arrows: each edge, and again turned round unless it points one way."""
        return [*self.edges, *(edge.flipped() for edge in self.edges if edge.symbol not in ("-->", "o->"))]

    def marks(self) -> np.ndarray:
        """[a, b] is the `End` at b of the edge between a and b, or 0."""
        place = {node: i for i, node in enumerate(self.nodes)}
        matrix = np.zeros((len(place), len(place)), np.int8)
        for source, target, source_end, target_end in self.edges:
            matrix[place[source], place[target]], matrix[place[target], place[source]] = target_end, source_end
        return matrix

    def adjacency(self) -> np.ndarray:
        """[a, b] alone is an edge with its only arrowhead at b. Any other edge sets both [a, b] and [b, a]."""
        marks = self.marks()
        arrow = marks == End.ARROW
        return (marks > 0) & (arrow | ~arrow.T)

    def renamed(self, names: Sequence[str]) -> "Graph":
        new = dict(zip(self.nodes, names, strict=True))
        return Graph.of(names, (Edge(new[a], new[b], *ends) for a, b, *ends in self.edges), self.kind)

    def over(self, nodes: Iterable[str]) -> "Graph":
        """The same edges among more nodes, or with the nodes in another order."""
        return Graph.of(nodes, self.edges, self.kind)

    def __str__(self) -> str:
        return "\n".join(map(str, self.edges)) or "(no edges)"
