"""Dependence measured on ranks, so that neither a column's scale nor a few wild cells have a say."""

import numpy as np
from numpy.polynomial.legendre import legvander

_MOST_CLASSES = 20
"""Rarer ones are pooled, as each adds a degree of freedom to every test."""


def ranks(values: np.ndarray) -> np.ndarray:
    """Mean ranks, scaled to lie between 0 and 1."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return ((counts.cumsum() - counts / 2) / len(values))[places]


def orthonormal(columns: np.ndarray) -> np.ndarray:
    """[row, direction]: what the centred columns span. A constant spans none."""
    centred = columns - columns.mean(axis=0)
    sizes, turns = np.linalg.eigh(centred.T @ centred)
    kept = sizes > 1e-9 * len(columns)
    return centred @ (turns[:, kept] / np.sqrt(sizes[kept]))


def basis_of(values: np.ndarray, degree: int, *, unordered: bool = False) -> np.ndarray:
    """[row, direction]: polynomials in the ranks, or else contrasts between the classes."""
    if not unordered:
        return orthonormal(legvander(2 * ranks(values) - 1, degree)[:, 1:])
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    pooled = np.minimum((-counts).argsort(kind="stable").argsort(), _MOST_CLASSES - 1)
    return orthonormal(np.eye(pooled.max() + 1)[pooled[places]])


def shared_variance(bases: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """[a, b]: the sum of their squared canonical correlations, and its degrees of freedom.

    For independent variables, the sum times the rows is a chi-square.
    """
    bases = [basis if basis.shape[1] else np.zeros((len(basis), 1)) for basis in bases]
    widths, columns = np.array([basis.shape[1] for basis in bases]), np.hstack(bases, dtype=np.float32)
    starts = widths.cumsum() - widths
    sums = np.add.reduceat(np.add.reduceat(np.square(columns.T @ columns), starts, axis=0), starts, axis=1)
    return sums.astype(float), np.outer(widths, widths)
