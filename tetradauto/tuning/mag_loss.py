"""A loss for PAGs on numbers: the Gaussian BIC of a MAG that the PAG stands for. Equivalent MAGs score alike."""

import numpy as np
from scipy.sparse.csgraph import connected_components

from tetradauto.graph.ancestral import nearest_mag
from tetradauto.learners.problem import Problem
from tetradauto.tuning.evaluation import Evaluation, Request, checked_fit

_SWEEPS = 50


def evaluate(problem: Problem, request: Request, deadline: float) -> Evaluation:
    graph, notes = checked_fit(problem, request, deadline)
    correlation, rows = problem.memo("correlation", lambda: np.corrcoef(problem.sample.values)), problem.sample.rows
    fit = log_determinant(correlation, *nearest_mag(graph.marks()))
    return Evaluation(graph, rows / 2 * fit + len(graph.edges) * (np.log(rows) + np.log(len(correlation))) / 2, notes)


def log_determinant(covariance: np.ndarray, arrows: np.ndarray, confounded: np.ndarray) -> float:
    """Of the fitted covariance, by residual iterative conditional fitting (Drton and Richardson, 2004)."""
    count, labels = connected_components(confounded)
    identity, total = np.eye(len(arrows)), 0.0
    for district in (np.flatnonzero(labels == label) for label in range(count)):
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
