"""The evidence score of one complete table."""

from collections.abc import Iterable

import numpy as np

from tetradauto.data.sample import Sample
from tetradauto.evidence.additive import build_regression
from tetradauto.evidence.cells import build_cells
from tetradauto.evidence.design import build_design
from tetradauto.evidence.local import Families, handle, local_evidence
from tetradauto.evidence.logistic import build_logistic
from tetradauto.evidence.noise import log_densities
from tetradauto.evidence.tables import build_tables
from tetradauto.evidence.weights import CURVED, FORMS, SHAPES, Weights
from tetradauto.graph.equivalence import rows_as_sets

_EDGE_BAR = 4.0
"""About the log likelihood ratio at which an edge pays for itself."""


class Evidence:
    def __init__(self, sample: Sample, weights: Weights, probable: np.ndarray) -> None:
        """`probable` is soft knowledge."""
        row_weight = weights.information / weights.copies
        self.sample, self.weights, self.rows = sample, weights, sample.rows * row_weight
        design = build_design(sample, curved=bool(weights.forms[0, CURVED]) or not sample.continuous.all())
        self._probable = probable
        self.families = Families(
            ~sample.continuous,
            np.zeros((2, FORMS)),
            np.zeros(SHAPES),
            np.zeros(probable.shape, np.float32),
            build_tables(sample, row_weight),
            design,
            build_regression(design, self.rows, weights.effects),
            build_cells(design),
            build_logistic(bool(sample.continuous.any())),
            log_densities(),
            float(weights.leniency),
            min(1.0, self.rows / design.columns.shape[1]),
            np.zeros(SHAPES, np.float32),
        )
        self.handle = handle(self.families)
        self.reweigh(weights)

    def reweigh(self, weights: Weights) -> None:
        f, self.weights = self.families, weights
        with np.errstate(divide="ignore"):
            f.forms[:], f.shapes[:] = np.log(weights.forms), np.log(weights.shapes)
            f.regression.log_prior[:] = build_regression(f.design, self.rows, weights.effects).log_prior
        f.edge_prior[:] = np.nan_to_num(np.log(self._probable / (1 - self._probable)).T, nan=np.log(weights.edge_odds))
        if weights.observed is not None:
            # Imputed cells echo whatever edge they were drawn with, so a pair seen less often must show more.
            echo = weights.information / np.outer(weights.observed, weights.observed)
            f.edge_prior[:] -= _EDGE_BAR * np.maximum(echo - 1, 0)

    def local(self, child: int, parents: Iterable[int]) -> float:
        members = np.array(sorted(parents), np.int32)
        return local_evidence(self.handle, int(child), members, len(members))

    def by_variable(self, dag: np.ndarray) -> np.ndarray:
        return np.array([self.local(child, parents) for child, parents in enumerate(rows_as_sets(dag.T))])

    def correlation(self) -> np.ndarray:
        """Of each block's first column, which is the variable itself where that is a number."""
        start = self.families.design.start
        return np.ascontiguousarray(self.families.design.gram[np.ix_(start, start)])
