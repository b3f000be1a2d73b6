"""A number is a sum of smooth curves in its parents, plus noise: an additive noise model (Hoyer and others, 2009)."""

import numpy as np

from tetradauto.evidence.design import any_can_curve
from tetradauto.evidence.families.family import DOES_NOT_APPLY, Family, Shared
from tetradauto.evidence.families.linear import additive_factor
from tetradauto.evidence.jit import inline


@inline
def _kernel(
    own: tuple[()], shared: Shared, child: int, parents: np.ndarray, to_beat: float, log_factors: np.ndarray
) -> None:
    """`additive_factor`, with a natural cubic spline of each number and a free step for each level of a rating."""
    log_factors[0] = DOES_NOT_APPLY
    if any_can_curve(shared.design, parents):
        log_factors[0] = additive_factor(shared, child, parents, np.bool_(True))


FAMILY = Family(
    name="curved",
    child="number",
    prior=(0.25,),
    kernel=_kernel,
    slow=True,
    uses_splines=True,
    reduces_to="linear",
)
