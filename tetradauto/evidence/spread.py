"""Noise whose spread varies: its log is linear in a regression's inputs (Harvey, 1976)."""

import math
from typing import NamedTuple

import numpy as np

from tetradauto.evidence.design import MAX_WIDTH, Design
from tetradauto.evidence.jit import kernel
from tetradauto.evidence.linear_algebra import dot
from tetradauto.evidence.regression import WIDTH, Regression, add_fitted, project

_LARGEST_SIZE = 4.0
"""In mean sizes. A residual counts as no larger, so that a heavy tail is not taken for a change in the spread."""
_REACH = 3.0
"""The spread stays within exp(3) = 20 times its usual size, so that a few tied rows cannot earn without bound."""
_STEPS = 3
"""Of Fisher scoring. Each leaves about a tenth of the likelihood that was still to gain."""


class Spread(NamedTuple):
    """Scratch space."""

    evened: np.ndarray
    """[kept row]: the residuals, each divided by its spread."""
    sizes: np.ndarray
    log_spread: np.ndarray
    loadings: np.ndarray
    """[input]"""
    in_use: np.ndarray
    """[input]: 1 or 0."""


def build_spread(kept_rows: int) -> Spread:
    return Spread(*np.zeros((3, kept_rows), np.float32), *np.zeros((2, MAX_WIDTH)))


@kernel
def even_out_spread(
    design: Design, work: Regression, own: Spread, width: int, blocks: int, cases: float, left: np.ndarray
) -> float:
    """Divides the residuals `left` by their fitted spread s, and returns the log Bayes factor. 0 if no block matters.

    The Gaussian ratio is -cases * (mean(log s) + log(sum((left / s) ** 2) / sum(left ** 2)) / 2). A block is used if
    its score test on the residuals' sizes pays Schwarz's cost.
    """
    rows, cost, begin = len(left), 0.0, 0
    _fill_sizes(left, own.sizes)
    project(design, work, width, own.sizes, own.loadings)
    variance = dot(own.sizes, own.sizes, rows) / rows
    for block in range(blocks):
        end, explained = begin + work.blocks[block, WIDTH], 0.0
        for a in range(begin, end):
            explained += own.loadings[a] ** 2
        price = (end - begin) * math.log(cases) / 2 + math.log(2)
        pays = cases * explained / 2 > price * variance
        own.in_use[begin:end] = pays
        cost, begin = cost + price * pays, end
    if cost == 0:
        return 0.0
    own.log_spread[:] = 0
    log_spreads = np.float32(0)
    for step in range(_STEPS):
        if step:
            _fill_sizes(own.evened, own.sizes)
            project(design, work, width, own.sizes, own.loadings)
        for a in range(width):
            own.loadings[a] *= own.in_use[a]
        add_fitted(design, work, width, own.loadings, 1.0, own.log_spread)
        log_spreads = np.float32(0)
        for i in range(rows):
            log_spread = min(max(own.log_spread[i], np.float32(-_REACH)), np.float32(_REACH))
            own.evened[i] = left[i] * _exp(-log_spread)
            log_spreads += log_spread
    shrunk = dot(own.evened, own.evened, rows) / dot(left, left, rows)
    for i in range(rows):
        left[i] = own.evened[i]
    return -cases * (float(log_spreads) / rows + math.log(shrunk) / 2) - cost


@kernel
def _exp(x: np.float32) -> np.float32:
    """As a power of the series at x / 16, which the compiler can vectorise. Within the reach it is good to 1e-4."""
    x *= np.float32(1 / 16)
    x = np.float32(1) + x * (np.float32(1) + x * (np.float32(1 / 2) + x * (np.float32(1 / 6) + x * np.float32(1 / 24))))
    for _ in range(4):
        x *= x
    return x


@kernel
def _fill_sizes(values: np.ndarray, sizes: np.ndarray) -> None:
    """sizes = min(|values| / mean(|values|), _LARGEST_SIZE), less its mean."""
    total = np.float32(0)
    for i in range(len(values)):
        total += abs(values[i])
    scale, total = np.float32(len(values) / (total + 1e-20)), np.float32(0)
    for i in range(len(values)):
        sizes[i] = min(abs(values[i]) * scale, np.float32(_LARGEST_SIZE))
        total += sizes[i]
    mean = np.float32(total / len(values))
    for i in range(len(values)):
        sizes[i] -= mean
