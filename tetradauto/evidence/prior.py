"""What the score expects before it sees a parent set. This is plain data, so the caller can hold it without Numba."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

EFFECT_SIZES = (0.004, 0.012, 0.035, 0.1, 0.3, 0.9, 2.7, 8.0)
"""The variance that a parent adds, relative to the child's noise. Steps of about 3 span faint to overwhelming."""
NOISE_SHAPES = 16
"""How many densities `noise.log_densities` offers. So many sums fill whole vector registers."""
GAUSSIAN_NOISE = np.eye(NOISE_SHAPES)[0]


def _half_gaussian() -> np.ndarray:
    return np.array([0.5] + [0.5 / (NOISE_SHAPES - 1)] * (NOISE_SHAPES - 1))


@dataclass(frozen=True, eq=False)
class Prior:
    """The defaults are where the survey starts. `weighing.weigh` then fits them to the table."""

    families: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    """By name, weights that replace a family's own `prior`. A family with no weight costs no time."""
    noise_shapes: np.ndarray = field(default_factory=_half_gaussian)
    effect_sizes: np.ndarray = field(default_factory=lambda: np.full(len(EFFECT_SIZES), 1 / len(EFFECT_SIZES)))
    edge_odds: float = 0.1
    """Of an arrow from an earlier variable to a later one, where the knowledge gives it no probability."""

    @property
    def gaussian(self) -> bool:
        """Whether the noise has no other shape."""
        return bool(self.noise_shapes[0] >= 1)

    def with_families(self, weights: Mapping[str, tuple[float, ...]]) -> Prior:
        return replace(self, families={**self.families, **weights})
