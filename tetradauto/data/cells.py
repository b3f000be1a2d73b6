"""Reading the cells of text columns: numbers in either spelling, blanks, dates and labels."""

import re
from collections.abc import Iterable, Mapping

import pandas as pd

from tetradauto.errors import InputError, listing

_ALWAYS_BLANK = {"", "*"}
_BLANK_WORDS = {"na", "n/a", "#n/a", "nan", "<na>", "null", "?", "."}
_BLANK_AMONG_NUMBERS = _BLANK_WORDS | {"none", "-", "--", "missing", "n.a."}
_SPACES = re.compile(r"(?<=\d)[ \u00a0\u202f'\u2019](?=\d{3})")
_UNIT = re.compile(r"^[$€£¥]\s?|(?<=-)[$€£¥]|\s?[%$€£¥]$")
_SPELLINGS = {
    ".": re.compile(r"[-+]?(?:(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"),
    ",": re.compile(r"[-+]?(?:(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d*)?|,\d+)(?:[eE][-+]?\d+)?"),
}
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{{2,4}}|\d\d?[- ]{_MONTH}[- ]\d{{2,4}}"
    rf"|{_MONTH} \d\d?,? \d{{4}})(?:[T ]\d.*)?|\d\d?:\d\d:\d\d",
    re.I,
)
_FEW_NUMBERS = 10


def _bare(cell: str) -> str:
    return _UNIT.sub("", _SPACES.sub("", cell.replace("\u2212", "-")))


def _number(cell: str, mark: str) -> float | None:
    bare = _bare(cell)
    if not _SPELLINGS[mark].fullmatch(bare):
        return None
    return float(bare.replace("," if mark == "." else ".", "").replace(",", "."))


def is_dates(cells: Iterable[str]) -> bool:
    found = [bool(_DATE.fullmatch(cell)) for cell in cells]
    return sum(found) > 0.8 * len(found)


class CellReader:
    """Conventions belong to a whole file, so each text column is read in the light of the others."""

    def __init__(self, counts: Mapping[str, pd.Series], *, has_fractions: bool, has_blanks: bool) -> None:
        """`counts` holds how often each cell occurs in each text column; the flags describe the other columns."""
        self.notes: list[str] = []
        self._counts = counts
        self._has_fractions = has_fractions
        words = {name: {cell.casefold() for cell in seen.index} & _BLANK_WORDS for name, seen in counts.items()}
        self._blank_words = {
            word
            for word in set().union(*words.values())
            if word in "?."
            or any(word in words[name] and self.is_numeric(name) for name in counts)
            or (not has_blanks and sum(word in found for found in words.values()) > 1)
        }

    def _filled(self, name: str) -> pd.Series:
        seen = self._counts[name]
        return seen[[cell.casefold() not in _BLANK_AMONG_NUMBERS | _ALWAYS_BLANK for cell in seen.index]]

    def is_numeric(self, name: str) -> bool:
        """True also where a few cells are typed wrongly, so that they raise an error and never become categories."""
        seen = self._filled(name)
        sample = seen.iloc[:: max(1, len(seen) // 2000)]
        fits = [_number(cell, ".") is not None or _number(cell, ",") is not None for cell in sample.index]
        return all(fits) or (sum(fits) > _FEW_NUMBERS and sample[fits].sum() > 0.5 * sample.sum())

    def numbers(self, name: str) -> dict[str, float]:
        """The value of each cell that is not blank."""
        cells = list(self._filled(name).index)
        readings = {mark: [_number(cell, mark) for cell in cells] for mark in _SPELLINGS}
        mark = min(readings, key=lambda mark: readings[mark].count(None))
        if wrong := [cell for cell, value in zip(cells, readings[mark], strict=True) if value is None]:
            raise InputError(
                f"The column '{name}' holds numbers, but also {listing((repr(cell) for cell in wrong), 3)}. "
                "Correct the cell, or make it a blank with the option na."
            )
        if None not in readings[","] and None not in readings["."] and readings["."] != readings[","]:
            mark = self._decimal_mark(name, next(cell for cell in cells if "," in cell or "." in cell))
        return dict(zip(cells, readings[mark], strict=True))  # type: ignore[arg-type]

    def _decimal_mark(self, name: str, example: str) -> str:
        marks = {"."} if self._has_fractions else set()
        for seen in self._counts.values():
            for cell in seen.index[:2000]:
                fits = [mark for mark in _SPELLINGS if _number(cell, mark) is not None]
                marks.update(fits if len(fits) == 1 else ())
        if len(marks) == 1:
            return marks.pop()
        if not marks and "." in example:
            return "."
        raise InputError(
            f"In the column '{name}', '{example}' could be a fraction or thousands. "
            "Save the file with decimal points and no thousands separators."
        )

    def labels(self, name: str) -> dict[str, str]:
        """The category of each cell that is not blank."""
        seen = self._counts[name]
        spelling: dict[str, str] = {}
        labels = {}
        for cell in seen.index:
            word = cell.casefold()
            if word in self._blank_words:
                self.notes.append(f"'{cell}' in {name} is read as a blank, as it is elsewhere in the table.")
            elif word not in _ALWAYS_BLANK:
                # Case tells short codes apart, such as the genotypes Aa and aa.
                is_word = word in ("no", "ok") or sum(map(str.isalpha, word)) >= 3
                is_usual = cell in (cell.lower(), cell.upper(), cell.title(), cell.capitalize())
                labels[cell] = spelling.setdefault(word, cell) if is_word and is_usual else cell
                if word in _BLANK_WORDS:
                    self.notes.append(f"'{cell}' in {name} is kept as a category. If it is a blank, give it to na.")
        if merged := [f"'{cell}' as '{label}'" for cell, label in labels.items() if cell != label]:
            self.notes.append(f"In {name}, labels that differ only in case are one: {listing(merged, 4)}.")
        return labels
