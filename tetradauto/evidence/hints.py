"""Parents that a provisional graph's residuals point to. They let a family be weighed on edges that only it can see."""

import numpy as np

from tetradauto.evidence.design import MAX_WIDTH, Design

_ROWS = 4096
"""Enough to show a link that explains 1% of a variable."""
_STANDARD_ERRORS = 4.0
"""By which a chi-square must pass its mean. Chance does that for about one pair in 500."""
_MOST_HINTS = 3
"""For each child. One is enough to keep a family, and the search then finds the rest."""


def residual_of(design: Design, child: int, parents: set[int], rows: slice | np.ndarray) -> np.ndarray:
    """[column, row]: what a regression on the parents' whole blocks leaves of the child's plain part."""
    own = design.columns[design.start[child] : design.start[child] + design.plain_width[child], rows]
    inputs = [design.start[parent] + k for parent in sorted(parents) for k in range(design.width[parent])][:MAX_WIDTH]
    terms = np.array([design.columns[column, rows] for column in inputs], float).reshape(-1, own.shape[1])
    return own - np.linalg.solve(terms @ terms.T + 1e-6 * np.eye(len(terms)), terms @ own.T).T @ terms


def hinted_parents(design: Design, child: int, parents: set[int], allowed: np.ndarray) -> list[int]:
    """The `allowed` variables on whose blocks the child's residuals, or their sizes, depend. The strongest is first."""
    rows = slice(None, None, 1 + (design.columns.shape[1] - 1) // _ROWS)
    left = residual_of(design, child, parents, rows)
    probes = np.vstack([left, np.abs(left[:1])])
    probes = (probes - probes.mean(axis=1, keepdims=True)) / (probes.std(axis=1, keepdims=True) + 1e-9)
    squares = np.square(design.columns[:, rows] @ probes.T.astype(np.float32)).sum(axis=1) / probes.shape[1]
    freedom = design.width * len(probes)
    excess = allowed * ((np.add.reduceat(squares, design.start) - freedom) / np.sqrt(2 * freedom))[: len(allowed)]
    return [int(j) for j in (-excess).argsort()[:_MOST_HINTS] if excess[j] > _STANDARD_ERRORS]
