"""Which of a text file's first rows names the columns."""

import itertools
import re
from collections.abc import Iterator, Sequence

import numpy as np

from tetradauto.data.cells import is_blank, is_dates, is_number

Row = tuple[int, list[str]]
"""The number of a row's last line, and its cells."""

_NUMBER = re.compile(r"[-+]?[\d.,]*\d([eE][-+]?\d+)?")
_PLAIN_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?")
_SURVEY_FILLERS = {"response", "open-ended response"}
"""What SurveyMonkey writes under a question that has only one column."""
_YEARS = range(1800, 2101)
_LONG_RUN = 8
"""So many of a case's numbers are in order by chance once in 20,000."""


def find_header(rows: list[Row], width: int) -> Row:
    """Titles are passed over. The header is one cell short where rows have unheaded names."""
    place = _first_full_row(rows, width)
    if place and _filled(rows[place - 1]) > 1 and len(rows[place - 1][1]) == width:
        above, below = rows[place - 1][1], [cells for _, cells in rows[place + 1 :]]
        if _continues(above, rows[place][1]) or is_a_case(rows[place][1], below):
            place -= 1
    if place + 1 < len(rows) and _continues(rows[place][1], rows[place + 1][1]):
        return rows[place + 1][0], _joined(rows[place][1], rows[place + 1][1])
    return rows[place]


def _filled(row: Row) -> int:
    return sum(map(bool, row[1]))


def _first_full_row(rows: list[Row], width: int) -> int:
    filled = sorted(_filled(row) for row in rows if len(row[1]) == width)
    usual = filled[len(filled) // 2]
    least = max(2, usual - 1, 0.75 * usual)
    candidates = [row for row in rows if len(row[1]) >= width - 1 and _filled(row) >= least] or rows
    for first, second in itertools.pairwise(candidates):
        is_title = _filled(first) < _filled(second) or first[1][0].startswith("#")
        if not (is_title and _names_over_numbers(second[1], candidates[-1][1])):
            return rows.index(first)
    return rows.index(candidates[0])


def _names_over_numbers(cells: list[str], data: list[str]) -> bool:
    return not any(map(_NUMBER.fullmatch, cells)) and any(map(_NUMBER.fullmatch, data))


def _continues(questions: list[str], choices: list[str]) -> bool:
    """Whether the two rows are one header, with a question written only over the first of its columns."""
    return (
        len(questions) == len(choices)
        and any(cell.casefold() in _SURVEY_FILLERS for cell in choices)
        and not ({cell.casefold() for cell in questions} & _SURVEY_FILLERS)
    )


def _joined(questions: list[str], choices: list[str]) -> list[str]:
    carried: Iterator[str] = itertools.accumulate(questions, lambda last, question: question or last)
    return [
        f"{asked} {choice}".strip() if choice and choice.casefold() not in _SURVEY_FILLERS else question
        for question, asked, choice in zip(questions, carried, choices, strict=True)
    ]


def is_a_case(cells: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether a row is like those below it, and so cannot name the columns."""
    others = [row for row in below if len(row) == len(cells) and row != cells]
    numbers, recurs = [], []
    for head, column in zip(cells, zip(*others or [cells], strict=True), strict=True):
        filled = [cell for cell in column if not is_blank(cell)]
        if is_blank(head) or not filled:
            continue
        if all(map(is_number, filled)):
            if not is_number(head):
                return False
            numbers.append((head, filled))
        elif is_dates(filled):
            recurs.append(is_dates([head]))
        elif len(set(filled)) <= len(filled) / 4:
            recurs.append(head in filled)
    if numbers:
        return sum(recurs) >= len(recurs) / 2 and (any(recurs) or not _are_names(numbers))
    return len(others) > 1 and len(recurs) > 1 and all(recurs)


def _are_names(numbers: list[tuple[str, list[str]]]) -> bool:
    """Years, wavelengths and the like come in order, or are far from the numbers that they head."""
    read = [(_values([head]), _values(cells)) for head, cells in numbers]
    pairs = [(head[0], column) for head, column in read if len(head) and len(column)]
    heads = np.array([head for head, _ in pairs])
    steps = np.diff(heads)
    if not len(heads) or not steps.all():
        return False
    outside = [not column.min() <= head <= column.max() for head, column in pairs]
    far = [abs(head - np.median(column)) > 3 * np.ptp(column) for head, column in pairs]
    even = len(steps) > 1 and np.allclose(steps, steps[0]) and (len(steps) > 3 or any(outside) or steps[0] == 1)
    years = all(head in _YEARS and not set(column) <= set(_YEARS) for head, column in pairs)
    ordered = len(heads) >= _LONG_RUN and abs(np.sign(steps).sum()) == len(steps) and np.mean(outside) > 0.5
    return bool(even or years or ordered or np.mean(far) > 0.5)


def _values(cells: list[str]) -> np.ndarray:
    return np.array([float(cell.replace(",", ".")) for cell in cells if _PLAIN_NUMBER.fullmatch(cell)])
