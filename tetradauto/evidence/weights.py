"""The model families, and the prior over them. This is plain data, so the parent process can hold it without Numba."""

from dataclasses import dataclass, field

import numpy as np

# A table's prior count for each cell. Centred rows resemble the child's marginal; uniform ones are mostly sparse.
CENTRED = (0.1, 0.5, 2.0, 8.0)
UNIFORM = (0.02, 0.1, 0.5, 3.0)
STRENGTHS = len(CENTRED) + len(UNIFORM)
PLAIN, CURVED, CELLS, FORMS = range(STRENGTHS, STRENGTHS + 4)
"""A form is a table's strength, one of the two additive families, or the conditional Gaussian."""
EFFECTS = (0.004, 0.012, 0.035, 0.1, 0.3, 0.9, 2.7, 8.0)
"""The variance that a parent adds, relative to the child's noise."""
SHAPES = 16
"""Of noise."""


def _even_forms() -> np.ndarray:
    return np.array([[0] * STRENGTHS + [0.6, 0.25, 0.15], [0.6 / STRENGTHS] * STRENGTHS + [0.3, 0.1, 0]])


@dataclass(frozen=True, eq=False)
class Weights:
    """The prior over model families. One with no weight costs no time."""

    forms: np.ndarray = field(default_factory=_even_forms)
    shapes: np.ndarray = field(default_factory=lambda: np.array([0.5] + [0.5 / (SHAPES - 1)] * (SHAPES - 1)))
    effects: np.ndarray = field(default_factory=lambda: np.full(len(EFFECTS), 1 / len(EFFECTS)))
    edge_odds: float = 0.1
    leniency: float = 0.0
    """The share of a category's entropy up to which its Gaussian likelihood ratio is taken unchecked."""
    copies: int = 1
    """How many imputations the table stacks."""
    observed: np.ndarray | None = None
    """The share of each variable that was not imputed."""

    @property
    def information(self) -> float:
        """The share of rows in which a typical pair of variables was seen."""
        return 1.0 if self.observed is None else float(self.observed.mean() ** 2)

    @property
    def identifying(self) -> bool:
        """Whether a family is in use that can tell equivalent DAGs apart."""
        return bool(self.shapes[0] < 1 or self.forms[0, CURVED] > 0)

    @classmethod
    def linear(cls) -> "Weights":
        forms = _even_forms()
        forms[0] = np.eye(FORMS)[PLAIN]
        return cls(forms, np.eye(SHAPES)[0])
