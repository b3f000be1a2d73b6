"""Regressing the child's block on its parents' blocks, which several families do.

The evidence is the likelihood ratio less an Occam factor for each block. That factor averages a g-prior over effect
sizes, given what the block adds to the stronger ones. So a weak parent need not share a prior with a strong one.

A family calls `choose_blocks`, then `fit_blocks`, then `occam_factor`. Each leaves its work in the `Regression`.
"""

import math
from typing import NamedTuple

import numpy as np

from tetradauto.evidence.blocks import MAX_BLOCK
from tetradauto.evidence.design import MAX_WIDTH, Design
from tetradauto.evidence.jit import inline, kernel
from tetradauto.evidence.linear_algebra import dot, multiply_by_lower, whiten
from tetradauto.evidence.prior import EFFECT_SIZES

FIRST_COLUMN, WIDTH, IS_OPTIONAL = range(3)
"""The fields of a row of `Regression.blocks`. A curved part is optional: it has an even chance of being absent."""
_SIZES = len(EFFECT_SIZES)
_OFF_CENTRE = np.array([0.94] * (_SIZES - 1) + [0])
"""For each effect size, the mean of a single coefficient's prior, as a share of its root mean square.

At 0.94 the spread is a third of the mean, so that neighbouring sizes overlap and none has much mass near zero. The
largest size is centred on zero, and so covers whatever the others miss.
"""


class EffectPrior(NamedTuple):
    """A mixture of g-priors, with one for each effect size."""

    shrinkage: np.ndarray
    """[degrees of freedom, effect size]: 1 / (1 + g)."""
    centre: np.ndarray
    """[effect size]: where a single coefficient's prior is centred, as z / sqrt(2)."""
    log_weight: np.ndarray
    """[degrees of freedom, effect size]: log(weight * (1 + g) ** (-freedom / 2))."""


class Regression(NamedTuple):
    """Scratch space. An input is a column of a parent's block, and an output one of the child's."""

    blocks: np.ndarray
    """[block, field]"""
    inputs: np.ndarray
    """[input]: its column in the design."""
    input_whitener: np.ndarray
    """[input, input]: makes each input independent of those before it."""
    loadings: np.ndarray
    """[output, input]: the coefficients on the whitened inputs."""
    coefficients: np.ndarray
    """[output, input]"""
    residual_whitener: np.ndarray
    """[output, output]. The two arrays above are for outputs that it has been applied to."""
    strengths: np.ndarray
    """[block]"""
    matrix: np.ndarray
    vector: np.ndarray


def build_effect_prior(design: Design, rows: float, weights: np.ndarray) -> EffectPrior:
    freedom = np.arange(int(design.width.max()) ** 2 + 1).clip(1)[:, None]
    g = rows * np.array(EFFECT_SIZES) / freedom
    # A single coefficient's prior is a pair of bumps away from zero, so a table of strong effects doubts faint ones.
    centre = np.sqrt(g[1] / 2) * _OFF_CENTRE
    g[1] *= 1 - _OFF_CENTRE**2
    nearer_bump = np.where((freedom == 1) & (_OFF_CENTRE > 0), 0.5, 1)
    return EffectPrior(1 / (1 + g), centre, np.log(weights * nearer_bump) - freedom / 2 * np.log1p(g))


def build_regression() -> Regression:
    return Regression(
        blocks=np.zeros((MAX_WIDTH, 3), np.int64),
        inputs=np.zeros(MAX_WIDTH, np.int64),
        input_whitener=np.zeros((MAX_WIDTH, MAX_WIDTH)),
        loadings=np.zeros((MAX_BLOCK, MAX_WIDTH)),
        coefficients=np.zeros((MAX_BLOCK, MAX_WIDTH)),
        residual_whitener=np.zeros((MAX_BLOCK, MAX_BLOCK)),
        strengths=np.zeros(MAX_WIDTH),
        matrix=np.zeros((MAX_BLOCK, MAX_BLOCK)),
        vector=np.zeros(MAX_WIDTH),
    )


