"""Progress, on standard error."""

import contextlib
import logging
import math
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.text import Text

if TYPE_CHECKING:
    from tetradauto.tuning.trials import Trial


class Progress:
    """Follows a run and shows nothing. A front end overrides `say` and `show`."""

    def __init__(self, started: float | None = None) -> None:
        self.started = started or time.time()
        """When the budget began."""
        self.budget = math.inf
        self.most_trials: int | None = None
        self._stage = "Starting"
        self._count = 0
        self._best: Trial | None = None

    def say(self, message: str) -> None:
        """Something to keep on the screen."""

    def show(self) -> None:
        """Called, on the caller's thread, when `fraction` or `status` has changed."""

    def stage(self, name: str) -> None:
        logging.getLogger(__name__).info("%s", name)
        self._stage = name
        self.show()

    def trial(self, trial: Trial) -> None:
        self._count += 1
        if trial.status == "ok" and (self._best is None or (trial.loss or 0) < (self._best.loss or 0) - 1e-6):
            self._best = trial
        self.show()

    @property
    def fraction(self) -> float:
        return min(1.0, max((time.time() - self.started) / self.budget, self._count / (self.most_trials or math.inf)))

    @property
    def status(self) -> str:
        best = f", best so far {self._best.algorithm}" if self._best else ""
        trials = f", {self._count} trial(s){best}" if self._count else ""
        return f"{self._stage}: {time.time() - self.started:.0f} s{trials}"

    @contextlib.contextmanager
    def showing(self) -> Iterator[None]:
        yield


class TerminalProgress(Progress):
    """A live bar where there is a terminal or a notebook, and otherwise only messages."""

    def __init__(self, started: float | None = None) -> None:
        super().__init__(started)
        self._console = Console(stderr=True)

    def say(self, message: str) -> None:
        self._console.print(Text(message), soft_wrap=True)

    def __rich__(self) -> Group:
        endless = self.budget == math.inf and not self.most_trials
        return Group(Text(self.status), ProgressBar(1, self.fraction, width=50, pulse=endless))

    @contextlib.contextmanager
    def showing(self) -> Iterator[None]:
        if not (self._console.is_terminal or self._console.is_jupyter):
            yield
            return
        with Live(self, console=self._console, transient=True, redirect_stdout=False, redirect_stderr=False):
            yield


@contextlib.contextmanager
def progress_display(
    wanted: bool | Progress, budget: float = math.inf, trials: int | None = None
) -> Iterator[Progress]:
    progress = wanted if isinstance(wanted, Progress) else TerminalProgress() if wanted else Progress()
    progress.budget, progress.most_trials = budget, trials
    with progress.showing():
        yield progress
