"""Reading the cells of text columns: numbers in either spelling, blanks, dates and labels."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from tetradauto.errors import InputError, listing
from tetradauto.names import folded

_ALWAYS_BLANK = {"", "*"}
_BLANK_WORDS = {"na", "n/a", "#n/a", "nan", "<na>", "null", "?", "."}
_SPREADSHEET_ERRORS = {"#div/0!", "#value!", "#ref!", "#num!", "#null!", "#name?"}
_BLANK_AMONG_NUMBERS = _BLANK_WORDS | _SPREADSHEET_ERRORS | {"none", "-", "--", "\u2013", "\u2014", "missing", "n.a."}
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0x2212: ord("-")}
"""Full-width characters and the typographic minus. Unicode's own folding would also turn 10² into 102."""
_ACCOUNTING = re.compile(r"\((\S+)\)|([\d.,]{2,})-")
_WITH_UNIT = re.compile(r".*\d(\s?(?:[^\W\d]|°)[\w/°]{0,7})")
_SPACES = re.compile(r"(?<=\d)[ \u00a0\u202f'\u2019](?=\d{3})")
_UNIT = re.compile(r"^[$€£¥]\s?|(?<=-)[$€£¥]|\s?[%$€£¥]$")
_SPELLINGS = {
    ".": re.compile(r"[-+]?(?:(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"),
    ",": re.compile(r"[-+]?(?:(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d*)?|,\d+)(?:[eE][-+]?\d+)?"),
}
_SIMPLE = {mark: rf"[-+]?[0-9]+(?:[{mark}][0-9]+)?(?:[eE][-+]?[0-9]+)?" for mark in _SPELLINGS}
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{{2,4}}|\d\d?[- ]{_MONTH}[- ]\d{{2,4}}"
    rf"|{_MONTH} \d\d?,? \d{{4}})(?:[T ]\d.*)?|\d\d?:\d\d:\d\d",
    re.I,
)
_FEW_NUMBERS = 10
"""So many numbers can be labels that happen to be digits. More make a column numeric."""


def _bare(cell: str) -> str:
    cell = cell.translate(_PLAIN)
    if negative := _ACCOUNTING.fullmatch(cell):
        cell = f"-{negative[1] or negative[2]}"
    return _UNIT.sub("", _SPACES.sub("", cell))


def _number(cell: str, mark: str) -> float | None:
    bare = _bare(cell)
    if not _SPELLINGS[mark].fullmatch(bare):
        return None
    return float(bare.replace("," if mark == "." else ".", "").replace(",", "."))


def is_number(cell: str) -> bool:
    return any(_number(cell, mark) is not None for mark in _SPELLINGS)


def is_blank(cell: str) -> bool:
    """Where numbers are expected."""
    return cell.casefold() in _BLANK_AMONG_NUMBERS or cell in _ALWAYS_BLANK


def shared_unit(cells: Sequence[str]) -> str:
    """The unit that nearly all of many different cells end in, as in "70 kg"."""
    units = Counter(found[1].strip() for cell in cells if (found := _WITH_UNIT.fullmatch(cell)))
    unit, count = max(units.items(), key=lambda item: item[1], default=("", 0))
    numbers = sum(cell.endswith(unit) and is_number(cell.removesuffix(unit).strip()) for cell in cells) if count else 0
    return unit if numbers > max(_FEW_NUMBERS, 0.8 * len(cells)) else ""


def is_dates(cells: Iterable[str]) -> bool:
    found = [bool(_DATE.fullmatch(cell)) for cell in cells]
    return sum(found) > 0.8 * len(found)


def simple_numbers(text: pd.Series) -> tuple[np.ndarray, pd.Series] | None:
    """The usual column of numbers, read at the speed of Arrow, with enough of its cells to show how it is written."""
    glance = text.iloc[:200].dropna().unique()
    for mark, other in (".,", ",."):
        telling = [cell for cell in glance if re.fullmatch(_SIMPLE[mark], cell) and _number(cell, other) is None]
        if telling or (mark == "." and any(map(str.isdigit, glance))):
            pattern = _SIMPLE[mark] if telling else "[-+]?[0-9]+"
            fits = text.str.fullmatch(pattern).to_numpy(bool, na_value=False)
            if all(map(is_blank, rest := text[~fits].dropna().unique())):
                values = np.full(len(text), np.nan)
                values[fits] = text[fits].str.replace(",", ".").astype("float64[pyarrow]")
                return values, pd.Series(1, [*glance[[not is_blank(cell) for cell in glance]], *rest])
    return None


class CellReader:
    """Conventions belong to a whole file, so each text column is read in the light of the others."""

    def __init__(self, counts: Mapping[str, pd.Series], *, has_fractions: bool, has_blanks: bool) -> None:
        """`counts` holds how often each cell occurs in each text column; the flags describe the other columns."""
        self.notes: defaultdict[str, list[str]] = defaultdict(list)
        """For each column."""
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

    def filled(self, name: str) -> pd.Series:
        seen = self._counts[name]
        return seen[~np.fromiter(map(is_blank, seen.index), bool)]

    def is_numeric(self, name: str) -> bool:
        """True also where a few cells are typed wrongly, so that they raise an error and never become categories."""
        seen = self.filled(name)
        sample = seen.iloc[:: max(1, len(seen) // 2000)]
        fits = list(map(is_number, sample.index))
        return all(fits) or (sum(fits) > _FEW_NUMBERS and sample[fits].sum() > 0.5 * sample.sum())

    def numbers(self, name: str) -> dict[str, float]:
        """The value of each cell that is not blank."""
        cells = list(self.filled(name).index)
        readings = {mark: [_number(cell, mark) for cell in cells] for mark in _SPELLINGS}
        mark = min(readings, key=lambda mark: readings[mark].count(None))
        if wrong := [cell for cell, value in zip(cells, readings[mark], strict=True) if value is None]:
            raise InputError(
                f"The column '{name}' holds numbers, but also {listing((repr(cell) for cell in wrong), 3)}. "
                "If they are quantities, correct the cell, or make it a blank with the option na. "
                "If they are codes, name the column in the option categorical or exclude."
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
            if word in self._blank_words or word in _SPREADSHEET_ERRORS:
                self.notes[name].append(f"'{cell}' in {name} is read as a blank.")
            elif word not in _ALWAYS_BLANK:
                # Case tells short codes apart, such as the genotypes Aa and aa.
                is_word = word in ("no", "ok") or sum(map(str.isalpha, word)) >= 3
                plain = folded(cell)
                is_usual = plain in (plain.lower(), plain.upper(), plain.title(), plain.capitalize())
                key = plain.casefold().removesuffix(".") if is_word and is_usual else plain
                labels[cell] = spelling.setdefault(key, cell)
                if word in _BLANK_WORDS:
                    self.notes[name].append(
                        f"'{cell}' in {name} is kept as a category. If it is a blank, give it to na."
                    )
        if merged := [f"'{cell}' as '{label}'" for cell, label in labels.items() if cell != label]:
            self.notes[name].append(
                f"In {name}, labels that differ only in how they are typed are one: {listing(merged, 4)}."
            )
        return labels
