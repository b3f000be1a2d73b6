"""A variable as a block of columns with mean 0 and covariance I."""

import numpy as np
from scipy.special import ndtri

from tetradauto.data.sample import Sample

MAX_BLOCK = 64
"""The most categories that a block tells apart. Rarer ones are pooled, which bounds a regression's scratch space."""
_KNOTS = (0.04, 0.22, 0.42, 0.58, 0.78, 0.96)
"""The quantiles at which a spline bends. They are close to Harrell's for six knots (Regression Modeling Strategies)."""
_MAX_COLUMNS = 8000
"""Of all the blocks of one type. Their Gram matrix then takes half a gigabyte."""
_ROWS_FOR_KNOTS = 10_000
"""Enough to place a quantile to within half a percent."""
_PILE_SHARE, _PILE_ROWS = 0.08, 10
"""The least that one value must hold. So large a spike earns more from a narrow density than most parents would."""
_PILE_AT_A_BOUND, _PILE_INSIDE = 1.5, 3.0
"""How many times as common as its neighbours it must be. A number that is merely rounded has no such step."""


def blocks_of(sample: Sample, curved: bool) -> list[Numbers | Classes]:
    """Very wide tables get narrower blocks, which bounds the Gram matrix."""
    most = int(np.clip(_MAX_COLUMNS // max(1, (~sample.continuous).sum()), 2, MAX_BLOCK))
    curved = curved and sample.continuous.sum() * len(_KNOTS) <= _MAX_COLUMNS
    blocks: list[Numbers | Classes] = []
    for values, kind in zip(sample.values, sample.types, strict=True):
        if kind != "continuous":
            blocks.append(Classes(values, kind == "ordinal", most))
        elif len(piles := piles_of(values, sample.effective_rows)):
            blocks.append(Piled(values, curved, piles))
        else:
            blocks.append(Numbers(values, curved))
    return blocks


def piles_of(values: np.ndarray, cases: float) -> np.ndarray:
    """Up to two values at which a number piles up, as it does at zero, at a bound or where it is censored."""
    distinct, counts = np.unique(values[:: 1 + len(values) // _ROWS_FOR_KNOTS], return_counts=True)
    neighbours = np.maximum(np.append(counts[1:], 0), np.append(0, counts[:-1]))
    step = np.full(len(counts), _PILE_INSIDE)
    step[[0, -1]] = _PILE_AT_A_BOUND
    piled = (counts / counts.sum() >= max(_PILE_SHARE, _PILE_ROWS / cases)) & (counts >= step * neighbours)
    return distinct[piled][(-counts[piled]).argsort(kind="stable")[:2]] if len(distinct) > 3 else np.zeros(0)


def _whitener(covariance: np.ndarray) -> np.ndarray:
    """Gram-Schmidt in order, so the first column stays itself. Columns that add nothing are dropped."""
    rows: list[np.ndarray] = []
    for j, row in enumerate(np.eye(len(covariance))):
        for earlier in rows:
            row -= (earlier @ covariance @ row) * earlier
        if (variance := row @ covariance @ row) > 1e-7 * covariance[j, j] + 1e-14:
            rows.append(row / np.sqrt(variance))
    return np.array(rows or [np.zeros(len(covariance))])


class Numbers:
    """A number, then a natural cubic spline of it."""

    def __init__(self, values: np.ndarray, curved: bool) -> None:
        self._centre, self._spread = values.mean(), values.std() or 1.0
        knots = np.quantile(values[:: 1 + len(values) // _ROWS_FOR_KNOTS], _KNOTS) if curved else np.zeros(0)
        self._knots = (np.unique(knots) - self._centre) / self._spread
        self.width = self.plain_width = 1
        if len(self._knots) > 2:
            raw = self._spline((values - self._centre) / self._spread)
            self._mean, self._whitener = raw.mean(axis=1, keepdims=True), _whitener(np.cov(raw, bias=True))
            self.width = len(self._whitener)

    def _spline(self, x: np.ndarray) -> np.ndarray:
        past = np.maximum(x - self._knots[:, None], 0)
        cubes = past * past * past
        slopes = (cubes[:-1] - cubes[-1]) / (self._knots[-1] - self._knots[:-1, None])
        return np.vstack([x, slopes[:-1] - slopes[-1]])

    def encode(self, values: np.ndarray) -> np.ndarray:
        x = (values - self._centre) / self._spread
        return self._whitener @ (self._spline(x) - self._mean) if self.width > 1 else x[None]


class Piled(Numbers):
    """A number, then whether it is in each pile, and then a spline of it."""

    def __init__(self, values: np.ndarray, curved: bool, piles: np.ndarray) -> None:
        self._piles, self._ordinary = piles, Numbers(values, curved)
        raw = self._raw(values)
        self._mean, self._whitener = raw.mean(axis=1, keepdims=True), _whitener(np.cov(raw, bias=True))
        self.width, self.plain_width = len(self._whitener), 1

    def _raw(self, values: np.ndarray) -> np.ndarray:
        ordinary = self._ordinary.encode(values)
        return np.vstack([ordinary[:1], values == self._piles[:, None], ordinary[1:]])

    def encode(self, values: np.ndarray) -> np.ndarray:
        return self._whitener @ (self._raw(values) - self._mean)

    def parts(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Which pile each value is in, counted from 1 or else 0, and its normal score."""
        return np.arange(1, len(self._piles) + 1) @ (values == self._piles[:, None]), normal_scores(values)


def normal_scores(values: np.ndarray) -> np.ndarray:
    """The normal quantile of each value's mean rank."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return ndtri((counts.cumsum() - counts / 2) / len(values))[places]


class Classes:
    """Contrasts between categories. A rating's first contrast is its normal score."""

    def __init__(self, values: np.ndarray, ordered: bool, most: int) -> None:
        self._levels, counts = np.unique(values, return_counts=True)
        self._pooled = np.arange(len(counts))
        if len(counts) > most:
            by_size = np.minimum((-counts).argsort(kind="stable").argsort(), most - 1)
            self._pooled = self._pooled * most // len(counts) if ordered else by_size
        self.share = np.bincount(self._pooled, counts) / len(values)
        raw = np.eye(len(self.share))
        if ordered:
            raw = np.column_stack([ndtri(self.share.cumsum() - self.share / 2), raw])
        raw -= self.share @ raw
        self.contrasts = raw @ _whitener(raw.T * self.share @ raw).T
        self.width = self.contrasts.shape[1]
        self.plain_width = 1 if ordered else self.width

    def classes(self, values: np.ndarray) -> np.ndarray:
        return self._pooled[np.searchsorted(self._levels, values)]

    def encode(self, values: np.ndarray) -> np.ndarray:
        return self.contrasts.T[:, self.classes(values)]
