"""The additive families: a regression of the child's block on its parents' blocks.

The evidence is the likelihood ratio less an Occam factor for each block. That factor averages a g-prior over effect
sizes, given what the block adds to the stronger ones. So a weak parent need not share a prior with a strong one.
"""

import math
from typing import NamedTuple

import numpy as np

from tetradauto.evidence.blocks import MAX_BLOCK
from tetradauto.evidence.design import MAX_WIDTH, Design
from tetradauto.evidence.jit import kernel
from tetradauto.evidence.weights import EFFECTS

_SIZES = len(EFFECTS)
_MAX_FREEDOM = MAX_BLOCK * MAX_BLOCK
_AWAY = np.array([0.94] * (_SIZES - 1) + [0])
"""The largest size is centred on zero, and so covers whatever the others miss."""


class Regression(NamedTuple):
    """Priors and scratch space."""

    rows: float
    shrink: np.ndarray
    """[degrees of freedom, effect size] is 1 / (1 + g)."""
    centre: np.ndarray
    log_prior: np.ndarray
    chosen: np.ndarray
    blocks: np.ndarray
    inverse: np.ndarray
    fitted: np.ndarray
    coefficients: np.ndarray
    left: np.ndarray
    small: np.ndarray
    line: np.ndarray
    added: np.ndarray
    by_row: np.ndarray


def build_regression(design: Design, rows: float, effect_weights: np.ndarray) -> Regression:
    freedom = np.arange(min(_MAX_FREEDOM, int(design.long.max()) ** 2) + 1).clip(1)[:, None]
    g = rows * np.array(EFFECTS) / freedom
    # A single coefficient's prior is a pair of bumps away from zero, so a table of strong effects doubts faint ones.
    centre = np.sqrt(g[1] / 2) * _AWAY
    g[1] *= 1 - _AWAY**2
    halves = np.where((freedom == 1) & (_AWAY > 0), 0.5, 1)
    return Regression(
        float(rows),
        1 / (1 + g),
        centre,
        np.log(effect_weights * halves) - freedom / 2 * np.log1p(g),
        np.zeros(MAX_WIDTH, np.int64),
        np.zeros((MAX_WIDTH, 3), np.int64),
        np.zeros((MAX_WIDTH, MAX_WIDTH)),
        np.zeros((MAX_BLOCK, MAX_WIDTH)),
        np.zeros((MAX_BLOCK, MAX_WIDTH)),
        np.zeros((MAX_BLOCK, MAX_BLOCK)),
        np.zeros((MAX_BLOCK, MAX_BLOCK)),
        np.zeros(MAX_WIDTH),
        np.zeros(MAX_WIDTH),
        np.zeros(design.columns.shape[1], np.float32),
    )


@kernel
def whiten(matrix: np.ndarray, size: int, line: np.ndarray) -> float:
    """Replaces a covariance's lower triangle by the inverse of its Cholesky factor. Returns the log determinant."""
    log_determinant = 0.0
    for i in range(size):
        left = matrix[i, i]
        for a in range(i):
            total = 0.0
            for b in range(a + 1):
                total += matrix[a, b] * matrix[i, b]
            line[a] = total
            left -= total * total
        left = max(left, 1e-9)
        log_determinant += math.log(left)
        scale = 1 / math.sqrt(left)
        matrix[i, :i] = 0
        for a in range(i):
            factor = scale * line[a]
            for b in range(a + 1):
                matrix[i, b] -= factor * matrix[a, b]
        matrix[i, i] = scale
    return log_determinant


@kernel
def multiply_by_lower(lower: np.ndarray, size: int, vectors: np.ndarray, columns: int) -> None:
    """Multiplies the first `size` rows of `vectors` by a lower triangular matrix."""
    for a in range(size - 1, -1, -1):
        for c in range(columns):
            vectors[a, c] *= lower[a, a]
        for b in range(a):
            for c in range(columns):
                vectors[a, c] += lower[a, b] * vectors[b, c]


@kernel
def choose_blocks(d: Design, r: Regression, parents: np.ndarray, count: int, curved: bool) -> tuple[int, int]:
    """Lists each block's first column, its width and whether it is optional. Returns the totals."""
    width = blocks = 0
    for place in range(count):
        start, plain, whole = d.start[parents[place]], d.short[parents[place]], d.long[parents[place]]
        r.blocks[blocks, 0], r.blocks[blocks, 1], r.blocks[blocks, 2] = start, plain, 0
        blocks += 1
        if curved and whole > plain:
            r.blocks[blocks, 0], r.blocks[blocks, 1], r.blocks[blocks, 2] = start + plain, whole - plain, 1
            blocks += 1
        width += whole if curved else plain
        if width > MAX_WIDTH - 2:
            break
    return width, blocks


