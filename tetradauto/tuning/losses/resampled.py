"""AutoCD's two losses, as the tuner sees them. Neither is a mean over folds, so the number of folds is a fidelity."""

import math
import statistics
from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tetradauto.data.sample import Sample
from tetradauto.graph.model import Graph
from tetradauto.learners.records import Configuration
from tetradauto.search.problem import Problem
from tetradauto.tuning.fitting import FitJob
from tetradauto.tuning.losses import information, stars
from tetradauto.tuning.losses.base import Loss, rank
from tetradauto.tuning.trials import Evaluation, Trial
from tetradauto.workers.job import Job

_ENOUGH_TO_JUDGE = 5
"""Finished trials, before their median is trusted to drop others by."""


@dataclass(frozen=True)
class _StarsJob(Job[Evaluation]):
    fit: FitJob
    bar: float
    """The loss at the low fidelity above which it is dropped."""

    def warm_up(self) -> None:
        self.fit.warm_up()

    def run(self, problem: Problem, deadline: float) -> Evaluation:
        return stars.evaluate(problem, self.fit, self.bar, deadline)


@dataclass(frozen=True)
class _OctJob(Job[Evaluation]):
    fit: FitJob
    bar: float

    def warm_up(self) -> None:
        from tetradauto.tuning.losses import forest

        self.fit.warm_up()
        forest.warm_up()

    def run(self, problem: Problem, deadline: float) -> Evaluation:
        from tetradauto.tuning.losses import oct

        return oct.evaluate(problem, self.fit, self.bar, deadline)


class ResampledLoss(Loss):
    fits: int
    detail: Any
    margin: float
    """How far behind the median, at the low fidelity, a configuration must be to be dropped."""
    job_type: Callable[[FitJob, float], Job[Evaluation]]

    def __init__(self, seed: int, corrected: bool) -> None:
        super().__init__(seed)
        self.corrected = corrected
        self._early: dict[int, float] = {}
        self._finished: dict[int, float] = {}
        self._candidates: list[tuple[Graph, Trial, Any]] = []

    def job(self, configuration: Configuration) -> Job[Evaluation]:
        early = [self._early[number] for number in self._finished]
        bar = statistics.median(early) + self.margin if len(early) >= _ENOUGH_TO_JUDGE else math.inf
        return self.job_type(FitJob.of(configuration, self.seed), bar)

    def observe(self, trial: Trial, evaluation: Evaluation) -> None:
        super().observe(trial, evaluation)
        self._early[trial.number] = evaluation.detail.early
        if evaluation.graph and evaluation.loss is not None:
            self._finished[trial.number] = evaluation.loss
            if self.corrected:
                self._candidates.append((evaluation.graph, trial, evaluation.detail))

    def worth_keeping(self, evaluation: Evaluation) -> Evaluation:
        return evaluation if self.corrected else evaluation._replace(detail=evaluation.detail[:1])

    def restored(self, evaluation: Evaluation) -> Evaluation:
        parts = (np.array(part, np.float32) if isinstance(part, list) else part for part in evaluation.detail)
        return evaluation._replace(detail=self.detail(*parts))

    def cost(self, trial: Trial) -> float:
        if trial.loss is not None:
            return trial.loss
        if trial.number in self._early and self._finished:
            # A dropped trial is put as far behind the finished ones as it was at the low fidelity.
            shift = statistics.median(loss - self._early[number] for number, loss in self._finished.items())
            return self._early[trial.number] + shift
        return 1.0

    def choose(self, sample: Sample, deadline: float) -> tuple[Graph, Trial]:
        if not self._candidates:
            return super().choose(sample, deadline)
        candidates = sorted(self._candidates, key=lambda candidate: rank(candidate[1]))
        return candidates[self._correct(candidates, sample, deadline)][:2]

    @abstractmethod
    def _correct(self, ranked: Sequence[tuple[Graph, Trial, Any]], sample: Sample, deadline: float) -> int:
        """The place of the configuration that the paper's correction chooses."""


class StarsLoss(ResampledLoss):
    name = "stars"
    job_type = _StarsJob
    detail = stars.Stability
    fits = stars.SUBSAMPLES + 1
    margin = 0.02

    def _correct(self, ranked: Sequence[tuple[Graph, Trial, Any]], sample: Sample, deadline: float) -> int:
        with_edges = [detail for _, trial, detail in ranked if (trial.loss or 0) < stars.WORST]
        return stars.corrected_choice(with_edges) if with_edges else 0


class OctLoss(ResampledLoss):
    name = "oct"
    detail = information.Predictions
    fits = 11
    margin = 0.02
    tolerance = 1e-4
    job_type = _OctJob

    def _correct(self, ranked: Sequence[tuple[Graph, Trial, Any]], sample: Sample, deadline: float) -> int:
        details = [detail for _, _, detail in ranked]
        return information.corrected_choice(details, 0, sample.coded(), sample.levels, self.seed, deadline)
