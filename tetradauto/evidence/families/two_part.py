"""A number that piles up, as a censored, bounded or zero-heavy one does, in two parts (Cragg, 1971).

A logit says whether a row is in a pile, and a regression gives the normal scores of the rows that are not. A single
density would spend itself on the spike, and so lose the parents that blur it.
"""

import math
from typing import NamedTuple

import numpy as np

from tetradauto.data.sample import Sample
from tetradauto.evidence.design import MAX_WIDTH, Design, any_can_curve
from tetradauto.evidence.families.family import DOES_NOT_APPLY, HOPELESS, Family, Shared
from tetradauto.evidence.families.logistic import fitted_logistic
from tetradauto.evidence.jit import kernel
from tetradauto.evidence.linear_algebra import dot
from tetradauto.evidence.regression import (
    FIRST_COLUMN,
    WIDTH,
    choose_blocks,
    fit_blocks,
    is_too_wide,
    occam_factor,
)

_WEAK = 0.1
"""Nats for each row. Up to this, one regression on every row's score is close to a censored model's likelihood."""


class Outside(NamedTuple):
    """Scratch space for the rows outside the piles. Term 0 is the child, and the others are the inputs."""

    design: Design
    """Its Gram matrix is for the terms' covariances in those rows."""
    columns: np.ndarray
    """[term]: its column in the design."""
    means: np.ndarray
    """[term]"""
    mask: np.ndarray
    """[row]: 1 outside the piles, and 0 in them."""
    masked: np.ndarray
    """[row]"""


def _prepare(sample: Sample, design: Design) -> Outside:
    return Outside(
        design._replace(gram=np.zeros((MAX_WIDTH, MAX_WIDTH)), start=np.zeros_like(design.start)),
        np.zeros(MAX_WIDTH, np.int64),
        np.zeros(MAX_WIDTH),
        *np.zeros((2, design.columns.shape[1]), np.float32),
    )


@kernel
def _kernel(
    own: Outside, shared: Shared, child: int, parents: np.ndarray, to_beat: float, log_factors: np.ndarray
) -> None:
    """The sum of both parts' factors, by lines and by curves. The last variant gives a weak parent one slope."""
    design, work, rows, one = shared.design, shared.regression, shared.rows, np.int64(1)
    pile, score = design.pile[child], design.pile[child] + 1
    log_factors[:] = HOPELESS if len(parents) else 0.0
    for variant in range(2 if len(parents) else 0):
        width, blocks = choose_blocks(design, work, parents, variant == 1)
        if variant == 1 and not any_can_curve(design, parents):
            log_factors[variant] = DOES_NOT_APPLY
        elif not is_too_wide(2 * width, rows):
            if variant == 0:
                ratio = fit_blocks(design, work, rows, score, one, width, blocks)
                cost = occam_factor(shared.effect_prior, work, rows, one, width, blocks, 1.0)
                log_factors[2] = ratio - cost if ratio < _WEAK * rows else HOPELESS
            log_factors[variant] = fitted_logistic(shared, pile, design.width[pile], width, blocks, 0.0, -np.inf)
            log_factors[variant] += _outside_factor(own, shared, child, width, blocks)


@kernel
def _outside_factor(own: Outside, shared: Shared, child: int, width: int, blocks: int) -> float:
    """After `choose_blocks`, the regression's factor on the rows outside the piles. 0 where those are too few."""
    design, work, kept, one = shared.design, shared.regression, len(own.mask), np.int64(1)
    for i in range(kept):
        own.mask[i] = design.classes[design.pile[child], i] == 0
    count = dot(own.mask, own.mask, kept)
    rows = shared.rows * count / kept
    if is_too_wide(2 * width, rows):
        return 0.0
    own.columns[0], terms = design.start[design.pile[child] + 1], 1
    for block in work.blocks[:blocks]:
        for column in range(block[WIDTH]):
            own.columns[terms + column] = block[FIRST_COLUMN] + column
        block[FIRST_COLUMN], terms = terms, terms + block[WIDTH]
    gram = own.design.gram
    for a in range(terms):
        values = design.columns[own.columns[a]]
        own.means[a] = dot(own.mask, values, kept) / count
        mean = np.float32(own.means[a])
        for i in range(kept):
            own.masked[i] = own.mask[i] * (values[i] - mean)
        for b in range(a + 1):
            gram[a, b] = gram[b, a] = dot(own.masked, design.columns[own.columns[b]], kept) / count
        gram[a, a] += 1e-4  # An input may be constant in these rows, and the sums are in single precision.
    spread = math.sqrt(gram[0, 0])
    for a in range(terms):
        gram[0, a] /= spread
    ratio = fit_blocks(own.design, work, rows, child, one, width, blocks)
    return ratio - occam_factor(shared.effect_prior, work, rows, one, width, blocks, 1.0)


FAMILY = Family(name="two-part", child="piled number", prior=(0.4, 0.3, 0.3), kernel=_kernel, prepare=_prepare)
