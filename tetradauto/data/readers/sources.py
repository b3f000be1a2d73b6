"""From a file or a frame to a frame with checked column names. Cells are not yet interpreted."""

import os
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import pandas as pd

from tetradauto.data.readers.binary_files import READERS, WORKBOOKS, from_arrow, read_binary, workbook_text
from tetradauto.data.readers.margins import without_margins
from tetradauto.data.readers.text_files import read_delimited, read_text_table
from tetradauto.errors import InputError
from tetradauto.files import STANDARD_INPUT, FilePath, ending, reading, refuse_cells
from tetradauto.names import check_names


class ArrowFrame(Protocol):
    def __arrow_c_stream__(self) -> object: ...


type DataSource = pd.DataFrame | ArrowFrame | np.ndarray | FilePath


def path_of(source: object) -> Path | None:
    """Where it can be read again, which a frame, standard input or a pipe cannot."""
    if not isinstance(source, str | os.PathLike) or str(source) == STANDARD_INPUT:
        return None
    return Path(source).resolve() if Path(source).is_file() or Path(source).is_dir() else None


def is_workbook(source: object) -> bool:
    return isinstance(source, str | os.PathLike) and ending(source) in WORKBOOKS


def read_frame(source: DataSource, sheet: str | None = None) -> tuple[pd.DataFrame, list[str]]:
    """With notes for the user."""
    if sheet is not None and not is_workbook(source):
        raise InputError("The option sheet is for an Excel or OpenDocument workbook. Leave it out.")
    if isinstance(source, str | os.PathLike):
        (frame, notes), title = _from_file(source, sheet), str(source)
    else:
        frame, notes, title = _from_object(source), [], "The data frame"
    refuse_cells(*frame.shape)
    check_names(names := [str(name) for name in frame.columns], title)
    frame, left_out = without_margins(frame.set_axis(names, axis=1))
    return frame, notes + left_out


def _from_file(path: FilePath, sheet: str | None) -> tuple[pd.DataFrame, list[str]]:
    if is_workbook(path):
        text, notes = workbook_text(Path(path), None if sheet is None else str(sheet))
        return read_delimited(text, str(path), "\t"), notes
    if ending(path) in READERS or Path(path).is_dir():
        return read_binary(Path(path)), []
    return read_text_table(path), []


def _from_object(source: Any) -> pd.DataFrame:
    if isinstance(source, pd.DataFrame):
        return source
    if isinstance(source, np.ndarray):
        return _from_array(source)
    if hasattr(source, "__arrow_c_stream__"):
        with reading(f"the {type(source).__name__}", "Give a frame with a column for each variable."):
            return from_arrow(source)
    if hasattr(source, "getNumRows"):
        return _from_java(source)
    advice = "Call its collect() first." if hasattr(source, "collect") else "Give a data frame, an array or a path."
    raise InputError(f"The data is a {type(source).__name__}. {advice}")


def _from_array(array: np.ndarray) -> pd.DataFrame:
    if array.ndim != (1 if array.dtype.names else 2):
        raise InputError(
            f"The array's shape is {array.shape}. Give a row for each case and a column for each variable."
        )
    return pd.DataFrame(array, columns=array.dtype.names or [f"X{j + 1}" for j in range(array.shape[1])])


def _from_java(data: Any) -> pd.DataFrame:
    """py-tetrad's DataSet."""
    columns = {}
    for variable, values in zip(data.getVariables(), np.array(data.getDoubleData().toArray()).T, strict=True):
        labels = list(map(str, variable.getCategories())) if hasattr(variable, "getCategories") else None
        codes = np.nan_to_num(values, nan=-1).clip(-1, len(labels or ())).astype(int)
        columns[str(variable.getName())] = pd.Categorical.from_codes(codes, labels) if labels else values
    return pd.DataFrame(columns)
