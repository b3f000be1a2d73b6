"""A user's table, typed and screened."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from tetradauto.data.columns import Column, interpret
from tetradauto.data.covariance import MOMENTS_ONLY
from tetradauto.data.lags import with_lags
from tetradauto.data.margins import is_total
from tetradauto.data.reading import DataSource, read_frame
from tetradauto.data.sample import ColumnType, Sample
from tetradauto.data.screening import screen
from tetradauto.errors import InputError
from tetradauto.files import refuse_cells
from tetradauto.names import find
from tetradauto.options import whole

Names = str | Iterable[str]
Code = str | int | float
BlankCodes = Code | Iterable[Code] | Mapping[str, Code | Iterable[Code]]

MIN_ROWS = 10


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    """Every column, in the source's order."""
    sample: Sample
    """The values of those that are not set aside."""
    notes: tuple[str, ...]
    recipe: dict[str, Any]
    """The file's path, if any, and the options that load the same table again."""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def used(self) -> list[int]:
        return [j for j, column in enumerate(self.columns) if not column.set_aside]

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256(repr(self.columns).encode())
        digest.update(self.sample.values.data)
        return digest.hexdigest()


def load_table(
    source: DataSource,
    *,
    categorical: Names = (),
    continuous: Names = (),
    exclude: Names = (),
    na: BlankCodes = (),
    lags: int = 0,
    subject: str | None = None,
    sheet: str | None = None,
) -> Table:
    frame, notes = read_frame(source, sheet)
    names = list(frame.columns)
    refuse_cells(*frame.shape)
    if len(frame) < MIN_ROWS:
        raise InputError(f"The table has {len(frame)} row(s) of data. A search needs at least {MIN_ROWS}.")
    lags, moments_only = whole(lags, "lags", 0, 1000), MOMENTS_ONLY in frame.attrs
    if subject is not None and not lags:
        raise InputError("The option subject separates time series, and so needs the option lags.")
    if moments_only and (lags or categorical):
        raise InputError("A covariance matrix has neither lags nor categories. Give the table itself.")
    subject = None if subject is None else names[find(subject, names, "subject")]
    excluded = list(dict.fromkeys(_chosen(exclude, names, "exclude") + ([subject] if subject else [])))
    declared: dict[str, ColumnType] = dict.fromkeys(_chosen(categorical, names, "categorical"), "categorical")
    for name in _chosen(continuous, names, "continuous"):
        if declared.setdefault(name, "continuous") != "continuous":
            raise InputError(f"The column '{name}' is named as both categorical and continuous. Choose one.")
    codes = _blank_codes(na, names)
    read, values, remarks = interpret(frame.drop(columns=excluded), declared, codes)
    if not moments_only and is_total(values):
        frame = frame.iloc[:-1]
        read, values, remarks = interpret(frame.drop(columns=excluded), declared, codes)
        notes.append("The last row is the sum of the others, and is left out.")
    notes += remarks
    reasons = screen(read, values, declared)
    columns = {column.name: replace(column, set_aside=reasons.get(j, "")) for j, column in enumerate(read)}
    columns |= {
        name: Column(name, None, set_aside="names the subject" if name == subject else "was excluded")
        for name in excluded
    }
    used = [j for j in range(len(read)) if j not in reasons]
    if len(used) < 2:
        why = "; ".join(f"{column.name} {column.set_aside}" for column in columns.values() if column.set_aside)
        raise InputError(f"A search needs two usable columns, and the table has {len(used)}. {why[:500]}")
    sample = Sample(
        values[used] if reasons else values,
        tuple(read[j].type or "continuous" for j in used),
        moments_only=moments_only,
    )
    described = tuple(columns[name] for name in names)
    if lags:
        described, sample = with_lags(described, sample, lags, frame[subject] if subject else None)
        notes.append(f"X:1 is X one row earlier. The first {lags} row(s) of each series serve only as the past.")
        if sample.rows < MIN_ROWS:
            raise InputError(f"With {lags} lags, {sample.rows} row(s) are left. A search needs at least {MIN_ROWS}.")
    if any(read[j].blanks for j in used) and (empty := np.isnan(sample.values).all(axis=0)).any():
        sample = sample.take(~empty)
        described = tuple(c if c.set_aside else replace(c, blanks=c.blanks - int(empty.sum())) for c in described)
        notes.append(f"{empty.sum():,} row(s) are blank in every column used, and are left out.")
    recipe = {
        "path": str(Path(source).resolve()) if isinstance(source, str | os.PathLike) else None,
        **{kind: [name for name in declared if declared[name] == kind] for kind in ("categorical", "continuous")},
        "exclude": excluded,
        "na": [(name, sorted(found)) for name, found in codes.items() if found],
        "lags": lags,
        "subject": subject,
        "sheet": sheet,
    }
    return Table(described, sample, tuple(notes), recipe)


def _chosen(given: Names, names: list[str], option: str) -> list[str]:
    """Text is a list with commas, unless it is a column's whole name."""
    items = [given] if isinstance(given, str) else list(map(str, given))
    parts = [part for item in items for part in ([item] if item in names else item.split(",")) if part.strip()]
    return list(dict.fromkeys(names[find(part if part in names else part.strip(), names, option)] for part in parts))


def _blank_codes(na: BlankCodes, names: list[str]) -> dict[str, set[str]]:
    """A code holds for every column, or for one if it is given as column=code or in a mapping."""

    def texts(codes: Code | Iterable[Code]) -> list[str]:
        return [str(code) for code in ([codes] if isinstance(codes, Code) else codes)]

    if isinstance(na, Mapping):
        entries = [(str(name), code) for name, codes in na.items() for code in texts(codes)]
    else:
        entries = [(name, code) for name, _, code in (text.rpartition("=") for text in texts(na))]
    codes: dict[str, set[str]] = {name: set() for name in names}
    for column, code in entries:
        for name in [names[find(column, names, "na")]] if column else names:
            codes[name].add(code.strip())
    return codes
