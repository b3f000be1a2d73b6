"""Whether each variable's noise is independent of its causes, as the evidence assumes when it weighs a direction."""

import math
import time

import numpy as np
from scipy.special import chdtrc

from tetradauto.evidence.blocks import Numbers
from tetradauto.evidence.families import conditional_gaussian, curved
from tetradauto.evidence.model import Evidence

_LEVEL = 0.001
"""Of each variable's test. It is strict, since a table has many."""
_TOLERATED = 0.03
"""The share of the spread's variance that the causes may explain. A spline's own error comes to less."""
_RARE = 0.1
"""Up to this share of the numbers, uneven noise is put down to a few wrong parent sets and not to the table."""
_ROWS = 5000
"""Enough to see the tolerated share many times over."""
_ROWS_PER_TERM = 5
"""A cell with fewer rows has residuals that are mostly its fit's own error."""


def uneven_noise(evidence: Evidence, dag: np.ndarray, deadline: float = math.inf) -> list[int]:
    """The numbers whose noise is clearly wider for some values of their numeric causes. Empty if they are rare.

    It is Glejser's test (1969): the residuals' sizes are regressed on the causes, and rows * R² is chi-square.
    """
    sample = evidence.sample.one_imputation()
    sample = sample.take(slice(None, None, 1 + sample.rows // _ROWS))
    with_curves, in_cells = (module.FAMILY.is_used(evidence.prior) for module in (curved, conditional_gaussian))
    uneven = []
    children = np.flatnonzero(sample.continuous & dag[sample.continuous].any(axis=0)).tolist()
    for place, child in enumerate(children):
        if time.time() > deadline:
            children = children[:place]
            break
        numbers, classes = (sample.values[dag[:, child] & (sample.continuous == kind)] for kind in (True, False))
        curves = [Numbers(values, curved=True).encode(values) for values in numbers]
        terms = [curve if with_curves else curve[:1] for curve in curves]
        cells = np.unique(classes, axis=1, return_inverse=True)[1] if in_cells else np.zeros(sample.rows)
        terms += [] if in_cells else [values == np.unique(values)[:, None] for values in classes]
        mean, spread = np.vstack(terms).T, np.vstack([curve[:2] for curve in curves]).T
        statistic = freedom = tested = 0.0
        for cell in (cells.ravel() == each for each in np.unique(cells)):
            if cell.sum() > _ROWS_PER_TERM * (mean.shape[1] + spread.shape[1]):
                sizes = np.abs(_residuals(sample.values[child, cell], mean[cell]))
                sizes = np.minimum(sizes, np.quantile(sizes, 0.95))
                statistic += cell.sum() * (1 - _residuals(sizes, spread[cell]).var() / (sizes.var() or np.nan))
                freedom, tested = freedom + spread.shape[1], tested + cell.sum()
        if statistic - freedom > _TOLERATED * tested and chdtrc(freedom, statistic) < _LEVEL:
            uneven.append(child)
    return uneven if len(uneven) > _RARE * len(children) else []


def _residuals(values: np.ndarray, terms: np.ndarray) -> np.ndarray:
    design = np.column_stack([np.ones(len(values)), terms])
    return values - design @ np.linalg.lstsq(design, values)[0]
