"""A loss, as the tuner sees it."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence

from tetradauto.data.sample import Sample
from tetradauto.graph.model import Graph
from tetradauto.learners.records import Configuration
from tetradauto.tuning.trials import Evaluation, Trial
from tetradauto.workers.job import Job

_GRAPHS_KEPT = 3
"""Refinement searches on from each. Further ones are seldom in another basin, and each costs a climb."""
_WORST_COST = 12.0
"""On the scale of `LikelihoodLoss.cost`, that of a graph which is 400,000 nats behind."""


class Loss(ABC):
    """Keeps what is needed to choose among the trials. Lower is better."""

    name: str
    fits = 1
    """In one trial."""
    tolerance = 1e-9
    """A smaller improvement does not keep a search going."""
    slowness_weight = 0.0
    """What a trial that takes its whole limit adds to its cost, under a time budget."""

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self._leaders: dict[Graph, Trial] = {}

    @abstractmethod
    def job(self, configuration: Configuration) -> Job[Evaluation]:
        """One trial: the fit, and its loss."""

    @abstractmethod
    def cost(self, trial: Trial) -> float:
        """The loss on a scale that suits SMAC's model. A failure is finite, and worse than any result."""

    def observe(self, trial: Trial, evaluation: Evaluation) -> None:
        if evaluation.graph:
            entries = sorted([*self._leaders.items(), (evaluation.graph, trial)], key=lambda entry: rank(entry[1]))
            self._leaders = {}
            for graph, its_trial in entries:
                if len(self._leaders) < _GRAPHS_KEPT:
                    self._leaders.setdefault(graph, its_trial)

    def worth_keeping(self, evaluation: Evaluation) -> Evaluation:
        """For the journal."""
        return evaluation

    def restored(self, evaluation: Evaluation) -> Evaluation:
        """From the journal, where the detail is a plain list."""
        return evaluation

    def choose(self, sample: Sample, deadline: float) -> tuple[Graph, Trial]:
        return self.leaders()[0]

    def leaders(self) -> Sequence[tuple[Graph, Trial]]:
        """The best few different graphs, the winner first."""
        return list(self._leaders.items())


def rank(trial: Trial) -> tuple[float, int]:
    return math.inf if trial.loss is None else round(trial.loss, 6), trial.number


class LikelihoodLoss(Loss):
    """One that is measured in nats."""

    tolerance = 0.05
    slowness_weight = 3.0

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self._reference: float | None = None

    def cost(self, trial: Trial) -> float:
        # Bad graphs lose by thousands and good ones by ones, so the scale is logarithmic around the first result.
        if trial.loss is None:
            return _WORST_COST
        self._reference = trial.loss if self._reference is None else self._reference
        return min(_WORST_COST, math.asinh((trial.loss - self._reference) / 5))
