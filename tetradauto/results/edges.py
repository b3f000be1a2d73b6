"""An edge with its figures."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

from tetradauto.graph.directions import Pairs, has_dag, likeliest_dag
from tetradauto.graph.model import Graph


class _Unpacked(NamedTuple):
    source: str
    target: str
    edge: str
    presence: float | None
    """The probability that the two are adjacent."""
    direction: float | None
    """The probability of source -> target, given that they are adjacent."""
    assumed: bool
    """Whether the knowledge requires it."""


class EdgeReport(_Unpacked):
    """A row of edges.csv. As with `os.stat_result`, later fields have only names, so that it still unpacks into six.

    Examples
    --------
    >>> report = EdgeReport("dose", "pain", "-->", 0.99, 0.9, False, sign=-1, strength=0.4)
    >>> source, target, edge, presence, direction, assumed = report
    >>> report.sign, report.strength
    (-1, 0.4)
    """

    sign: int | None = None
    """1 or -1, where the link is clearly monotone."""
    strength: float | None = None
    """From 0 to 1: a partial correlation, given the other parents in the likeliest DAG."""

    def __new__(
        cls,
        source: str,
        target: str,
        edge: str,
        presence: float | None,
        direction: float | None,
        assumed: bool,
        sign: int | None = None,
        strength: float | None = None,
    ) -> Self:
        report = super().__new__(cls, source, target, edge, presence, direction, assumed)
        vars(report).update(sign=sign, strength=strength)
        return report

    def _asdict(self) -> dict[str, Any]:  # type: ignore[misc]
        return {name: getattr(self, name) for name in EDGE_FIELDS}

    def _replace(self, **changes: Any) -> Self:  # type: ignore[misc]
        return type(self)(**self._asdict() | changes)

    __replace__ = _replace

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"An edge's {name} cannot be changed.")

    def __eq__(self, other: object) -> bool:
        return self._asdict() == other._asdict() if isinstance(other, EdgeReport) else tuple(self) == other

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = _Unpacked.__hash__

    def __repr__(self) -> str:
        return f"EdgeReport({', '.join(f'{name}={value!r}' for name, value in self._asdict().items())})"


EDGE_FIELDS = (*_Unpacked._fields, "sign", "strength")


def figures_by_arc(edges: Iterable[EdgeReport]) -> dict[tuple[str, str], dict[str, float]]:
    """The figures that each edge has, for both ways in which it can be written."""
    figures = {}
    for edge in edges:
        own = {name: getattr(edge, name) for name in ("presence", "direction", "sign", "strength")}
        figures[edge.source, edge.target] = own = {name: value for name, value in own.items() if value is not None}
        back = {"direction": round(1 - own["direction"], 9)} if "direction" in own else {}
        figures[edge.target, edge.source] = own | back
    return figures


def dag_of(graph: Graph, edges: Iterable[EdgeReport], tiers: Sequence[Sequence[str]], before: Pairs) -> Graph | None:
    """The likeliest DAG by the figures as reported, so that a stored run gives the same one."""
    if not has_dag(graph):
        return None
    directions = {(edge.source, edge.target): edge.direction for edge in edges if edge.direction is not None}
    return likeliest_dag(graph, directions, tiers, before)
