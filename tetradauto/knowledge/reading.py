"""Knowledge files: Tetrad's format, and CSV files of from,to,probability."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from tetradauto.data.readers.binary_files import WORKBOOKS, workbook_text
from tetradauto.data.readers.delimited import read_records
from tetradauto.errors import InputError, listing
from tetradauto.files import FilePath, ending, read_text
from tetradauto.knowledge.model import Claim, Knowledge, Precedence, Root, Tier, probability
from tetradauto.names import unescape

KnowledgeSource = Knowledge | FilePath | Iterable[Knowledge | FilePath] | None

_TETRADS = ("addtemporal", "forbiddirect", "requiredirect", "forbiddengroup", "requiredgroup")
_ROOTS = ("exogenous", "randomised", "randomized")
_SECTIONS = (*_TETRADS, *_ROOTS, "before")
_WORD = re.compile(r'"([^"]+)"|(\S+)')
_TIER = re.compile(r"([0-9]{1,9})(\*?)(-?)")


def as_knowledge(source: KnowledgeSource) -> Knowledge:
    if isinstance(source, Knowledge):
        return source
    if isinstance(source, str | os.PathLike):
        return read_knowledge(source)
    if hasattr(source, "getNumTiers"):  # py-tetrad's Java object prints itself as a knowledge file.
        return parse_tetrad(str(source), "The Java knowledge")
    if source is None or isinstance(source, list | tuple):
        return sum(map(as_knowledge, source or ()), Knowledge())
    raise InputError(f"knowledge is a {type(source).__name__}. Give a file's path, a Knowledge, or a list of them.")


def read_knowledge(path: FilePath) -> Knowledge:
    """Read knowledge from a file.

    Parameters
    ----------
    path : path
        A Tetrad knowledge file, or a CSV file or workbook with the columns from, to and probability. In place
        of a probability may stand the word before, exogenous or randomised.

    Returns
    -------
    Knowledge
        Its names are checked once it meets a table.

    Examples
    --------
    >>> import pathlib, tetradauto
    >>> _ = pathlib.Path("known.csv").write_text("from,to,probability\\nrain,wet,0.9\\n")
    >>> tetradauto.read_knowledge("known.csv").claims[0].probability
    0.9
    """
    text = workbook_text(Path(path))[0] if ending(path) in WORKBOOKS else read_text(path)
    if not text.strip():
        raise InputError(f"{path} is empty. Save the knowledge in it again, or leave it out.")
    if re.search(rf"^\s*(/knowledge|{'|'.join(_SECTIONS)})\s*$", text, re.I | re.M):
        return parse_tetrad(text, str(path))
    return _parse_rows(text, str(path))


def _parse_rows(text: str, source: str) -> Knowledge:
    claims, roots, precedences = [], [], []
    for where, row in read_records(text, source, required=("from", "to", "probability"), may_be_blank=("to",)):
        a, b, word = unescape(row["from"]), unescape(row["to"]), row["probability"].lower()
        if word in _ROOTS:
            if b not in ("", "*"):
                raise InputError(f"{where}: {word} is said of one variable. Leave the column 'to' empty.")
            roots.append(Root((a,), word != "exogenous", where))
        elif not b:
            raise InputError(f"{where}: give one value for each of from, to, probability.")
        elif word == "before":
            precedences.append(Precedence(a, b, where))
        else:
            claims.append(Claim((a,), (b,), probability(row["probability"].replace(",", "."), where), where))
    return Knowledge.of((), claims, roots, precedences)


def parse_tetrad(text: str, source: str) -> Knowledge:
    tiers: list[Tier] = []
    claims: list[Claim] = []
    roots: list[Root] = []
    precedences: list[Precedence] = []
    section, lines = "", [line.strip() for line in text.splitlines()]
    group: tuple[tuple[str, ...], str] | None = None
    for number, line in enumerate(lines, 1):
        where = f"{source}, line {number}"
        words = tuple(quoted or bare for quoted, bare in _WORD.findall(line))
        chance = float(section.startswith("require"))
        if not words or line.startswith(("//", "#")) or line.lower() == "/knowledge":
            continue
        # To Tetrad, a group's line that says "before" names a column.
        in_groups = section.endswith("group") and (group or lines[number - 2])
        if line.lower() in (_TETRADS if in_groups else _SECTIONS):
            if group:
                break
            section = line.lower()
        elif not section:
            raise InputError(f"{where}: '{line}' comes before any section. Start with one of: {listing(_SECTIONS)}.")
        elif section == "addtemporal":
            if not (mark := _TIER.fullmatch(words[0])):
                raise InputError(f"{where}: '{line}' is neither a tier, such as '1 age sex', nor a section's name.")
            tiers.append(Tier(int(mark[1]), words[1:], where, closed=bool(mark[2]), next_only=bool(mark[3])))
        elif section in _ROOTS:
            roots.append(Root(words, section != "exogenous", where))
        elif section == "before":
            if len(words) != 2:
                raise InputError(
                    f"{where}: '{line}' must be an earlier and a later variable. Put a name with spaces in quotes."
                )
            precedences.append(Precedence(words[0], words[1], where))
        elif section.endswith("direct"):
            if len(words) != 2:
                raise InputError(f"{where}: '{line}' must be a cause and an effect. Put a name with spaces in quotes.")
            claims.append(Claim(words[:1], words[1:], chance, where))
        elif group:
            claims.append(Claim(group[0], words, chance, group[1]))
            group = None
        else:
            group = words, where
    if group:
        raise InputError(f"{group[1]}: this group of causes needs a line of effects after it.")
    return Knowledge.of([tuple(tiers)], claims, roots, precedences)