@kernel
def sort_blocks(r: Regression, outputs: int, width: int, blocks: int) -> bool:
    """After `regress`, puts first the blocks that add most to all the others. Returns whether any moved."""
    begin = 0
    for block in range(blocks):
        size = r.blocks[block, 1]
        for a in range(size):
            r.small[a, : a + 1] = 0
            for row in range(begin + a, width):
                factor = r.inverse[row, begin + a]
                for b in range(a + 1):
                    r.small[a, b] += factor * r.inverse[row, begin + b]
        whiten(r.small, size, r.line)
        added = 0.0
        for y in range(outputs):
            for a in range(size):
                total = 0.0
                for b in range(a + 1):
                    total += r.small[a, b] * r.coefficients[y, begin + b]
                added += total * total
        r.added[block] = added / size
        begin += size
    moved = False
    for block in range(1, blocks):
        for at in range(block, 0, -1):
            if r.added[at] <= r.added[at - 1]:
                break
            moved = True
            r.added[at], r.added[at - 1] = r.added[at - 1], r.added[at]
            for field in range(3):
                r.blocks[at, field], r.blocks[at - 1, field] = r.blocks[at - 1, field], r.blocks[at, field]
    return moved


@kernel
def regress(d: Design, r: Regression, child: int, outputs: int, blocks: int) -> float:
    """Least squares. Returns the log likelihood ratio, and leaves coefficients for the whitened residuals."""
    inverse, fitted, width = r.inverse, r.fitted, np.int64(0)
    for block in range(blocks):
        for column in range(r.blocks[block, 1]):
            r.chosen[width] = r.blocks[block, 0] + column
            width += 1
    for a in range(width):
        for b in range(a + 1):
            inverse[a, b] = d.gram[r.chosen[a], r.chosen[b]]
    whiten(inverse, width, r.line)
    for y in range(outputs):
        for a in range(width):
            r.line[a] = d.gram[d.start[child] + y, r.chosen[a]]
        r.coefficients[y, :width] = 0
        for a in range(width):
            total = 0.0
            for b in range(a + 1):
                total += inverse[a, b] * r.line[b]
            fitted[y, a] = total
            for b in range(a + 1):
                r.coefficients[y, b] += total * inverse[a, b]
        for other in range(y + 1):
            total = 1.0 if other == y else 0.0
            for a in range(width):
                total -= fitted[y, a] * fitted[other, a]
            r.left[y, other] = total
    log_determinant = whiten(r.left, outputs, r.line)
    multiply_by_lower(r.left, outputs, r.coefficients, width)
    multiply_by_lower(r.left, outputs, fitted, width)
    # Bartlett's correction for wide blocks, as a constant: as a factor it would tax the strong parents too.
    lost = (width + outputs + 1) / 2
    return -0.5 * (r.rows - 1) * log_determinant - 0.5 * width * outputs * lost / max(1.0, r.rows - 1 - lost)


@kernel
def occam(r: Regression, outputs: int, width: int, blocks: int, damping: float) -> float:
    """The sum of the blocks' Occam factors, after `regress`. `damping` scales every statistic."""
    cost, begin = 0.0, 0
    for block in range(blocks):
        size, optional = r.blocks[block, 1], r.blocks[block, 2]
        added = 0.0
        for y in range(outputs):
            for a in range(begin, begin + size):
                added += r.fitted[y, a] * r.fitted[y, a]
        begin += size
        rank, freedom = min(size, outputs), size * outputs
        rows = r.rows - 1 - width + (size - outputs - 1) / 2
        half = 0.5 * damping * rows * rank * math.log1p(added / rank)
        size_seen = math.sqrt(half)
        top = -half if optional else -np.inf
        for s in range(_SIZES):
            r.line[s] = r.log_prior[freedom, s] - r.shrink[freedom, s] * (size_seen - r.centre[s] * (freedom == 1)) ** 2
            top = max(top, r.line[s])
        total = 0.0
        for s in range(_SIZES):
            total += math.exp(r.line[s] - top)
        cost -= top + math.log((total + math.exp(-half - top)) / 2 if optional else total)
    return cost


@kernel
def residuals(d: Design, r: Regression, child: int, width: int, result: np.ndarray) -> None:
    """A continuous child's residuals on the kept rows, after `regress`."""
    own, scale = d.columns[d.start[child]], np.float32(r.left[0, 0] if width else 1.0)
    for i in range(len(result)):
        result[i] = scale * own[i]
    for a in range(width):
        column, factor = d.columns[r.chosen[a]], np.float32(r.coefficients[0, a])
        for i in range(len(result)):
            result[i] -= factor * column[i]
