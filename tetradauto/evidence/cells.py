"""The conditional Gaussian family: a continuous child has a regression and a variance in each cell of its parents."""

import math
from typing import NamedTuple

import numpy as np

from tetradauto.evidence.design import Design
from tetradauto.evidence.jit import kernel, log_add

_MOST_CELLS, _MOST_NUMBERS = 64, 6
_PRIOR_VARIANCES = (1.0, 0.03, 0.001)


class Cells(NamedTuple):
    cell: np.ndarray
    numbers: np.ndarray
    values: np.ndarray
    sums: np.ndarray
    work: np.ndarray


def build_cells(design: Design) -> Cells:
    size = _MOST_NUMBERS + 2
    rows = design.columns.shape[1]
    return Cells(
        np.zeros(rows, np.uint32),
        np.zeros(size, np.int64),
        np.ones(size),
        np.zeros((_MOST_CELLS, size, size)),
        np.zeros((size, size)),
    )


@kernel
def cell_evidence(d: Design, c: Cells, rows: float, child: int, parents: np.ndarray, count: int) -> float:
    """A normal-inverse-gamma regression in each cell, against a standard normal child."""
    kept, cells, size = len(c.cell), 1, 1
    c.cell[:] = 0
    for place in range(count):
        parent = parents[place]
        classes = d.class_start[parent + 1] - d.class_start[parent]
        cells *= max(1, classes)
        if cells > _MOST_CELLS or (classes == 0 and size > _MOST_NUMBERS):
            return -np.inf
        if classes == 0:
            c.numbers[size] = d.start[parent]
            size += 1
        for i in range(kept if classes else 0):
            c.cell[i] = c.cell[i] * classes + d.classes[parent, i]
    if cells == 1:
        return -np.inf
    c.numbers[size] = d.start[child]
    c.sums[:cells] = 0
    for i in range(kept):
        sums = c.sums[c.cell[i]]
        sums[0, 0] += 1
        for a in range(1, size + 1):
            c.values[a] = d.columns[c.numbers[a], i]
            for b in range(a + 1):
                sums[a, b] += c.values[a] * c.values[b]
    result, work = -np.inf, c.work
    for variance in _PRIOR_VARIANCES:
        total = rows / 2 * (1 + math.log(2)) - math.log(len(_PRIOR_VARIANCES))
        for cell in range(cells):
            seen = c.sums[cell, 0, 0] * rows / kept
            for a in range(size + 1 if seen else 0):
                for b in range(a + 1):
                    left = c.sums[cell, a, b] * rows / kept + (variance if a == b else 0.0)
                    for earlier in range(b):
                        left -= work[a, earlier] * work[b, earlier]
                    work[a, b] = math.sqrt(max(left, variance)) if a == b else left / work[b, b]
                total += 0.5 * math.log(variance) - math.log(work[a, a]) * (seen + 1 if a == size else 1)
            total += math.lgamma((seen + 1) / 2) - math.lgamma(0.5)
        result = log_add(result, total)
    return result
