"""How strong each edge is, and which way it goes.

A strength is the partial correlation of child and parent, given the child's other parents. Each variable is a block of
columns, and the figure is the blocks' largest canonical correlation, less what chance gives to blocks so wide. Curves,
products of parents and the child's spread count only where the data clearly show them, so that for linear numbers it
is exactly the ordinary figure.
"""

import functools
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import chdtri
from threadpoolctl import ThreadpoolController

from tetradauto.data.sample import Sample
from tetradauto.deadlines import is_past
from tetradauto.evidence.blocks import blocks_of

_LEAST_ROWS, _MOST_ROWS, _MOST_CELLS = 2000, 20_000, 2_000_000
"""Rows that are used, and the cells that set their number. A correlation's standard error is then 0.022 to 0.007."""
_ROWS_FOR_CURVES = 50
"""Ten for each column of a spline."""
_ROWS_PER_COLUMN, _WIDEST_PRODUCT = 5, 100
"""What a further term must leave, and the most columns of a product, which two categories of 11 levels have."""
_PARENTS_FOR_PRODUCTS = {2: 10, 3: 4}
"""The most parents among which products of two and of three are tried. That is 45 products at most."""
_CLEAR = 1e-4
"""The p-value from which a further term counts. A hundred linear edges then all keep their exact figure, as a rule."""
_CLEAR_SLOPE = 2.0
"""Standard errors from 0, below which a slope gets no sign. It is the usual 5% level."""
_RIPPLE = 0.2
"""The most that a child with a sign may move the other way, as a share. A spline fitted to a step ripples by less."""
_GRID = np.linspace(0.025, 0.975, 12)
"""The quantiles of a parent at which those moves are measured. A spline's far ends are mostly noise."""
_RARE = 3
"""Rows. Two levels with fewer could coincide by chance, which would be a perfect canonical correlation."""
_TINY = 1e-9
"""The share of a column's variance that is taken for rounding. As a ridge, it lets parents be copies of each other."""


class Link(NamedTuple):
    sign: int | None
    strength: float


class Family(NamedTuple):
    child: int
    parents: tuple[int, ...]
    """Those whose links are wanted."""
    given: tuple[int, ...] = ()
    """What else is held fixed."""


class _Variable(NamedTuple):
    plain: np.ndarray
    """[column, row]: a number, a rating's normal score, or the contrasts of a category."""
    bends: np.ndarray
    """The rest of a number's spline, or of a rating's contrasts."""
    kind: str
    """A column type, where a category of two levels is "ordinal"."""


class _Term(NamedTuple):
    members: tuple[int, ...]
    """Places among the parents."""
    rows: np.ndarray
    """Of the design."""


def links(sample: Sample, families: Iterable[Family], deadline: float = math.inf) -> dict[tuple[int, int], Link]:
    """By (parent, child). It lacks those that the rows cannot measure, and those not reached by the deadline.

    The sample has no blanks. If it pools several data sets, the links are those within them.
    """
    variables = _variables(sample)
    within = (sample.columns,) * (len(variables) > sample.columns)
    found: dict[tuple[int, int], Link] = {}
    with _threads().limit(limits=1):  # On a busy machine, BLAS's threads wait for each other longer than they work.
        for child, parents, given in families:
            if is_past(deadline):
                break
            causes = [variables[j] for j in (*parents, *given, *within)]
            measured = _links_into(variables[child], causes, len(parents), straight=sample.moments_only)
            found |= {(parent, child): link for parent, link in zip(parents, measured, strict=False) if link}
    return found


@functools.cache
def _threads() -> ThreadpoolController:
    """Finding the libraries takes as long as a small table's links do."""
    return ThreadpoolController()


