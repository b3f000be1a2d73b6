"""What a worker is asked to do, and what comes of it."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Literal, NamedTuple, cast

from tetradauto.errors import SearchError
from tetradauto.search.problem import Problem


class Job[T](ABC):
    """A frozen dataclass of arguments, whose two methods run in the worker.

    They import Numba, JPype or torch inside themselves, so that the caller's process never does.
    """

    def warm_up(self) -> None:  # noqa: B027
        """Does what no trial should be timed for, such as starting Java."""

    @abstractmethod
    def run(self, problem: Problem, deadline: float) -> T:
        """A job that can stop early should do so by the deadline."""


class Timing(NamedTuple):
    """When a job is killed, and when it is asked to stop."""

    limit: float = math.inf
    """Seconds, counted once the worker is ready."""
    deadline: float = math.inf
    """The time at which the search ends."""
    soft_limit: float = math.inf
    """Seconds after which it is asked to stop, if that is sooner than usual."""


UNTIMED = Timing()


@dataclass(frozen=True)
class Outcome[T]:
    status: Literal["ok", "failed", "timeout", "stopped"]
    value: T | None = None
    reason: str = ""
    """One line, without paths, since it goes into the run's folder."""
    seconds: float = 0.0
    traceback: str = ""
    """Of a failure. For a worker that died, the last that it printed."""

    def value_or_raise(self, doing: str) -> T:
        if self.status == "ok":
            return cast(T, self.value)
        advice = "" if self.status == "failed" else " Allow more time."
        error = SearchError(f"{doing} failed: {self.reason.rstrip('.')}.{advice}")
        if self.traceback:
            error.add_note(self.traceback)
        raise error
