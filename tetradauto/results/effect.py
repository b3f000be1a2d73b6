"""What `effect` returns."""

from dataclasses import dataclass
from typing import NamedTuple


class Possibility(NamedTuple):
    estimate: float
    error: float
    adjustment: str


@dataclass(frozen=True, repr=False)
class Effect:
    cause: str
    outcome: str
    status: str
    """"identified", "ambiguous" where the graph leaves a choice, or "not identifiable"."""
    meaning: str
    """What the figures measure."""
    estimate: float | None
    low: float | None
    high: float | None
    """A 95% interval, which includes the doubt about the graph where the run has sampled it."""
    adjustment: tuple[str, ...]
    possibilities: tuple[Possibility, ...]
    deciding_edges: tuple[str, ...]
    notes: tuple[str, ...]

    def __str__(self) -> str:
        from tetradauto.report.terminal import effect_summary

        return effect_summary(self)

    __repr__ = __str__
