"""The options that say how to read a table. A run stores them, so their values are plain data."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from tetradauto.checks import between, one_or_more
from tetradauto.options import Options, flag, option

Names = str | Iterable[str]
Code = str | int | float
BlankCodes = Code | Iterable[Code] | Mapping[str, Code | Iterable[Code]]


def _columns(help: str) -> Names:
    return option((), help, "str or list of str", "texts", check=one_or_more, metavar="A,B")


@dataclass(frozen=True, kw_only=True)
class TableOptions(Options):
    categorical: Names = _columns("Columns that hold categories.")
    continuous: Names = _columns("Columns that hold quantities.")
    exclude: Names = _columns("Columns to leave out.")
    na: BlankCodes = option(
        (),
        'Codes for a blank: 99 for every column, or "age=99" for one. In Python and R, also by name.',
        "number, str, list or dict",
        "texts",
        metavar="CODE",
    )
    sheet: str | None = option(None, "The sheet of a workbook that holds the table.", "str", "text", metavar="NAME")
    lags: int = option(
        0,
        "How many rows back a time series looks. X:1 is X one row back, and only edges into the present are sought.",
        "int",
        "whole",
        check=between(0, 1000),
        metavar="K",
    )
    subject: str | None = option(
        None,
        "The column that separates several time series or, for IMaGES, several data sets.",
        "str",
        "text",
        metavar="COLUMN",
    )
    keep_repeats: bool = flag(
        False,
        "Count every row. Otherwise discover counts copies once, where there are far more than chance would give.",
    )
    tidying: tuple[Any, ...] = ()
    """No option: the `Tidying` that a run made, for whoever reads its table again."""
