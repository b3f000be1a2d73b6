"""A user's table, typed and screened."""

import contextlib
import hashlib
import itertools
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from tetradauto.data.columns import Column, interpret
from tetradauto.data.conventions import as_meant
from tetradauto.data.identifiers import numbering, numbering_in_format_1
from tetradauto.data.labelled import REMARKS
from tetradauto.data.lags import with_lags
from tetradauto.data.options import BlankCodes, Code, Names, TableOptions
from tetradauto.data.readers.covariance import MOMENTS_ONLY
from tetradauto.data.readers.margins import is_total
from tetradauto.data.readers.sources import DataSource, path_of, read_frame
from tetradauto.data.sample import ColumnType, Sample
from tetradauto.data.screening import screen
from tetradauto.data.tidying import LEVEL, Cells, Tidying, tidied
from tetradauto.errors import InputError
from tetradauto.names import find

MIN_ROWS = 10
"""With fewer, only a nearly exact link could be told from chance."""
_ALL = ""
"""Stands for the whole table among the remarks on columns, none of which has an empty name."""

Choices = Callable[[Cells], Iterable[tuple[Tidying, list[str]]]]
"""Ways to tidy a table, each with its notes. The first is used, unless an earlier run's table calls for another."""


class Fingerprint(NamedTuple):
    """What a run keeps of its table."""

    columns: tuple[Column, ...]
    """Empty until the run has finished."""
    digest: str


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    """Every column in the source's order, and then any category that was made of indicators."""
    sample: Sample
    """The values of those that are not set aside."""
    notes: tuple[str, ...]
    recipe: dict[str, Any]
    """The file's path, if any, and the options that load the same table again."""
    factors: frozenset[str]
    """The columns whose categories are in an order that the source gave."""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def used(self) -> list[int]:
        return [j for j, column in enumerate(self.columns) if not column.set_aside]

    @property
    def tidying(self) -> Tidying:
        return Tidying(*self.recipe.get("tidying", ()))

    @property
    def in_data_sets(self) -> bool:
        """Whether the subjects separate data sets, and not time series."""
        return self.sample.conditions is not None

    def without(self, names: Collection[str], reason: str) -> Table:
        """With any columns of these names set aside."""
        kept = [place for place, j in enumerate(self.used) if self.names[j] not in names]
        if len(kept) == len(self.used):
            return self
        columns = (replace(column, set_aside=reason) if column.name in names else column for column in self.columns)
        return replace(self, columns=tuple(columns), sample=self.sample.select(kept))

    @cached_property
    def digest(self) -> str:
        """A factor counts with its levels sorted, since their order changes no graph."""
        columns, rows = list(self.columns), list(self.sample.values)
        for j, column in enumerate(columns):
            origin = column.name.rpartition(":")[0] if column.lag else column.name
            if column.type == "categorical" and origin in self.factors:
                columns[j] = replace(column, labels=tuple(sorted(column.labels)))
                if not column.set_aside:
                    place, codes = self.used.index(j), dict(enumerate(map(columns[j].labels.index, column.labels)))
                    rows[place] = pd.Series(rows[place]).map(codes).to_numpy(float)
        digest = hashlib.sha256(repr(tuple(columns)).encode())
        for row in rows:
            digest.update(row.data)
        return digest.hexdigest()


def load_table(
    source: DataSource,
    options: TableOptions | None = None,
    earlier: Fingerprint | None = None,
    choices: Choices | None = None,
) -> Table:
    """Given an `earlier` run's fingerprint, the table is read as that run read it, if it is the same table."""
    options = options or TableOptions()
    frame, notes = read_frame(source, options.sheet)
    names = list(frame.columns)
    if len(frame) < MIN_ROWS:
        raise InputError(f"The table has {len(frame)} row(s) of data. A search needs at least {MIN_ROWS}.")
    if MOMENTS_ONLY in frame.attrs and (options.lags or options.categorical):
        raise InputError("A covariance matrix has neither lags nor categories. Give the table itself.")
    subject = None if options.subject is None else names[find(options.subject, names, "subject")]
    excluded = list(dict.fromkeys(_chosen(options.exclude, names, "exclude") + ([subject] if subject else [])))
    declared: dict[str, ColumnType] = dict.fromkeys(_chosen(options.categorical, names, "categorical"), "categorical")
    for name in _chosen(options.continuous, names, "continuous"):
        if declared.setdefault(name, "continuous") != "continuous":
            raise InputError(f"The column '{name}' is named as both categorical and continuous. Choose one.")
    codes = _blank_codes(options.na, names)
    recipe = {
        "path": (path := path_of(source)) and str(path),
        **vars(options),
        **{kind: [name for name in declared if declared[name] == kind] for kind in ("categorical", "continuous")},
        "exclude": excluded,
        "na": [(name, sorted(found)) for name, found in codes.items() if found],
        "subject": subject,
    }

    def readings(fingerprint: Fingerprint | None) -> Iterator[Table]:
        rows, cells, remarks = _interpreted(frame, excluded, declared, codes, fingerprint)
        for tidying, more in choices(cells) if choices else ():
            yield _assembled(rows, cells, recipe, tidying, remarks, notes + more)
        yield _assembled(rows, cells, recipe, Tidying(*options.tidying), remarks, notes)

    table = next(first := readings(None))
    if earlier and table.digest != earlier.digest:
        notes.append("The table is read as it was when the run began. A new run would read it differently.")
        with contextlib.suppress(InputError):
            others = itertools.chain(first, readings(earlier))
            return next((other for other in others if other.digest == earlier.digest), table)
    return table


