"""Data as the learners see it: numbers without names."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

ColumnType = Literal["continuous", "ordinal", "categorical"]
DataKind = Literal["continuous", "discrete", "mixed"]


@dataclass(frozen=True, eq=False)
class Sample:
    values: np.ndarray
    """One row for each variable and one column for each case. Labels are numbered, and a blank is NaN."""
    types: tuple[ColumnType, ...]
    block: int = 1
    """How many neighbouring rows stay together when rows are resampled."""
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

    def codes(self, column: int) -> np.ndarray:
        """A complete variable's categories, numbered from 0 without gaps."""
        return np.searchsorted(np.unique(self.values[column]), self.values[column])

    def coded(self) -> np.ndarray:
        if self.continuous.all():
            return self.values
        return np.array([row if self.continuous[j] else self.codes(j) for j, row in enumerate(self.values)], float)

    def with_values(self, values: np.ndarray) -> "Sample":
        return replace(self, values=np.ascontiguousarray(values))

    def take(self, cases: np.ndarray | slice) -> "Sample":
        return self.with_values(self.values[:, cases])

    def select(self, columns: Sequence[int]) -> "Sample":
        return replace(self, values=self.values[list(columns)], types=tuple(self.types[j] for j in columns))

    def standardised(self) -> "Sample":
        values = self.values.copy()
        for j in np.flatnonzero(self.continuous):
            values[j] = (values[j] - np.nanmean(values[j])) / (np.nanstd(values[j]) or 1)
        return self.with_values(values)
