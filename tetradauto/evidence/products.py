"""Interactions: products of two parents, added one at a time to a regression that has each of them alone."""

import math
from typing import NamedTuple

import numpy as np

from tetradauto.evidence.design import MAX_WIDTH, Design
from tetradauto.evidence.jit import kernel
from tetradauto.evidence.linear_algebra import dot
from tetradauto.evidence.regression import Regression, add_fitted, project

_MOST_PRODUCTS = 3
"""Every pair among three parents. Each costs two passes over the regression's columns."""
_PROMISING = 4.0
"""The chi-square, before the other terms are taken out of a product, below which it is not worth fitting."""


class Products(NamedTuple):
    """Scratch space."""

    terms: np.ndarray
    """[product, kept row]: orthonormal, and orthogonal to the regression's inputs."""
    loadings: np.ndarray


def build_products(kept_rows: int) -> Products:
    return Products(np.zeros((_MOST_PRODUCTS, kept_rows), np.float32), np.zeros(MAX_WIDTH))


@kernel
def take_out_products(
    design: Design, work: Regression, own: Products, parents: np.ndarray, width: int, cases: float, left: np.ndarray
) -> float:
    """Takes the products that pay out of the residuals `left`, and returns their log Bayes factor.

    One with partial correlation r gains -cases / 2 * log(1 - r ** 2). It costs log(cases) / 2 (Schwarz, 1978), and the
    log of the number of pairs that it was chosen from.
    """
    rows, total = len(left), 0.0
    pairs = len(parents) * (len(parents) - 1) // 2
    for count in range(min(_MOST_PRODUCTS, pairs)):
        term, squares = own.terms[count], dot(left, left, rows)
        if not _fill_best_product(design, parents, left, _PROMISING * squares / cases, term):
            break
        project(design, work, width, term, own.loadings)
        add_fitted(design, work, width, own.loadings, -1.0, term)
        for earlier in own.terms[:count]:
            _subtract(term, dot(term, earlier, rows), earlier)
        length = dot(term, term, rows)
        if length < 1e-6 * rows:  # The inputs held it already.
            break
        scale = np.float32(1 / math.sqrt(length))
        for i in range(rows):
            term[i] *= scale
        slope = dot(term, left, rows)
        gain = -cases / 2 * math.log(max(1 - slope * slope / squares, 1e-9)) - math.log(math.sqrt(cases) * pairs)
        if not gain > 0:
            break
        _subtract(left, slope, term)
        total += gain
    return total


@kernel
def _fill_best_product(design: Design, parents: np.ndarray, left: np.ndarray, bar: float, term: np.ndarray) -> bool:
    """term = the centred product that explains the largest sum of squares. Returns whether that passes the bar."""
    first = second = -1
    centre = 0.0
    for place in range(len(parents)):
        for other in range(place):
            if design.plain_width[parents[place]] > 1 or design.plain_width[parents[other]] > 1:
                continue
            a, b = design.start[parents[place]], design.start[parents[other]]
            x, y = design.columns[a], design.columns[b]
            total = squares = cross = np.float32(0)
            for i in range(len(left)):
                product = x[i] * y[i]
                total += product
                squares += product * product
                cross += product * left[i]
            explained = cross * cross / (squares - total * total / len(left) + 1e-3)
            if explained > bar:
                bar, first, second, centre = float(explained), a, b, float(total) / len(left)
    if first >= 0:
        x, y, mean = design.columns[first], design.columns[second], np.float32(centre)
        for i in range(len(term)):
            term[i] = x[i] * y[i] - mean
    return first >= 0


@kernel
def _subtract(values: np.ndarray, factor: np.float32, other: np.ndarray) -> None:
    """values -= factor * other"""
    for i in range(len(values)):
        values[i] -= factor * other[i]
