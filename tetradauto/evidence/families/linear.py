"""A number is a sum of straight lines in its parents, plus noise. A category adds a step for each class."""

import numpy as np

from tetradauto.evidence.families.family import HOPELESS, Family, Shared
from tetradauto.evidence.jit import inline, kernel
from tetradauto.evidence.noise import shape_factor
from tetradauto.evidence.regression import choose_blocks, fit_blocks, is_too_wide, occam_factor, residuals


@kernel
def additive_factor(shared: Shared, child: int, parents: np.ndarray, curved: bool) -> float:
    """The Gaussian log likelihood ratio, less the Occam factor, plus what other shapes of noise gain."""
    design, work, noise, one = shared.design, shared.regression, shared.noise, np.int64(1)
    width, blocks = choose_blocks(design, work, parents, curved)
    if is_too_wide(width, shared.rows):
        return HOPELESS
    factor = fit_blocks(design, work, shared.rows, child, one, width, blocks)
    factor -= occam_factor(shared.effect_prior, work, shared.rows, one, width, blocks, 1.0)
    if noise.log_weights[0] < 0:
        residuals(design, work, child, width, noise.residuals)
        factor += shape_factor(noise)
    return factor


@inline
def _kernel(
    own: tuple[()], shared: Shared, child: int, parents: np.ndarray, to_beat: float, log_factors: np.ndarray
) -> None:
    """`additive_factor`, on the parents' plain parts."""
    log_factors[0] = additive_factor(shared, child, parents, np.bool_(False))  # A literal would compile its own copy.


FAMILY = Family(name="linear", child="number", prior=(0.6,), kernel=_kernel)
