"""Finding columns that carry nothing of their own. They break Tetrad's tests and make false edges."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from tetradauto.data.columns import Column
from tetradauto.data.identifiers import numbering
from tetradauto.errors import listing

Numbering = Callable[[str, np.ndarray, np.ndarray], str]

LINEAR = "is an exact linear function of"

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
        reason = column.set_aside or uninformative(column, values[j])
        if not reason and column.type == "continuous" and column.name not in declared:
            reason = numbering(column.name, values[j], values)
        if reason:
            reasons[j] = reason
    # Of two copies the shorter name stays, as "weight" does against "weight_2".
    left = _shortest_first(columns, set(range(len(columns))) - reasons.keys())
    reasons |= _copies(columns, values, left)
    return reasons | _linear_functions(columns, values, [j for j in left if j not in reasons])[0]


def sums_by_order(
    columns: Sequence[Column], values: np.ndarray, earlier: np.ndarray
) -> tuple[list[Column], list[list[int]]]:
    """The columns with the latest of each exact sum set aside, and the sums whose latest `earlier` leaves open."""
    left = [j for j, column in enumerate(columns) if not column.set_aside or column.set_aside.startswith(LINEAR)]
    reasons, unsettled = _linear_functions(columns, values, _shortest_first(columns, left), earlier)
    chosen = list(columns)
    for j in left:
        chosen[j] = replace(columns[j], set_aside=reasons.get(j, ""))
    return chosen, unsettled


def latest(members: Sequence[int], earlier: np.ndarray) -> list[int]:
    """Those that come before none of the others, where earlier[a, b] has a before b."""
    return [j for j in members if not earlier[j, list(members)].any()]


def _shortest_first(columns: Sequence[Column], some: Collection[int]) -> list[int]:
    return sorted(some, key=lambda j: (len(columns[j].name), columns[j].name))


def uninformative(column: Column, row: np.ndarray) -> str:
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


def _linear_functions(
    columns: Sequence[Column], values: np.ndarray, left: list[int], earlier: np.ndarray | None = None
) -> tuple[dict[int, str], list[list[int]]]:
    """Only continuous columns go, or an ordinal one that is known to be last.

    A category that others determine, such as "either disease", is a real variable.
    """
    numbers = [j for j in left if columns[j].type != "categorical" or len(columns[j].labels) == 2]
    if not any(columns[j].type == "continuous" for j in numbers):
        return {}, []
    block = values[numbers, :: max(1, values.shape[1] // _ROWS_FOR_COLLINEARITY)]
    gaps = np.isnan(block)
    # Columns join in order of completeness, for as long as enough complete rows remain.
    by_gaps = np.argsort(gaps.sum(axis=1), kind="stable")
    incomplete = np.logical_or.accumulate(gaps[by_gaps])
    count = int(((~incomplete).sum(axis=1) >= min(len(numbers) + 10, block.shape[1])).sum())
    if count < 2:
        return {}, []
    usable = np.sort(by_gaps[:count])
    block = block[usable][:, ~incomplete[count - 1]]
    varies = np.ptp(block, axis=1) > 0
    numbers = [numbers[i] for i in usable[varies]]
    if len(numbers) < 2:
        return {}, []
    correlation = np.corrcoef(block[varies])
    reasons, unsettled = {}, []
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
        place = {numbers[i]: k for k, i in enumerate(keep)}
        total, members = numbers[keep[worst]], _in_sum(precision[worst], worst, list(place))
        last = members if earlier is None else latest(members, earlier)
        if len(last) == 1 and columns[last[0]].type != "categorical":
            total = last[0]
        elif earlier is not None:
            total = max((j for j in last if inflation[place[j]]), key=lambda j: inflation[place[j]], default=total)
            unsettled.append(members)
        parts = (j for j in _in_sum(precision[place[total]], place[total], list(place)) if j != total)
        reasons[total] = f"{LINEAR} {listing(sorted(columns[j].name for j in parts))}"
    return reasons, unsettled


def _in_sum(weights: np.ndarray, total: int, columns: Sequence[int]) -> list[int]:
    return [columns[i] for i in np.flatnonzero(np.abs(weights) > 1e-3 * weights[total]).tolist()]