@kernel
def choose_blocks(design: Design, work: Regression, parents: np.ndarray, curved: bool) -> tuple[int, int]:
    """Lists each parent's plain part and, if `curved`, its curved part. Returns the counts of inputs and of blocks."""
    width = blocks = 0
    for parent in parents:
        start, plain, whole = design.start[parent], design.plain_width[parent], design.width[parent]
        work.blocks[blocks, FIRST_COLUMN], work.blocks[blocks, WIDTH], work.blocks[blocks, IS_OPTIONAL] = (
            start,
            plain,
            0,
        )
        blocks += 1
        if curved and whole > plain:
            block = work.blocks[blocks]
            block[FIRST_COLUMN], block[WIDTH], block[IS_OPTIONAL] = start + plain, whole - plain, 1
            blocks += 1
        width += whole if curved else plain
        if width > MAX_WIDTH - 2:
            break
    return width, blocks


@inline
def is_too_wide(width: int, rows: float) -> bool:
    """Whether `choose_blocks` ran out of room, or there are under two rows for each input."""
    return width > min(MAX_WIDTH - 2, rows / 2)


@inline
def fit_blocks(
    design: Design, work: Regression, rows: float, child: int, outputs: int, width: int, blocks: int
) -> float:
    """As `regress`, with the strongest blocks first."""
    ratio = regress(design, work, rows, child, outputs, blocks)
    if blocks > 1 and _sort_blocks(work, outputs, width, blocks):
        regress(design, work, rows, child, outputs, blocks)
    return ratio


@kernel
def regress(design: Design, work: Regression, rows: float, child: int, outputs: int, blocks: int) -> float:
    """Least squares, from the Gram matrix. Returns the Gaussian log likelihood ratio against no parents.

    That is -(n - 1) / 2 * log det(I - B B'), where B[output, input] holds the loadings and the determinant is Wilks's
    lambda. `small_sample_bias` is then taken off.
    """
    whitener, loadings, width = work.input_whitener, work.loadings, np.int64(0)
    for block in range(blocks):
        for column in range(work.blocks[block, WIDTH]):
            work.inputs[width] = work.blocks[block, FIRST_COLUMN] + column
            width += 1
    for a in range(width):
        for b in range(a + 1):
            whitener[a, b] = design.gram[work.inputs[a], work.inputs[b]]
    whiten(whitener, width, work.vector)
    for y in range(outputs):
        for a in range(width):
            work.vector[a] = design.gram[design.start[child] + y, work.inputs[a]]
        work.coefficients[y, :width] = 0
        for a in range(width):
            total = 0.0
            for b in range(a + 1):
                total += whitener[a, b] * work.vector[b]
            loadings[y, a] = total
            for b in range(a + 1):
                work.coefficients[y, b] += total * whitener[a, b]
        for other in range(y + 1):
            total = 1.0 if other == y else 0.0
            for a in range(width):
                total -= loadings[y, a] * loadings[other, a]
            work.residual_whitener[y, other] = total
    log_determinant = whiten(work.residual_whitener, outputs, work.vector)
    multiply_by_lower(work.residual_whitener, outputs, work.coefficients, width)
    multiply_by_lower(work.residual_whitener, outputs, loadings, width)
    return -0.5 * (rows - 1) * log_determinant - small_sample_bias(rows, outputs, width)


@inline
def small_sample_bias(rows: float, outputs: int, width: int) -> float:
    """By how much chance alone puts the ratio above its large-sample mean, under Bartlett's correction (1938).

    It is a constant here, since as a factor it would tax the strong parents too.
    """
    lost = (width + outputs + 1) / 2
    return 0.5 * width * outputs * lost / max(1.0, rows - 1 - lost)


