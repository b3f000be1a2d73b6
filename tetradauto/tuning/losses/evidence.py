"""The default loss: minus the log evidence of the best DAG that a graph stands for."""

import functools
from dataclasses import dataclass

from tetradauto.graph.model import Graph
from tetradauto.learners.records import Configuration
from tetradauto.search.problem import Problem
from tetradauto.tuning.fitting import FitJob
from tetradauto.tuning.losses.base import LikelihoodLoss
from tetradauto.tuning.trials import Evaluation
from tetradauto.workers.job import Job


class EvidenceLoss(LikelihoodLoss):
    name = "evidence"

    def job(self, configuration: Configuration) -> Job[Evaluation]:
        return _TrialJob(FitJob.of(configuration, self.seed))


@dataclass(frozen=True)
class ScoreJob(Job[list[float]]):
    """The loss of each graph."""

    graphs: tuple[Graph, ...] = ()

    def warm_up(self) -> None:
        from tetradauto.search.compiling import compile_search

        compile_search()

    def run(self, problem: Problem, deadline: float) -> list[float]:
        from tetradauto.search.extension import best_extension
        from tetradauto.search.survey import evidence_of

        evidence = evidence_of(problem, deadline)

        def loss(graph: Graph) -> float:
            return -evidence.of(best_extension(evidence, graph.adjacency()))

        # Many trials find the same few graphs.
        return list(map(problem.memo("losses", lambda: functools.lru_cache(64)(loss)), self.graphs))


@dataclass(frozen=True)
class _TrialJob(Job[Evaluation]):
    fit: FitJob

    def warm_up(self) -> None:
        ScoreJob().warm_up()
        self.fit.warm_up()

    def run(self, problem: Problem, deadline: float) -> Evaluation:
        graph, notes = self.fit.run(problem, deadline)
        return Evaluation(graph, ScoreJob((graph,)).run(problem, deadline)[0], notes)
