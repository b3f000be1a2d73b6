"""The multinomial logistic likelihood of a categorical child, for which its Gaussian likelihood ratio is a stand-in.

The two differ by an amount that grows with the rows, and so would turn arrows and add edges in a long table.
"""

import math
from typing import NamedTuple

import numpy as np

from tetradauto.evidence.additive import Regression, multiply_by_lower, regress, whiten
from tetradauto.evidence.blocks import MAX_BLOCK
from tetradauto.evidence.design import MAX_WIDTH, Design
from tetradauto.evidence.jit import kernel

_MOST_TERMS, _ROWS_PER_TERM = 100, 8
_CHUNK, _CHUNKS_FOR_CURVATURE = 256, 12
_STEPS, _CLOSE = 8, 0.3
_CACHE = 1 << 17


class Logistic(NamedTuple):
    """Scratch space, and a cache with one place for each key."""

    maximising: bool
    """Not among categories alone: there the maximum is often at infinity, and the table families are the rivals."""
    keys: np.ndarray
    excesses: np.ndarray
    blocks: np.ndarray
    slopes: np.ndarray
    """[class, input]. Input 0 is the constant."""
    expected: np.ndarray
    """[class, input]: the sum over rows of the class's probability times the input."""
    inputs: np.ndarray
    chances: np.ndarray
    means: np.ndarray
    lines: np.ndarray
    curvature: np.ndarray
    vectors: np.ndarray


def build_logistic(maximising: bool) -> Logistic:
    return Logistic(
        maximising,
        np.zeros(_CACHE, np.uint64),
        np.zeros(_CACHE),
        np.zeros((MAX_WIDTH, 3), np.int64),
        np.zeros((MAX_BLOCK, MAX_WIDTH)),
        np.zeros((MAX_BLOCK, MAX_WIDTH)),
        np.ones((MAX_WIDTH, _CHUNK), np.float32),
        np.zeros((MAX_BLOCK, _CHUNK), np.float32),
        np.zeros((MAX_BLOCK, _CHUNK), np.float32),
        np.zeros((2, _CHUNK), np.float32),
        np.zeros((_MOST_TERMS, _MOST_TERMS)),
        np.zeros((3, _MOST_TERMS)),
    )


@kernel
def logistic_excess(d: Design, r: Regression, s: Logistic, child: int, outputs: int, blocks: int) -> float:
    """What to add to the ratio from `regress`, with its blocks sorted.

    Blocks that add too little to be kept change both ratios alike. Most candidates are such, and so hit the cache.
    """
    end = 0
    for block in range(blocks):
        end += r.blocks[block, 1]
    core = blocks
    while core:
        size, added = r.blocks[core - 1, 1], 0.0
        for y in range(outputs):
            for a in range(end - size, end):
                added += r.fitted[y, a] * r.fitted[y, a]
        freedom = size * outputs
        if r.rows * added > max(freedom + 2 * math.sqrt(2 * freedom), 0.4 * freedom * math.log(r.rows)):
            break
        core, end = core - 1, end - size
    if core == 0:
        return 0.0
    key = _mixed(np.uint64(-child * MAX_WIDTH - outputs))
    for block in range(core):
        key += _mixed(np.uint64(r.blocks[block, 0] + 1))
    slot = key & np.uint64(_CACHE - 1)
    if s.keys[slot] != key:
        for block in range(blocks):
            for field in range(3):
                s.blocks[block, field] = r.blocks[block, field]
        for block in range(core):  # By column, so that rounding does not depend on the way here.
            place = 0
            for other in range(core):
                place += s.blocks[other, 0] < s.blocks[block, 0]
            r.blocks[place, 0], r.blocks[place, 1] = s.blocks[block, 0], s.blocks[block, 1]
        ratio = regress(d, r, child, outputs, core)
        s.keys[slot], s.excesses[slot] = key, _ratio(d, r, s, child, outputs, end, ratio) - ratio
        for block in range(blocks):
            for field in range(3):
                r.blocks[block, field] = s.blocks[block, field]
        regress(d, r, child, outputs, blocks)
    return s.excesses[slot]


