"""A check on a categorical child, whose Gaussian likelihood ratio overstates a strong or a rare association."""

import math

import numpy as np

from tetradauto.evidence.additive import Regression, multiply_by_lower
from tetradauto.evidence.blocks import MAX_BLOCK
from tetradauto.evidence.design import Design
from tetradauto.evidence.jit import kernel

_MILD = 0.3


@kernel
def entropy(d: Design, child: int) -> float:
    total = 0.0
    for share in d.class_share[d.class_start[child] : d.class_start[child + 1]]:
        total -= share * math.log(share)
    return total


@kernel
def class_likelihood(d: Design, r: Regression, child: int, outputs: int, width: int) -> float:
    """The log likelihood ratio under the linear discriminant that `regress` implies. It is a true probability.

    Returns infinity where the logits are too mild for the two to differ.
    """
    first, classes = d.class_start[child], d.class_start[child + 1] - d.class_start[child]
    targets, slopes, rows = r.small, r.inverse, d.columns.shape[1]
    for y in range(outputs):
        for c in range(classes):
            targets[y, c] = d.class_values[first + c, y]
    multiply_by_lower(r.left, outputs, targets, classes)
    steepest = 0.0
    for c in range(classes):
        spread = 0.0
        slopes[c, :width] = 0
        for y in range(outputs):
            spread += targets[y, c] ** 2 - d.class_values[first + c, y] ** 2
            for a in range(width):
                slopes[c, a] += targets[y, c] * r.coefficients[y, a]
        r.line[c] = math.log(d.class_share[first + c]) - spread / 2
        steepest = max(steepest, spread)
    if steepest < _MILD:
        return np.inf
    top, total = r.by_row[MAX_BLOCK], r.by_row[MAX_BLOCK + 1]
    top[:], total[:] = -1e30, 0
    for c in range(classes):
        logits = r.by_row[c]
        logits[:] = r.line[c]
        for a in range(width):
            column, factor = d.columns[r.chosen[a]], np.float32(slopes[c, a])
            for i in range(rows):
                logits[i] += factor * column[i]
        for i in range(rows):
            top[i] = logits[i] if logits[i] > top[i] else top[i]
    for c in range(classes):
        logits = r.by_row[c]
        for i in range(rows):
            # exp(x) as a power of its series at x / 64, which the compiler can vectorise.
            x = logits[i] - top[i]
            x = (x if x > np.float32(-30) else np.float32(-30)) * np.float32(1 / 64)
            x = np.float32(1) + x * (np.float32(1) + x * (np.float32(0.5) + x * np.float32(1 / 6)))
            for _ in range(6):
                x *= x
            total[i] += x
        r.line[c] = math.log(d.class_share[first + c])
    result, product = 0.0, 1.0
    for i in range(rows):
        c = d.classes[child, i]
        result += r.by_row[c, i] - top[i] - r.line[c]
        product *= total[i]
        if product > 1e200:
            result, product = result - math.log(product), 1.0
    return (result - math.log(product)) * r.rows / rows
