"""An effect's size under one adjustment set, and an interval over several."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, ndtr

from tetradauto.data.sample import Sample
from tetradauto.effects.adjustment import Adjustment
from tetradauto.errors import InputError

LEVEL = 0.95
"""The chance that an interval holds the effect."""
_RIDGE = 0.01
"""A prior with a standard deviation of 10 on each standardised slope. It keeps a separated outcome's fit finite."""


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
    if sample.levels[outcome] == 2:
        estimate, error = _mean_change_in_probability(design, y, binary_cause=sample.levels[cause] == 2)
    else:
        estimate, error = _slope(design, y)
    return Size(float(estimate / spread), float(error / spread), part.rows)


def _slope(design: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    """Of the first column, with an error that allows for uneven noise."""
    from statsmodels.regression.linear_model import OLS  # It is slow to load, and `check` does without.

    fitted = OLS(y - y.mean(), design).fit(cov_type="HC1")
    return fitted.params[0], fitted.bse[0]


def _mean_change_in_probability(design: np.ndarray, y: np.ndarray, *, binary_cause: bool) -> tuple[float, float]:
    """For each unit of the first column, with its error by the delta method."""
    from sklearn.linear_model import LogisticRegression

    if not y.std():
        raise InputError("The outcome never varies in the rows that have all the variables needed. Give more data.")
    model = LogisticRegression(alpha=_RIDGE, fit_intercept=False, solver="newton-cholesky", tol=1e-8).fit(design, y)
    weights, chance = model.coef_[0], model.predict_proba(design)[:, 1]
    information = design.T * (chance * (1 - chance)) @ design + _RIDGE * np.eye(len(weights))
    low, high = design.copy(), design.copy()
    if binary_cause:
        low[:, 0], high[:, 0] = design[:, 0].min(), design[:, 0].max()
    else:
        high[:, 0] += 1e-5
    step = high[0, 0] - low[0, 0]
    before, after = expit(low @ weights), expit(high @ weights)
    gradient = ((after * (1 - after)) @ high - (before * (1 - before)) @ low) / len(y) / step
    return np.mean(after - before) / step, np.sqrt(gradient @ np.linalg.solve(information, gradient))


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
