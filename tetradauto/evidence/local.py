"""The evidence for one variable's parents: the log of the mean marginal likelihood over the model families."""

import math
from typing import Any, NamedTuple

import numpy as np
from numba import typeof
from numba.core import types

from tetradauto.evidence.additive import (
    Regression,
    choose_blocks,
    occam,
    regress,
    residuals,
    sort_blocks,
)
from tetradauto.evidence.cells import Cells, cell_evidence
from tetradauto.evidence.design import MAX_WIDTH, Design
from tetradauto.evidence.handle import Handle
from tetradauto.evidence.jit import addressed_entry, counted_entry, kernel, log_add
from tetradauto.evidence.logistic import Logistic, logistic_excess
from tetradauto.evidence.noise import shape_bonus
from tetradauto.evidence.tables import Tables, table_evidence
from tetradauto.evidence.weights import CELLS, CURVED, PLAIN

_LONG = 10_000
UNFIT = -1e7
"""For each parent of a set that no family can hold. It is finite, so that dropping a parent is an improvement."""


class Families(NamedTuple):
    categorical: np.ndarray
    forms: np.ndarray
    """[whether the child is categorical, form] holds log weights."""
    shapes: np.ndarray
    edge_prior: np.ndarray
    """[child, parent] holds log odds."""
    tables: Tables
    design: Design
    regression: Regression
    cells: Cells
    logistic: Logistic
    densities: np.ndarray
    leniency: float
    kept_row_weight: float
    shape_sums: np.ndarray


def handle(families: Families) -> Handle:
    """Numba compiles a function again into each of its callers, unless they call it by its address."""
    inner = _handle(families, 0)
    arguments = typeof(inner), types.int64, types.int32[::1], types.int64
    _score.compile(arguments)
    return _handle(inner, types.CompileResultWAP(_score.overloads[arguments]))


@counted_entry
def _handle(held: Any, score: Any) -> Handle:
    return Handle(held, score)


@addressed_entry
def _score(inner: Handle, child: int, parents: np.ndarray, count: int) -> float:
    return _local(inner.held, child, parents, count)


@counted_entry
def local_evidence(pointer: Handle, child: int, parents: np.ndarray, count: int) -> float:
    """Against the same child without parents and, if it is continuous, with Gaussian noise."""
    return pointer.score(pointer.held, child, parents, count)


@kernel
def entropy(d: Design, child: int) -> float:
    total = 0.0
    for share in d.class_share[d.class_start[child] : d.class_start[child + 1]]:
        total -= share * math.log(share)
    return total


@kernel
def _local(f: Families, child: int, parents: np.ndarray, count: int) -> float:
    categorical, d, r = f.categorical[child], f.design, f.regression
    forms = f.forms[int(categorical)]
    if categorical and count == 0:
        return 0.0
    result = table_evidence(f.tables, forms, child, parents, count) if categorical else -np.inf
    if not categorical and forms[CELLS] > -np.inf:
        result = forms[CELLS] + cell_evidence(d, f.cells, r.rows, child, parents, count)
    can_curve = categorical and d.long[child] > d.short[child]
    prior, cells = 0.0, float(f.tables.levels[child])
    for place in range(count):
        can_curve |= d.long[parents[place]] > d.short[parents[place]]
        prior += f.edge_prior[child, parents[place]]
        cells *= f.tables.levels[parents[place]] if f.categorical[parents[place]] else np.inf
    if categorical and r.rows > max(_LONG, 50 * cells):
        return max(result + prior, UNFIT * count)  # A regression cannot beat so full a table, and costs far more.
    trusted = f.leniency * r.rows * entropy(d, child)
    # A family that does not apply leaves its weight to the others.
    spare = -math.log1p(-math.exp(forms[CELLS])) if result == -np.inf and forms[CELLS] < 0 else 0.0
    for form in range(PLAIN, CURVED + can_curve):
        weight = spare + (forms[form] if can_curve else log_add(forms[PLAIN], forms[CURVED]))
        outputs = d.long[child] if categorical and form == CURVED else d.short[child]
        width, blocks = choose_blocks(d, r, parents, count, form == CURVED)
        # A category's discriminant is rougher than least squares, and wide ones reverse edges into large tables.
        too_wide = categorical and (width * outputs > r.rows or (count > 1 and width > max(12, r.rows / 30)))
        if weight == -np.inf or too_wide or width > min(MAX_WIDTH - 2, r.rows / 2):
            continue
        ratio = regress(d, r, child, outputs, blocks)
        if blocks > 1 and sort_blocks(r, outputs, width, blocks):
            regress(d, r, child, outputs, blocks)
        factor = ratio - occam(r, outputs, width, blocks, 1.0)
        if not categorical and f.shapes[0] < 0:
            residuals(d, r, child, width, r.by_row)
            factor += shape_bonus(r.by_row, f.densities, f.shapes, f.kept_row_weight, f.shape_sums)
        elif categorical and weight + factor + (cells == np.inf) * 0.3 * ratio > result - 3 and ratio > trusted:
            exact = max(trusted, ratio + logistic_excess(d, r, f.logistic, child, outputs, blocks))
            factor = exact - occam(r, outputs, width, blocks, exact / ratio)
        result = log_add(result, weight + factor)
    return max(result + prior, UNFIT * count) if count else result
