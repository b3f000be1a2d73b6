"""StARS: how much a configuration's skeleton changes between subsamples (Liu, Roeder and Wasserman, 2010)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tetradauto.search.problem import Problem
from tetradauto.tuning.fitting import FitJob
from tetradauto.tuning.resampling import fit_rows, paced
from tetradauto.tuning.trials import Evaluation

SUBSAMPLES, EARLY = 20, 5
"""AutoCD's subsamples, and those after which a configuration that is far behind is dropped."""
THRESHOLD = 0.05
"""The instability that StARS tolerates."""
WORST = 0.5
"""The largest possible instability, which an edge has in half of the subsamples."""


class Stability(NamedTuple):
    early: float
    """The loss after the first few subsamples."""
    density: float = 0.0
    """The mean number of edges."""
    instability: float = 0.0


def instability(frequencies: np.ndarray) -> float:
    return float(np.mean(2 * frequencies * (1 - frequencies)))


def loss(frequencies: np.ndarray) -> float:
    """Finding nothing is perfectly stable, so a configuration that agrees on no edge ranks after all that do."""
    return instability(frequencies) + (WORST if frequencies.max() <= 0.5 else 0)


def evaluate(problem: Problem, fit: FitJob, bar: float, deadline: float) -> Evaluation:
    rng, pairs = np.random.default_rng(fit.seed), np.triu_indices(problem.sample.columns, 1)
    counts, early = np.zeros(len(pairs[0])), 0.0
    for done, share in paced(SUBSAMPLES, deadline):
        rows = problem.sample.resample(rng, problem.sample.rows // 2, with_replacement=False)
        counts += fit_rows(problem, rows, fit, share, ("stars", done)).marks()[pairs] > 0
        if done + 1 == EARLY and (early := loss(counts / EARLY)) > bar:
            return Evaluation(None, None, (f"far behind after {EARLY} subsamples",), Stability(early))
    graph, notes = fit.run(problem, deadline)
    frequencies = counts / SUBSAMPLES
    value = loss(frequencies) if graph.edges else WORST + instability(frequencies)
    return Evaluation(graph, value, notes, Stability(early, float(frequencies.sum()), instability(frequencies)))


def corrected_choice(stabilities: Sequence[Stability]) -> int:
    """The densest configuration up to which instability never passes the threshold, or the sparsest if none."""
    by_density = sorted(range(len(stabilities)), key=lambda i: (stabilities[i].density, stabilities[i].instability))
    monotone = np.maximum.accumulate([stabilities[i].instability for i in by_density])
    within = int((monotone <= THRESHOLD).sum())
    return by_density[max(0, within - 1)]
