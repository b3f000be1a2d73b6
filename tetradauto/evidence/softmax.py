"""The multinomial logistic likelihood of a categorical child, for which its Gaussian likelihood ratio is a stand-in.

The two differ by an amount that grows with the rows, and so would turn arrows and add edges in a long table.
"""

import math
from typing import NamedTuple

import numpy as np

from tetradauto.evidence.blocks import MAX_BLOCK
from tetradauto.evidence.design import MAX_WIDTH, Design, class_count
from tetradauto.evidence.jit import kernel
from tetradauto.evidence.linear_algebra import dot, multiply_by_lower, whiten
from tetradauto.evidence.regression import FIRST_COLUMN, WIDTH, Regression, explained_by, regress, small_sample_bias

_MOST_TERMS = 100
"""Of a model that Newton's method fits. Each step costs their square for each row."""
_ROWS_PER_TERM = 8
"""With fewer, the classes can often be separated, and the maximum is at infinity."""
_CHUNK = 256
"""Rows at a time, so that their probabilities stay in the processor's cache."""
_CHUNKS_FOR_CURVATURE = 12
"""The Hessian only steers the steps, so about 3,000 rows are enough for it."""
_MOST_STEPS = 8
"""Newton's method needs two or three from the discriminant. The rest are for steps that overshoot."""
_CLOSE_ENOUGH = 0.3
"""The gain in log likelihood below which a step's promise is believed, and the step is not taken."""
_RIDGE = 0.1
"""Added to the Hessian's diagonal, so that a class which is predicted perfectly leaves it invertible."""
_CACHE_SLOTS = 1 << 17
"""They take 2 MB."""


class Softmax(NamedTuple):
    """Scratch space, and a cache with one slot for each key. Input 0 is the constant."""

    maximising: bool
    """Not among categories alone: there the maximum is often at infinity, and the table family is the rival."""
    keys: np.ndarray
    excesses: np.ndarray
    """[slot]: what `logistic_excess` returned."""
    blocks: np.ndarray
    """The regression's blocks, while it is used for some of them."""
    slopes: np.ndarray
    """[class, input]"""
    expected: np.ndarray
    """[class, input]: the sum over rows of the class's probability times the input."""
    inputs: np.ndarray
    """[input, row of the chunk]"""
    chances: np.ndarray
    """[class, row of the chunk]"""
    means: np.ndarray
    """[contrast, row of the chunk]: its mean under the row's probabilities."""
    by_row: np.ndarray
    curvature: np.ndarray
    """[term, term]: minus the Hessian."""
    vectors: np.ndarray


def build_softmax(maximising: bool) -> Softmax:
    return Softmax(
        maximising=maximising,
        keys=np.zeros(_CACHE_SLOTS, np.uint64),
        excesses=np.zeros(_CACHE_SLOTS),
        blocks=np.zeros((MAX_WIDTH, 3), np.int64),
        slopes=np.zeros((MAX_BLOCK, MAX_WIDTH)),
        expected=np.zeros((MAX_BLOCK, MAX_WIDTH)),
        inputs=np.ones((MAX_WIDTH, _CHUNK), np.float32),
        chances=np.zeros((MAX_BLOCK, _CHUNK), np.float32),
        means=np.zeros((MAX_BLOCK, _CHUNK), np.float32),
        by_row=np.zeros((2, _CHUNK), np.float32),
        curvature=np.zeros((_MOST_TERMS, _MOST_TERMS)),
        vectors=np.zeros((3, _MOST_TERMS)),
    )


@kernel
def logistic_excess(
    design: Design, work: Regression, fit: Softmax, cases: float, child: int, outputs: int, blocks: int
) -> float:
    """After `fit_blocks`, the logistic log likelihood ratio less the Gaussian one. `cases` is the effective rows.

    Blocks that add too little to be kept change both ratios alike, so only the others, the core, are fitted. Most
    candidate parents add little, and so hit the cache.
    """
    end = 0
    for block in range(blocks):
        end += work.blocks[block, WIDTH]
    core = blocks
    while core:
        size = work.blocks[core - 1, WIDTH]
        freedom, chi_square = size * outputs, cases * explained_by(work, outputs, end - size, end)
        # In the core, it is two standard deviations above chance, and earns a good part of BIC's penalty.
        if chi_square > max(freedom + 2 * math.sqrt(2 * freedom), 0.4 * freedom * math.log(cases)):
            break
        core, end = core - 1, end - size
    if core == 0:
        return 0.0
    key = _hashed(np.uint64(-child * MAX_WIDTH - outputs))
    for block in range(core):
        key += _hashed(np.uint64(work.blocks[block, FIRST_COLUMN] + 1))
    slot = key & np.uint64(_CACHE_SLOTS - 1)
    if fit.keys[slot] != key:
        for block in range(blocks):
            for field in range(3):
                fit.blocks[block, field] = work.blocks[block, field]
        for block in range(core):  # By column, so that rounding does not depend on the way here.
            place = 0
            for other in range(core):
                place += fit.blocks[other, FIRST_COLUMN] < fit.blocks[block, FIRST_COLUMN]
            work.blocks[place, FIRST_COLUMN], work.blocks[place, WIDTH] = (
                fit.blocks[block, FIRST_COLUMN],
                fit.blocks[block, WIDTH],
            )
        ratio = regress(design, work, cases, child, outputs, core)
        fit.keys[slot], fit.excesses[slot] = (
            key,
            _maximised_ratio(design, work, fit, cases, child, outputs, end, ratio) - ratio,
        )
        for block in range(blocks):
            for field in range(3):
                work.blocks[block, field] = fit.blocks[block, field]
        regress(design, work, cases, child, outputs, blocks)
    return fit.excesses[slot]


