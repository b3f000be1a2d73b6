"""The mutual information of OCT's predictions, and the permutation test that prefers a simpler graph."""

import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import xlogy

PERMUTATIONS = 1000
"""With LEVEL, as in the OCT paper."""
LEVEL = 0.05
"""Of the permutation test."""
_MASK_CELLS = 5_000_000
"""Permutations are drawn in batches of so many cells, which take 40 MB."""


class Predictions(NamedTuple):
    early: float
    """The loss after the first few folds."""
    boundary_size: float = 0.0
    values: np.ndarray = np.zeros((0, 0))
    """[variable, row], each made without that row."""


def _statistics(truth: np.ndarray, predicted: np.ndarray, levels: int) -> np.ndarray | sparse.csr_array:
    """What each row adds to the sums that the information is computed from."""
    if levels:
        cells = (truth * levels + predicted).astype(int)
        return sparse.csr_array((np.ones(len(cells)), (np.arange(len(cells)), cells)), (len(cells), levels**2))
    x, y = (truth - truth.mean()) / (truth.std() or 1), (predicted - truth.mean()) / (truth.std() or 1)
    return np.column_stack([y, y * y, x * y])


def _information(sums: np.ndarray, rows: int, levels: int) -> np.ndarray:
    """Exact for categories, and as for a bivariate normal otherwise. One value for each row of sums."""
    means = sums / rows
    if not levels:
        variance = means[:, 1] - means[:, 0] ** 2
        return -0.5 * np.log1p(-np.minimum(means[:, 2] ** 2 / np.maximum(variance, 1e-12), 1 - 1e-12))
    joint = means.reshape(-1, levels, levels)
    first, second = joint.sum(axis=1), joint.sum(axis=2)
    return xlogy(joint, joint).sum(axis=(1, 2)) - xlogy(first, first).sum(axis=1) - xlogy(second, second).sum(axis=1)


def mean_information(truth: np.ndarray, predicted: np.ndarray, levels: np.ndarray) -> float:
    each = zip(truth, predicted, levels, strict=True)
    return float(np.mean([_information(_statistics(x, y, k).sum(axis=0)[None], len(x), k) for x, y, k in each]))


def p_value(
    truth: np.ndarray, best: np.ndarray, other: np.ndarray, levels: np.ndarray, rng: np.random.Generator
) -> float:
    """How often swapping the two predictions of a random half of the rows leaves as large a lead."""
    rows = truth.shape[1]
    leads = np.zeros(PERMUTATIONS + 1)
    for x, first, second, k in zip(truth, best, other, levels, strict=True):
        differ = np.flatnonzero(first != second)
        a, b = _statistics(x, first, k), _statistics(x, second, k)
        for part in np.array_split(np.arange(len(leads)), 1 + len(leads) * max(len(differ), k * k) // _MASK_CELLS):
            swapped = (rng.random((len(part), len(differ))) < 0.5) & (part > 0)[:, None]  # The first swaps nothing.
            moved = swapped.astype(float) @ (b[differ] - a[differ])
            leads[part] += _information(a.sum(axis=0) + moved, rows, k) - _information(b.sum(axis=0) - moved, rows, k)
    return float(np.mean(leads[1:] >= leads[0] - 1e-12))


def corrected_choice(
    candidates: Sequence[Predictions], best: int, truth: np.ndarray, levels: np.ndarray, seed: int, deadline: float
) -> int:
    """The configuration with the smallest boundaries among those not clearly worse than the best."""
    rng = np.random.default_rng(seed)
    for i in sorted(range(len(candidates)), key=lambda i: candidates[i].boundary_size):
        if candidates[i].boundary_size >= candidates[best].boundary_size or time.time() > deadline:
            break
        if p_value(truth, candidates[best].values, candidates[i].values, levels, rng) > LEVEL:
            return i
    return best
