"""The linear Gaussian BIC, for all of a parent set's neighbours at once."""

import math
from typing import NamedTuple

import numpy as np

from tetradauto.evidence.jit import kernel


class Bic(NamedTuple):
    correlation: np.ndarray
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
    scratch: np.ndarray


def build_bic(correlation: np.ndarray, rows: float, penalty: float, most_parents: int) -> Bic:
    size, cost = len(correlation), penalty * math.log(rows) / 2
    return Bic(
        correlation,
        float(rows),
        cost,
        -math.expm1(-2 * cost / rows),
        np.zeros(most_parents + 1, np.int32),
        np.zeros((most_parents, size)),
        np.ones((most_parents + 1, size)),
        np.zeros((most_parents, most_parents)),
        np.zeros((2, size)),
    )


@kernel
def _factorise(s: Bic, parents: np.ndarray, count: int) -> None:
    size, shared = len(s.correlation), 0
    while shared < min(count, s.factored[-1]) and s.factored[shared] == parents[shared]:
        shared += 1
    for j in range(shared, count):
        parent = s.factored[j] = parents[j]
        row, own, inverse = s.factor[j], s.correlation[parent], s.inverse[j]
        scale = 1 / math.sqrt(max(s.variance[j, parent], 1e-10))
        for u in range(size):
            row[u] = own[u] * scale
        inverse[:j], inverse[j] = 0, scale
        for i in range(j):
            earlier = s.factor[i]
            weight = earlier[parent] * scale
            for u in range(size):
                row[u] -= weight * earlier[u]
            for b in range(i + 1):
                inverse[b] -= weight * s.inverse[i, b]
        before, after = s.variance[j], s.variance[j + 1]
        for u in range(size):
            after[u] = before[u] - row[u] * row[u]
    if shared < count:
        s.factored[-1] = count


@kernel
def bic_neighbours(s: Bic, child: int, parents: np.ndarray, count: int, gains: np.ndarray) -> float:
    """Returns the score, and fills in for each variable a number with the sign and rank of the gain by toggling it."""
    _factorise(s, parents, count)
    size, variance, covariance = len(gains), s.variance[count], s.scratch[0]
    left = max(variance[child], 1e-10)
    own = s.correlation[child]
    for u in range(size):
        covariance[u] = own[u]
    for j in range(count):
        row = s.factor[j]
        weight = row[child]
        for u in range(size):
            covariance[u] -= weight * row[u]
    for u in range(size):
        spread = np.float32(variance[u] * left + 1e-13)
        gains[u] = np.float32(s.rows) * (np.float32(covariance[u] * covariance[u]) / spread - np.float32(s.threshold))
    coefficients, precision = s.scratch[0], s.scratch[1]
    coefficients[:count], precision[:count] = 0, 0
    for j in range(count):
        weight = s.factor[j, child]
        for b in range(j + 1):
            coefficients[b] += weight * s.inverse[j, b]
            precision[b] += s.inverse[j, b] * s.inverse[j, b]
    for b in range(count):
        added = coefficients[b] * coefficients[b] / precision[b]
        gains[parents[b]] = s.rows * (s.threshold - added / (left + added))
    return -0.5 * s.rows * math.log(left) - s.edge_cost * count
