"""OCT: how well each variable's Markov boundary predicts it out of sample (Biza and others, 2022)."""

import functools
from collections.abc import Callable

import numpy as np

from tetradauto.graph.model import End, Graph
from tetradauto.graph.paths import reachable
from tetradauto.search.problem import Problem
from tetradauto.tuning.fitting import FitJob
from tetradauto.tuning.losses.forest import forest_predictions
from tetradauto.tuning.losses.information import Predictions, mean_information
from tetradauto.tuning.resampling import fit_rows, paced
from tetradauto.tuning.trials import Evaluation

FOLDS, EARLY = 10, 3
"""The paper's folds, and those after which a configuration that is far behind is dropped."""
_CACHE_BYTES = 200_000_000
"""For predictions, which configurations with the same boundary share."""


def markov_boundaries(graph: Graph) -> list[tuple[int, ...]]:
    """Each variable's neighbours, and whatever a path of colliders leads to."""
    marks = graph.marks()
    heads = marks == End.ARROW
    boundaries = []
    for node in range(len(marks)):
        colliders = reachable(heads & heads.T, heads[node])
        members = (marks[node] > 0) | heads[:, colliders].any(axis=1)
        boundaries.append(tuple(j for j in np.flatnonzero(members).tolist() if j != node))
    return boundaries


def _folds(problem: Problem, seed: int) -> tuple[np.ndarray, list[np.ndarray], Callable[..., np.ndarray]]:
    values, levels = problem.sample.coded(), problem.sample.levels
    tests = np.array_split(problem.sample.resample(np.random.default_rng(seed), with_replacement=False), FOLDS)

    @functools.lru_cache(_CACHE_BYTES // (8 * len(tests[0]) + 1000))
    def predict(fold: int, target: int, boundary: tuple[int, ...]) -> np.ndarray:
        train = np.concatenate(tests[:fold] + tests[fold + 1 :])
        x = values[list(boundary)]
        return forest_predictions(x[:, train], values[target, train], int(levels[target]), x[:, tests[fold]], seed)

    return values, tests, predict


def evaluate(problem: Problem, fit: FitJob, bar: float, deadline: float) -> Evaluation:
    values, tests, predict = problem.memo("folds", lambda: _folds(problem, fit.seed))
    levels = problem.sample.levels
    # Without a boundary the guess is one constant for all folds, which carries no information.
    guesses = [
        np.bincount(row.astype(int)).argmax() if k else row.mean() for row, k in zip(values, levels, strict=True)
    ]
    predicted = np.repeat(np.array(guesses)[:, None], values.shape[1], axis=1)
    sizes, early = [], 0.0
    for fold, share in paced(FOLDS, deadline):
        test = tests[fold]
        train = np.sort(np.concatenate(tests[:fold] + tests[fold + 1 :]))
        for target, boundary in enumerate(markov_boundaries(fit_rows(problem, train, fit, share, ("oct", fold)))):
            sizes.append(len(boundary))
            if boundary:
                predicted[target, test] = predict(fold, target, boundary)
        if fold + 1 == EARLY:
            seen = np.concatenate(tests[:EARLY])
            if (early := -mean_information(values[:, seen], predicted[:, seen], levels)) > bar:
                return Evaluation(None, None, (f"far behind after {EARLY} folds",), Predictions(early))
    graph, notes = fit.run(problem, deadline)
    detail = Predictions(early, float(np.mean(sizes)), predicted.astype(np.float32))
    return Evaluation(graph, -mean_information(values, predicted, levels), notes, detail)
