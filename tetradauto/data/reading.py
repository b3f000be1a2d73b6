"""From a file or a frame to a frame with checked column names. Cells are not yet interpreted."""

import io
import os
import re
import warnings
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from tetradauto.data.binary_files import READERS, WORKBOOKS, read_binary, workbook_text
from tetradauto.data.cells import is_number
from tetradauto.data.covariance import is_covariance, read_covariance
from tetradauto.data.delimited import SEPARATORS, Layout, find_layout, split_rows
from tetradauto.data.margins import without_margins
from tetradauto.errors import InputError, listing
from tetradauto.files import FilePath, read_text

DataSource: TypeAlias = pd.DataFrame | FilePath

MAX_COLUMNS = 5000
ROW_NAMES = "(row names)"
_FRACTION = re.compile(r"[-+]?\d*[.,]\d+([eE][-+]?\d+)?")


def read_frame(source: DataSource, sheet: str | None = None) -> tuple[pd.DataFrame, list[str]]:
    """With notes for the user."""
    ending = Path(source).suffix.lower() if isinstance(source, str | os.PathLike) else ""
    notes: list[str] = []
    if sheet is not None and ending not in WORKBOOKS:
        raise InputError("The option sheet is for an Excel or OpenDocument workbook. Leave it out.")
    if ending in WORKBOOKS:
        text, notes = workbook_text(Path(source), None if sheet is None else str(sheet))
        frame = read_delimited(text, str(source), "\t")
    elif ending in READERS:
        frame, notes = read_binary(Path(source))
        frame = _named(frame, str(source))
    elif isinstance(source, str | os.PathLike):
        text = read_text(source)
        frame = (read_covariance if is_covariance(text) else read_delimited)(text, str(source))
        _check_names(list(frame), str(source))
    elif hasattr(source, "getNumRows"):
        frame = _from_java(source)
    elif isinstance(source, pd.DataFrame):
        frame = _named(source, "The data frame")
    else:
        raise InputError(f"The data is a {type(source).__name__}. Give a pandas DataFrame or the path of a file.")
    frame, left_out = without_margins(frame)
    return frame, notes + left_out


def _named(frame: pd.DataFrame, source: str) -> pd.DataFrame:
    _check_names(names := [str(name) for name in frame.columns], source)
    return frame.set_axis(names, axis=1)


def _check_names(names: list[str], source: str) -> None:
    if len(names) > MAX_COLUMNS:
        raise InputError(f"{source} has {len(names):,} columns, and the limit is {MAX_COLUMNS:,}. Select fewer.")
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"{source} has more than one column named {listing(repeated)}. Give each its own name.")


def _from_java(data: Any) -> pd.DataFrame:
    """py-tetrad's DataSet."""
    columns = {}
    for variable, values in zip(data.getVariables(), np.array(data.getDoubleData().toArray()).T, strict=True):
        labels = list(map(str, variable.getCategories())) if hasattr(variable, "getCategories") else None
        codes = np.nan_to_num(values, nan=-1).clip(-1, len(labels or ())).astype(int)
        columns[str(variable.getName())] = pd.Categorical.from_codes(codes, labels) if labels else values
    return pd.DataFrame(columns)


def read_delimited(text: str, source: str, separator: str = "", blanks: Sequence[str] = ("*",)) -> pd.DataFrame:
    layout = find_layout(text, source, separator or SEPARATORS)
    if any(map(_FRACTION.fullmatch, layout.header)) and not any(re.search("[a-df-zA-DF-Z]", n) for n in layout.header):
        raise InputError(f"{source} starts with numbers, not column names. Add a first row that names the columns.")
    names = [name or (f"(column {j + 1})" if j else ROW_NAMES) for j, name in enumerate(layout.header)]
    _check_names(names, source)
    body = text[re.compile(rf"(?:[^\r\n]*(?:\r\n?|\n|$)){{{layout.lines_before_data}}}").match(text).end() :]  # type: ignore[union-attr]
    if "//" in body:
        body = re.sub(r"(?m)^//.*", "", body)
    # In a file with decimal commas, 1.234 is a thousand and more, so nothing is a number until cells are read.
    as_text = layout.separator != "," and re.search(r"\d,\d", body) is not None
    options = {
        "sep": r"\s+" if layout.separator == " " else layout.separator,
        "names": names,
        "index_col": False,
        "skipinitialspace": True,
        "keep_default_na": False,
        "na_values": ["", *blanks],
        "dtype": str if as_text else None,
    }
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", pd.errors.ParserWarning)
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)
            frame = pd.read_csv(io.BytesIO(body.encode()), **options)
    except (pd.errors.ParserError, pd.errors.ParserWarning):
        _refuse_ragged_rows(text, source, layout)
        raise InputError(f"{source} cannot be split into cells. Look for a quote that is not closed.") from None
    frame = frame.dropna(how="all")
    if len(frame) and frame.iloc[:, -1].isna().any():
        _refuse_ragged_rows(text, source, layout)
    unnamed = [name for name, given in zip(names, layout.header, strict=True) if not given]
    return frame.drop(columns=[name for name in unnamed if frame[name].isna().all()])


def _refuse_ragged_rows(text: str, source: str, layout: Layout) -> None:
    """A short row would be padded at its end, which shifts values into the wrong columns."""
    width = len(layout.header)
    named = max(j for j, name in enumerate(layout.header, 1) if name or j == 1)
    ragged = None
    for line, cells in split_rows(text, layout.separator, source):
        if line > layout.lines_before_data and (len(cells) < named or any(cells[width:])):
            ragged = ragged or (line, len(cells))
        # Lines of words alone are footnotes, unless data follows them.
        if ragged and (any(cells[1:]) or is_number(cells[0])):
            raise InputError(
                f"{source}, line {ragged[0]} has {ragged[1]} cell(s), but the header has {width}. "
                "Complete or delete the line, or put quotes around a cell that holds the separator."
            )
