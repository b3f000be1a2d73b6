"""The losses, as the tuner sees them."""

import math
from collections.abc import Sequence

from tetradauto.data.sample import Sample
from tetradauto.graph.model import Graph
from tetradauto.learners.records import Configuration
from tetradauto.learners.registry import ALGORITHMS
from tetradauto.tuning.evaluation import Evaluation, Request
from tetradauto.tuning.trials import Trial
from tetradauto.workers.pool import Job

COMPILE = "tetradauto.learners.order.compiling:compile_kernels"
_GRAPHS_KEPT = 3


def fit_job(configuration: Configuration, seed: int) -> Job:
    adapter = ALGORITHMS[configuration.algorithm].adapter
    request = Request(adapter, configuration, seed)
    return Job("tetradauto.tuning.evaluation:without_loss", (request,), warm_ups=(f"{adapter}:warm_up",))


class Loss:
    """Keeps what is needed to choose among the trials. Lower is better."""

    name: str
    fits = 1
    """In one trial."""
    tolerance = 1e-9
    """A smaller improvement does not keep a search going."""
    slowness_weight = 0.0

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self._leaders: dict[Graph, Trial] = {}

    def job(self, configuration: Configuration) -> Job:
        raise NotImplementedError

    def cost(self, trial: Trial) -> float:
        """The loss on a scale that suits SMAC's model. A failure is finite, and worse than any result."""
        raise NotImplementedError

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


class EvidenceLoss(Loss):
    name = "evidence"
    tolerance = 0.05
    slowness_weight = 3.0

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self._reference: float | None = None

    def job(self, configuration: Configuration) -> Job:
        job = fit_job(configuration, self.seed)
        return job._replace(function="tetradauto.tuning.evidence_loss:evaluate", warm_ups=(COMPILE, *job.warm_ups))

    def cost(self, trial: Trial) -> float:
        # Bad graphs lose by thousands and good ones by ones, so the scale is logarithmic around the first result.
        if trial.loss is None:
            return 12.0
        self._reference = trial.loss if self._reference is None else self._reference
        return min(12.0, math.asinh((trial.loss - self._reference) / 5))


class MagLoss(EvidenceLoss):
    name = "mag-bic"

    def job(self, configuration: Configuration) -> Job:
        return fit_job(configuration, self.seed)._replace(function="tetradauto.tuning.mag_loss:evaluate")
