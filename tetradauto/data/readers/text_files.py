"""Tables in text: delimited, JSON records, or Tetrad's covariance."""

import io
import re
import warnings
from collections.abc import Sequence
from typing import Any

import pandas as pd

from tetradauto.data.cells import is_number
from tetradauto.data.readers.covariance import is_covariance, read_covariance
from tetradauto.data.readers.delimited import SEPARATORS, Layout, find_layout, split_rows
from tetradauto.data.readers.header import is_a_case
from tetradauto.errors import InputError
from tetradauto.files import FilePath, decoded, read_chunks, reading, refuse_cells
from tetradauto.names import check_names

ROW_NAMES = "(row names)"
_JSON = re.compile(r'\s*(\[\s*)?\{\s*"')
_ZERO_PADDED = re.compile(rb"0(?<![\w.:/-]0)\d\d")
_PREVIEW_BYTES = 1 << 20
"""They hold the header of the widest table that is allowed."""


def read_text_table(path: FilePath) -> pd.DataFrame:
    text = _text_within_limit(path)
    if records := _JSON.match(text):
        with reading(path, "Give one JSON object for each row."):
            options = {"dtype": False, "convert_axes": False, "precise_float": True}
            frame = pd.read_json(io.StringIO(text), lines=not records[1], **options)
        if len(frame) == 1:
            raise InputError(
                f'{path} holds one JSON object. Give one for each row, as orient="records" does in pandas.'
            )
        return frame
    return (read_covariance if is_covariance(text) else read_delimited)(text, str(path))


def _text_within_limit(path: FilePath) -> str:
    """Lines are counted as they arrive, so that a table past the limit is refused before any of it is parsed."""
    chunks: list[bytes] = []
    lines = width = 0
    for chunk in read_chunks(path):
        if len(chunks) == 1:
            # Separators are the same bytes in every encoding that we read, once UTF-16's zeros are gone.
            preview = chunks[0][:_PREVIEW_BYTES].replace(b"\0", b"").decode("latin-1")
            width = len(find_layout(preview, str(path)).header)
        chunks.append(chunk)
        lines += chunk.count(b"\n")
        refuse_cells(lines, width, at_least=True)
    chunks[:] = [b"".join(chunks)]
    return decoded(chunks.pop(), path)


def read_delimited(text: str, source: str, separator: str = "", blanks: Sequence[str] = ("*",)) -> pd.DataFrame:
    layout = find_layout(text, source, separator or SEPARATORS)
    if is_a_case(layout.header, layout.first_rows):
        what = "numbers" if any(map(is_number, layout.header)) else "labels"
        raise InputError(
            f"{source} starts with {what} like those below, not column names. Add a first row that names the "
            "columns. If these are the names, put a word in front of each."
        )
    names = [name or (f"(column {j + 1})" if j else ROW_NAMES) for j, name in enumerate(layout.header)]
    check_names(names, source)
    body = text[re.compile(rf"(?:[^\r\n]*(?:\r\n?|\n|$)){{{layout.lines_before_data}}}").match(text).end() :]  # type: ignore[union-attr]
    if "//" in body:
        body = re.sub(r"(?m)^//.*", "", body)
    # In a file with decimal commas, 1.234 is a thousand and more, so nothing is a number until cells are read.
    as_text = layout.separator != "," and re.search(r"\d,\d", body) is not None
    options: dict[str, Any] = {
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
            frame = pd.read_csv(io.BytesIO(raw := body.encode()), **options)
    except pd.errors.ParserError, pd.errors.ParserWarning:
        _refuse_ragged_rows(text, source, layout)
        raise InputError(f"{source} cannot be split into cells. Look for a quote that is not closed.") from None
    if _ZERO_PADDED.search(raw):
        frame = _with_padded_codes(frame, raw, options)
    frame = frame.dropna(how="all")
    if len(frame) and frame.iloc[:, -1].isna().any() and not _is_plainly_even(body, layout):
        _refuse_ragged_rows(text, source, layout)
    unnamed = [name for name, given in zip(names, layout.header, strict=True) if not given]
    return frame.drop(columns=[name for name in unnamed if frame[name].isna().all()])


def _with_padded_codes(frame: pd.DataFrame, raw: bytes, options: dict[str, Any]) -> pd.DataFrame:
    """Columns such as postcodes stay text, or 00501 would lose the zeros that show it to be a code."""
    whole = [name for name, cells in frame.items() if cells.dtype.kind in "iuf" and not (cells % 1).any()]
    if whole:
        for name, cells in pd.read_csv(io.BytesIO(raw), **options | {"dtype": str, "usecols": whole}).items():
            if cells.str.match(r"0\d\d").any():
                frame[name] = cells
    return frame


def _is_plainly_even(body: str, layout: Layout) -> bool:
    """Without quotes, counting separators is enough, and is many times quicker than splitting the cells."""
    counts = {line.count(layout.separator) for line in body.splitlines() if line}
    return layout.separator != " " and '"' not in body and counts == {len(layout.header) - 1}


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
