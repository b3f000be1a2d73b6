"""Telling rows that are copies, as a join or a second export leaves them, from rows that tie by nature.

To drop ordinary ties would erase real links, so each test here is a reason to leave the rows alone. Ordinary ties come
with neighbours, which are distinct rows that differ in one column, and a model of the distinct rows predicts them.
"""

import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

_LEAST_SHARE, _LEAST_PATTERNS = 0.01, 5
"""Of the rows, and of different rows that have a copy. Fewer made no edge on simulated tables, and prove nothing."""
_LEAST_DISTINCT = 20
"""Fewer distinct rows are the cells of a small table of counts."""
_HEAP = 10
"""A row with this many times the usual number of copies is a state that many cases share, such as all zeros."""
_EXCESS = 3
"""Ties over those that the model predicts. It leaves room for the links that a tree misses."""
_CROWDED = 0.1
"""If the model ties this share of the distinct rows, they fill so much of their space that ties say nothing."""
_NEIGHBOURS = 1.3
"""Neighbours over those that the model predicts. More show that it misses links, and so ties too."""
_FEW_NEIGHBOURS = 0.05
"""Neighbours for each tie. With so few the ties are copies, even if they fall on common values, as a join's may."""
_LEAST_AMONG_NEIGHBOURS = 20
"""Ties, where there are more neighbours than that. Simulated networks gave up to 16 that passed every other test."""
_LEAST_COLUMNS = 5
"""With fewer, the model is not trusted to excuse neighbours: on real tables it let ordinary ties pass for copies."""
_FEW_LEVELS = 20
"""Columns with no more values than this can all be categories, in which heavy ties are ordinary."""
_MODEL_ROWS, _MODEL_COLUMNS, _TREE_ROWS = 20_000, 40, 2000
"""The most that the model takes, and the rows that choose its tree, for about a second. Fewer columns only add ties."""


def rows_to_keep(columns: Sequence[np.ndarray]) -> np.ndarray | None:
    """A mask without the copies, or None if there are none. The order of the columns decides only close calls."""
    patterns = pd.factorize(_keys(columns))[0]
    counts = np.bincount(patterns)
    if (counts > 1).sum() < _LEAST_PATTERNS or len(counts) < _LEAST_DISTINCT:
        return None
    # A common factor means that the whole table was repeated, ties and all. Equal counts may be a balanced design's.
    if (times := np.gcd.reduce(counts)) > 1 and np.ptp(counts):
        return pd.Series(patterns).groupby(patterns).cumcount().to_numpy() % times == 0
    heaps = counts > _HEAP * np.median(counts[counts > 1])
    first = np.unique(patterns, return_index=True)[1]
    keep = heaps[patterns]
    keep[first] = True
    if 1 - keep.mean() < _LEAST_SHARE:
        return None
    return keep if _are_copies([column[first] for column in columns], np.where(heaps, 1, counts)) else None


def _are_copies(distinct: Sequence[np.ndarray], counts: np.ndarray) -> bool:
    """Given the distinct rows, and how often each occurs."""
    rng, rows, tied = np.random.default_rng(0), len(counts), int((counts > 1).sum())
    some = rng.permutation(rows)[:_MODEL_ROWS]
    codes = sorted((pd.factorize(column[some], use_na_sentinel=False)[0] for column in distinct), key=np.max)
    levels = [int(column.max()) + 1 for column in codes]
    if levels[-1] <= _FEW_LEVELS and math.prod(levels[:-1]) < rows / _CROWDED and tied < rows:
        return False  # The last column may follow from the others, and then no row has a neighbour.
    if _some_columns_fix_the_rest(codes, tied, rows, rng):
        return False
    drawn = _drawn(codes[-_MODEL_COLUMNS:], rng)
    by_chance = _collisions(_keys(drawn)) * (rows / len(some)) ** 2
    if by_chance > _CROWDED * rows or tied < _EXCESS * by_chance + 3 * math.sqrt(by_chance):
        return False
    allowed = _FEW_NEIGHBOURS * tied
    extra = counts[counts > 1] - 1  # Ordinary ties have a longer tail than a Poisson count.
    if tied >= _LEAST_AMONG_NEIGHBOURS and extra.var() <= extra.mean() and not _common_values_tie(codes, counts[some]):
        allowed = tied / 2
        if len(some) == rows and (_LEAST_COLUMNS <= len(codes) <= _MODEL_COLUMNS or tied == rows):
            predicted = sum(_neighbours(drawn))
            allowed = max(allowed, _NEIGHBOURS * predicted + 3 * math.sqrt(predicted))
    return all(count <= allowed for count in itertools.accumulate(_neighbours(distinct)))


