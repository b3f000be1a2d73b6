"""What a learner is given."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from tetradauto.data.sample import Sample
from tetradauto.evidence.weights import Weights
from tetradauto.graph.model import Graph, GraphKind
from tetradauto.knowledge.constraints import Constraints

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Survey:
    """What a quick first search learned. It fixes the evidence score for every trial."""

    weights: Weights
    dag: np.ndarray
    scored: Sample | None = None
    """The table that the evidence is computed on, where that is not the learners' own."""
    joint: tuple[np.ndarray, np.ndarray, np.ndarray] | None = None
    """Parent sets that matter only jointly."""
    completed: Sample | None = None
    """The learners' table with its blanks drawn, where it had any."""
    transformed: tuple[int, ...] = ()
    rows_scored: int | None = None
    wild: tuple[int, ...] = ()
    """For each variable, the cells that the evidence treats as blank."""


@dataclass(eq=False)
class Problem:
    sample: Sample
    constraints: Constraints
    survey: Survey | None = None
    device: str = "cpu"
    lags: int = 0
    subjects: np.ndarray | None = None
    """The number of each row's subject."""
    _memo: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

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

    def memo(self, key: Hashable, make: Callable[[], T]) -> T:
        """Keeps something costly for as long as the worker holds this problem."""
        if key not in self._memo:
            self._memo[key] = make()
        return self._memo[key]
