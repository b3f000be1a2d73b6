"""Running one learner in a worker. Every graph then goes through one check."""

import importlib
from dataclasses import dataclass

from tetradauto.errors import SearchError
from tetradauto.knowledge.conforming import conform
from tetradauto.learners.records import Configuration, Fit
from tetradauto.learners.registry import ALGORITHMS
from tetradauto.search.problem import Problem
from tetradauto.workers.job import Job
from tetradauto.workers.resident import errors_as


@dataclass(frozen=True)
class FitJob(Job[Fit]):
    adapter: str
    configuration: Configuration
    seed: int

    @classmethod
    def of(cls, configuration: Configuration, seed: int) -> FitJob:
        return cls(ALGORITHMS[configuration.algorithm].adapter, configuration, seed)

    def warm_up(self) -> None:
        importlib.import_module(self.adapter).warm_up()

    def run(self, problem: Problem, deadline: float) -> Fit:
        with errors_as(SearchError):  # A learner's failure costs only its own trial.
            fit = importlib.import_module(self.adapter).run(problem, self.configuration, self.seed, deadline)
        graph, repairs = conform(fit.graph, problem.constraints)
        return Fit(graph, (*fit.notes, *repairs))
