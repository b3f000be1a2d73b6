"""Indicator columns that together are one category, as `get_dummies` and `model.matrix` write it."""

import itertools
import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

import numpy as np

from tetradauto.data.columns import Column
from tetradauto.errors import InputError, listing
from tetradauto.names import unused

_ON = {"1", "true", "yes", "y", "t", "checked"}
_OFF = {"0", "false", "no", "n", "f", "unchecked", "(blank)"}
_SAYS_NOTHING = re.compile(r"(?i)is|ha[sd]|was|did|any|ever|not?|flag|ind|dummy|var|col|x|v")
_STEM_END = re.compile(r"[_.:=\s\[-]+|(?<=[a-z])(?=[A-Z0-9])")

_MOST_CELLS = 5_000_000
"""Of the rows on which sets are sought, which keeps that near a second. A set is then checked on every row."""
_BEYOND_CHANCE = math.log(1000)
"""The log odds against independent columns being exclusive. One in a thousand is safe beside a shared stem."""
_OVERWHELMING = 10
"""For columns without a stem: the rows that chance would give any two of three in common. None has odds of e^-10."""
_MOST_SEEDS = 200
"""The commonest columns, from which sets without a stem are grown. A set of any weight has one among them."""


def indicator_sets(columns: Sequence[Column], values: np.ndarray, declared: Collection[str]) -> list[list[int]]:
    """Each in the order of its names. The order of the columns plays no part."""
    binary = sorted((j for j, c in enumerate(columns) if _may_indicate(c)), key=lambda j: columns[j].name)
    if len(binary) < 2:
        return []
    step = 1 + len(binary) * values.shape[1] // _MOST_CELLS
    rows = np.random.default_rng(0).permutation(values.shape[1])[::step]
    on = np.array([_is_on(columns[j], values[j])[rows] for j in binary], np.float32)
    together = on @ on.T
    counts, apart, free = np.diag(together).astype(int), together == 0, np.ones(len(binary), bool)
    np.fill_diagonal(apart, False)
    found = []

    def consider(members: list[int], named: bool) -> None:
        chosen = [binary[i] for i in sorted(members)]
        seen = int((~np.isnan(values[np.ix_(np.array(chosen, int), rows)]).all(axis=0)).sum())
        if not named and counts[members].sum() < seen:
            members = _beyond_doubt(members, counts, seen)
            chosen = [binary[i] for i in sorted(members)]
        enough = _BEYOND_CHANCE if named else _BEYOND_CHANCE + len(members) * math.log(len(binary))
        whole = counts[members].sum() == seen
        if len(members) < (2 if named and not whole else 3):
            return
        if not (named and whole) and _surprise(counts[members], seen) < enough:
            return
        if np.sum([_is_on(columns[j], values[j]) for j in chosen], axis=0).max() == 1:
            free[members] = False
            if not any(columns[j].name in declared for j in chosen):
                found.append(chosen)

    for members in _sharing_a_stem([columns[j].name for j in binary]):
        if free[members].all() and apart[np.ix_(members, members)].sum() == len(members) * (len(members) - 1):
            consider(members, named=True)
    by_count = np.argsort(-counts, kind="stable")
    for seed in by_count[:_MOST_SEEDS].tolist():
        members, open_ = [seed], apart[seed] & free & free[seed]
        while open_.any():
            members.append(int(by_count[open_[by_count].argmax()]))
            open_ &= apart[members[-1]]
        if len(members) >= 3:
            consider(members, named=False)
    return found


def _may_indicate(column: Column) -> bool:
    usable = column.set_aside in ("", "is constant but for one row")
    return usable and column.type == "categorical" and len(column.labels) == 2


def _is_on(column: Column, row: np.ndarray) -> np.ndarray:
    """Where the words do not tell, as with 1 and 2, the rarer value is the mark."""
    labels = [label.casefold() for label in column.labels]
    if len(labels) < 2:
        return (row == row) & bool(_ON.intersection(labels))
    low, high = row == np.nanmin(row), row == np.nanmax(row)
    if labels[0] in _OFF or labels[1] in _OFF:
        return high if labels[0] in _OFF else low
    return low if low.sum() < high.sum() else high


