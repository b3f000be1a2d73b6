"""What `compare` returns."""

from dataclasses import dataclass

from tetradauto.graph.metrics import Metrics
from tetradauto.graph.model import Edge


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
        from tetradauto.report.pictures import svg_of

        return svg_of(self)
