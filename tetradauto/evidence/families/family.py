"""How a family of models is described. docs/contributing.md shows how to add one."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from tetradauto.data.sample import Sample
from tetradauto.evidence.design import Design
from tetradauto.evidence.noise import Noise
from tetradauto.evidence.prior import Prior
from tetradauto.evidence.regression import EffectPrior, Regression
from tetradauto.evidence.softmax import Softmax

ChildType = Literal["number", "piled number", "category"]

DOES_NOT_APPLY = math.nan
"""A kernel's answer for parents that its family has no model for. The other families then get its weight."""
HOPELESS = -math.inf
"""A kernel's answer for a model that is too large to fit, or sure to lose. Its weight is spent."""


class Shared(NamedTuple):
    """What every family's kernel may use."""

    rows: float
    """How many complete cases the table is worth."""
    design: Design
    """The table, as standardised columns and as classes."""
    regression: Regression
    """Scratch space for the functions in `regression.py`."""
    effect_prior: EffectPrior
    """For `regression.occam_factor`."""
    noise: Noise
    """For `noise.shape_factor`."""
    softmax: Softmax
    """For `softmax.logistic_excess`."""


def _nothing(sample: Sample, design: Design) -> tuple[()]:
    return ()


@dataclass(frozen=True)
class Family:
    name: str
    child: ChildType
    """What it models, as in `design.CHILD_TYPES`."""
    prior: tuple[float, ...]
    """The weight of each of its variants; most families have one. They are scaled to sum to 1 for each child type."""
    kernel: Callable[..., None]
    """Called as `kernel(own, shared, child, parents, to_beat, log_factors)`.

    It fills log_factors[variant] with the log Bayes factor of the child given these parents, against the child alone.
    Alone, a number is Gaussian and a category has its observed shares. `parents` is sorted, and may be empty for a
    number. `to_beat` is the factor at which it would equal the families before it, so a result far below may be rough.
    """
    prepare: Callable[[Sample, Design], Any] = _nothing
    """Builds `own`, once for each table: an array or a NamedTuple of arrays. A kernel cannot allocate."""
    slow: bool = False
    """If so, the survey drops it from a table on which it helps no parent set, nor any that the residuals suggest."""
    uses_splines: bool = False
    """Whether it reads the curved part of a number's block. That is built only if some family does."""
    reduces_to: str = ""
    """The name of an earlier family, with one variant, that gets all its weight where it does not apply."""

    def weights(self, prior: Prior) -> tuple[float, ...]:
        """As fitted to a table, or else its own."""
        return prior.families.get(self.name, self.prior)

    def is_used(self, prior: Prior) -> bool:
        return any(self.weights(prior))

    def all_variants_at(self, weight: float) -> dict[str, tuple[float, ...]]:
        """For `Prior.with_families`, with the same weight for each variant."""
        return {self.name: (weight,) * len(self.prior)}
