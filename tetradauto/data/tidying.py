"""Changes to a table that depend on the knowledge and on the method. A run stores them, to make them again."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tetradauto.data.columns import Column, from_numbers, is_free_text
from tetradauto.data.indicators import indicator_sets, merged, name_for
from tetradauto.data.repeats import rows_to_keep
from tetradauto.data.screening import LINEAR, sums_by_order, uninformative
from tetradauto.errors import listing

LEVEL = "is a level of"

Categories = tuple[tuple[str, tuple[str, ...]], ...]
"""Each one's name, with its indicators."""


class Cells(NamedTuple):
    """A table before its lags, with the values also of the columns that are set aside."""

    columns: Sequence[Column]
    values: np.ndarray
    declared: Collection[str]
    """The columns whose type the user gave."""
    excluded: Sequence[str] = ()
    """Further columns, which were not read."""
    moments_only: bool = False

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def used(self) -> list[int]:
        return [j for j, column in enumerate(self.columns) if not column.set_aside]


class Tidying(NamedTuple):
    merged: Categories = ()
    derived: tuple[tuple[str, str], ...] = ()
    """Columns in a sum, each with the reason to set it aside, or with nothing if another goes in its place."""
    copies_once: bool = False
    codes: tuple[str, ...] = ()
    """Columns of whole numbers that are read as categories."""

    @property
    def stand_ins(self) -> dict[str, str]:
        return {member: name for name, members in self.merged for member in members}


def categories_in(cells: Cells) -> Categories:
    found: Categories = ()
    for members in indicator_sets(cells.columns, cells.values, cells.declared):
        name = name_for(members, cells.columns, cells.values, {*cells.names, *cells.excluded, *dict(found)})
        found += ((name, tuple(cells.names[j] for j in members)),)
    return found


def as_in_graph(joined: Collection[str], cells: Cells) -> Iterator[tuple[Tidying, list[str]]]:
    """For a graph without its run, whose edges end at `joined`: it keeps those columns, and gets its categories."""
    wanted = np.isin(cells.names, list(joined))
    chosen = sums_by_order(cells.columns, cells.values, np.outer(wanted, ~wanted))[0]
    derived = tuple((new.name, new.set_aside) for old, new in zip(cells.columns, chosen, strict=True) if old != new)
    sets = categories_in(cells) if set(joined) - set(cells.names) else ()
    yield Tidying(tuple(each for each in sets if each[0] in joined and set(joined).isdisjoint(each[1])), derived), []


def tidied(cells: Cells, tidying: Tidying) -> tuple[Cells, list[str]]:
    """With a note on each change to the rows or the categories. A step whose columns are absent is passed over."""
    reasons, columns, notes = dict(tidying.derived), list(cells.columns), []
    for j, column in enumerate(columns):
        if column.name in reasons and (not column.set_aside or column.set_aside.startswith(LINEAR)):
            columns[j] = replace(column, set_aside=reasons[column.name])
    for j in (j for j, column in enumerate(columns) if column.name in tidying.codes and column.type == "continuous"):
        columns[j] = replace(
            from_numbers(columns[j].name, cells.values[j], "categorical", ()), set_aside=columns[j].set_aside
        )
        notes.append(
            f"{columns[j].name} is read as a category: other columns differ by its values, and none follows their "
            "size. If it is a quantity, name it in the option continuous."
        )
    place, rows = {name: j for j, name in enumerate(cells.names)}, []
    for name, members in tidying.merged:
        if place.keys() >= set(members):
            if name not in place:
                column, row = merged(name, [place[member] for member in members], columns, cells.values)
                columns.append(column)
                rows.append(row)
            for j in map(place.__getitem__, members):
                columns[j] = replace(columns[j], set_aside=f"{LEVEL} {name}, which is used in its place")
            notes.append(
                f"No row has more than one of {listing(members)}, so they are taken as one category, {name}. "
                "To keep them apart, name them in the option categorical."
            )
    cells = cells._replace(columns=columns, values=np.vstack([cells.values, *rows]) if rows else cells.values)
    if tidying.copies_once and cells.used and (keep := _without_copies(cells)) is not None:
        notes.append(
            f"{(~keep).sum():,} of the {len(keep):,} rows repeat another in every column used, far more than chance "
            "would give, and are left out. If they are separate cases, add the option keep_repeats."
        )
        values = cells.values.compress(keep, axis=1)
        columns = [_recounted(column, row, cells.declared) for column, row in zip(columns, values, strict=True)]
        cells = cells._replace(columns=columns, values=values)
    return cells, notes


def _without_copies(cells: Cells) -> np.ndarray | None:
    """Indicators count as one column also where the search keeps them apart, since they cannot differ singly."""
    rows = {j: cells.values[j] for j in sorted(cells.used, key=cells.names.__getitem__)}
    if (keep := rows_to_keep(list(rows.values()))) is None:
        return None
    sets = indicator_sets(cells.columns, cells.values, ())
    apart = set().union(*sets)
    categories = [merged("", members, cells.columns, cells.values)[1] for members in sets]
    return rows_to_keep([*(row for j, row in rows.items() if j not in apart), *categories]) if sets else keep


def _recounted(column: Column, row: np.ndarray, declared: Collection[str]) -> Column:
    """Names of cases pass for categories while each is repeated."""
    if column.set_aside:
        return column
    blanks = int(np.isnan(row).sum())
    column = replace(column, blanks=blanks)
    if (
        column.type == "categorical"
        and column.name not in declared
        and is_free_text(len(column.labels), len(row) - blanks)
    ):
        return replace(column, set_aside=f"is free text or an identifier, with {len(column.labels):,} different values")
    return replace(column, set_aside=uninformative(column, row))
