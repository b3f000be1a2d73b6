"""AutoCD's two losses, as the tuner sees them. Neither is a mean over folds, so the number of folds is a fidelity."""

import math
import statistics
from collections.abc import Sequence
from typing import Any

import numpy as np

from tetradauto.data.sample import Sample
from tetradauto.graph.model import Graph
from tetradauto.learners.records import Configuration
from tetradauto.tuning import information, stars
from tetradauto.tuning.evaluation import Evaluation
from tetradauto.tuning.losses import Loss, fit_job, rank
from tetradauto.tuning.trials import Trial
from tetradauto.workers.pool import Job

_ENOUGH_TO_JUDGE = 5


class ResampledLoss(Loss):
    fits: int
    detail: Any
    margin: float
    """How far behind the median, at the low fidelity, a configuration must be to be dropped."""
    warm_ups: tuple[str, ...] = ()

    def __init__(self, seed: int, corrected: bool) -> None:
        super().__init__(seed)
        self.corrected = corrected
        self._early: dict[int, float] = {}
        self._finished: dict[int, float] = {}
        self._candidates: list[tuple[Graph, Trial, Any]] = []

    def job(self, configuration: Configuration) -> Job:
        job, early = fit_job(configuration, self.seed), [self._early[number] for number in self._finished]
        bar = statistics.median(early) + self.margin if len(early) >= _ENOUGH_TO_JUDGE else math.inf
        return Job(
            f"tetradauto.tuning.{self.name}:evaluate", (*job.arguments, bar), warm_ups=job.warm_ups + self.warm_ups
        )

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

    def _correct(self, ranked: Sequence[tuple[Graph, Trial, Any]], sample: Sample, deadline: float) -> int:
        raise NotImplementedError


class StarsLoss(ResampledLoss):
    name = "stars"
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
    warm_ups = ("tetradauto.tuning.forest:warm_up",)

    def _correct(self, ranked: Sequence[tuple[Graph, Trial, Any]], sample: Sample, deadline: float) -> int:
        details = [detail for _, _, detail in ranked]
        return information.corrected_choice(details, 0, sample.coded(), sample.levels, self.seed, deadline)
