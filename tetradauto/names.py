"""Users' column names: finding them, and writing them where some characters mean something."""

import re
import unicodedata
from collections import Counter
from collections.abc import Container, Sequence

from tetradauto.errors import InputError, listing, suggestion

MAX_COLUMNS = 5000
"""A run holds several matrices over all pairs, and each then takes 200 MB."""
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_UNREADABLE_IN_TETRAD = re.compile(r"[^\w.\-/&+:]|:(?![1-9]\d*$)|:(?=.*:)|^[-+]")


def check_names(names: Sequence[str], source: str) -> None:
    if len(names) > MAX_COLUMNS:
        raise InputError(f"{source} has {len(names):,} columns, and the limit is {MAX_COLUMNS:,}. Select fewer.")
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"{source} has more than one column named {listing(repeated)}. Give each its own name.")


def folded(text: str) -> str:
    """Without the differences that cannot be seen: how accents are stored, kinds of space, and the width of letters."""
    return "".join(filter(str.isprintable, " ".join(unicodedata.normalize("NFKC", text).split())))


def words_of(name: str) -> list[str]:
    """In lower case: patient and id, for patient_id or PatientID."""
    return [word.casefold() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]


def find(name: str, columns: Sequence[str], where: str) -> int:
    """The column that a name means. Letter case may differ, and a dot may stand for a space, as in Tetrad."""
    if name in columns:
        return columns.index(name)
    for loosen in (
        folded,
        lambda text: folded(text).casefold(),
        lambda text: folded(text).casefold().replace(" ", "."),
    ):
        fits = [column for column in columns if loosen(column) == loosen(name)]
        if len(fits) > 1:
            raise InputError(f"{where}: '{name}' fits the columns {listing(fits)}. Spell it exactly as one of them.")
        if fits:
            return columns.index(fits[0])
    raise InputError(f"{where}: there is no column '{name}'. {suggestion(name, columns)}")


def escape(text: str) -> str:
    """Keeps a spreadsheet from running the text as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unescape(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def unused(name: str, taken: Container[str], ending: str = "_") -> str:
    while name in taken:
        name += ending
    return name


def tetrad_aliases(names: Sequence[str]) -> dict[str, str]:
    """A distinct readable name for each name that Tetrad would misread."""
    aliases: dict[str, str] = {}
    taken = set(names)
    for name in filter(_UNREADABLE_IN_TETRAD.search, names):
        alias = unused(_UNREADABLE_IN_TETRAD.sub("_", name), taken)
        taken.add(alias)
        aliases[name] = alias
    return aliases