def _variables(sample: Sample) -> list[_Variable]:
    most = int(np.clip(_MOST_CELLS // sample.columns, _LEAST_ROWS, _MOST_ROWS))
    if sample.rows > most and not sample.moments_only:
        sample = sample.take(np.sort(np.random.default_rng(0).choice(sample.rows, most, replace=False)))
    if sample.conditions is not None:
        sample = Sample(np.vstack([sample.values, sample.conditions]), (*sample.types, "categorical"))
    if not sample.continuous.all():
        sample = replace(
            sample, values=np.array(list(map(_without_rare_levels, sample.values, sample.types, strict=True)))
        )
    curved, variables = sample.rows >= _ROWS_FOR_CURVES and not sample.moments_only, []
    for j, kind in enumerate(sample.types):
        kind = "ordinal" if sample.levels[j] == 2 else kind  # Its one column then rises with the level.
        (block,) = blocks_of(Sample(sample.values[j : j + 1], (kind,)), curved)
        columns = block.encode(sample.values[j])
        variables.append(_Variable(columns[: block.plain_width], columns[block.plain_width :], kind))
    return variables


def _without_rare_levels(values: np.ndarray, kind: str) -> np.ndarray:
    """A rare rating joins the next level, and a rare category the commonest."""
    if kind == "continuous":
        return values
    levels, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    if len(common := levels[counts >= _RARE]) < 3:
        return values
    into = common[np.searchsorted(common, levels).clip(max=len(common) - 1)]
    return np.where(counts >= _RARE, levels, into if kind == "ordinal" else levels[counts.argmax()])[codes]


def _links_into(child: _Variable, parents: list[_Variable], wanted: int, *, straight: bool) -> Iterator[Link | None]:
    rows = child.plain.shape[1]
    if sum(len(each.plain) for each in parents) + len(child.plain) + 2 > rows or not child.plain.any():
        return
    design = _Design(parents, straight)
    mean = _Regression(design, child.plain)
    shape = None if straight else _beyond_the_mean(child, mean)
    for place, parent in enumerate(parents[:wanted]):
        if not parent.plain.any():
            yield None
            continue
        share, statistic, _ = mean.partial(place)
        other, other_statistic, freedom = shape.partial(place) if shape else (0, 0, 1)
        other = other if other_statistic > _bar(freedom) else 0
        # A sign speaks for the whole strength, so the mean must carry at least half of it.
        signed = "categorical" not in (child.kind, parent.kind) and statistic > _CLEAR_SLOPE**2 and 2 * share > other
        yield Link(mean.sign(place) if signed else None, math.sqrt(max(share, other)))


def _beyond_the_mean(child: _Variable, mean: _Regression) -> _Regression | None:
    """Of all of a rating's levels, or of the size of a number's residual."""
    if child.kind != "continuous":
        has_room = 0 < len(child.bends) < child.plain.shape[1] / _ROWS_PER_COLUMN
        return _Regression(mean.design, np.vstack([child.plain, child.bends])) if has_room else None
    size = np.abs(child.plain - mean.slopes.T @ mean.design.columns)
    spread = size.std()
    return _Regression(mean.design, (size - size.mean()) / spread) if spread**2 > _TINY else None


@functools.cache
def _bar(freedom: int) -> float:
    return float(chdtri(freedom, _CLEAR))


class _Design:
    """The parents' plain terms, and then those that may be added: bends and products."""

    def __init__(self, parents: Sequence[_Variable], straight: bool) -> None:
        self.parents, self.count = parents, parents[0].plain.shape[1]
        blocks: list[tuple[tuple[int, ...], np.ndarray]] = [((j,), each.plain) for j, each in enumerate(parents)]
        blocks += [((j,), each.bends) for j, each in enumerate(parents) if len(each.bends)]
        for size, most in _PARENTS_FOR_PRODUCTS.items():
            for members in () if straight or len(parents) > most else itertools.combinations(range(len(parents)), size):
                width = math.prod(len(parents[j].plain) for j in members)
                if width <= min(_WIDEST_PRODUCT, self.count / _ROWS_PER_COLUMN):
                    product = self.product(members)
                    blocks.append((members, product - product.mean(axis=1, keepdims=True)))
        ends = itertools.accumulate(len(block) for _, block in blocks)
        self.terms = [
            _Term(members, np.arange(end - len(block), end)) for (members, block), end in zip(blocks, ends, strict=True)
        ]
        self.columns = np.vstack([block for _, block in blocks])
        self.covariance = self.columns @ self.columns.T / self.count + _TINY * np.eye(len(self.columns))

    def product(self, members: Iterable[int]) -> np.ndarray:
        blocks = (self.parents[j].plain for j in members)
        return functools.reduce(lambda a, b: (a[:, None] * b).reshape(-1, self.count), blocks)


class _Regression:
    """Of a block of columns with covariance I, on the plain terms and the further ones that clearly help."""

    def __init__(self, design: _Design, response: np.ndarray) -> None:
        self.design, self._width = design, len(response)
        cross, plain = design.columns @ response.T / design.count, len(design.parents)
        self._terms = [(term, len(term.rows)) for term in design.terms[:plain]]
        """Each with the number of directions that it added."""
        self._room = design.count - 1 - (used := sum(rank for _, rank in self._terms))
        size = len(cross)
        left = np.empty((size + self._width, size + self._width))
        left[:size, :size], left[size:, size:] = design.covariance, np.eye(self._width)
        left[:size, size:], left[size:, :size] = cross, cross.T
        left -= left[:, :used] @ np.linalg.solve(left[:used, :used], left[:used])
        self._add_terms(left, design.terms[plain:])
        self._rows = np.concatenate([term.rows for term, _ in self._terms])
        self._inverse = np.linalg.inv(design.covariance[self._rows][:, self._rows])
        self.slopes = np.zeros_like(cross)
        self.slopes[self._rows] = self._inverse @ cross[self._rows]
        self._unexplained = np.eye(self._width) - cross.T @ self.slopes

    def _add_terms(self, left: np.ndarray, candidates: list[_Term]) -> None:
        """Best first. `left` is the covariance of the design and the response, given the terms so far."""
        own = slice(-self._width, None)

        def trial(term: _Term) -> tuple[float, np.ndarray]:
            """Its score statistic over the bar, and its new directions' covariance with everything."""
            rows = slice(term.rows[0], term.rows[-1] + 1)
            new = _whitening(left[rows, rows]) @ left[rows]
            if not len(new) or self.design.count - self._room + len(new) > self.design.count / 2:
                return 0, new
            return self._room * np.square(new[:, own] @ white.T).sum() / _bar(len(new) * self._width), new

        for _ in range(2):  # One term can hide another in its noise.
            white = _whitening(left[own, own])
            worths = [trial(term)[0] for term in candidates]
            ranked = sorted((j for j, worth in enumerate(worths) if worth > 1), key=lambda j: -worths[j])
            for j in ranked:
                worth, new = trial(candidates[j])
                if worth > 1:
                    left -= new.T @ new
                    white, self._room = _whitening(left[own, own]), self._room - len(new)
                    self._terms.append((candidates[j], len(new)))
            if not ranked:
                break
            candidates = [term for j, term in enumerate(candidates) if j not in ranked]

    def partial(self, place: int) -> tuple[float, float, int]:
        """For all the terms with this parent: the squared strength, and a chi-squared with its degrees of freedom."""
        mine = np.concatenate([np.full(len(term.rows), place in term.members) for term, _ in self._terms])
        rank = sum(rank for term, rank in self._terms if place in term.members)
        slopes, room = self.slopes[self._rows[mine]], self._room + rank
        explained = slopes.T @ np.linalg.solve(self._inverse[mine][:, mine], slopes)
        white = _whitening(explained + self._unexplained)
        if not len(white) or room <= rank + len(white):
            return 0, 0, 1
        shares = np.linalg.eigvalsh(white @ explained @ white.T).clip(0, 1)
        return _less_chance(shares, rank, room), room * float(shares.sum()), rank * len(white)

    def sign(self, place: int) -> int | None:
        """Moves the parent from low to high in each row, and compares the child's largest rise and largest fall."""
        design, slopes = self.design, self.slopes[:, 0]
        plain, *further = (term for term, _ in self._terms if place in term.members)
        if not further:
            return int(np.sign(slopes[plain.rows[0]]))
        parent = design.parents[place]
        grid = np.unique(parent.plain[0], return_index=True)[1]
        # By rows and not by distinct values, so that a pile at one end has its say.
        grid = parent.plain[0].argsort()[(_GRID * design.count).astype(int)] if len(grid) > len(_GRID) else grid
        slope, bends = np.full(design.count, slopes[plain.rows[0]]), np.zeros(len(grid))
        for term in further:
            if len(term.members) == 1:
                bends = slopes[term.rows] @ parent.bends[:, grid]
            else:
                slope += slopes[term.rows] @ design.product(j for j in term.members if j != place)
        paths = np.outer(parent.plain[0, grid], slope[:: 1 + len(slope) // _LEAST_ROWS]) + bends[:, None]
        rise, fall = ((path - np.minimum.accumulate(path)).max(axis=0).mean() for path in (paths, -paths))
        return 1 if fall < _RIPPLE * rise else -1 if rise < _RIPPLE * fall else None


def _whitening(covariance: np.ndarray) -> np.ndarray:
    """Rows that turn these columns into uncorrelated ones of variance 1. Directions of mere rounding are dropped."""
    floor = 100 * _TINY
    if len(covariance) == 1:  # Most are, and this is far quicker.
        return covariance**-0.5 if covariance[0, 0] > floor else covariance[:0]
    sizes, turns = np.linalg.eigh(covariance)
    return (turns[:, sizes > floor] / np.sqrt(sizes[sizes > floor])).T


def _less_chance(shares: np.ndarray, width: int, room: int) -> float:
    """The largest squared canonical correlation r, from the sample's `shares`, for a parent of this width.

    With a and b the two blocks' columns beyond the first, over the rows, the sample's largest tends to
    (r + a * (1 - r)) * (r + b * (1 - r)) / r. For one column this is the adjusted R squared, and for one on each side
    it changes nothing. Where the largest is no more than chance gives, their adjusted mean stands in.
    """
    a, b = (width - 1) / (room - 1), (len(shares) - 1) / (room - 1)
    lead, gap = (1 - a) * (1 - b), float(shares[-1]) - a - b + 2 * a * b
    if gap > 0 and (square := gap**2 - 4 * lead * a * b) >= 0:
        return min(1, (gap + math.sqrt(square)) / (2 * lead))
    return max(0, (float(shares.sum()) / min(width, len(shares)) - max(a, b)) / (1 - max(a, b)))
