"""A category follows a multinomial logit with smooth curves in its parents. A rating's levels move freely."""

import numpy as np

from tetradauto.evidence.design import any_can_curve
from tetradauto.evidence.families.family import DOES_NOT_APPLY, Family, Shared
from tetradauto.evidence.families.logistic import logistic_factor
from tetradauto.evidence.jit import inline


@inline
def _kernel(
    own: tuple[()], shared: Shared, child: int, parents: np.ndarray, to_beat: float, log_factors: np.ndarray
) -> None:
    """`logistic_factor`, on the whole blocks of the child and its parents."""
    design = shared.design
    log_factors[0] = DOES_NOT_APPLY
    if design.width[child] > design.plain_width[child] or any_can_curve(design, parents):
        log_factors[0] = logistic_factor(shared, child, parents, np.bool_(True), to_beat)


FAMILY = Family(
    name="curved logistic", child="category", prior=(0.1,), kernel=_kernel, uses_splines=True, reduces_to="logistic"
)
