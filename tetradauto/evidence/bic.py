"""The linear Gaussian BIC (Schwarz, 1978), for all of a parent set's neighbours at once."""

import math
from typing import NamedTuple

import numpy as np

from tetradauto.evidence.jit import kernel


class Bic(NamedTuple):
    correlation: np.ndarray
    """[variable, variable]"""
    rows: float
    edge_cost: float
    threshold: float
    """The squared partial correlation at which an edge pays for itself."""
    factored: np.ndarray
    """The parents of the last call, then how many. Calls that start with the same parents share their work."""
    factor: np.ndarray
    """[parent, variable]: each variable's covariance with what that parent adds to the ones before it."""
    variance: np.ndarray
    """[parents so far, variable]: what they leave unexplained."""
    inverse: np.ndarray
    """[parent, parent]: the inverse of their Cholesky factor."""
    scratch: np.ndarray


def build_bic(correlation: np.ndarray, rows: float, penalty: float, most_parents: int) -> Bic:
    size, cost = len(correlation), penalty * math.log(rows) / 2
    return Bic(
        correlation=correlation,
        rows=float(rows),
        edge_cost=cost,
        threshold=-math.expm1(-2 * cost / rows),
        factored=np.zeros(most_parents + 1, np.int32),
        factor=np.zeros((most_parents, size)),
        variance=np.ones((most_parents + 1, size)),
        inverse=np.zeros((most_parents, most_parents)),
        scratch=np.zeros((2, size)),
    )


@kernel
def _factorise(bic: Bic, parents: np.ndarray, count: int) -> None:
    """A partial Cholesky decomposition of the correlations, with the parents as pivots."""
    size, shared = len(bic.correlation), 0
    while shared < min(count, bic.factored[-1]) and bic.factored[shared] == parents[shared]:
        shared += 1
    for j in range(shared, count):
        parent = bic.factored[j] = parents[j]
        row, own, inverse = bic.factor[j], bic.correlation[parent], bic.inverse[j]
        scale = 1 / math.sqrt(max(bic.variance[j, parent], 1e-10))
        for u in range(size):
            row[u] = own[u] * scale
        inverse[:j], inverse[j] = 0, scale
        for i in range(j):
            earlier = bic.factor[i]
            weight = earlier[parent] * scale
            for u in range(size):
                row[u] -= weight * earlier[u]
            for b in range(i + 1):
                inverse[b] -= weight * bic.inverse[i, b]
        before, after = bic.variance[j], bic.variance[j + 1]
        for u in range(size):
            after[u] = before[u] - row[u] * row[u]
    if shared < count:
        bic.factored[-1] = count


@kernel
def bic_neighbours(bic: Bic, child: int, parents: np.ndarray, count: int, gains: np.ndarray) -> float:
    """Returns the score, -rows / 2 * log(residual variance) - edge_cost * count.

    It fills gains[variable] with rows * (r ** 2 - threshold), for its partial correlation r with the child, and with
    minus that for a parent. This has the sign and the rank of the gain from toggling it, and needs no logarithm.
    """
    _factorise(bic, parents, count)
    size, variance, covariance = len(gains), bic.variance[count], bic.scratch[0]
    left = max(variance[child], 1e-10)
    own = bic.correlation[child]
    for u in range(size):
        covariance[u] = own[u]
    for j in range(count):
        row = bic.factor[j]
        weight = row[child]
        for u in range(size):
            covariance[u] -= weight * row[u]
    for u in range(size):
        spread = np.float32(variance[u] * left + 1e-13)
        gains[u] = np.float32(bic.rows) * (
            np.float32(covariance[u] * covariance[u]) / spread - np.float32(bic.threshold)
        )
    coefficients, precision = bic.scratch[0], bic.scratch[1]
    coefficients[:count], precision[:count] = 0, 0
    for j in range(count):
        weight = bic.factor[j, child]
        for b in range(j + 1):
            coefficients[b] += weight * bic.inverse[j, b]
            precision[b] += bic.inverse[j, b] * bic.inverse[j, b]
    for b in range(count):
        added = coefficients[b] * coefficients[b] / precision[b]
        gains[parents[b]] = bic.rows * (bic.threshold - added / (left + added))
    return -0.5 * bic.rows * math.log(left) - bic.edge_cost * count
