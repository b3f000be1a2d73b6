"""Columns that were computed from others and then rounded: sums, differences, means, ratios, products and powers.

A strong correlation is not enough. The coefficients must be those that people write, and what is left over must be of
just the size that the columns' last digits explain.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tetradauto.data.columns import Column

_SEARCH_CELLS, _MOST_ROWS = 2_000_000, 2000
"""The most cells and rows that are used, which keeps the widest table to seconds. A formula holds in any rows."""
_LEAST_ROWS = 20
"""Complete rows. With fewer, some of the many sets of columns would fit by chance."""
_MOST_PARTS = 12
"""Of a sum, such as a questionnaire's score. Each then still explains more than chance does."""
_LEAST_GAIN, _MOST_LEFT = 0.06, 0.2
"""Shares of variance: that which a further part explains, and that left at the end. A ratio saved whole leaves 0.06."""
_NEEDED_IN_SUM, _NEEDED_IN_PRODUCT = 10, 4
"""How many times larger the leftover variance is without any one part. A sum is set aside, and so must be surer."""
_POWERS = np.array([1 / 3, 0.5, 1, 2, 3])
_SNAP = 0.15
"""How far, as a share, a fitted coefficient may lie from the one that is then tried. Rounding biases it a little."""
_SLIPS = 0.02
"""The share of rows that may break the formula, as mistyped cells do."""
_PRECISION = 1e-6
"""The relative error of a cell that was never rounded on purpose: that of single precision, with room to spare."""
_LEAST_ROUNDING = 0.5
"""The leftover's variance over that of the rounding. It is near 1, but less where a last digit happens to be 0."""


class Formula(NamedTuple):
    """The sum of weight * column is 0 or, for a product, that of weight * log(column) is constant."""

    members: tuple[int, ...]
    weights: tuple[float, ...]
    product: bool
    scaled: bool = False
    """Whether the product has a factor other than 1."""

    def solved_for(self, column: int, names: Sequence[str]) -> str:
        """Such as "weight / height^2"."""
        own = self.weights[self.members.index(column)]
        terms = [(-weight / own, names[j]) for j, weight in zip(self.members, self.weights, strict=True) if j != column]
        text = ""
        for weight, name in sorted(terms, key=lambda term: (term[0] < 0, term[1])):
            size = f"{abs(weight):.3g}"
            if self.product:
                text += f" {'*' if weight > 0 else '/'} {name}" + f"^{size}" * (size != "1")
            else:
                text += f" {'+' if weight > 0 else '-'} " + f"{size} * " * (size != "1") + name
        if self.product:
            return "a constant" + text if self.scaled else ("1" + text).removeprefix("1 * ")
        return text.removeprefix(" + ").strip()


