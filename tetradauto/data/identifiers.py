"""Columns that name or number the cases, and measure nothing."""

import re
from collections.abc import Sequence

import numpy as np

from tetradauto.data.readers.text_files import ROW_NAMES
from tetradauto.names import words_of

_ID_NAME = re.compile(r"\b(id|identifier|mrn|uid|seqn|(record|patient|case|serial|subject) (no|nr|num|number))\b")
_RANK_WORDS = {"rank", "ranking", "ranked", "place", "position"}
_LETTERED = re.compile(r"(\d+)([A-Z]?)")
_FIRSTS = {0, 1, *(10**digits + 1 for digits in range(2, 10))}
_DROPPED = 5
"""The first few cases may be missing."""
_LAST_YEAR = 2100
"""A count that starts above this is not a calendar year."""
_EXPECTED_TIES = 7
"""A measurement that should have so many ties has none once in a thousand tables."""
_SLIPS = 0.02
"""The share of an identifier's values that may have been entered twice."""
_RELATED = 4.5
"""Standard errors of a correlation, which chance passes once in 150,000 pairs."""


def is_named_as_id(name: str) -> bool:
    return name == ROW_NAMES or bool(_ID_NAME.search(" ".join(words_of(name))))


def is_lettered_numbering(name: str, cells: Sequence[str]) -> bool:
    """Whether the different cells count up as 135, 136, 136A and 137 do. A unit, as in 70K, leaves gaps."""
    if not all(parts := [_LETTERED.fullmatch(cell) for cell in cells]) or all(map(str.isdigit, cells)):
        return False
    numbers = {int(part[1]) for part in parts if part}
    return is_named_as_id(name) or (len(numbers) > 0.8 * (max(numbers) - min(numbers)) and min(numbers) in _FIRSTS)


def numbering(name: str, row: np.ndarray, others: np.ndarray) -> str:
    """Why a column of numbers is no variable, if it is none. `others` holds the table, one row for each column."""
    seen = row[row == row]
    if (seen[:20] % 1).any() or (seen % 1).any() or _RANK_WORDS & set(words_of(name)):
        return ""
    distinct = np.unique(seen)
    steps, ties = np.diff(distinct), len(seen) - len(distinct)
    if ties > _SLIPS * len(seen):
        return "is an identifier" if name != ROW_NAMES and is_named_as_id(name) else ""
    expected = len(seen) ** 2 / (2 * (np.ptp(distinct) + 1))
    too_few_ties = expected > _EXPECTED_TIES and ties <= _SLIPS * expected
    starts_as_count = distinct[0] > _LAST_YEAR or any(0 <= distinct[0] - first < _DROPPED for first in _FIRSTS)
    # Even steps above 1 are a design, such as doses. A table with one row for each age has gaps and no ties too.
    if (steps == 1).all() or (too_few_ties and steps.min() == 1 and starts_as_count):
        in_order = abs(np.sign(np.diff(seen)).mean()) > 0.9
        return "is a row number" if in_order or is_named_as_id(name) or not _is_related(row, others) else ""
    return "is a row number" if name == ROW_NAMES else "is an identifier" if is_named_as_id(name) else ""


def numbering_in_format_1(name: str, row: np.ndarray, others: np.ndarray) -> str:
    """An unfinished run of that format recorded no columns, and goes on only if the table is read as it was."""
    seen = row[row == row]
    steps = np.diff(np.sort(seen))
    counts = (steps == 1).all() or (name == ROW_NAMES and steps.all())
    return "is a row number" if counts and not (seen % 1).any() else ""


def _is_related(row: np.ndarray, table: np.ndarray) -> bool:
    """Whether it goes with some other column, as a rank does and a shuffled ID does not."""
    for other in table:
        both = (row == row) & (other == other)
        if both.sum() > 2 and np.ptp(other[both]) and not np.array_equal(row[both], other[both]):
            with np.errstate(all="ignore"):
                if np.arctanh(abs(np.corrcoef(row[both], other[both])[0, 1])) * np.sqrt(both.sum()) > _RELATED:
                    return True
    return False
