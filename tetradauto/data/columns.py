"""Choosing each column's type and turning its cells into numbers."""

import contextlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from tetradauto.data.cells import CellReader, is_dates, shared_unit, simple_numbers
from tetradauto.data.identifiers import is_lettered_numbering
from tetradauto.data.sample import ColumnType
from tetradauto.errors import InputError

MAX_ORDINAL_LEVELS = 10
"""Whole numbers with more values are a quantity. Rating scales seldom go past ten."""
MAX_CATEGORIES = 1000
"""More are nearly always names or free text, and every table over them would be empty."""


@dataclass(frozen=True)
class Column:
    """What was made of one column."""

    name: str
    type: ColumnType | None
    """None where the cells are dates, free text or blank."""
    labels: tuple[str, ...] = ()
    blanks: int = 0
    set_aside: str = ""
    """Why the search leaves it out. Empty for a column that is used."""
    lag: int = 0


def interpret(
    frame: pd.DataFrame, declared: Mapping[str, ColumnType], blanks: Mapping[str, Collection[str]]
) -> tuple[list[Column], np.ndarray, dict[str, list[str]]]:
    """Each column's description, the values with one row for each column, and notes on some of the columns."""
    series = dict(frame.items())
    texts = {name: _as_text(cells, blanks[name]) for name, cells in series.items() if _is_text(cells)}
    free = [name for name in texts if declared.get(name) != "categorical"]
    units = {name: unit for name in free if (unit := shared_unit(texts[name].iloc[:500].dropna().unique()))}
    texts |= {name: texts[name].str.removesuffix(unit).str.strip() for name, unit in units.items()}
    values = np.full((len(series), len(frame)), np.nan)
    for row, cells in zip(values, series.values(), strict=True):
        if cells.dtype.kind in "iufb":
            row[:] = cells.to_numpy(float, na_value=np.nan)
    simple = {name: found for name in free if (found := simple_numbers(texts[name]))}
    reader = CellReader(
        {
            name: simple[name][1]
            if name in simple
            else cells.value_counts().sort_index().sort_values(ascending=False, kind="stable")
            for name, cells in texts.items()
        },
        has_fractions=bool(texts) and bool((values[:, :1000] > np.floor(values[:, :1000])).any()),
        has_blanks=bool(texts) and bool(frame.isna().to_numpy().any()),
    )
    columns = []
    for row, (name, cells) in zip(values, series.items(), strict=True):
        wanted = declared.get(name)
        if cells.dtype.kind in "iufb":
            column = from_numbers(name, row, wanted, blanks[name])
            if cells.dtype.kind == "b" and len(column.labels) == 2:
                column = replace(column, labels=("false", "true"))
        elif isinstance(cells.dtype, pd.CategoricalDtype):
            column = _from_factor(name, cells, row, wanted, blanks[name])
        elif name in simple:
            row[:] = simple[name][0]
            column = from_numbers(name, row, wanted, blanks[name])
        elif _is_opaque(cells):
            column = Column(name, None, set_aside="holds bytes, lists or records; split them into plain columns")
        elif name not in texts or (wanted is None and is_dates(texts[name].dropna().iloc[:200])):
            column = Column(name, None, set_aside="holds dates or times; turn them into numbers to use them")
        elif wanted is None and reader.is_numeric(name) and is_lettered_numbering(name, reader.filled(name).index):
            column = Column(name, None, set_aside="is an identifier, of numbers and a few letters")
        elif wanted == "continuous" or (reader.is_numeric(name) and wanted != "categorical"):
            row[:] = texts[name].map(reader.numbers(name)).to_numpy(float, na_value=np.nan)
            column = from_numbers(name, row, wanted, blanks[name])
        else:
            column = from_labels(name, texts[name].map(reader.labels(name)), row, wanted)
        if len(column.labels) > MAX_CATEGORIES:
            raise InputError(
                f"The column '{name}' has {len(column.labels):,} categories, and the limit is {MAX_CATEGORIES:,}. "
                "Group them, or exclude the column."
            )
        columns.append(column)
    for name, unit in units.items():
        reader.notes[name].append(f"{name} is read as a number, in {unit}.")
    return columns, values, reader.notes


