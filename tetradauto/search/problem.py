"""What a worker holds, and every job is given."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from tetradauto.data.sample import Sample
from tetradauto.evidence.prior import Prior
from tetradauto.graph.model import Graph, GraphKind
from tetradauto.knowledge.constraints import Constraints


class JointSets(NamedTuple):
    """Parent sets that adding one parent at a time would miss. Each child's come best first."""

    start: np.ndarray
    """[child]: its first set. They end where the next child's start."""
    members: np.ndarray
    """[set, place], padded with -1."""
    scores: np.ndarray


@dataclass(frozen=True, eq=False)
class Survey:
    """What a quick first search learned. It fixes the evidence score for every trial."""

    prior: Prior
    dag: np.ndarray
    scored: Sample | None = None
    """The table that the evidence is computed on, where that is not the learners' own."""
    joint: JointSets | None = None
    completed: Sample | None = None
    """The learners' table with its blanks drawn, where it had any."""
    transformed: tuple[int, ...] = ()
    """The variables that are scored on another scale."""
    rows_scored: int | None = None
    """Where the memory does not hold them all."""
    wild: tuple[int, ...] = ()
    """For each variable, the cells that the evidence treats as blank."""


@dataclass(eq=False)
class Problem:
    sample: Sample
    constraints: Constraints
    survey: Survey | None = None
    device: str = "cpu"
    given: Sample = field(init=False, repr=False)
    """The sample with its blanks, which a survey then draws."""
    _memo: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        self.given = self.sample

    @property
    def nodes(self) -> list[str]:
        return [f"V{j}" for j in range(self.sample.columns)]

    def adopt(self, survey: Survey) -> None:
        self.survey, self.sample = survey, survey.completed or self.sample

    def graph(self, adjacency: np.ndarray, kind: GraphKind) -> Graph:
        return Graph.from_adjacency(self.nodes, adjacency, kind)

    def forget(self, *keys: Hashable) -> None:
        for key in keys:
            self._memo.pop(key, None)

    def memo[T](self, key: Hashable, make: Callable[[], T]) -> T:
        """Keeps something costly for as long as the worker holds this problem."""
        if key not in self._memo:
            self._memo[key] = make()
        return self._memo[key]
