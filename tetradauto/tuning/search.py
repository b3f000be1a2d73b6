"""The tuning loop: strong starts first, then SMAC, until the budget or the patience runs out."""

import concurrent.futures as futures
import math
import time
from collections import Counter, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tetradauto.errors import SearchError, listing
from tetradauto.learners.records import Configuration
from tetradauto.tuning.evaluation import Evaluation
from tetradauto.tuning.losses import Loss
from tetradauto.tuning.space import Space
from tetradauto.tuning.trials import Origin, Trial
from tetradauto.workers.pool import Outcome, Pool

if TYPE_CHECKING:
    from tetradauto.tuning.proposer import Proposer

INTERRUPTED = "it was interrupted"
_IDLE_TRIALS = 16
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


class Search:
    def __init__(
        self, pool: Pool, loss: Loss, limits: Limits, on_trial: Callable[[Trial, Evaluation | None], None]
    ) -> None:
        self.pool, self.loss, self.limits, self.on_trial = pool, loss, limits, on_trial
        self.trials: list[Trial] = []
        self._pending: dict[futures.Future[Outcome], tuple[Configuration, Origin]] = {}
        self._improved = (time.time(), 0)
        self._lowest = math.inf

    def run(self, space: Space, own: Sequence[Configuration], proposer: "Proposer") -> str:
        """Returns why it ended."""
        try:
            reason = self._loop(space, own, proposer)
        except KeyboardInterrupt:
            reason = INTERRUPTED
        self.pool.stop()
        for future in list(self._pending):
            if future.result().status != "stopped" or future.result().seconds > 0.05:
                self._record(future)
        if not any(trial.status == "ok" for trial in self.trials):
            if reason == INTERRUPTED:
                raise KeyboardInterrupt
            reasons = Counter(f"{trial.algorithm}: {trial.reason}" for trial in self.trials)
            details = listing((f"{text} ({count} trial(s))" for text, count in reasons.most_common()), 5)
            raise SearchError(f"No trial gave a graph, and {reason}. {details or 'Raise the budget.'}")
        return reason

    def _loop(self, space: Space, own: Sequence[Configuration], proposer: "Proposer") -> str:
        limits, repeatable = self.limits, self.limits.trials is not None
        for trial in self.trials:
            proposer.tell(trial.configuration, self._cost(trial))
        seen = {trial.configuration for trial in self.trials}
        firsts: dict[Configuration, Origin] = dict.fromkeys(own, "user")
        firsts |= {each: "start" for each in space.starts if each not in firsts}
        queue = deque(item for item in firsts.items() if item[0] not in seen)
        seen.update(firsts)
        exhausted = False
        self._improved = (time.time(), len(self.trials))
        while True:
            if time.time() >= limits.deadline:
                return "the time budget was spent"
            if not queue and self._stalled():
                return "the best graph had stopped changing"
            # A repeatable run asks in whole batches and tells in the same order, whatever the workers' pace.
            room = (
                (0 if self._pending else len(queue) or proposer.batch)
                if repeatable
                else 2 * self.pool.size - len(self._pending)
            )
            room = min(room, (limits.trials or 2**62) - len(self.trials) - len(self._pending))
            for _ in range(room):
                if not queue and not exhausted and (self.trials or len(self._pending) < self.pool.size or repeatable):
                    proposal = proposer.ask(seen)
                    exhausted = proposal is None
                    queue.extend([proposal] if proposal else [])
                if queue:
                    seen.add(queue[0][0])
                    job = self.loss.job(queue[0][0])._replace(limit=limits.trial_seconds, deadline=limits.deadline)
                    self._pending[self.pool.submit(job)] = queue.popleft()
            if not self._pending:
                count = len(self.trials)
                return f"all {count} configurations were tried" if exhausted else f"{count} trials were run"
            awaited = list(self._pending)[: 1 if repeatable else None]
            done = futures.wait(awaited, 0.1, futures.FIRST_COMPLETED).done
            for future in filter(done.__contains__, awaited):
                trial = self._record(future)
                if trial.status != "stopped":
                    proposer.tell(trial.configuration, self._cost(trial))

    def _record(self, future: futures.Future[Outcome]) -> Trial:
        configuration, origin = self._pending.pop(future)
        status, value, reason, seconds = future.result()
        graph, loss = (value.graph, value.loss) if value else (None, None)
        trial = Trial(
            len(self.trials) + 1,
            configuration,
            origin,
            "dropped" if value and graph is None else status,
            loss,
            round(seconds, 4),
            round(time.time() - self.limits.started, 3),
            len(graph.edges) if graph else None,
            "; ".join(value.notes) if value else reason,
        )
        self.adopt(trial, value)
        self.on_trial(trial, value)
        return trial

    def adopt(self, trial: Trial, evaluation: Evaluation | None) -> None:
        self.trials.append(trial)
        if evaluation:
            self.loss.observe(trial, evaluation)
        if trial.loss is not None and trial.loss < self._lowest - self.loss.tolerance:
            self._lowest, self._improved = trial.loss, (time.time(), len(self.trials))

    def _cost(self, trial: Trial) -> float:
        """What SMAC minimises. Under a time budget, a slow trial counts as a little worse."""
        slowness = 0 if self.limits.trials else trial.seconds / self.limits.trial_seconds
        return self.loss.cost(trial) + self.loss.slowness_weight * slowness

    def _stalled(self) -> bool:
        budget, (when, count) = self.limits.budget, self._improved
        if (
            budget is None
            or self._lowest == math.inf
            or any(who in ("user", "start") for _, who in self._pending.values())
        ):
            return False
        enough = len(self.trials) - count >= _IDLE_TRIALS
        return time.time() - when > budget * (_LEAST_IDLE if enough else _MOST_IDLE)