def _is_opaque(cells: pd.Series) -> bool:
    """Some programs save text as bytes, which is read as text."""
    if cells.dtype.kind not in "OSV" or isinstance(cells.dtype, pd.StringDtype | pd.CategoricalDtype):
        return False
    kinds = set(map(type, cells.dropna().iloc[:200]))
    if bytes in kinds:
        try:
            cells.astype("string[pyarrow]")
        except ValueError:
            return True
    return bool(kinds & {list, dict, np.ndarray})


def _is_text(cells: pd.Series) -> bool:
    is_typed = isinstance(cells.dtype, pd.CategoricalDtype | pd.PeriodDtype)
    return cells.dtype.kind in "OSU" and not is_typed and not _is_opaque(cells)


def _as_text(cells: pd.Series, blanks: Collection[str]) -> pd.Series:
    text = cells.astype("string[pyarrow]").str.strip()
    return text.mask(text.isin(blanks))


def from_numbers(name: str, row: np.ndarray, wanted: ColumnType | None, blanks: Collection[str]) -> Column:
    for code in blanks:
        with contextlib.suppress(ValueError):
            row[row == float(code)] = np.nan
    if np.isinf(row).any():
        raise InputError(f"The column '{name}' holds an infinite value. Correct it, or give 'inf' to the option na.")
    seen = row[row == row]
    missing = len(row) - len(seen)
    # A glance at the first cells spares sorting a long continuous column.
    if wanted == "continuous" or (wanted is None and len(set(seen[:40].tolist())) > MAX_ORDINAL_LEVELS):
        return Column(name, "continuous", blanks=missing)
    distinct = np.unique(seen)
    labels = tuple(f"{value:.15g}" for value in distinct[: 100 * MAX_CATEGORIES])
    if wanted or len(distinct) <= 2:
        return Column(name, wanted or "categorical", labels, missing)
    if len(distinct) <= min(MAX_ORDINAL_LEVELS, len(seen) / 3) and not (distinct % 1).any():
        return Column(name, "ordinal", labels, missing)
    return Column(name, "continuous", blanks=missing)


def _from_factor(
    name: str, cells: pd.Series, row: np.ndarray, wanted: ColumnType | None, blanks: Collection[str]
) -> Column:
    """A frame that declares categories is believed, and keeps their order."""
    text = _as_text(cells, blanks)
    if wanted == "continuous":
        row[:] = pd.to_numeric(text, errors="coerce").to_numpy(float, na_value=np.nan)
        if len(wrong := text[text.notna().to_numpy() & np.isnan(row)]):
            raise InputError(f"The column '{name}' cannot be continuous, since it holds '{wrong.iloc[0]}'.")
        return from_numbers(name, row, wanted, blanks)
    levels = [label.strip() for label in cells.cat.categories.astype("string[pyarrow]")]
    return numbered(name, text, levels, row, "ordinal" if cells.cat.ordered and wanted is None else "categorical")


def is_free_text(labels: int, cells: int) -> bool:
    return labels > min(MAX_CATEGORIES, max(8, cells / 3))


def from_labels(name: str, text: pd.Series, row: np.ndarray, wanted: ColumnType | None) -> Column:
    labels = text.dropna().unique()
    if wanted is None and is_free_text(len(labels), text.count()):
        return Column(name, None, set_aside=f"is free text or an identifier, with {len(labels):,} different values")
    return numbered(name, text, sorted(labels, key=lambda label: (label.casefold(), label)), row, "categorical")


def numbered(name: str, text: pd.Series, labels: list[str], row: np.ndarray, kind: ColumnType) -> Column:
    present = set(text.dropna().unique())
    labels = [label for label in dict.fromkeys(labels) if label in present]
    row[:] = text.map({label: code for code, label in enumerate(labels)}).to_numpy(float, na_value=np.nan)
    return Column(name, kind, tuple(labels), int(np.isnan(row).sum()))
