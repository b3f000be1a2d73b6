"""A number without parents is Gaussian on a log-like scale of its own.

Its shape says nothing of directions. Left to the shapes of noise, a very skewed root would gain by taking its own
effect as a parent.
"""

import numpy as np

from tetradauto.data.sample import Sample
from tetradauto.evidence.design import Design
from tetradauto.evidence.families.family import DOES_NOT_APPLY, Family, Shared
from tetradauto.evidence.jit import inline
from tetradauto.evidence.transforms import FITTING_COST, normalised


def _prepare(sample: Sample, design: Design) -> np.ndarray:
    """[variable]: the log Jacobian for a row, or 0 where no transform helps."""
    return np.zeros(sample.columns) if sample.moments_only else normalised(sample)[1]


@inline
def _kernel(
    own: np.ndarray, shared: Shared, child: int, parents: np.ndarray, to_beat: float, log_factors: np.ndarray
) -> None:
    """rows * log Jacobian, less the cost of choosing the transform."""
    applies = len(parents) == 0 and own[child] > 0
    log_factors[0] = shared.rows * own[child] - FITTING_COST if applies else DOES_NOT_APPLY


FAMILY = Family(name="skewed-root", child="number", prior=(0.1,), kernel=_kernel, prepare=_prepare)
