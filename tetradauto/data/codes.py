"""Whole numbers that are codes, such as those of stores. Each is scored as a quantity and as a set of groups."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.polynomial.legendre import legvander

from tetradauto.data.columns import MAX_CATEGORIES, MAX_ORDINAL_LEVELS, Column

_ROWS_PER_CODE = 5
"""On average. With fewer, a group's level cannot be told from its rows' noise."""
_SOME_UNUSED, _FAR_APART = 1.05, 3
"""The span of a count with a few gaps, for each of its values, and the usual step between scattered codes."""
_MOST_CELLS = 2_000_000
"""That are read for each column, which keeps a large table's test to a few hundredths of a second."""
_DEGREE = 4
"""Of the curve that stands for a quantity."""
_GROUPS_DIFFER, _LEAST_RATIO = 1e-6, 2.5
"""The p-value and the F from which groups differ by more than any curve explains."""
_NO_TREND = 0.01
"""The p-value, over all the columns, below which some column follows the number's size, so that it is a quantity."""


def code_columns(columns: Sequence[Column], values: np.ndarray, declared: Collection[str]) -> list[int]:
    """Those by which another column differs from value to value, while none follows their size."""
    used = [j for j, column in enumerate(columns) if not column.set_aside]
    numbers = [j for j in used if columns[j].type == "continuous" and columns[j].name not in declared]
    if not (whole := [j for j in numbers if _could_be_codes(values[j])]):
        return []
    rows = slice(None, None, 1 + len(used) * values.shape[1] // _MOST_CELLS)
    probes = {j: _as_number(values[j, rows], columns[j]) for j in used}
    return [j for j in whole if _acts_as_codes(values[j, rows], np.array([probes[k] for k in used if k != j]))]


def _could_be_codes(column: np.ndarray) -> bool:
    if (column[:100] % 1 > 0).any():  # A glance spares sorting a long column of measurements.
        return False
    distinct = np.unique(seen := column[column == column])
    if not MAX_ORDINAL_LEVELS < len(distinct) <= min(MAX_CATEGORIES, len(seen) / _ROWS_PER_CODE):
        return False
    # Codes count up from 1 or 101, or else lie far apart. Ages, which repeated visits also make groups of, do neither.
    counted = distinct[0] % 100 <= 1 and np.ptp(distinct) < _SOME_UNUSED * len(distinct)
    return (counted or np.median(np.diff(distinct)) >= _FAR_APART) and distinct[0] >= 0 and not (distinct % 1).any()


def _as_number(values: np.ndarray, column: Column) -> np.ndarray:
    """Centred ranks, with 0 for a blank. A category becomes whether it has its commonest value."""
    seen, result = values == values, np.zeros(len(values))
    _, places, counts = np.unique(values[seen], return_inverse=True, return_counts=True)
    if seen.any():
        scores = places == counts.argmax() if column.type == "categorical" else (counts.cumsum() - counts / 2)[places]
        result[seen] = (scores - scores.mean()) / (scores.std() or 1)
    return result


def _acts_as_codes(codes: np.ndarray, others: np.ndarray) -> bool:
    """By the lack-of-fit test of Fisher (1922), for each of others[column, row]."""
    from scipy.special import fdtrc  # It is slow to load, and most tables do without.

    _, groups, counts = np.unique(codes[seen := codes == codes], return_inverse=True, return_counts=True)
    if not len(others) or not MAX_ORDINAL_LEVELS < len(counts) < seen.sum() / 2:
        return False
    others = others[:, seen] - others[:, seen].mean(axis=1, keepdims=True)
    means = np.array([np.bincount(groups, row) for row in others]) / np.sqrt(counts)
    curves = np.linalg.qr(legvander(np.linspace(-1, 1, len(counts)), _DEGREE) * np.sqrt(counts)[:, None])[0]
    smooth, between = np.square(means @ curves[:, 1:]), np.square(means).sum(axis=1)
    freedom, rest = len(counts) - 1 - _DEGREE, len(groups) - len(counts)
    rough = (between - smooth.sum(axis=1)).clip(1e-9) / freedom
    within = (np.square(others).sum(axis=1) - between) / rest
    # A column that is constant within the groups names them just as well, so neither is known to be the code.
    if ((within < 1e-6) & (between > 1e-6)).any():
        return False
    ratio = rough / within.clip(1e-6)
    differ = (ratio > _LEAST_RATIO) & (fdtrc(freedom, rest, ratio) < _GROUPS_DIFFER)
    trend = np.minimum(fdtrc(1, freedom, smooth[:, 0] / rough), fdtrc(_DEGREE, freedom, smooth.mean(axis=1) / rough))
    return bool(differ.any() and trend.min() > _NO_TREND / (2 * len(others)))
