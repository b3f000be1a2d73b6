"""The record of each trial."""

from dataclasses import dataclass
from typing import Literal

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