@kernel
def _hashed(x: np.uint64) -> np.uint64:
    """Two rounds of multiply and shift, with the constants of SplitMix64."""
    for factor in (np.uint64(0x9E3779B97F4A7C15), np.uint64(0xBF58476D1CE4E5B9)):
        x *= factor
        x ^= x >> np.uint64(29)
    return x


@kernel
def _maximised_ratio(
    design: Design, work: Regression, fit: Softmax, cases: float, child: int, outputs: int, width: int, gaussian: float
) -> float:
    """The largest `_likelihood`, by Newton's method: slopes += inverse(curvature) @ gradient.

    It starts from the linear discriminant, and a model with too many terms keeps that.
    """
    first, classes = design.class_start[child], class_count(design, child)
    values, rows = design.class_values[first : first + classes], design.columns.shape[1]
    _discriminant(design, work, fit, child, outputs, width)
    terms, weight = classes - 1 + outputs * width, cases / rows
    if terms > min(_MOST_TERMS, cases / _ROWS_PER_TERM) or not fit.maximising:
        # The slack is what chance alone puts between the two ratios.
        return min(
            gaussian,
            weight * _likelihood(design, work, fit, child, outputs, width, np.int64(0))
            + 0.5 * math.sqrt(width * outputs),
        )
    gradient, step, line = fit.vectors[0], fit.vectors[1], fit.vectors[2]
    best, promised = -np.inf, 0.0
    for _ in range(_MOST_STEPS):
        likelihood = _likelihood(design, work, fit, child, outputs, width, terms)
        if likelihood < best:  # Too far, so half of the step is taken back.
            scale, promised = -1.0, 0.0
            for j in range(terms):
                step[j] /= 2
        else:
            best, scale, promised = likelihood, 1.0, 0.0
            for j in range(terms):
                y, a = _term(j, classes, width)
                gradient[j] = rows * design.gram[design.start[child] + y, work.inputs[a - 1]] if a else 0.0
                for c in range(classes):
                    gradient[j] -= values[c, y] * fit.expected[c, a]
                fit.curvature[j, j] += _RIDGE
            whiten(fit.curvature, terms, line)
            step[:terms] = 0
            for j in range(terms):
                total = 0.0
                for k in range(j + 1):
                    total += fit.curvature[j, k] * gradient[k]
                promised += total * total / 2
                for k in range(j + 1):
                    step[k] += total * fit.curvature[j, k]
            if weight * promised < _CLOSE_ENOUGH:
                best += promised
                break
        for j in range(terms):
            y, a = _term(j, classes, width)
            for c in range(classes):
                fit.slopes[c, a] += scale * step[j] * values[c, y]
    return weight * best - small_sample_bias(cases, outputs, width)


