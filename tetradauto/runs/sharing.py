"""Keeping what is private out of a run's folder: cells that the search did not use, and where the table lies."""

import contextlib
import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import platformdirs

from tetradauto.data.columns import Column
from tetradauto.results.migrations import without_quoted_cells
from tetradauto.results.result import Result


def without_unused_cells(columns: Iterable[Column]) -> tuple[Column, ...]:
    return tuple(replace(column, labels=()) if column.set_aside else column for column in columns)


def table_path(result: Result) -> str | None:
    return dict(result.recipe).get("path")


def _with_path(result: Result, path: Path) -> Result:
    return replace(result, recipe=tuple((dict(result.recipe) | {"path": path.as_posix()}).items()))


def _private_record(result: Result) -> Path:
    return platformdirs.user_state_path("tetradauto") / "tables" / result.digest


def shareable(result: Result, folder: Path) -> Result:
    """The table's path starts from the folder. If it would spell out whose it is, only the user's own home has it."""
    aside = [column.name for column in result.columns if column.set_aside]
    notes = filter(None, (without_quoted_cells(note, aside) for note in result.notes))
    result = replace(result, columns=without_unused_cells(result.columns), notes=tuple(notes))
    if (path := table_path(result)) is None:
        return result
    table, folder = Path(path), folder.resolve()
    shared = next((above for above in table.parents if folder.is_relative_to(above)), None)
    if shared and len(shared.parts) > 1 and not _passes_home(shared, table):
        return _with_path(result, Path(os.path.relpath(table, folder)))
    with contextlib.suppress(OSError, RuntimeError):
        if table.is_absolute():
            _private_record(result).parent.mkdir(parents=True, exist_ok=True)
            _private_record(result).write_bytes(os.fsencode(table))
    return _with_path(result, Path(table.name))


def _passes_home(start: Path, table: Path) -> bool:
    home = Path(os.path.expanduser("~"))  # noqa: PTH111, since Path.home() raises for a user without one.
    return start in home.parents and table.is_relative_to(home)


def with_table_found(result: Result, folder: Path) -> Result:
    """The inverse of `shareable`. Whoever then reads the table checks its digest."""
    if (path := table_path(result)) is None:
        return result
    places = [folder / path]
    with contextlib.suppress(OSError, RuntimeError, ValueError):
        places.append(Path(os.fsdecode(_private_record(result).read_bytes())))
    places += [folder.resolve().parent / Path(path).name, Path(Path(path).name)]
    found = next(filter(os.path.exists, places), None)
    return _with_path(result, found.resolve()) if found else result
