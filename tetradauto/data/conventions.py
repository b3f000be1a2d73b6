"""Habits of people who enter data, under which a column means something other than its cells say."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from tetradauto.data.columns import Column, from_labels, from_numbers, numbered
from tetradauto.data.labelled import LABELLED, is_no_answer, is_scale
from tetradauto.errors import listing
from tetradauto.names import words_of

Reading = tuple[Column, str] | None
"""The column as it is meant, and a note that says so. The function that gives one has rewritten the column's row."""

_BLANK_CODES = [
    *(10**digits - less for digits in range(2, 10) for less in (1, 2, 3)),
    *(int(digit * length) for digit in "78" for length in range(2, 7)),
    *(1 - 10**digits for digits in range(1, 10)),
    *(-7, -8, -77, -88, -98, -998, 99.9, 999.9, -99.9, -999.9),
]
_DIGIT_CODES = [7, 8, 9]
_FAR = {1: 10, 2: 3, 3: 1}
"""How far out a code must lie, in ranges of the other values, if it occurs once, twice or more often."""
_COMMON = 0.1
"""The share of rows from which a value, or a blank, is a usual answer and not an accident."""
_TICKS = {"checked", "ticked", "selected", "x", "y", "yes", "true", "on", "\u2713", "\u2714"}
_UNTICKED = "(blank)"
_POSTCODE_NAME = re.compile(r"\b(zip|(zip|post|postal) ?code|plz|fips( code)?)( ?\d+)?$")


def as_meant(column: Column, row: np.ndarray, frame: pd.DataFrame) -> Reading:
    """For a column whose type the user has not declared."""
    cells = frame[column.name]
    if column.type is None:
        return None
    if column.name in frame.attrs.get(LABELLED, ()):
        return _labelled_scale(column, row)
    if isinstance(cells.dtype, pd.CategoricalDtype) or column.type == "categorical":
        return _tick_box(column, row, frame)
    return _codes(column, row, cells) or _blank_codes(column, row)


def _labelled_scale(column: Column, row: np.ndarray) -> Reading:
    """Few files declare which of their labelled columns are scales, so the labels have to tell."""
    if not is_scale(column.labels):
        return None
    steps = [label for label in column.labels if not is_no_answer(label)]
    note = f"{column.name} is read as a scale, from {steps[0]} to {steps[-1]}"
    if skipped := [label for label in column.labels if is_no_answer(label)]:
        note += f", with {listing(skipped)} as blank"
    text = pd.Series(row).map(dict(enumerate(column.labels)))
    return numbered(column.name, text, steps, row, "ordinal"), f"{note}."


def _tick_box(column: Column, row: np.ndarray, frame: pd.DataFrame) -> Reading:
    """A constant with a few gaps looks the same, so it takes a tick's own word, or many blanks."""
    if len(column.labels) != 1 or not column.blanks:
        return None
    label, ticked = column.labels[0], row == row
    is_text = not re.fullmatch(r"[-+.\de]+", label)
    if not (label.casefold() in _TICKS or ((is_text or label == "1") and column.blanks > _COMMON * len(row))):
        return None
    row[:] = np.where(frame.isna().all(axis=1), np.nan, ticked)
    meant = replace(column, labels=(_UNTICKED, label), blanks=int(np.isnan(row).sum()))
    return meant, f"{column.name} holds only '{label}' or nothing, so a blank is read as not ticked."


def _codes(column: Column, row: np.ndarray, cells: pd.Series) -> Reading:
    """No quantity is written 00501."""
    padded = []
    if cells.dtype.kind == "O":
        written = cells.dropna().astype(str).str.strip()
        padded = written[written.str.fullmatch(r"0\d\d+")].tolist()
    if not (padded or _POSTCODE_NAME.search(" ".join(words_of(column.name)))) or (row[row == row] % 1).any():
        return None
    width = max(map(len, padded), default=0)
    text = pd.Series(row).map(lambda code: f"{code:0{width}.0f}", na_action="ignore")
    why = "its leading zeros" if padded else "its name"
    meant = from_labels(column.name, text, row, None)
    if meant.set_aside:
        meant = replace(meant, set_aside=f"holds codes, by {why}, and too many to use. If not, name it as continuous")
    return meant, f"{column.name} is read as codes, not quantities, by {why}."


def _blank_codes(column: Column, row: np.ndarray) -> Reading:
    """Surveys write 99 or -9 for no answer, well clear of the real values."""
    if not {np.nanmin(row), np.nanmax(row)} & {*_BLANK_CODES, 9}:
        return None
    values, counts = np.unique(row[row == row], return_counts=True)
    codes = [value for value in values[np.isin(values, _BLANK_CODES)] if _stands_out(value, values, counts)]
    codes += _digit_codes(values, counts)
    if not codes:
        return None
    found = np.isin(row, codes)
    row[found] = np.nan
    return from_numbers(column.name, row, None, ()), (
        f"{listing(f'{code:.15g}' for code in codes)} in {column.name} lies far from its other values, as a code for "
        f"no answer does, and is read as a blank in {found.sum():,} row(s). If it is real, name the column in the "
        "option continuous or categorical."
    )


def _stands_out(code: float, values: np.ndarray, counts: np.ndarray) -> bool:
    is_real = ~np.isin(values, _BLANK_CODES) & (values != code)
    real, count = values[is_real], counts[values == code].sum()
    if len(real) < 2:
        return False
    gap, span = max(code - real[-1], real[0] - code), real[-1] - real[0]
    if count > counts.sum() / 4 and not (_is_rating(real) and abs(code) > 9):
        return False  # An arm of a design, such as the doses 1, 10 and 99.
    long_tailed = counts[values < real[0] + span / 10].sum() > counts.sum() / 2  # There, 99999 may mean "or more".
    return bool(gap > _FAR[min(count, 2 if long_tailed else 3)] * span or (code < 0 <= real[0] and count > 1))


def _is_rating(values: np.ndarray) -> bool:
    return len(values) > 1 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _digit_codes(values: np.ndarray, counts: np.ndarray) -> list[float]:
    """9, with any 7 or 8, above a short rating. A count thins out towards its top, and so can reach 9 by itself."""
    is_code = np.isin(values, _DIGIT_CODES)
    is_real = ~is_code & ~np.isin(values, _BLANK_CODES)
    real, codes, rows = values[is_real], values[is_code], counts.sum()
    if 9 not in codes or not _is_rating(real) or real[-1] > min(5, codes[0] - 3):
        return []
    return list(codes) if 1 < counts[is_code].sum() <= rows / 4 and counts[is_real][-1] > _COMMON * rows else []