def _sharing_a_stem(names: Sequence[str]) -> Iterator[list[int]]:
    """The largest first, since a level's own name may have a separator in it."""
    by_stem = defaultdict(list)
    for j, name in enumerate(names):
        for stem in {name[: end.start()] for end in _STEM_END.finditer(name)}:
            if stem and not _SAYS_NOTHING.fullmatch(stem):
                by_stem[stem].append(j)
    return (by_stem[stem] for stem in sorted(by_stem, key=lambda s: (-len(by_stem[s]), s)) if len(by_stem[stem]) > 1)


def _surprise(counts: np.ndarray, rows: int) -> float:
    """-log P(no row has two marks), if each column's marks fell on rows at random."""
    total, left = 0.0, rows
    for count in counts.tolist():
        total += math.lgamma(rows + 1) - math.lgamma(rows - count + 1)
        total -= math.lgamma(left + 1) - math.lgamma(left - count + 1)
        left -= count
    return total


def _beyond_doubt(members: list[int], counts: np.ndarray, rows: int) -> list[int]:
    """Without the rare columns that could miss the others by chance. Nothing, unless three are common."""
    members = sorted(members, key=lambda i: -counts[i])
    if counts[members[1]] * counts[members[2]] < _OVERWHELMING * rows:
        return []
    taken = counts[members[:3]].sum()
    enough = _BEYOND_CHANCE + math.log(len(counts))
    return members[:3] + [i for i in members[3:] if _surprise(np.array([taken, counts[i]]), rows) > enough]


def _stem_and_levels(names: Sequence[str]) -> tuple[str, list[str]]:
    shared = itertools.takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))
    common = "".join(letters[0] for letters in shared)
    ends = [end for end in _STEM_END.finditer(names[0]) if end.start() and end.end() <= len(common)]
    start, end = ends[-1].span() if ends else (len(common), len(common)) if len(common) > 3 else (0, 0)
    levels = [name[end:].removesuffix("]") for name in names]
    if _SAYS_NOTHING.fullmatch(common[:start]) or not all(levels) or len(set(levels)) < len(levels):
        return "", list(names)
    return common[:start], levels


def name_for(members: Sequence[int], columns: Sequence[Column], values: np.ndarray, taken: Collection[str]) -> str:
    """That of a column which already holds the category, or else a new one."""
    names = [columns[j].name for j in members]
    new, codes = merged("", members, columns, values)
    for column, row in zip(columns, values, strict=True):
        if not column.set_aside and len(column.labels) == len(new.labels) > 2:
            known = ~np.isnan(codes + row)
            if known.mean() > 0.5 and len(np.unique(codes[known] + 1j * row[known])) == len(new.labels):
                return column.name
    return unused(_stem_and_levels(names)[0] or "_or_".join(names[:3]) + "_etc" * (len(names) > 3), taken)


def merged(
    name: str, members: Sequence[int], columns: Sequence[Column], values: np.ndarray
) -> tuple[Column, np.ndarray]:
    """The rows with no mark have the level that was dropped. It comes first, as the reference that it was."""
    names = [columns[j].name for j in members]
    codes, marks = np.zeros(values.shape[1]), np.zeros(values.shape[1], int)
    for j in members:
        codes[np.isnan(values[j])] = np.nan
    for code, j in enumerate(members, 1):
        codes[on := _is_on(columns[j], values[j])] = code
        marks += on
    if marks.max() > 1 or any(not 0 < len(columns[j].labels) <= 2 for j in members):
        raise InputError(f"The run took {listing(names)} for the levels of {name}, which in this table they are not.")
    levels = _stem_and_levels(names)[1]
    labels, present = [unused("other", levels), *levels], np.unique(codes[codes == codes])
    codes = np.where(codes == codes, np.searchsorted(present, codes), np.nan)
    return Column(name, "categorical", tuple(labels[int(code)] for code in present), int(np.isnan(codes).sum())), codes
