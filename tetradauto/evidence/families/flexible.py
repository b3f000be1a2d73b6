"""A number is a sum of curves and of products of its parents, plus noise whose spread follows them too.

It starts from the curved family's residuals. `products.py` and `spread.py` then each take out what they can.
"""

from typing import NamedTuple

import numpy as np

from tetradauto.data.sample import Sample
from tetradauto.evidence.design import Design
from tetradauto.evidence.families.family import DOES_NOT_APPLY, Family, Shared
from tetradauto.evidence.jit import kernel
from tetradauto.evidence.noise import shape_factor
from tetradauto.evidence.products import Products, build_products, take_out_products
from tetradauto.evidence.regression import choose_blocks, fit_blocks, is_too_wide, occam_factor, residuals
from tetradauto.evidence.spread import Spread, build_spread, even_out_spread


class Scratch(NamedTuple):
    products: Products
    spread: Spread


def _prepare(sample: Sample, design: Design) -> Scratch:
    return Scratch(build_products(design.columns.shape[1]), build_spread(design.columns.shape[1]))


@kernel
def _kernel(
    own: Scratch, shared: Shared, child: int, parents: np.ndarray, to_beat: float, log_factors: np.ndarray
) -> None:
    """The additive factor, plus what the products, the spread and the shape of the remaining noise gain."""
    design, work, noise, one = shared.design, shared.regression, shared.noise, np.int64(1)
    log_factors[0] = DOES_NOT_APPLY
    width, blocks = choose_blocks(design, work, parents, np.bool_(True))
    if width == 0 or is_too_wide(2 * width, shared.rows):
        return
    factor = fit_blocks(design, work, shared.rows, child, one, width, blocks)
    factor -= occam_factor(shared.effect_prior, work, shared.rows, one, width, blocks, 1.0)
    residuals(design, work, child, width, noise.residuals)
    cases = noise.row_weight * len(noise.residuals)
    by_products = take_out_products(design, work, own.products, parents, width, cases, noise.residuals)
    by_spread = even_out_spread(design, work, own.spread, width, blocks, cases, noise.residuals)
    if by_products != 0 or by_spread != 0:
        log_factors[0] = factor + by_products + by_spread + (shape_factor(noise) if noise.log_weights[0] < 0 else 0.0)


FAMILY = Family(
    name="flexible", child="number", prior=(0.1,), kernel=_kernel, prepare=_prepare, slow=True, uses_splines=True
)
