"""A loss for PAGs on numbers: the Gaussian BIC of a MAG that the PAG stands for. Equivalent MAGs score alike."""

from dataclasses import dataclass

import numpy as np

from tetradauto.errors import SearchError
from tetradauto.graph.ancestral import nearest_mag
from tetradauto.graph.paths import components
from tetradauto.learners.records import Configuration
from tetradauto.search.problem import Problem
from tetradauto.tuning.fitting import FitJob
from tetradauto.tuning.losses.base import LikelihoodLoss
from tetradauto.tuning.trials import Evaluation
from tetradauto.workers.job import Job

_SWEEPS = 50
"""At most, over one district. The fit usually settles within ten."""


class MagLoss(LikelihoodLoss):
    name = "mag-bic"

    def job(self, configuration: Configuration) -> Job[Evaluation]:
        return _TrialJob(FitJob.of(configuration, self.seed))


@dataclass(frozen=True)
class _TrialJob(Job[Evaluation]):
    fit: FitJob

    def warm_up(self) -> None:
        self.fit.warm_up()

    def run(self, problem: Problem, deadline: float) -> Evaluation:
        graph, notes = self.fit.run(problem, deadline)
        sample = problem.sample
        correlation = problem.memo("correlation", lambda: np.corrcoef(sample.values))
        try:
            misfit = log_determinant(correlation, *nearest_mag(graph.marks()))
        except np.linalg.LinAlgError:
            raise SearchError("Its graph has more parameters than these rows can fit.") from None
        edge_cost = (np.log(sample.rows) + np.log(sample.columns)) / 2
        return Evaluation(graph, float(sample.rows / 2 * misfit + len(graph.edges) * edge_cost), notes)


def log_determinant(covariance: np.ndarray, arrows: np.ndarray, confounded: np.ndarray) -> float:
    """Of the fitted covariance, by residual iterative conditional fitting (Drton and Richardson, 2004)."""
    identity, total = np.eye(len(arrows)), 0.0
    for district in components(confounded):
        errors, omega = identity[district], np.diag(covariance[district, district])
        for _ in range(_SWEEPS if len(district) > 1 else 1):
            before = omega.copy()
            for i, node in enumerate(district):
                others = np.arange(len(district)) != i
                precision = np.linalg.inv(omega[np.ix_(others, others)])
                parents, spouses = identity[arrows[:, node]], confounded[node, district]
                terms = np.vstack([parents, (precision @ errors[others])[spouses[others]]])
                weights = np.linalg.lstsq(terms @ covariance @ terms.T, terms @ covariance[node])[0]
                left = identity[node] - weights @ terms
                errors[i] = identity[node] - weights[: len(parents)] @ parents
                omega[i, spouses] = omega[spouses, i] = weights[len(parents) :]
                omega[i, i] = left @ covariance @ left + omega[i, others] @ precision @ omega[i, others]
            if np.abs(omega - before).max() < 1e-7:
                break
        total += np.linalg.slogdet(omega)[1]
    return float(total)
