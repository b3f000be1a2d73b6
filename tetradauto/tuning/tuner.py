"""The tuning loop: strong starts first, then SMAC, until the budget or the patience runs out."""

import concurrent.futures as futures
import logging
import math
import time
from collections import Counter, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from tetradauto.errors import listing
from tetradauto.learners.records import Configuration
from tetradauto.signals import uninterrupted
from tetradauto.tuning.losses.base import Loss
from tetradauto.tuning.space import Space
from tetradauto.tuning.trials import Evaluation, Finished, Origin, Trial
from tetradauto.workers.job import Outcome, Timing
from tetradauto.workers.pool import Pool

if TYPE_CHECKING:
    from tetradauto.tuning.proposer import Proposer

_log = logging.getLogger(__name__)
INTERRUPTED, OUT_OF_TIME = "it was interrupted", "the time budget was spent"
_IDLE_TRIALS, _MOST_IDLE_TRIALS = 16, 5000
"""Trials without a better graph: two rounds of SMAC's proposals, and as many as end a search on any budget."""
_LEAST_IDLE, _MOST_IDLE = 0.04, 0.1
"""Shares of the budget. Without a better graph, a search ends after the first given enough trials, or the second."""


@dataclass(frozen=True)
class Limits:
    started: float
    deadline: float
    trial_seconds: float
    trials: int | None
    budget: float | None
    """For early stopping. None turns it off."""


class Tuner:
    """Trials are numbered in the order asked."""

    def __init__(
        self,
        pool: Pool,
        loss: Loss,
        limits: Limits,
        keep: Callable[[Trial, Evaluation | None], None],
        show: Callable[[Trial], None],
    ) -> None:
        """`keep` is called the moment that a trial ends, on any thread. `show` is called later, on the caller's."""
        self.pool, self.loss, self.limits, self._keep, self._show = pool, loss, limits, keep, show
        self._trials: dict[int, Trial] = {}
        self._pending: dict[futures.Future[Finished], Origin] = {}
        self._improved = (time.time(), 0)
        self._lowest = math.inf

    @property
    def trials(self) -> list[Trial]:
        trials = [self._trials[number] for number in sorted(self._trials)]
        while trials and trials[-1].status == "stopped" and trials[-1].seconds < 0.05:  # These were only waiting.
            trials.pop()
        return trials

    def run(self, space: Space, own: Sequence[Configuration], proposer: Proposer) -> str:
        """Returns why it ended."""
        try:
            reason = self._loop(space, own, proposer)
        except KeyboardInterrupt:
            reason = INTERRUPTED
        with uninterrupted():
            self.pool.stop()
            for future in self._pending:
                self.adopt(*future.result())
        return reason

    @property
    def mishaps(self) -> str:
        reasons = Counter(f"{trial.algorithm}: {trial.reason}" for trial in self.trials)
        return listing((f"{text} ({count} trial(s))" for text, count in reasons.most_common()), 5)

    def _loop(self, space: Space, own: Sequence[Configuration], proposer: Proposer) -> str:
        limits, repeatable = self.limits, self.limits.trials is not None
        for trial in self._trials.values():
            proposer.tell(trial.configuration, self._cost(trial))
        seen = {trial.configuration for trial in self._trials.values()}
        firsts: dict[Configuration, Origin] = dict.fromkeys(own, "user")
        firsts |= {each: "start" for each in space.starts if each not in firsts}
        queue = deque(item for item in firsts.items() if item[0] not in seen)
        seen.update(firsts)
        exhausted = False
        self._improved = (time.time(), len(self._trials))
        while True:
            if time.time() >= limits.deadline:
                return OUT_OF_TIME
            if not queue and self._stalled():
                return "the best graph had stopped changing"
            if (queue or (not exhausted and self._can_propose())) and self._has_room():
                proposal = queue.popleft() if queue else proposer.ask(seen)
                exhausted = proposal is None
                if proposal:
                    seen.add(proposal[0])
                    self._start(*proposal)
                continue
            if not self._pending:
                count = len(self._trials)
                return f"all {count} configurations were tried" if exhausted else f"{count} trial(s) had run"
            # A repeatable run learns of results in the order asked, and only when it has nothing to ask.
            awaited = list(self._pending)[: 1 if repeatable else None]
            for future in futures.wait(awaited, 0.1, futures.FIRST_COMPLETED).done:
                self.adopt(*future.result())
                del self._pending[future]
                if (trial := future.result()[0]).status != "stopped":
                    proposer.tell(trial.configuration, self._cost(trial))

    def _has_room(self) -> bool:
        """How far a repeatable run asks ahead cannot depend on the workers, so it grows with the run."""
        if self.limits.trials is None:
            return len(self._pending) < 2 * self.pool.size
        known = len(self._trials)
        return len(self._pending) < min(max(8, known // 2), 512, self.limits.trials - known)

    def _can_propose(self) -> bool:
        """SMAC has nothing to go on until the starts are in, but an idle worker is better off with a guess."""
        if self.limits.trials is None:
            return bool(self._trials) or len(self._pending) < self.pool.size
        return not self._starting()

    def _starting(self) -> bool:
        return any(origin in ("user", "start") for origin in self._pending.values())

    def _start(self, configuration: Configuration, origin: Origin) -> None:
        timing = Timing(self.limits.trial_seconds, self.limits.deadline)
        finish = partial(self._finish, len(self._trials) + len(self._pending) + 1, configuration, origin)
        self._pending[self.pool.submit_then(self.loss.job(configuration), timing, finish)] = origin

    def _finish(
        self, number: int, configuration: Configuration, origin: Origin, outcome: Outcome[Evaluation]
    ) -> Finished:
        value = outcome.value
        graph, loss = (value.graph, value.loss) if value else (None, None)
        trial = Trial(
            number,
            configuration,
            origin,
            "dropped" if value and graph is None else outcome.status,
            loss,
            round(outcome.seconds, 4),
            round(time.time() - self.limits.started, 3),
            len(graph.edges) if graph else None,
            "; ".join(value.notes) if value else outcome.reason,
        )
        _log.info(
            "Trial %d, %s: %s in %.2f s, loss %s. %s",
            number,
            configuration,
            trial.status,
            trial.seconds,
            loss,
            trial.reason,
        )
        self._keep(trial, value)
        return trial, value

    def adopt(self, trial: Trial, evaluation: Evaluation | None) -> None:
        """Ctrl-C can cut this short, so it is safe to repeat."""
        self._trials[trial.number] = trial
        if evaluation:
            self.loss.observe(trial, evaluation)
        if trial.loss is not None and trial.loss < self._lowest - self.loss.tolerance:
            self._lowest, self._improved = trial.loss, (time.time(), len(self._trials))
        if trial.status != "stopped":
            self._show(trial)

    def _cost(self, trial: Trial) -> float:
        """What SMAC minimises. Under a time budget, a slow trial counts as a little worse."""
        slowness = 0 if self.limits.trials else trial.seconds / self.limits.trial_seconds
        return self.loss.cost(trial) + self.loss.slowness_weight * slowness

    def _stalled(self) -> bool:
        budget, (when, count) = self.limits.budget, self._improved
        if budget is None or self._lowest == math.inf or self._starting():
            return False
        idle = len(self._trials) - count
        share = _LEAST_IDLE if idle >= _IDLE_TRIALS else _MOST_IDLE
        return idle >= _MOST_IDLE_TRIALS or time.time() - when > budget * share
