"""Small triangular matrices, in place. A call to LAPACK would cost more than their arithmetic."""

import math

import numpy as np

from tetradauto.evidence.jit import kernel

_LEAST_PIVOT = 1e-9
"""A column that the earlier ones explain exactly keeps this variance, so that the result stays finite."""


@kernel
def whiten(matrix: np.ndarray, size: int, scratch: np.ndarray) -> float:
    """Replaces a covariance S by W = inverse(cholesky(S)), so that W S W' = I. Returns log det S.

    Only the lower triangle of matrix[:size, :size] is read or written. `scratch` has at least `size` cells.
    """
    log_determinant = 0.0
    for i in range(size):
        pivot = matrix[i, i]
        for a in range(i):
            total = 0.0
            for b in range(a + 1):
                total += matrix[a, b] * matrix[i, b]
            scratch[a] = total
            pivot -= total * total
        pivot = max(pivot, _LEAST_PIVOT)
        log_determinant += math.log(pivot)
        scale = 1 / math.sqrt(pivot)
        matrix[i, :i] = 0
        for a in range(i):
            factor = scale * scratch[a]
            for b in range(a + 1):
                matrix[i, b] -= factor * matrix[a, b]
        matrix[i, i] = scale
    return log_determinant


@kernel
def multiply_by_lower(lower: np.ndarray, size: int, vectors: np.ndarray, columns: int) -> None:
    """vectors[:size, :columns] = tril(lower[:size, :size]) @ vectors[:size, :columns]"""
    for a in range(size - 1, -1, -1):
        for c in range(columns):
            vectors[a, c] *= lower[a, a]
        for b in range(a):
            for c in range(columns):
                vectors[a, c] += lower[a, b] * vectors[b, c]


@kernel
def dot(a: np.ndarray, b: np.ndarray, size: int) -> np.float32:
    """a[:size] @ b[:size]"""
    total = np.float32(0)
    for i in range(size):
        total += a[i] * b[i]
    return total
