"""A number that piles up, as a censored, bounded or zero-heavy one does, in two parts (Cragg, 1971).

Its parents move its normal score, and may also move the chance of each pile on their own. Both parts have Gaussian
likelihood ratios, since a density would spend itself on the spike and lose the parents that blur it.
"""

import numpy as np

from tetradauto.evidence.families.family import HOPELESS, Family, Shared
from tetradauto.evidence.jit import kernel
from tetradauto.evidence.regression import choose_blocks, fit_blocks, is_too_wide, occam_factor


@kernel
def _kernel(
    own: tuple[()], shared: Shared, child: int, parents: np.ndarray, to_beat: float, log_factors: np.ndarray
) -> None:
    """Wilks's ratio less the Occam factor. The variants are the score alone or with the piles, by lines or curves."""
    design, work, rows = shared.design, shared.regression, shared.rows
    for variant in range(len(log_factors)):
        outputs = design.outcome_width[child] if variant % 2 else np.int64(1)
        width, blocks = choose_blocks(design, work, parents, variant > 1)
        log_factors[variant] = HOPELESS
        if not is_too_wide(width * outputs, rows):
            ratio = fit_blocks(design, work, rows, child, outputs, width, blocks)
            log_factors[variant] = ratio - occam_factor(shared.effect_prior, work, rows, outputs, width, blocks, 1.0)


FAMILY = Family(name="two-part", child="piled number", prior=(0.25,) * 4, kernel=_kernel)