@kernel
def _mixed(x: np.uint64) -> np.uint64:
    for factor in (np.uint64(0x9E3779B97F4A7C15), np.uint64(0xBF58476D1CE4E5B9)):
        x *= factor
        x ^= x >> np.uint64(29)
    return x


@kernel
def _ratio(d: Design, r: Regression, s: Logistic, child: int, outputs: int, width: int, gaussian: float) -> float:
    """Newton's method, from the linear discriminant. A model with too many terms for that keeps the discriminant."""
    first, classes = d.class_start[child], d.class_start[child + 1] - d.class_start[child]
    values, rows = d.class_values[first : first + classes], d.columns.shape[1]
    _discriminant(d, r, s, child, outputs, width)
    terms, weight = classes - 1 + outputs * width, r.rows / rows
    if terms > min(_MOST_TERMS, r.rows / _ROWS_PER_TERM) or not s.maximising:
        # The slack is what chance alone puts between the two ratios.
        return min(
            gaussian, weight * _pass(d, r, s, child, outputs, width, np.int64(0)) + 0.5 * math.sqrt(width * outputs)
        )
    gradient, step, line = s.vectors[0], s.vectors[1], s.vectors[2]
    best, promised = -np.inf, 0.0
    for _ in range(_STEPS):
        likelihood = _pass(d, r, s, child, outputs, width, terms)
        if likelihood < best:  # Too far, so half of the step is taken back.
            scale, promised = -1.0, 0.0
            for j in range(terms):
                step[j] /= 2
        else:
            best, scale, promised = likelihood, 1.0, 0.0
            for j in range(terms):
                y, a = _term(j, classes, width)
                gradient[j] = rows * d.gram[d.start[child] + y, r.chosen[a - 1]] if a else 0.0
                for c in range(classes):
                    gradient[j] -= values[c, y] * s.expected[c, a]
                s.curvature[j, j] += 0.1
            whiten(s.curvature, terms, line)
            step[:terms] = 0
            for j in range(terms):
                total = 0.0
                for k in range(j + 1):
                    total += s.curvature[j, k] * gradient[k]
                promised += total * total / 2
                for k in range(j + 1):
                    step[k] += total * s.curvature[j, k]
            if weight * promised < _CLOSE:
                best += promised
                break
        for j in range(terms):
            y, a = _term(j, classes, width)
            for c in range(classes):
                s.slopes[c, a] += scale * step[j] * values[c, y]
    lost = (width + outputs + 1) / 2
    return weight * best - 0.5 * width * outputs * lost / max(1.0, r.rows - 1 - lost)


