"""Finding the table in a delimited text file."""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tetradauto.data.readers.header import find_header
from tetradauto.errors import InputError, listing

SEPARATORS = ("\t", ";", ",", "|", " ", ":")
_PREVIEW_ROWS = 60
"""Enough for the table to outnumber any title and notes above it."""


class Layout(NamedTuple):
    separator: str
    header: list[str]
    lines_before_data: int
    first_rows: list[list[str]]


def split_rows(text: str, separator: str, source: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold something, each with the number of its last line."""
    lines = (match[0] for match in re.finditer(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text))
    reader = csv.reader(
        map(str.strip, lines) if separator == " " else lines, delimiter=separator, skipinitialspace=True
    )
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells) and not cells[0].startswith("//"):
                yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(f"{source}, line {reader.line_num}: {error}. Look for a quote that is not closed.") from None


def find_layout(text: str, source: str, separators: Sequence[str] = SEPARATORS) -> Layout:
    """The separator is the one that splits the first rows most evenly. Titles above the header are passed over.

    CleverCSV takes 12 times as long on 3,000 columns, and splits a titled table of clock times at their colons.
    """
    best: tuple[float, Layout] | None = None
    for separator in separators:
        try:
            rows = list(itertools.islice(split_rows(text, separator, source), _PREVIEW_ROWS))
        except InputError:
            continue
        widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
        if not widths:
            continue
        width, count = max(widths.items(), key=lambda item: (item[1], item[0]))
        line, header = find_header(rows, width)
        # Spaces and colons also occur inside cells, so they need a clear lead.
        evenness = count / len(rows) * (0.6 if separator in " :" else 1) * (1 if len(header) >= width else 0.9)
        if separator == "," and all(map(_could_be_decimal_commas, (cells for _, cells in rows))):
            evenness /= 2
        if best is None or evenness > best[0]:
            below = [cells for number, cells in rows if number > line]
            best = evenness, Layout(separator, [""] * (width - len(header)) + header, line, below)
    if best is None:
        raise InputError(
            f"{source} has no table of two or more columns. Separate them with commas, semicolons or tabs."
        )
    return best[1]


def _could_be_decimal_commas(cells: list[str]) -> bool:
    return all(left[-1:].isdigit() and right[:1].isdigit() for left, right in itertools.pairwise(cells))


def read_records(
    text: str, source: str, required: Sequence[str], may_be_blank: Sequence[str] = ()
) -> Iterator[tuple[str, dict[str, str]]]:
    """A small file's rows by lower-case column name, each with its place for messages."""
    layout = find_layout(text, source)
    header = [name.casefold() for name in layout.header]
    if not set(required) <= set(header):
        raise InputError(f"{source} needs the columns {listing(required)}, but has {listing(layout.header)}.")
    for line, cells in split_rows(text, layout.separator, source):
        if line > layout.lines_before_data:
            row = dict(zip(header, cells, strict=False))
            if any(cells[len(header) :]) or not all(row.get(name) or name in may_be_blank for name in required):
                raise InputError(f"{source}, line {line}: give one value for each of {listing(required)}.")
            yield f"{source}, line {line}", row
