"""The record of each trial."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from tetradauto.graph.model import Graph
from tetradauto.learners.records import Configuration

Origin = Literal["user", "start", "smac", "random", "survey"]
Status = Literal["ok", "failed", "timeout", "stopped", "dropped"]


@dataclass(frozen=True)
class Trial:
    number: int
    configuration: Configuration
    origin: Origin
    """Who proposed it: the user, the list of strong starts, SMAC or random search; or the first look at the data."""
    status: Status
    loss: float | None
    seconds: float
    finished: float
    """Seconds into the run."""
    edges: int | None = None
    reason: str = ""
    """Why it failed, or what was repaired."""

    @property
    def algorithm(self) -> str:
        return self.configuration.algorithm


class Evaluation(NamedTuple):
    """What a trial's job hands back. One that was dropped early has no graph and no loss."""

    graph: Graph | None
    loss: float | None
    notes: tuple[str, ...] = ()
    detail: Any = None
    """Whatever else the loss needs to choose among the trials."""


Finished = tuple[Trial, Evaluation | None]