@kernel
def _term(j: int, classes: int, width: int) -> tuple[int, int]:
    """Its contrast and its input. Every contrast has a constant, and those come first."""
    return (j, 0) if j < classes - 1 else ((j - classes + 1) // width, 1 + (j - classes + 1) % width)


@kernel
def _discriminant(d: Design, r: Regression, s: Logistic, child: int, outputs: int, width: int) -> None:
    first, classes = d.class_start[child], d.class_start[child + 1] - d.class_start[child]
    targets = r.small
    for y in range(outputs):
        for c in range(classes):
            targets[y, c] = d.class_values[first + c, y]
    multiply_by_lower(r.left, outputs, targets, classes)
    for c in range(classes):
        s.slopes[c, : width + 1] = 0
        s.slopes[c, 0] = math.log(d.class_share[first + c])
        for y in range(outputs):
            s.slopes[c, 0] -= (targets[y, c] ** 2 - d.class_values[first + c, y] ** 2) / 2
            for a in range(width):
                s.slopes[c, a + 1] += targets[y, c] * r.coefficients[y, a]


@kernel
def _pass(d: Design, r: Regression, s: Logistic, child: int, outputs: int, width: int, terms: int) -> float:
    """The log likelihood ratio at the present slopes. With `terms`, also what a Newton step needs."""
    first, classes = d.class_start[child], d.class_start[child + 1] - d.class_start[child]
    rows, result, curved = d.columns.shape[1], 0.0, 0
    stride = 1 + rows // (_CHUNK * _CHUNKS_FOR_CURVATURE)
    s.expected[:classes, : width + 1] = 0
    s.curvature[:terms, :terms] = 0
    for begin in range(0, rows, _CHUNK):
        size = min(_CHUNK, rows - begin)
        for a in range(width):
            column, copy = d.columns[r.chosen[a], begin : begin + size], s.inputs[a + 1]
            for i in range(size):
                copy[i] = column[i]
        result += _softmax(s, d.classes[child, begin : begin + size], classes, width)
        for c in range(classes if terms else 0):
            for a in range(width + 1):
                s.expected[c, a] += _dot(s.chances[c], s.inputs[a], size)
        if terms and begin // _CHUNK % stride == 0:
            _add_curvature(s, d.class_values[first : first + classes], outputs, width, size)
            curved += size
    for j in range(terms):
        for k in range(j + 1):
            s.curvature[j, k] *= rows / curved
    for share in d.class_share[first : first + classes]:
        result -= rows * share * math.log(share)
    return result


@kernel
def _dot(a: np.ndarray, b: np.ndarray, size: int) -> np.float32:
    total = np.float32(0)
    for i in range(size):
        total += a[i] * b[i]
    return total


@kernel
def _softmax(s: Logistic, seen: np.ndarray, classes: int, width: int) -> float:
    """Fills in one chunk's probabilities, and returns its log likelihood."""
    size, top, total = len(seen), s.lines[0], s.lines[1]
    top[:], total[:] = -1e30, 0
    for c in range(classes):
        logits = s.chances[c]
        logits[:] = s.slopes[c, 0]
        for a in range(1, width + 1):
            column, factor = s.inputs[a], np.float32(s.slopes[c, a])
            for i in range(size):
                logits[i] += factor * column[i]
        for i in range(size):
            top[i] = logits[i] if logits[i] > top[i] else top[i]
    result, product = 0.0, 1.0
    for i in range(size):
        result += s.chances[seen[i], i] - top[i]
    for c in range(classes):
        logits = s.chances[c]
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
        product *= total[i]
        if product > 1e200:
            result, product = result - math.log(product), 1.0
    for i in range(size):
        total[i] = np.float32(1) / total[i]
    for c in range(classes):
        chances = s.chances[c]
        for i in range(size):
            chances[i] *= total[i]
    return result - math.log(product)


@kernel
def _add_curvature(s: Logistic, values: np.ndarray, outputs: int, width: int, size: int) -> None:
    """Each row adds the covariance of the contrasts under its probabilities, times the products of its inputs."""
    classes, covariance, scaled = len(values), s.lines[0], s.lines[1]
    for y in range(classes - 1):
        mean = s.means[y]
        mean[:] = 0
        for c in range(classes):
            chances, value = s.chances[c], np.float32(values[c, y])
            for i in range(size):
                mean[i] += value * chances[i]
        for z in range(y + 1):
            other = s.means[z]
            for i in range(size):
                covariance[i] = -mean[i] * other[i]
            for c in range(classes):
                chances, value = s.chances[c], np.float32(values[c, y] * values[c, z])
                for i in range(size):
                    covariance[i] += value * chances[i]
            for a in range(1 + width * (y < outputs)):
                column = s.inputs[a]
                for i in range(size):
                    scaled[i] = covariance[i] * column[i]
                for b in range(a + 1 if y == z else 1 + width * (z < outputs)):
                    j = classes - 2 + y * width + a if a else y
                    k = classes - 2 + z * width + b if b else z
                    s.curvature[max(j, k), min(j, k)] += _dot(scaled, s.inputs[b], size)
