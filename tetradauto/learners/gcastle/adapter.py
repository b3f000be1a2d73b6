"""Runs a gCastle learner. Importing gCastle changes torch's and logging's global settings, so only workers do."""

import logging
from typing import Any

import numpy as np
import torch
from castle import algorithms
from castle.algorithms.anm._anm import GPR
from sklearn.gaussian_process.kernels import RBF, WhiteKernel

from tetradauto.learners.records import Configuration, Fit
from tetradauto.learners.registry import ALGORITHMS
from tetradauto.learners.torch_state import reset_torch
from tetradauto.search.problem import Problem

_CLASSES = {
    "gcastle-direct-lingam": "DirectLiNGAM",
    "gcastle-ica-lingam": "ICALiNGAM",
    "gcastle-pc": "PC",
    "ges": "GES",
    "notears": "Notears",
    "notears-nonlinear": "NotearsNonlinear",
    "golem": "GOLEM",
    "gran-dag": "GraNDAG",
    "dag-gnn": "DAG_GNN",
    "anm": "ANMNonlinear",
}
_SEEDS = {"gcastle-ica-lingam": "random_state", "golem": "seed", "gran-dag": "random_seed", "dag-gnn": "seed"}
_IN_TORCH = ("notears-nonlinear", "golem", "gran-dag", "dag-gnn")


class _Regression(GPR):
    """ANM's own regression interpolates, and returns a row where a column is meant, so it never finds an edge."""

    def __init__(self) -> None:
        super().__init__(kernel=1.0 * RBF() + WhiteKernel())

    def estimate(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        return super().estimate(x, y).reshape(y.shape)


def warm_up() -> None:
    logging.getLogger().setLevel(logging.ERROR)


def run(problem: Problem, configuration: Configuration, seed: int, deadline: float) -> Fit:
    name, settings, sample = configuration.algorithm, configuration.settings, problem.sample
    reset_torch(torch.float64, seed)
    np.random.seed(seed)
    if settings.get("ci_test") in ("chi2", "g2"):
        data = sample.coded().T.astype(int)
    else:
        data = np.ascontiguousarray(sample.values.T - sample.values.mean(axis=1))  # GOLEM has no intercept.
    if name in _SEEDS:
        settings[_SEEDS[name]] = seed
    if name in _IN_TORCH and problem.device != "cpu":
        settings["device_type"] = "gpu"
    if name == "gran-dag":
        settings["input_dim"] = sample.columns
    learner = getattr(algorithms, _CLASSES[name])(**settings)
    if name == "anm":
        found = _learn(learner, data, regressor=_Regression())
    else:
        found = _notears(learner, data) if name == "notears" else _learn(learner, data)
    return Fit(problem.graph(found & ~np.eye(sample.columns, dtype=bool), ALGORITHMS[name].output))


def _learn(learner: Any, data: np.ndarray, **options: Any) -> np.ndarray:
    learner.learn(data, **options)
    return np.array(learner.causal_matrix) != 0


def _notears(learner: Any, data: np.ndarray) -> np.ndarray:
    """The same solver as in `learn`, which would spend most of its time labelling arrays."""
    weights = learner.notears_linear(
        data, learner.lambda1, learner.loss_type, learner.max_iter, learner.h_tol, learner.rho_max
    )
    return np.abs(weights) > learner.w_threshold
