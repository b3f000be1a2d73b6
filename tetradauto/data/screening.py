"""Finding columns that carry nothing of their own. They break Tetrad's tests and make false edges."""

from collections.abc import Callable, Collection, Sequence

import numpy as np
import pandas as pd

from tetradauto.data.columns import Column
from tetradauto.data.identifiers import numbering
from tetradauto.errors import listing

Numbering = Callable[[str, np.ndarray, np.ndarray], str]

# The share of variance that rounding to about four digits leaves unexplained.
_EXACT = 1e-8
"""The unexplained share of a variance below which only rounding in the file is left."""
_ROWS_FOR_COLLINEARITY = 5000
"""An exact relation holds in any rows, so a long table needs only some."""


def screen(
    columns: Sequence[Column], values: np.ndarray, declared: Collection[str], numbering: Numbering = numbering
) -> dict[int, str]:
    """The reason for each column to set aside. The order of the columns plays no part."""
    reasons = {}
    for j, column in enumerate(columns):
        reason = column.set_aside or _uninformative(column, values[j])
        if not reason and column.type == "continuous" and column.name not in declared:
            reason = numbering(column.name, values[j], values)
        if reason:
            reasons[j] = reason
    # Of two copies the shorter name stays, as "weight" does against "weight_2".
    left = sorted(set(range(len(columns))) - reasons.keys(), key=lambda j: (len(columns[j].name), columns[j].name))
    reasons |= _copies(columns, values, left)
    numbers = [
        j for j in left if j not in reasons and (columns[j].type != "categorical" or len(columns[j].labels) == 2)
    ]
    return reasons | _linear_functions(columns, values, numbers)


def _uninformative(column: Column, row: np.ndarray) -> str:
    seen = row[row == row] if column.blanks else row
    if not len(seen):
        return "is blank"
    others = min(np.count_nonzero(seen != value) for value in seen[:2])
    if not others:
        return "is constant"
    if others == 1:
        return "is constant but for one row"
    return ""


def _copies(columns: Sequence[Column], values: np.ndarray, candidates: Sequence[int]) -> dict[int, str]:
    """Categories count as copies under any relabelling."""
    first: dict[int, int] = {}
    reasons = {}
    for j in candidates:
        pattern = values[j] if columns[j].type == "continuous" else pd.factorize(values[j])[0]
        if (original := first.setdefault(hash(pattern.tobytes()), j)) != j:
            reasons[j] = f"is a copy of {columns[original].name}"
    return reasons


def _linear_functions(columns: Sequence[Column], values: np.ndarray, numbers: list[int]) -> dict[int, str]:
    """Only continuous columns go: a category that others determine, such as "either disease", is a real variable."""
    if not any(columns[j].type == "continuous" for j in numbers):
        return {}
    block = values[numbers, :: max(1, values.shape[1] // _ROWS_FOR_COLLINEARITY)]
    gaps = np.isnan(block)
    # Columns join in order of completeness, for as long as enough complete rows remain.
    by_gaps = np.argsort(gaps.sum(axis=1), kind="stable")
    incomplete = np.logical_or.accumulate(gaps[by_gaps])
    count = int(((~incomplete).sum(axis=1) >= min(len(numbers) + 10, block.shape[1])).sum())
    if count < 2:
        return {}
    usable = np.sort(by_gaps[:count])
    block = block[usable][:, ~incomplete[count - 1]]
    varies = np.ptp(block, axis=1) > 0
    numbers = [numbers[i] for i in usable[varies]]
    if len(numbers) < 2:
        return {}
    correlation = np.corrcoef(block[varies])
    reasons = {}
    for a, b in np.argwhere(np.triu(correlation**2 > 1 - _EXACT, 1)):
        if columns[numbers[b]].type == "continuous" and numbers[a] not in reasons:
            reasons[numbers[b]] = f"is a copy of {columns[numbers[a]].name} in other units"
    # With fewer rows than columns, every column is a function of the rest.
    while block.shape[1] >= len(numbers) + 10:
        keep = [i for i, j in enumerate(numbers) if j not in reasons]
        precision = np.linalg.inv(correlation[np.ix_(keep, keep)] + 1e-12 * np.eye(len(keep)))
        # A total has a larger variance than its parts, so the least of it is left unexplained.
        inflation = np.diag(precision) * [columns[numbers[i]].type == "continuous" for i in keep]
        worst = int(inflation.argmax())
        if inflation[worst] < 1 / _EXACT:
            break
        parts = np.flatnonzero(np.abs(precision[worst]) > 1e-3 * inflation[worst])
        names = sorted(columns[numbers[keep[i]]].name for i in parts if i != worst)
        reasons[numbers[keep[worst]]] = f"is an exact linear function of {listing(names)}"
    return reasons
