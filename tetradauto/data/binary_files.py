"""Tables that other programs saved in formats of their own."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd

from tetradauto.errors import InputError, listing
from tetradauto.rlang.frames import read_r_file


def _workbook(path: Path) -> str:
    """As text, so that titles and empty rows are passed over as in any other file."""
    sheets = pd.read_excel(
        path, None, header=None, engine="calamine", keep_default_na=False, na_values=[""], dtype=object
    )
    filled = {name: sheet for name, sheet in sheets.items() if sheet.notna().sum(axis=1).gt(1).sum() > 1}
    if len(filled) != 1:
        raise InputError(
            f"{path} must hold one sheet with a table, and holds {len(filled)}: {listing(filled)}. Save it alone."
        )
    return filled.popitem()[1].dropna(axis=1, how="all").to_csv(sep="\t", header=False, index=False)


def _with_labels(path: Path) -> pd.DataFrame:
    """A column becomes a factor if all its values have labels. One label such as "refused" leaves a number a number."""
    import pyreadstat

    suffix = path.suffix.lower()
    if suffix == ".sas7bdat":
        catalog = path.with_suffix(".sas7bcat")
        frame, about = pyreadstat.read_sas7bdat(path)
        formats = pyreadstat.read_sas7bcat(catalog)[1].value_labels if catalog.exists() else {}
        labels = {name: formats[key] for name, key in about.variable_to_label.items() if key in formats}
    else:
        read = {".dta": pyreadstat.read_dta, ".xpt": pyreadstat.read_xport}.get(suffix, pyreadstat.read_sav)
        frame, about = read(path)
        labels = about.variable_value_labels
    for name, known in labels.items():
        if frame[name].dropna().isin(known).all():
            levels = list(dict.fromkeys(label for _, label in sorted(known.items())))
            frame[name] = pd.Categorical(frame[name].map(known), levels, about.variable_measure.get(name) == "ordinal")
    return frame


READERS: dict[str, Callable[[Path], pd.DataFrame | str]] = {
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), _workbook),
    **dict.fromkeys((".dta", ".sav", ".zsav", ".sas7bdat", ".xpt"), _with_labels),
    **dict.fromkeys((".rds", ".rdata", ".rda"), read_r_file),
    ".parquet": pd.read_parquet,
}


def read_binary(path: Path) -> pd.DataFrame | str:
    try:
        return READERS[path.suffix.lower()](path)
    except InputError:
        raise
    except Exception as error:  # Each library has errors of its own.
        raise InputError(f"Cannot read {path} ({error}). Check the file, or save it as CSV.") from None
