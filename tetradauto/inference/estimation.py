"""An effect's size under one adjustment set, and an interval over several."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, ndtr

from tetradauto.data.sample import Sample
from tetradauto.errors import InputError
from tetradauto.inference.adjustment import Adjustment

LEVEL = 0.95


class Size(NamedTuple):
    estimate: float
    error: float
    rows: int


def size_of(sample: Sample, cause: int, outcome: int, adjustment: Adjustment) -> Size:
    """A slope with a robust error or, for a binary outcome, a logistic model's mean change in probability."""
    if adjustment is None:
        return Size(0.0, 0.0, sample.rows)
    part = sample.select([outcome, cause, *adjustment])
    part = part.take(~np.isnan(part.values).any(axis=0))
    y, x = (
        part.codes(j) * 1.0 if sample.levels[whole] == 2 else part.values[j] for j, whole in enumerate((outcome, cause))
    )
    others = [
        part.values[[j]] if part.continuous[j] else np.eye(part.levels[j])[1:, part.codes(j)]
        for j in range(2, part.columns)
    ]
    terms = np.vstack([x, *others])
    if part.rows < len(terms) + 5 or not x.std():
        raise InputError(f"Only {part.rows} rows have all the variables that this effect needs. Give more data.")
    spread = x.std()
    design = np.vstack(
        [(terms.T - terms.mean(axis=1)).T / terms.std(axis=1, keepdims=True).clip(1e-300), np.ones(len(x))]
    ).T
    if sample.levels[outcome] != 2:
        bread = np.linalg.pinv(design.T @ design)
        influence = design @ bread[0]
        left = y - design @ (bread @ (design.T @ y))
        error = np.linalg.norm(influence * left) * np.sqrt(len(y) / (len(y) - design.shape[1]))
        return Size(float(influence @ (y - y.mean()) / spread), float(error / spread), part.rows)
    weights = np.zeros(design.shape[1])
    for _ in range(30):  # The light ridge keeps a separated outcome finite.
        chance = expit(design @ weights)
        information = design.T * (chance * (1 - chance)) @ design + 0.01 * np.eye(len(weights))
        weights += np.linalg.solve(information, design.T @ (y - chance) - 0.01 * weights)
    low, high = design.copy(), design.copy()
    if sample.levels[cause] == 2:
        low[:, 0], high[:, 0], step = design[:, 0].min(), design[:, 0].max(), 1.0
    else:
        high[:, 0] += 1e-5
        step = 1e-5 * spread
    before, after = expit(low @ weights), expit(high @ weights)
    gradient = ((after * (1 - after)) @ high - (before * (1 - before)) @ low) / len(y) / step
    return Size(
        float(np.mean(after - before) / step),
        float(np.sqrt(gradient @ np.linalg.solve(information, gradient))),
        part.rows,
    )


def interval(sizes: Sequence[Size], weights: Sequence[float]) -> tuple[float, float]:
    """The central part of a mixture of normals, one for each graph."""
    centres, errors, _ = np.array(sizes).T
    if not errors.any():
        return 0.0, 0.0
    reach, shares = np.abs(centres).max() + 5 * errors.max(), np.array(weights) / sum(weights)

    def quantile(share: float) -> float:
        found = brentq(
            lambda x: shares @ ndtr((x - centres) / errors.clip(1e-12 * reach)) - share,
            -reach,
            reach,
            xtol=1e-13 * reach,
        )
        return 0.0 if abs(found) < 1e-9 * reach else found

    return quantile((1 - LEVEL) / 2), quantile((1 + LEVEL) / 2)