@kernel
def _sort_blocks(work: Regression, outputs: int, width: int, blocks: int) -> bool:
    """After `regress`, puts first the blocks that add most to all the others. Returns whether any moved.

    What a block adds is its Wald statistic b' inverse(V) b for each input, where V is its part of inverse(Gram).
    """
    begin, covariance = 0, work.matrix
    for block in range(blocks):
        size = work.blocks[block, WIDTH]
        for a in range(size):
            covariance[a, : a + 1] = 0
            for row in range(begin + a, width):
                factor = work.input_whitener[row, begin + a]
                for b in range(a + 1):
                    covariance[a, b] += factor * work.input_whitener[row, begin + b]
        whiten(covariance, size, work.vector)
        statistic = 0.0
        for y in range(outputs):
            for a in range(size):
                total = 0.0
                for b in range(a + 1):
                    total += covariance[a, b] * work.coefficients[y, begin + b]
                statistic += total * total
        work.strengths[block] = statistic / size
        begin += size
    moved, strengths = False, work.strengths
    for block in range(1, blocks):
        for at in range(block, 0, -1):
            if strengths[at] <= strengths[at - 1]:
                break
            moved = True
            strengths[at], strengths[at - 1] = strengths[at - 1], strengths[at]
            for field in range(3):
                work.blocks[at, field], work.blocks[at - 1, field] = work.blocks[at - 1, field], work.blocks[at, field]
    return moved


@inline
def explained_by(work: Regression, outputs: int, begin: int, end: int) -> float:
    """After `regress`, the variance that these inputs add to those before them, in units of the noise."""
    total = 0.0
    for y in range(outputs):
        for a in range(begin, end):
            total += work.loadings[y, a] * work.loadings[y, a]
    return total


@kernel
def occam_factor(
    prior: EffectPrior, work: Regression, rows: float, outputs: int, width: int, blocks: int, damping: float
) -> float:
    """After `fit_blocks`, what to take off the log likelihood ratio to get the log Bayes factor.

    A block with d degrees of freedom and log likelihood ratio h has, under Zellner's g-prior (1986), the Bayes factor
    exp(h) * (1 + g) ** (-d / 2) * exp(-h / (1 + g)). This sums over the blocks -log of the last two terms, averaged
    over the effect sizes. `damping` multiplies every h.
    """
    cost, begin, terms = 0.0, 0, work.vector
    for block in range(blocks):
        size, optional = work.blocks[block, WIDTH], work.blocks[block, IS_OPTIONAL]
        explained = explained_by(work, outputs, begin, begin + size)
        begin += size
        rank, freedom = min(size, outputs), size * outputs
        residual_rows = rows - 1 - width + (size - outputs - 1) / 2
        ratio = 0.5 * damping * residual_rows * rank * math.log1p(explained / rank)
        root = math.sqrt(ratio)
        top = -ratio if optional else -np.inf
        for s in range(_SIZES):
            distance = root - prior.centre[s] * (freedom == 1)
            terms[s] = prior.log_weight[freedom, s] - prior.shrinkage[freedom, s] * distance**2
            top = max(top, terms[s])
        total = 0.0
        for s in range(_SIZES):
            total += math.exp(terms[s] - top)
        cost -= top + math.log((total + math.exp(-ratio - top)) / 2 if optional else total)
    return cost


@kernel
def residuals(design: Design, work: Regression, child: int, width: int, result: np.ndarray) -> None:
    """After `regress`, fills result[kept row] with a number's residuals y - X b, scaled to variance 1."""
    own, scale = design.columns[design.start[child]], np.float32(work.residual_whitener[0, 0] if width else 1.0)
    for i in range(len(result)):
        result[i] = scale * own[i]
    for a in range(width):
        column, factor = design.columns[work.inputs[a]], np.float32(work.coefficients[0, a])
        for i in range(len(result)):
            result[i] -= factor * column[i]


@kernel
def project(design: Design, work: Regression, width: int, values: np.ndarray, loadings: np.ndarray) -> None:
    """After `regress`, fills in the loadings W X values / n of any centred values[kept row] on the whitened inputs."""
    for a in range(width):
        work.vector[a] = dot(design.columns[work.inputs[a]], values, len(values)) / len(values)
        loadings[a] = 0
        for b in range(a + 1):
            loadings[a] += work.input_whitener[a, b] * work.vector[b]


@kernel
def add_fitted(
    design: Design, work: Regression, width: int, loadings: np.ndarray, times: float, values: np.ndarray
) -> None:
    """After `regress`, values[kept row] += times * loadings' W X."""
    for b in range(width):
        coefficient = 0.0
        for a in range(b, width):
            coefficient += loadings[a] * work.input_whitener[a, b]
        if coefficient != 0:
            column, factor = design.columns[work.inputs[b]], np.float32(times * coefficient)
            for i in range(len(values)):
                values[i] += factor * column[i]
