"""Rows of a spreadsheet that are not cases: units under the header, the header again, totals and footnotes."""

import re

import numpy as np
import pandas as pd

from tetradauto.data.cells import is_blank, is_number

_SUMMARY = re.compile(r"(grand |sub-?)?(totals?|sum|summe|gesamt|mean|average|avg|median)\W*", re.I)
_FURTHER_SUMMARY = re.compile(r"(sd|std\.? ?(dev)?|min|max|count|n)\W*", re.I)
"""Alone, one of these could be a name or a state."""
_STARTS_AS_NUMBER = re.compile(r"\W*\d(?!\d*[a-z]?[.):]\s+[^\W\d])")
"""A numbered question, such as "1. How old are you?", does not."""
_IMPORT_CODE = '{"ImportId"'
_GLANCE = 30
"""Rows that are looked at from either end. Footnotes and totals are fewer."""
_MOST_UNIT_ROWS = 2
"""Survey tools put the question and an import code there."""


def without_margins(frame: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """The cases, and a note for each row that was left out. A note quotes no cell, as runs get shared."""
    if len(frame) < 3 or not len(frame.columns):
        return frame, []
    first, last, notes = 0, len(frame), []
    while first < _MOST_UNIT_ROWS and _describes_columns(frame.iloc[first:]):
        first += 1
        notes.append(f"Row {first} under the header holds units or questions, and is left out.")
    while last - first > 2 and len(frame) - last < _GLANCE and (what := _below_the_data(frame.iloc[first:last])):
        last -= 1
        notes.append(f"Row {last + 1:,}, at the end, is {what}, and is left out.")
    frame = frame.iloc[first:last]
    if all(kind.kind == "O" for kind in frame.dtypes):
        again = np.flatnonzero(frame.iloc[:, -1].isin(frame.columns[-1:]))
        again = again[(frame.iloc[again, 1:].astype(str) == frame.columns[1:]).all(axis=1).to_numpy()]
        if len(again) and len(frame.columns) > 2:
            frame = frame.iloc[np.delete(np.arange(len(frame)), again)]
            notes.append(f"The header is repeated in {len(again):,} row(s), which are left out.")
    return frame, notes


def _cells(values: pd.Series) -> list[str]:
    return [text for cell in values.dropna() if not is_blank(text := str(cell).strip())]


def _describes_columns(frame: pd.DataFrame) -> bool:
    """One odd cell could be mistyped or rare, but not a word over every column of numbers, or many unseen labels."""
    if any(cell.startswith(_IMPORT_CODE) for _, row in frame.iloc[:_MOST_UNIT_ROWS].iterrows() for cell in _cells(row)):
        return True
    if any(map(_STARTS_AS_NUMBER.match, _cells(frame.iloc[0]))):
        return False
    over_numbers, over_labels = [], []
    for _, column in frame.items():
        head, below = _cells(column.iloc[:1]), _cells(column.iloc[_MOST_UNIT_ROWS:_GLANCE])
        if below and all(map(is_number, below)):
            over_numbers.append(bool(head))
        elif head and 3 * len(set(below)) <= len(below):
            over_labels.append(head[0] not in below and (column == column.iloc[0]).sum() == 1)
    if len(over_numbers) > 1:
        return any(over_numbers)
    return all(over_labels) and 2 * sum(over_numbers) + len(over_labels) >= min(3, frame.shape[1])


def _below_the_data(frame: pd.DataFrame) -> str:
    row = frame.iloc[-1].dropna()
    words = [(name, cell) for name, cell in row.items() if isinstance(cell, str) and not is_number(cell.strip())]
    words = [(name, cell) for name, cell in words if not is_blank(cell.strip())]
    if len(words) == 1 and words[0][0] in frame.columns[:2]:
        name, word = words[0]
        above = _cells(frame[name].iloc[-_GLANCE:].drop_duplicates(keep=False))
        is_further = _FURTHER_SUMMARY.fullmatch(word.strip()) and any(map(_SUMMARY.fullmatch, above))
        is_summary, is_alone = is_further or _SUMMARY.fullmatch(word.strip()), len(_cells(row)) == 1
        # A label that cases have too is a case's, and so is a number that was mistyped.
        is_note = is_alone and len(frame.columns) > 2 and not _STARTS_AS_NUMBER.match(word)
        if (is_summary or is_note) and (frame[name] == word).sum() == 1:
            return "a summary" if is_summary else "a footnote"
    return ""


def is_total(values: np.ndarray) -> bool:
    """Whether the last case is the sum of the others in most of its columns, with or without a label."""
    filled = np.flatnonzero(np.isfinite(values[:, -1]) & (values[:, -1] != 0))[:_GLANCE]
    last, above = values[filled, -1], np.nan_to_num(values[filled, :-1])
    fits = np.isclose(last, above.sum(axis=1), rtol=1e-3, atol=0)
    # Small whole numbers can add up by chance, but seldom to much more than any of them.
    telling = (last % 1 != 0) | (np.abs(last) > 2 * np.abs(above).max(axis=1, initial=0))
    return bool(fits.sum() >= max(2, len(filled) / 2) and (fits & telling).any())
