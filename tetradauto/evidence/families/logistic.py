"""A category follows a multinomial logit that is linear in its parents. A rating moves along its normal score."""

import numpy as np

from tetradauto.evidence.design import class_count
from tetradauto.evidence.families.family import HOPELESS, Family, Shared
from tetradauto.evidence.jit import inline, kernel
from tetradauto.evidence.regression import choose_blocks, fit_blocks, is_too_wide, occam_factor
from tetradauto.evidence.softmax import logistic_excess

_LONG_TABLE, _FULL_CELL = 10_000, 50
"""Rows, in all and for each cell. A regression cannot beat a table so full, and there it costs far more."""
_ALWAYS_ALLOWED, _ROWS_PER_INPUT = 12, 30
"""Inputs, and rows for each one beyond them. Wider models are rough, and would reverse edges into large tables."""
_MARGIN = 3.0
"""A family this far behind has a twentieth of the evidence, so its Gaussian likelihood ratio is close enough."""
_MOST_GAIN = 0.3
"""With a number among the parents, how far the logistic ratio is taken to exceed the Gaussian one, as a share of it."""


@kernel
def logistic_factor(shared: Shared, child: int, parents: np.ndarray, curved: bool, to_beat: float) -> float:
    """`fitted_logistic`, where such a model is neither too rough nor sure to lose to a table."""
    design, rows = shared.design, shared.rows
    cells = float(class_count(design, child))
    for parent in parents:
        cells *= class_count(design, parent) if class_count(design, parent) else np.inf
    if rows > max(_LONG_TABLE, _FULL_CELL * cells):
        return HOPELESS
    outputs = design.width[child] if curved else design.plain_width[child]
    width, blocks = choose_blocks(design, shared.regression, parents, curved)
    too_rough = width * outputs > rows or (len(parents) > 1 and width > max(_ALWAYS_ALLOWED, rows / _ROWS_PER_INPUT))
    if too_rough or is_too_wide(width, rows):
        return HOPELESS
    return fitted_logistic(shared, child, outputs, width, blocks, _MOST_GAIN if cells == np.inf else 0.0, to_beat)


@kernel
def fitted_logistic(
    shared: Shared, child: int, outputs: int, width: int, blocks: int, most_gain: float, to_beat: float
) -> float:
    """After `choose_blocks`, the logistic log likelihood ratio less the Occam factor.

    The Gaussian ratio stands in if, with `most_gain` of it added, the result would still be far from `to_beat`.
    """
    design, work, rows = shared.design, shared.regression, shared.rows
    gaussian = fit_blocks(design, work, rows, child, outputs, width, blocks)
    factor = gaussian - occam_factor(shared.effect_prior, work, rows, outputs, width, blocks, 1.0)
    if factor + most_gain * gaussian <= to_beat - _MARGIN or gaussian <= 0:
        return factor
    ratio = max(0.0, gaussian + logistic_excess(design, work, shared.softmax, rows, child, outputs, blocks))
    return ratio - occam_factor(shared.effect_prior, work, rows, outputs, width, blocks, ratio / gaussian)


@inline
def _kernel(
    own: tuple[()], shared: Shared, child: int, parents: np.ndarray, to_beat: float, log_factors: np.ndarray
) -> None:
    """`logistic_factor`, on the plain parts of the child and its parents."""
    log_factors[0] = logistic_factor(shared, child, parents, np.bool_(False), to_beat)


FAMILY = Family(name="logistic", child="category", prior=(0.3,), kernel=_kernel)