def _interpreted(
    frame: pd.DataFrame,
    excluded: list[str],
    declared: Mapping[str, ColumnType],
    codes: Mapping[str, set[str]],
    fingerprint: Fingerprint | None,
) -> tuple[pd.DataFrame, Cells, dict[str, list[str]]]:
    """The frame without any total, its typed and screened cells, and the remarks on each column."""
    moments_only = MOMENTS_ONLY in frame.attrs
    earlier = {column.name: column for column in fingerprint.columns} if fingerprint else {}
    as_format_1 = fingerprint is not None and not earlier
    read, values, remarks = interpret(frame.drop(columns=excluded), declared, codes)
    if not moments_only and is_total(values):
        frame = frame.iloc[:-1]
        read, values, remarks = interpret(frame.drop(columns=excluded), declared, codes)
        remarks[_ALL].append("The last row is the sum of the others, and is left out.")
    for name, remark in frame.attrs.get(REMARKS, {}).items():
        remarks[name].append(remark)
    for j, column in enumerate(read):
        if column.name in declared or as_format_1 or _read_alike(column, earlier.get(column.name)):
            continue
        if meant := as_meant(column, values[j], frame):
            read[j] = meant[0]
            remarks[column.name].append(meant[1])
    reasons = screen(read, values, declared, numbering_in_format_1 if as_format_1 else numbering)
    for j, column in enumerate(read):
        reason = earlier[column.name].set_aside if column.type and column.name in earlier else reasons.get(j, "")
        read[j] = replace(column, set_aside=reasons.get(j, "") if reason.startswith(LEVEL) else reason)
    return frame, Cells(read, values, declared, excluded, moments_only), remarks


def _assembled(
    frame: pd.DataFrame,
    cells: Cells,
    recipe: dict[str, Any],
    tidying: Tidying,
    remarks: Mapping[str, list[str]],
    notes: list[str],
) -> Table:
    excluded, subject, lags = recipe["exclude"], recipe["subject"], recipe["lags"]
    cells, changes = tidied(cells, tidying)
    read, values, used = cells.columns, cells.values, cells.used
    # Notes quote cells, and those of a column that is set aside may be people's names.
    notes = [*notes, *remarks.get(_ALL, ()), *(text for j in used for text in remarks.get(read[j].name, ())), *changes]
    columns = {column.name: column for column in read} | {
        name: Column(name, None, set_aside="names the subject" if name == subject else "was excluded")
        for name in excluded
    }
    if len(used) < 2:
        why = "; ".join(f"{column.name} {column.set_aside}" for column in columns.values() if column.set_aside)
        raise InputError(f"A search needs two usable columns, and the table has {len(used)}. {why[:500]}")
    sample = Sample(
        values[used] if len(used) < len(read) else values,
        tuple(read[j].type or "continuous" for j in used),
        moments_only=cells.moments_only,
    )
    described = tuple(columns[name] for name in dict.fromkeys([*frame, *columns]))
    if subject:
        numbers = _numbered_subjects(frame[subject])
        sample = replace(sample, groups=numbers) if lags else replace(sample, conditions=numbers)
    if lags:
        described, sample = with_lags(described, sample, lags)
        notes.append(f"X:1 is X one row earlier. The first {lags} row(s) of each series serve only as the past.")
        if sample.rows < MIN_ROWS:
            raise InputError(f"With {lags} lags, {sample.rows} row(s) are left. A search needs at least {MIN_ROWS}.")
    if any(read[j].blanks for j in used) and (empty := np.isnan(sample.values).all(axis=0)).any():
        sample = sample.take(~empty)
        described = tuple(c if c.set_aside else replace(c, blanks=c.blanks - int(empty.sum())) for c in described)
        notes.append(f"{empty.sum():,} row(s) are blank in every column used, and are left out.")
    factors = frozenset(name for name, kind in frame.dtypes.items() if isinstance(kind, pd.CategoricalDtype))
    return Table(described, sample, tuple(notes), recipe | {"tidying": tuple(tidying)}, factors)


def _read_alike(column: Column, earlier: Column | None) -> bool:
    if earlier is None:
        return False
    return (column.type, set(column.labels)) == (earlier.type, set(earlier.labels)) and earlier.blanks <= column.blanks


def _numbered_subjects(subjects: pd.Series) -> np.ndarray:
    numbers = pd.factorize(subjects)[0]
    if (numbers < 0).any():
        raise InputError(f"The subject is blank in data row {np.argmin(numbers) + 1}. Name it in every row.")
    return numbers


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
