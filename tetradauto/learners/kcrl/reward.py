"""The reward: minus the score, two terms for cycles, and a rising penalty for breaking the knowledge."""

from typing import NamedTuple

import numpy as np
import torch

from tetradauto.knowledge.constraints import Constraints
from tetradauto.learners.kcrl.scores import RANGE, Score
from tetradauto.learners.records import Settings

_CYCLIC = 1e-9
"""The least penalty for lying on a cycle, since a long cycle's own would round to zero."""
_PRIOR_STEP = 0.1
"""By how much the knowledge's weight rises at each update, so that it is whole after ten."""


class Parts(NamedTuple):
    """Each is [graph, child], and adds up over the children."""

    score: np.ndarray
    cycles: np.ndarray
    violations: np.ndarray

    @property
    def cyclic(self) -> np.ndarray:
        return self.cycles.sum(axis=1) > 0


def cycles(graphs: np.ndarray, measure: str) -> np.ndarray:
    """The diagonal whose sum is NOTEARS's h (Zheng and others, 2018) or DAG-GNN's (Yu and others, 2019)."""
    size, matrices = graphs.shape[1], torch.from_numpy(graphs).double()
    if measure == "exponential":
        walks = torch.matrix_exp(matrices)
    else:
        walks = torch.linalg.matrix_power(torch.eye(size, dtype=torch.float64) + matrices / size, size)
    # A long cycle's share of either measure is lost in rounding, so reachability decides who is on one.
    reach = matrices.float()
    for _ in range(size.bit_length()):
        reach = torch.baddbmm(reach, reach, reach).clamp_(max=1)
    return np.maximum(walks.diagonal(0, 1, 2).numpy() - 1, _CYCLIC) * reach.diagonal(0, 1, 2).numpy()


class Reward:
    def __init__(self, score: Score, constraints: Constraints, settings: Settings) -> None:
        self.score, self._settings = score, settings
        soft = np.nan_to_num(np.log((1 - constraints.probable) / constraints.probable)) * score.nat
        self.prior = (constraints.forbidden * 1.0 - constraints.required + soft).T
        """[child, parent]: what having an edge adds to the violations. Soft knowledge counts by its log odds."""
        self.restart()

    def restart(self) -> None:
        self.flat, self.flat_cap = 0.0, RANGE
        self.graded = self._settings["cycleStart"] or min(
            self._settings["cycleCap"], 10.0 ** -min(round(self.score.size / 3), 12)
        )
        self.knowledge = self._settings["priorStart"]

    def tighten(self, best_score: float) -> None:
        """`best_score` is that of the best acyclic graph so far, which bounds what a cycle can be worth."""
        self.flat_cap = min(self.flat_cap, max(best_score, 0))
        self.flat = min(self.flat + self._settings["cycleStep"], self.flat_cap)
        self.graded = min(self.graded * self._settings["cycleGrowth"], self._settings["cycleCap"])
        self.knowledge = min(self.knowledge + _PRIOR_STEP, 1.0)

    @property
    def at_its_caps(self) -> bool:
        return self.graded >= self._settings["cycleCap"] and self.knowledge >= 1

    def parts(self, graphs: np.ndarray) -> Parts:
        violations = (graphs * self.prior).sum(axis=2) - self.prior.clip(max=0).sum(axis=1)
        return Parts(self.score.by_child(graphs), cycles(graphs, self._settings["acyclicity"]), violations)

    def by_child(self, parts: Parts) -> np.ndarray:
        """A child on a cycle bears the flat penalty; `total` counts it once."""
        return -(
            parts.score
            + self.flat * (parts.cycles > 0)
            + self.graded * parts.cycles
            + self.knowledge * parts.violations
        )

    def total(self, parts: Parts) -> np.ndarray:
        rest = parts.score + self.graded * parts.cycles + self.knowledge * parts.violations
        return -(rest.sum(axis=1) + self.flat * parts.cyclic)