def formulas_among(columns: Sequence[Column], values: np.ndarray, numbers: Sequence[int]) -> list[Formula]:
    """Among the columns `numbers`. The sums come first, and the shorter before the longer."""
    numbers = sorted(numbers, key=lambda j: columns[j].name)
    if len(numbers) < 2 or values.shape[1] < _LEAST_ROWS:
        return []
    rows = np.random.default_rng(0).permutation(values.shape[1])[:_MOST_ROWS]
    block, found = values[np.ix_(np.array(numbers), rows)], dict[frozenset[int], Formula]()
    for product in (False, True):
        terms = np.log(np.abs(np.where(block == 0, np.nan, block))) if product else block
        for members in _close_fits(terms[:, : _SEARCH_CELLS // len(numbers)]):
            if formula := _checked(members, block, terms, product):
                formula = formula._replace(members=tuple(numbers[i] for i in formula.members))
                found.setdefault(frozenset(formula.members), formula)
    return sorted(found.values(), key=lambda formula: (formula.product, len(formula.members)))


def _close_fits(terms: np.ndarray) -> Iterator[list[int]]:
    """Each column that a few others nearly determine, and then those others, by forward selection."""
    seen = terms == terms
    centred = np.where(seen, terms, 0)
    centred = np.where(seen, centred - (centred.sum(axis=1) / seen.sum(axis=1).clip(1))[:, None], 0)
    centred /= np.abs(centred).max(axis=1, keepdims=True).clip(1e-300)
    unit = centred / np.linalg.norm(centred, axis=1, keepdims=True).clip(1e-300)
    correlation, blank = unit @ unit.T, 1 - seen.mean(axis=1)
    least = min(0.3, max(_LEAST_GAIN, 4 * math.log(len(terms)) / terms.shape[1]))
    basis = np.empty((_MOST_PARTS, len(terms)))
    for target, row in enumerate(correlation):
        members, shared, own, left = [target], row.copy(), np.ones(len(row)), 1.0
        for step in range(_MOST_PARTS):
            gains = shared**2 / np.maximum(own, 1e-9)
            gains[members] = 0
            if gains[best := int(gains.argmax())] < least * left or left < 1e-12 or own[best] < 1e-9:
                break
            basis[step] = (correlation[best] - basis[:step, best] @ basis[:step]) / math.sqrt(own[best])
            left -= gains[best]
            shared -= basis[step] * basis[step, target]
            own -= basis[step] ** 2
            members.append(best)
        if len(members) > 1 and left < _MOST_LEFT + blank[members].sum():
            yield members


def _checked(members: list[int], block: np.ndarray, terms: np.ndarray, product: bool) -> Formula | None:
    while True:
        complete = ~np.isnan(terms[members]).any(axis=0)
        if len(members) < 2 or complete.sum() < _LEAST_ROWS + len(members):
            return None
        weights, needed = _fitted(terms[members][:, complete])
        if needed.min() >= (_NEEDED_IN_PRODUCT if product else _NEEDED_IN_SUM):
            break
        members = [j for j in members if j != members[1 + int(needed.argmin())]]
    sizes = np.abs(weights[1:])
    if product:
        written = _POWERS[np.abs(np.log(sizes[:, None] / _POWERS)).argmin(axis=1)]
    else:
        written = np.full(len(sizes), 1 if sizes.mean() > 0.75 else 1 / len(sizes))
    if (np.abs(sizes / written - 1) > _SNAP).any():
        return None
    weights = np.sign(weights) * np.append(1, written)
    if len(members) == 2 and weights.sum() == 0:
        return None  # The same quantity in other units, which no formula explains better.
    cells = block[members][:, complete]
    left, errors = weights @ terms[members][:, complete], np.abs(weights)[:, None] * _half_steps(cells)
    floor, constant = _PRECISION * (np.abs(weights).sum() if product else np.abs(weights) @ np.abs(cells)), 0.0
    if product:
        errors = errors / np.abs(cells)
        errors *= 1 + errors  # Rounding up from below moves a logarithm further.
        constant = _weighted_median(left, 1 / (errors[0] + floor))
        if abs(np.sign(cells[np.abs(weights) != 2]).prod(axis=0).mean()) < 1 - 2 * _SLIPS:
            return None
    for centre in dict.fromkeys((0.0, constant)):
        if _is_rounding(np.abs(left - centre), errors, floor):
            return Formula(tuple(members), tuple(weights.tolist()), product, scaled=bool(centre))
    return None


def _fitted(terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Weights, 1 for the first row, whose sum varies least; and the factor on that variance of dropping each other.

    The rows that fit worst are left out of a second fit, as they may be slips.
    """
    terms = terms - terms.mean(axis=1, keepdims=True)
    scales = np.abs(terms).max(axis=1).clip(1e-300)
    terms = terms / scales[:, None]
    for _ in range(2):
        precision = np.linalg.inv(np.cov(terms) + 1e-14 * np.eye(len(terms)))
        weights = precision[0] / precision[0, 0]
        left = np.abs(weights @ (terms - terms.mean(axis=1, keepdims=True)))
        terms = terms[:, left.argsort()[: math.ceil((1 - _SLIPS) * len(left))]]
    explained = precision[0, 1:] ** 2 / (precision[0, 0] * np.diag(precision)[1:])
    return weights / scales * scales[0], 1 / (1 - explained).clip(1e-15)


def _half_steps(cells: np.ndarray) -> np.ndarray:
    """Half a unit of each cell's last digit. Zeros before the point count as rounding only past three digits."""
    size = np.abs(cells)
    top = np.floor(np.log10(np.where(size > 0, size, 1)))
    steps = np.zeros_like(size)
    for digits in range(6, -1, -1):
        step = np.minimum(10 ** (top - digits), np.maximum(1, 10 ** (top - 2)))
        steps = np.where(np.abs(size - np.round(size / step) * step) <= 0.1 * _PRECISION * size, step, steps)
    # A last digit is 0 in a tenth of the cells anyway. Unless more are coarse, all have the usual step.
    usual = np.quantile(steps, 0.75, axis=1, keepdims=True, method="lower")
    return np.minimum(steps, np.where(usual > 0, np.maximum(usual, 10 ** (top - 2) * (usual >= 1)), 0)) / 2


def _weighted_median(numbers: np.ndarray, weights: np.ndarray) -> float:
    order = numbers.argsort()
    running = weights[order].cumsum()
    return float(numbers[order[np.searchsorted(running, running[-1] / 2)]])


def _is_rounding(left: np.ndarray, errors: np.ndarray, floor: np.ndarray | float) -> bool:
    """Whether rounding some of the columns, each by at most its `errors`, would leave this much and no more."""
    if (left <= floor).mean() >= 1 - _SLIPS:
        return True
    everyone, slack = range(len(errors)), 1 + 2 / math.sqrt(len(left))
    for size in {1, 2, len(errors) - 1, len(errors)}:
        for rounded in map(list, itertools.combinations(everyone, size)):
            within = left <= slack * errors[rounded].sum(axis=0) + floor
            if within.mean() >= 1 - _SLIPS:
                variance = (errors[rounded] ** 2).sum(axis=0) / 3 + (floor / 10) ** 2 + 1e-300
                if (left**2 / variance)[within].mean() >= _LEAST_ROUNDING:
                    return True
    return False
