"""Data as the learners see it: numbers without names."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

ColumnType = Literal["continuous", "ordinal", "categorical"]
DataKind = Literal["continuous", "discrete", "mixed"]


_BY_ROW = ("weights", "groups", "conditions", "imputations")


@dataclass(frozen=True, eq=False)
class Sample:
    """The cells, and what is known about the rows. What is known of a row follows it wherever it is taken."""

    values: np.ndarray
    """[variable, row]. Labels are numbered, and a blank is NaN."""
    types: tuple[ColumnType, ...]
    weights: np.ndarray | None = None
    """How many cases each row stands for. None is one each."""
    groups: np.ndarray | None = None
    """The number of each row's group, such as a subject, whose rows depend on each other."""
    conditions: np.ndarray | None = None
    """The number of the setting that each row was taken in, such as one of several data sets."""
    imputations: np.ndarray | None = None
    """Where the table stacks several completions of itself, the number of each row's."""
    observed: np.ndarray | None = None
    """Where blanks were drawn, the share of each variable that was not."""
    lags: int = 0
    """How many steps back in time each row also holds. The rows are then in time order."""
    moments_only: bool = False
    """Whether the rows only stand in for a covariance matrix."""

    @property
    def rows(self) -> int:
        return self.values.shape[1]

    @property
    def columns(self) -> int:
        return len(self.types)

    @cached_property
    def continuous(self) -> np.ndarray:
        return np.array([kind == "continuous" for kind in self.types], bool)

    @cached_property
    def levels(self) -> np.ndarray:
        """The number of categories that occur in each variable, or 0 for a continuous one."""
        counts = (0 if self.continuous[j] else len(np.unique(row[row == row])) for j, row in enumerate(self.values))
        return np.fromiter(counts, np.int32)

    @property
    def kind(self) -> DataKind:
        return "continuous" if self.continuous.all() else "mixed" if self.continuous.any() else "discrete"

    @cached_property
    def numeric(self) -> bool:
        """Whether every variable can be taken as a number, as ratings and two-level categories can."""
        return all(kind != "categorical" or count <= 2 for kind, count in zip(self.types, self.levels, strict=True))

    @property
    def information(self) -> float:
        """The share of rows in which a typical pair of variables was seen."""
        return 1.0 if self.observed is None else float(self.observed.mean() ** 2)

    @property
    def effective_rows(self) -> float:
        """How many complete cases the table is worth."""
        return self.information * (self.rows if self.weights is None else float(self.weights.sum()))

    @property
    def block_length(self) -> int:
        """How many neighbouring rows are resampled together. The cube root is Hall, Horowitz and Jing's rate (1995)."""
        return min(self.rows, max(2 * (self.lags + 1), round(self.rows ** (1 / 3)))) if self.lags else 1

    def codes(self, column: int) -> np.ndarray:
        """A complete variable's categories, numbered from 0 without gaps."""
        return np.searchsorted(np.unique(self.values[column]), self.values[column])

    def coded(self) -> np.ndarray:
        if self.continuous.all():
            return self.values
        return np.array([row if self.continuous[j] else self.codes(j) for j, row in enumerate(self.values)], float)

    def with_values(self, values: np.ndarray) -> Sample:
        return replace(self, values=np.ascontiguousarray(values))

    def take(self, rows: np.ndarray | slice) -> Sample:
        known = {name: each[rows] for name in _BY_ROW if (each := getattr(self, name)) is not None}
        return replace(self, values=np.ascontiguousarray(self.values[:, rows]), **known)

    def select(self, columns: Sequence[int]) -> Sample:
        return replace(
            self,
            values=self.values[list(columns)],
            types=tuple(self.types[j] for j in columns),
            observed=None if self.observed is None else self.observed[list(columns)],
        )

    def stacked(self, copies: int) -> Sample:
        """The rows several times over, to hold as many imputations. Each copy has its share of a row's weight."""
        stack = self.take(np.tile(np.arange(self.rows), copies))
        weights = np.ones(stack.rows) if stack.weights is None else stack.weights
        return replace(stack, weights=weights / copies, imputations=np.repeat(np.arange(copies), self.rows))

    def one_imputation(self) -> Sample:
        """The inverse of `stacked`: each case once, as its first imputation has it."""
        if self.imputations is None or self.weights is None:
            return self
        first = replace(self, weights=self.weights * (self.imputations.max() + 1), imputations=None)
        return first.take(self.imputations == 0)

    def resample(self, rng: np.random.Generator, size: int | None = None, *, with_replacement: bool) -> np.ndarray:
        """Random row numbers, for `take`. By default there are as many as the table has.

        Rows that depend on each other stay together: a time series moves in blocks, and otherwise a group moves
        whole. Each condition keeps its share of the rows.

        Examples
        --------
        >>> sites = np.repeat([0, 1], [10, 30])
        >>> sample = Sample(np.zeros((1, 40)), ("continuous",), conditions=sites)
        >>> rows = sample.resample(np.random.default_rng(0), 20, with_replacement=True)
        >>> np.bincount(sample.take(rows).conditions).tolist()
        [5, 15]
        """
        size = self.rows if size is None else size
        if self.conditions is None:
            return self._draw(rng, size, with_replacement)
        pooled, drawn = replace(self, conditions=None), []
        for condition in np.unique(self.conditions):
            rows = np.flatnonzero(self.conditions == condition)
            share = max(1, round(size * len(rows) / self.rows))
            drawn.append(rows[pooled.take(rows)._draw(rng, share, with_replacement)])
        return np.concatenate(drawn)

    def _draw(self, rng: np.random.Generator, size: int, with_replacement: bool) -> np.ndarray:
        block, groups = self.block_length, None if self.lags else self.groups
        units = np.arange(self.rows) // block if groups is None else np.unique(groups, return_inverse=True)[1]
        if not with_replacement:
            return rng.permutation(units.max() + 1).argsort()[units].argsort(kind="stable")[:size]
        if groups is not None:
            members = np.split(units.argsort(kind="stable"), np.bincount(units).cumsum()[:-1])
            chosen = rng.integers(len(members), size=math.ceil(len(members) * size / self.rows))
            return np.concatenate([members[group] for group in chosen])
        starts = rng.integers(self.rows - block + 1, size=math.ceil(size / block))
        return (starts[:, None] + np.arange(block)).ravel()[:size]

    def standardised(self) -> Sample:
        values = self.values.copy()
        for j in np.flatnonzero(self.continuous):
            values[j] = (values[j] - np.nanmean(values[j])) / (np.nanstd(values[j]) or 1)
        return self.with_values(values)
