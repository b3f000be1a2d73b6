"""A number has a regression and a variance of its own in each cell of its categorical parents (Lauritzen, 1992)."""

import math
from typing import NamedTuple

import numpy as np

from tetradauto.data.sample import Sample
from tetradauto.evidence.design import Design, class_count
from tetradauto.evidence.families.family import DOES_NOT_APPLY, Family, Shared
from tetradauto.evidence.jit import kernel, log_add

_MOST_CELLS, _MOST_NUMBERS = 64, 6
"""Combinations of categories, and numeric parents. So large a model has 500 parameters, and seldom wins."""
_PRIOR_VARIANCES = (1.0, 0.03, 0.001)
"""Guesses at the noise in a cell, as shares of the child's variance. They run from no effect to nearly exact."""


class Cells(NamedTuple):
    """Scratch space. The terms are the constant, each numeric parent, and last the child."""

    cell: np.ndarray
    """[row]"""
    columns: np.ndarray
    """[term]: its column in the design."""
    values: np.ndarray
    """[term], in one row."""
    products: np.ndarray
    """[cell, term, term]: sums over the cell's rows."""
    cholesky: np.ndarray
    """[term, term]"""


def _prepare(sample: Sample, design: Design) -> Cells:
    terms = _MOST_NUMBERS + 2
    return Cells(
        cell=np.zeros(design.columns.shape[1], np.uint32),
        columns=np.zeros(terms, np.int64),
        values=np.ones(terms),
        products=np.zeros((_MOST_CELLS, terms, terms)),
        cholesky=np.zeros((terms, terms)),
    )


@kernel
def _kernel(
    own: Cells, shared: Shared, child: int, parents: np.ndarray, to_beat: float, log_factors: np.ndarray
) -> None:
    """Sums the products of the terms in each cell, and averages `_marginal_likelihood` over the prior variances."""
    design, kept, cells, last = shared.design, len(own.cell), np.int64(1), np.int64(1)
    log_factors[0] = DOES_NOT_APPLY
    own.cell[:] = 0
    for parent in parents:
        classes = class_count(design, parent)
        cells *= max(1, classes)
        if cells > _MOST_CELLS or (classes == 0 and last > _MOST_NUMBERS):
            return
        if classes == 0:
            own.columns[last] = design.start[parent]
            last += 1
        for i in range(kept if classes else 0):
            own.cell[i] = own.cell[i] * classes + design.classes[parent, i]
    if cells == 1:
        return
    own.columns[last] = design.start[child]
    own.products[:cells] = 0
    for i in range(kept):
        products = own.products[own.cell[i]]
        products[0, 0] += 1
        for a in range(1, last + 1):
            own.values[a] = design.columns[own.columns[a], i]
            for b in range(a + 1):
                products[a, b] += own.values[a] * own.values[b]
    mixture = -np.inf
    for variance in _PRIOR_VARIANCES:
        total = 0.0
        for cell in range(cells):
            total += _marginal_likelihood(own.products[cell], own.cholesky, last, shared.rows / kept, variance)
        mixture = log_add(mixture, total)
    alone = -shared.rows / 2 * (1 + math.log(2))  # A standard normal's, also without its powers of pi.
    log_factors[0] = mixture - math.log(len(_PRIOR_VARIANCES)) - alone


@kernel
def _marginal_likelihood(products: np.ndarray, factor: np.ndarray, last: int, row_weight: float, v: float) -> float:
    """Of one cell with n rows, under a normal-inverse-gamma prior (Geiger and Heckerman, 1994).

    With L = cholesky(products + v I), its log is lgamma((n + 1) / 2) - lgamma(1 / 2) + sum_a log(sqrt(v) / L[a, a])
    - n * log(L[last, last]), apart from powers of pi.
    """
    rows = products[0, 0] * row_weight
    total = math.lgamma((rows + 1) / 2) - math.lgamma(0.5)
    for a in range(last + 1 if rows else 0):
        for b in range(a + 1):
            left = products[a, b] * row_weight + (v if a == b else 0.0)
            for earlier in range(b):
                left -= factor[a, earlier] * factor[b, earlier]
            factor[a, b] = math.sqrt(max(left, v)) if a == b else left / factor[b, b]
        total += 0.5 * math.log(v) - math.log(factor[a, a]) * (rows + 1 if a == last else 1)
    return total


FAMILY = Family(name="conditional Gaussian", child="number", prior=(0.15,), kernel=_kernel, prepare=_prepare, slow=True)
