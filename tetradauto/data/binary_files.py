"""Tables that other programs saved in formats of their own. Each reader also returns notes for the user."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path

import pandas as pd

from tetradauto.errors import InputError, listing, suggestion
from tetradauto.files import refuse_cells, refuse_size
from tetradauto.rlang.frames import read_r_file

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_CLEAR_LEAD = 5
"""A sheet with this many times the cells of any other is the data, and the rest are codebooks and summaries."""

Found = tuple[pd.DataFrame, list[str]]


@contextlib.contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        refuse_size(path, path.stat().st_size)
        yield
    except InputError:
        raise
    except Exception as error:  # Each library has errors of its own.
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {path} ({cause}). Check the file, or save it as CSV.") from None


def workbook_text(path: Path, sheet: str | None = None) -> tuple[str, list[str]]:
    """As text, so that titles and empty rows are passed over as in any other file."""
    with _reading(path), pd.ExcelFile(path, "calamine") as book:
        names = [name for name in book.sheet_names if sheet is None or name.casefold() == sheet.casefold()]
        if not names:
            raise InputError(f"{path} has no sheet '{sheet}'. {suggestion(str(sheet), book.sheet_names)}")
        sheets = book.parse(names, header=None, keep_default_na=False, na_values=[""], dtype=object)
    cells = {name: int(each.count().sum()) for name, each in sheets.items() if each.count(axis=1).gt(1).any()}
    if not cells:
        raise InputError(f"{path} has no table of two or more columns in {listing(names)}. Check the file.")
    largest, *others = sorted(cells, key=lambda name: -cells[name])
    if others and cells[largest] < _CLEAR_LEAD * cells[others[0]]:
        raise InputError(f"{path} has tables in the sheets {listing(cells)}. Name one in the option sheet.")
    text = sheets[largest].dropna(axis=1, how="all").to_csv(sep="\t", header=False, index=False, lineterminator="\n")
    return text, [f"The table is the largest sheet, {largest}. The option sheet chooses another."] if others else []


def _with_labels(path: Path) -> Found:
    """A column becomes a factor if all its values have labels. One label such as "refused" leaves a number a number."""
    import pyreadstat

    readers = {".dta": pyreadstat.read_dta, ".xpt": pyreadstat.read_xport, ".sas7bdat": pyreadstat.read_sas7bdat}
    read = readers.get(path.suffix.lower(), pyreadstat.read_sav)
    about = read(path, metadataonly=True)[1]
    refuse_cells(about.number_rows or 0, about.number_columns)
    frame, about = read(path)
    labels, notes = about.variable_value_labels, []
    if read is pyreadstat.read_sas7bdat:
        beside = [path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat")]
        catalog = next(filter(Path.exists, beside), None)
        formats = pyreadstat.read_sas7bcat(catalog)[1].value_labels if catalog else {}
        labels = {name: formats[key] for name, key in about.variable_to_label.items() if key in formats}
    for name, known in labels.items():
        if frame[name].dropna().isin(known).all():
            levels = list(dict.fromkeys(label for _, label in sorted(known.items())))
            frame[name] = pd.Categorical(frame[name].map(known), levels, about.variable_measure.get(name) == "ordinal")
        elif seen := [f"{code} ({label})" for code, label in known.items() if (frame[name] == code).any()]:
            notes.append(f"Only some values of {name} have labels: {listing(seen, 5)}. Give any that are blanks to na.")
    return frame, notes


def _parquet(path: Path) -> Found:
    import pyarrow.parquet

    about = pyarrow.parquet.read_metadata(path)
    refuse_cells(about.num_rows, about.num_columns)
    return pd.read_parquet(path), []


READERS: dict[str, Callable[[Path], Found]] = {
    **dict.fromkeys((".dta", ".sav", ".zsav", ".sas7bdat", ".xpt"), _with_labels),
    **dict.fromkeys((".rds", ".rdata", ".rda"), lambda path: (read_r_file(path), [])),
    **dict.fromkeys((".parquet", ".pq"), _parquet),
}


def read_binary(path: Path) -> Found:
    with _reading(path):
        return READERS[path.suffix.lower()](path)