@kernel
def _term(j: int, classes: int, width: int) -> tuple[int, int]:
    """Its contrast and its input. Every contrast has a constant, and those come first."""
    return (j, 0) if j < classes - 1 else ((j - classes + 1) // width, 1 + (j - classes + 1) % width)


@kernel
def _discriminant(design: Design, work: Regression, fit: Softmax, child: int, outputs: int, width: int) -> None:
    """Sets the slopes to those of Fisher's linear discriminant, which least squares on the contrasts gives.

    A class's logit is log(share) - (|W (v - B x)| ** 2 - |v| ** 2) / 2, less what all classes have in common. Here v
    is its contrasts, B x their fit and W the residual whitener (Hastie, Tibshirani and Buja, 1994).
    """
    first, classes = design.class_start[child], class_count(design, child)
    targets = work.matrix
    for y in range(outputs):
        for c in range(classes):
            targets[y, c] = design.class_values[first + c, y]
    multiply_by_lower(work.residual_whitener, outputs, targets, classes)
    for c in range(classes):
        fit.slopes[c, : width + 1] = 0
        fit.slopes[c, 0] = math.log(design.class_share[first + c])
        for y in range(outputs):
            fit.slopes[c, 0] -= (targets[y, c] ** 2 - design.class_values[first + c, y] ** 2) / 2
            for a in range(width):
                fit.slopes[c, a + 1] += targets[y, c] * work.coefficients[y, a]


@kernel
def _likelihood(
    design: Design, work: Regression, fit: Softmax, child: int, outputs: int, width: int, terms: int
) -> float:
    """sum_i log(softmax(slopes @ x[i])[class[i]] / share[class[i]]), over the kept rows.

    With `terms`, it also fills in `expected` and `curvature` for a Newton step.
    """
    first, classes = design.class_start[child], class_count(design, child)
    rows, result, curved = design.columns.shape[1], 0.0, 0
    stride = 1 + rows // (_CHUNK * _CHUNKS_FOR_CURVATURE)
    fit.expected[:classes, : width + 1] = 0
    fit.curvature[:terms, :terms] = 0
    for begin in range(0, rows, _CHUNK):
        size = min(_CHUNK, rows - begin)
        for a in range(width):
            column, copy = design.columns[work.inputs[a], begin : begin + size], fit.inputs[a + 1]
            for i in range(size):
                copy[i] = column[i]
        result += _fill_chances(fit, design.classes[child, begin : begin + size], classes, width)
        for c in range(classes if terms else 0):
            for a in range(width + 1):
                fit.expected[c, a] += dot(fit.chances[c], fit.inputs[a], size)
        if terms and begin // _CHUNK % stride == 0:
            _add_curvature(fit, design.class_values[first : first + classes], outputs, width, size)
            curved += size
    for j in range(terms):
        for k in range(j + 1):
            fit.curvature[j, k] *= rows / curved
    for share in design.class_share[first : first + classes]:
        result -= rows * share * math.log(share)
    return result


@kernel
def _fill_chances(fit: Softmax, seen: np.ndarray, classes: int, width: int) -> float:
    """chances = softmax(slopes @ inputs) for one chunk. Returns the log likelihood of the classes `seen` in it."""
    size, top, total = len(seen), fit.by_row[0], fit.by_row[1]
    top[:], total[:] = -1e30, 0
    for c in range(classes):
        logits = fit.chances[c]
        logits[:] = fit.slopes[c, 0]
        for a in range(1, width + 1):
            column, factor = fit.inputs[a], np.float32(fit.slopes[c, a])
            for i in range(size):
                logits[i] += factor * column[i]
        for i in range(size):
            top[i] = logits[i] if logits[i] > top[i] else top[i]
    result, product = 0.0, 1.0
    for i in range(size):
        result += fit.chances[seen[i], i] - top[i]
    for c in range(classes):
        logits = fit.chances[c]
        for i in range(size):
            # exp(x) as a power of its series at x / 64, which the compiler can vectorise.
            x = logits[i] - top[i]
            x = (x if x > np.float32(-30) else np.float32(-30)) * np.float32(1 / 64)
            x = np.float32(1) + x * (np.float32(1) + x * (np.float32(0.5) + x * np.float32(1 / 6)))
            for _ in range(6):
                x *= x
            logits[i] = x
            total[i] += x
    for i in range(size):
        product *= total[i]  # One logarithm for many rows.
        if product > 1e200:
            result, product = result - math.log(product), 1.0
    for i in range(size):
        total[i] = np.float32(1) / total[i]
    for c in range(classes):
        chances = fit.chances[c]
        for i in range(size):
            chances[i] *= total[i]
    return result - math.log(product)


@kernel
def _add_curvature(fit: Softmax, values: np.ndarray, outputs: int, width: int, size: int) -> None:
    """Each row adds the covariance of the contrasts under its probabilities, times the products of its inputs."""
    classes, covariance, scaled = len(values), fit.by_row[0], fit.by_row[1]
    for y in range(classes - 1):
        mean = fit.means[y]
        mean[:] = 0
        for c in range(classes):
            chances, value = fit.chances[c], np.float32(values[c, y])
            for i in range(size):
                mean[i] += value * chances[i]
        for z in range(y + 1):
            other = fit.means[z]
            for i in range(size):
                covariance[i] = -mean[i] * other[i]
            for c in range(classes):
                chances, value = fit.chances[c], np.float32(values[c, y] * values[c, z])
                for i in range(size):
                    covariance[i] += value * chances[i]
            for a in range(1 + width * (y < outputs)):
                column = fit.inputs[a]
                for i in range(size):
                    scaled[i] = covariance[i] * column[i]
                for b in range(a + 1 if y == z else 1 + width * (z < outputs)):
                    j = classes - 2 + y * width + a if a else y
                    k = classes - 2 + z * width + b if b else z
                    fit.curvature[max(j, k), min(j, k)] += dot(scaled, fit.inputs[b], size)