def _common_values_tie(codes: Sequence[np.ndarray], counts: np.ndarray) -> bool:
    """Chance ties the rows whose values are common, and copying takes any. It is a rank correlation, past 3 errors."""
    commonness = np.sum([np.log(np.bincount(column))[column] for column in codes], axis=0)
    a, b = (pd.Series(each).rank().to_numpy() - (len(counts) + 1) / 2 for each in (commonness.round(6), counts))
    return bool(a @ b * math.sqrt(len(counts)) > 3 * math.sqrt((a @ a) * (b @ b)))


def _hashed(column: np.ndarray, place: int) -> np.ndarray:
    """SplitMix64's mixing of each cell's bits. All blanks are alike, as are 0 and -0."""
    bits = np.where(column == column, column + 0.0, np.inf).view(np.uint64) + np.uint64(
        (place + 1) * 0x9E3779B97F4A7C15 % 2**64
    )
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits ^= bits >> np.uint64(shift)
        bits *= np.uint64(factor)
    return bits ^ (bits >> np.uint64(31))


def _keys(columns: Sequence[np.ndarray]) -> np.ndarray:
    """A sum over the columns, so that one can be taken out again."""
    keys = np.zeros(len(columns[0]), np.uint64)
    for place, column in enumerate(columns):
        keys += _hashed(column, place)
    return keys


def _collisions(keys: np.ndarray) -> int:
    keys = np.sort(keys)
    return int((keys[1:] == keys[:-1]).sum())


def _neighbours(columns: Sequence[np.ndarray]) -> Iterator[int]:
    """For each column, the rows that it alone tells apart. One whose values seldom recur could not have tied them."""
    keys = _keys(columns)
    ties = _collisions(keys)
    for place, column in enumerate(columns):
        if len(pd.unique(some := column[:_MODEL_ROWS])) < 0.9 * len(some):
            yield _collisions(keys - _hashed(column, place)) - ties


def _some_columns_fix_the_rest(codes: Sequence[np.ndarray], tied: int, distinct: int, rng: np.random.Generator) -> bool:
    """Then rows tie as soon as those do. Among the distinct rows, those columns agree far less often than by chance."""
    real, shuffled = np.zeros((2, len(codes[0])), np.uint64)
    scale = (distinct / len(real)) ** 2
    for place, column in enumerate(codes):
        real += (hashed := _hashed(column, place))
        shuffled += rng.permutation(hashed)
        if (expected := _collisions(shuffled)) < max(_LEAST_PATTERNS, tied / scale / _EXCESS):
            break
        if _collisions(real) < expected / 4 and place < len(codes) - 1:
            return True
    return False


def _drawn(codes: Sequence[np.ndarray], rng: np.random.Generator) -> list[np.ndarray]:
    """As many rows from a tree, in which each column follows the earlier one that predicts it best, if any does.

    A value that occurs once stands for all that were not seen, and so is new each time that it is drawn.
    """
    rows, drawn = len(codes[0]), list[np.ndarray]()
    for j, column in enumerate(codes):
        gains = [_gain(parent[:_TREE_ROWS], column[:_TREE_ROWS]) for parent in codes[:j]]
        donors = rng.integers(rows, size=rows)
        if max(gains, default=0) > 0:
            parent, given = codes[best := int(np.argmax(gains))], drawn[best]
            sizes = np.bincount(parent)
            places = (sizes.cumsum() - sizes)[given] + rng.integers(sizes[given])
            donors = np.where(rng.random(rows) * sizes[given] > 1, parent.argsort(kind="stable")[places], donors)
        drawn.append(column[donors])
    return [
        np.where(np.bincount(column)[new] > 1, new, -1 - np.arange(rows))
        for column, new in zip(codes, drawn, strict=True)
    ]


def _gain(parent: np.ndarray, child: np.ndarray) -> float:
    """The sum of log P(child | parent) / P(child), with each row predicted from the others."""
    pairs = pd.factorize(parent * (child.max() + 1) + child)[0]
    both, given, alone = (np.bincount(each)[each] for each in (pairs, parent, child))
    share = (alone[alone > 1] - 1) / len(child)
    return float(np.log((both[alone > 1] - 1 + share) / given[alone > 1] / share).sum())
