"""Tables that other programs saved in formats of their own."""

import io
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from tetradauto.data.labelled import with_labels
from tetradauto.data.readers.r_frames import read_r_file
from tetradauto.errors import InputError, listing, suggestion
from tetradauto.files import compression, ending, read_chunks, reading, refuse_cells, refuse_size

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_CLEAR_LEAD = 5
"""A sheet with this many times the cells of any other is the data, and the rest are codebooks and summaries."""
_ADVICE = "Check the file, or save it as CSV."


def _unpacked(path: Path) -> Path | io.BytesIO:
    refuse_size(path, path.stat().st_size)
    return io.BytesIO(b"".join(read_chunks(path))) if compression(path) else path


def workbook_text(path: Path, sheet: str | None = None) -> tuple[str, list[str]]:
    """As text, so that titles and empty rows are passed over as in any other file."""
    with reading(path, _ADVICE), pd.ExcelFile(_unpacked(path), "calamine") as book:
        names = [name for name in book.sheet_names if sheet is None or name.casefold() == sheet.casefold()]
        if not names:
            raise InputError(f"{path} has no sheet '{sheet}'. {suggestion(str(sheet), book.sheet_names)}")
        sheets = pd.read_excel(book, names, header=None, keep_default_na=False, na_values=[""], dtype=object)
    cells = {name: int(each.count().sum()) for name, each in sheets.items() if each.count(axis=1).gt(1).any()}
    if not cells:
        raise InputError(f"{path} has no table of two or more columns in {listing(names)}. Check the file.")
    largest, *others = sorted(cells, key=lambda name: -cells[name])
    if others and cells[largest] < _CLEAR_LEAD * cells[others[0]]:
        raise InputError(f"{path} has tables in the sheets {listing(cells)}. Name one in the option sheet.")
    text = sheets[largest].dropna(axis=1, how="all").to_csv(sep="\t", header=False, index=False, lineterminator="\n")
    return text, [f"The table is the largest sheet, {largest}. The option sheet chooses another."] if others else []


def _from_statistics_package(path: Path) -> pd.DataFrame:
    import pyreadstat

    readers = {".dta": pyreadstat.read_dta, ".xpt": pyreadstat.read_xport, ".sas7bdat": pyreadstat.read_sas7bdat}
    read = readers.get(ending(path), pyreadstat.read_sav)
    about = read(_unpacked(path), metadataonly=True)[1]
    refuse_cells(about.number_rows or 0, about.number_columns)
    frame, about = read(_unpacked(path))
    labels = about.variable_value_labels
    if read is pyreadstat.read_sas7bdat:
        beside = [path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat")]
        catalog = next(filter(Path.exists, beside), None)
        formats = pyreadstat.read_sas7bcat(catalog)[1].value_labels if catalog else {}
        labels = {name: formats[key] for name, key in about.variable_to_label.items() if key in formats}
    return with_labels(frame.infer_objects(), labels, about.variable_measure)


def from_arrow(source: Any) -> pd.DataFrame:
    """Anything with Arrow's stream interface."""
    import pyarrow

    table = pyarrow.table(source)
    refuse_cells(*table.shape)
    return table.to_pandas()


def _parquet(path: Path) -> pd.DataFrame:
    """A file, or a folder of them."""
    import pyarrow.parquet

    files = pyarrow.parquet.ParquetDataset(_unpacked(path))
    refuse_cells(sum(part.metadata.num_rows for part in files.fragments), len(files.schema))
    return files.read_pandas().to_pandas()


def _feather(path: Path) -> pd.DataFrame:
    import pyarrow.feather

    return from_arrow(pyarrow.feather.read_table(_unpacked(path)))


READERS: dict[str, Callable[[Path], pd.DataFrame]] = {
    **dict.fromkeys((".dta", ".sav", ".zsav", ".sas7bdat", ".xpt"), _from_statistics_package),
    **dict.fromkeys((".rds", ".rdata", ".rda"), read_r_file),
    **dict.fromkeys((".parquet", ".pq"), _parquet),
    **dict.fromkeys((".feather", ".arrow", ".ipc"), _feather),
}


def read_binary(path: Path) -> pd.DataFrame:
    if path.is_dir():
        with reading(path, "A folder must hold Parquet files of one table, and nothing else."):
            return _parquet(path)
    with reading(path, _ADVICE):
        refuse_size(path, path.stat().st_size)
        return READERS[ending(path)](path)
