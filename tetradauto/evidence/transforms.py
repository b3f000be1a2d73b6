"""Monotone transforms that make a column closer to normal, such as the logarithm of a concentration."""

from collections.abc import Callable, Iterator

import numpy as np

from tetradauto.data.sample import Sample
from tetradauto.evidence.blocks import piles_of

Transform = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]
"""Gives the new values and the slope at each."""

_WORTH_TRYING = 0.02
"""The gain in log density, for each row. It is about what a logarithm gains on a column with a skew of 0.5."""
FITTING_COST = 5.0
"""The gain, over all rows, that choosing among some 30 transforms can bring by chance."""
_LEAST_SKEW, _LEAST_KURTOSIS = 0.35, 4.0
"""A column below both is too near a normal one, with 0 and 3, for any transform to be worth trying."""
_LARGEST_PILE = 0.02
"""The share of rows at the point where a transform is steepest. A larger pile would earn an unbounded density."""
_ROWS = 2000
"""Enough to rank the transforms. The best is then judged on every row."""


def _candidates(x: np.ndarray) -> Iterator[Transform]:
    """Shifted logarithms from either end, for skew, and inverse hyperbolic sines, for two long tails."""
    low, middle, high = np.quantile(x, [0.25, 0.5, 0.75])
    spread = high - low or x.std()
    for sign in (1, -1):
        edge = (sign * x).min()
        if (sign * x == edge).mean() < _LARGEST_PILE:
            for gap in spread * np.geomspace(0.003, 3, 13):
                yield lambda v, s=sign, origin=edge - gap: (s * np.log(s * v - origin), 1 / (s * v - origin))  # type: ignore[misc]
    if (x == middle).mean() < _LARGEST_PILE:
        for width in spread * np.geomspace(0.05, 2, 6):
            yield lambda v, w=width: (np.arcsinh((v - middle) / w), 1 / np.hypot(v - middle, w))  # type: ignore[misc]


def _log_jacobian(transform: Transform, x: np.ndarray) -> float:
    """For each row, between the standardised column and the standardised result."""
    values, slopes = transform(x)
    return float(np.log(slopes).mean() + np.log(x.std() / values.std()))


def normalised(sample: Sample) -> tuple[Sample, np.ndarray]:
    """The table with its most skewed or long-tailed columns transformed, and each column's log Jacobian for a row."""
    values, jacobians = sample.values, np.zeros(sample.columns)
    for j in np.flatnonzero(sample.continuous):
        seen = values[j][values[j] == values[j]]
        if len(piles_of(seen, len(seen))):  # As a child it is scored by its ranks, so no scale is likelier.
            continue
        few = seen[:: 1 + len(seen) // _ROWS]
        z = (few - few.mean()) / (few.std() or 1)
        if abs((z**3).mean()) < _LEAST_SKEW and (z**4).mean() < _LEAST_KURTOSIS:
            continue
        best = max(_candidates(seen), key=lambda transform: _log_jacobian(transform, few), default=None)
        if best and (gain := _log_jacobian(best, seen)) > _WORTH_TRYING + FITTING_COST / len(seen):
            values = values.copy() if values is sample.values else values
            values[j], jacobians[j] = best(values[j])[0], gain
    return sample.with_values(values), jacobians
