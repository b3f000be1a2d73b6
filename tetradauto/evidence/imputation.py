"""Drawing blanks from a graph's own conditional distributions. Unlike means, such draws add no dependence to it."""

import time

import numpy as np

from tetradauto.data.sample import Sample
from tetradauto.evidence.blocks import Classes, Numbers, blocks_of
from tetradauto.graph.equivalence import topological_order

_PROPOSALS = 8
"""Values that compete for a blank in each step. The step is exact with any number, and more mix faster."""
_CELLS_AT_ONCE = 2_000_000
"""Of the proposals' encoded blocks, which then take 16 MB."""
_ROWS_FOR_FITTING = 50_000
"""More would change a regression by far less than the noise that is drawn around it."""
_CELLS_PER_ROW = 20
"""A table with more is too sparse to draw from, so a discriminant takes its place."""


class _Regression:
    """Normal for a number, and a linear discriminant for a category. `cells` has the child, then its parents."""

    def __init__(self, cells: np.ndarray, blocks: list[Numbers | Classes], categorical: bool) -> None:
        self._blocks = blocks
        x, y = self._features(cells), cells[0]
        self._levels = np.unique(y) if categorical else None
        if self._levels is None:
            self._weights = np.linalg.solve(x @ x.T + np.diag([1e-9] + [0.1] * (len(x) - 1)), x @ y)
            self._residuals = y - self._weights @ x
            self._variance = self._residuals.var() + 1e-12
            return
        member = (y == self._levels[:, None]).astype(float)
        counts = member.sum(axis=1)
        means = member @ x.T / (counts[:, None] + 1)
        within = (x @ x.T - means.T * counts @ means) / len(y) + 0.02 * np.eye(len(x))
        self._weights = np.zeros_like(means)
        self._weights[:, 1:] = np.linalg.solve(within[1:, 1:], means[:, 1:].T).T
        self._weights[:, 0] = np.log(counts) - (self._weights * means).sum(axis=1) / 2

    def _features(self, cells: np.ndarray) -> np.ndarray:
        encoded = (block.encode(values) for block, values in zip(self._blocks, cells[1:], strict=True))
        return np.vstack([np.ones(cells.shape[1]), *encoded])

    def log_density(self, cells: np.ndarray) -> np.ndarray:
        fitted = self._weights @ self._features(cells)
        if self._levels is None:
            return -((cells[0] - fitted) ** 2) / (2 * self._variance)
        fitted -= fitted.max(axis=0)
        own = fitted[np.searchsorted(self._levels, cells[0]), np.arange(cells.shape[1])]
        return own - np.log(np.exp(fitted).sum(axis=0))

    def draw(self, cells: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        fitted = self._weights @ self._features(cells)
        if self._levels is None:
            return fitted + rng.choice(self._residuals, len(fitted))
        return self._levels[_pick(fitted, rng)]


class _Table:
    """For a category whose parents are all categories."""

    def __init__(self, cells: np.ndarray, row_weight: float) -> None:
        self._levels, own = np.unique(cells[0], return_inverse=True)
        self._mixer = np.random.default_rng(0).uniform(1, 2, (len(cells) - 1, 1))
        self._keys, row = np.unique(self._key(cells), return_inverse=True)
        counts = np.zeros((len(self._keys) + 1, len(self._levels)))
        np.add.at(counts, (row, own), row_weight)
        counts += 0.5 * len(self._levels) * counts.sum(axis=0) / counts.sum()
        self._logs = np.log(counts / counts.sum(axis=1, keepdims=True))

    def _key(self, cells: np.ndarray) -> np.ndarray:
        return sum(self._mixer * cells[1:], np.zeros(cells.shape[1]))

    def _row(self, cells: np.ndarray) -> np.ndarray:
        """The last row, which is the marginal, serves combinations that never occurred."""
        key = self._key(cells)
        row = np.searchsorted(self._keys, key).clip(max=len(self._keys) - 1)
        return np.where(self._keys[row] == key, row, -1)

    def log_density(self, cells: np.ndarray) -> np.ndarray:
        return self._logs[self._row(cells), np.searchsorted(self._levels, cells[0])]

    def draw(self, cells: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return self._levels[_pick(self._logs[self._row(cells)].T, rng)]


def _pick(log_weights: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    cumulative = np.exp(log_weights - log_weights.max(axis=0)).cumsum(axis=0)
    return (cumulative < rng.random(cumulative.shape[1]) * cumulative[-1]).sum(axis=0)


class Imputation:
    """Several copies of a table side by side, each with its own draws for the blanks."""

    def __init__(self, sample: Sample, copies: int, rng: np.random.Generator) -> None:
        self._sample, self._rng = sample.stacked(copies), rng
        self._values, self._rows = self._sample.values, sample.rows
        self._blanks = [np.flatnonzero(np.isnan(row)) for row in self._values]
        for row, given, blanks in zip(self._values, sample.values, self._blanks, strict=True):
            seen = given[given == given]
            row[blanks] = rng.choice(seen, len(blanks)) if len(seen) else 0

    @property
    def stacked(self) -> Sample:
        return self._sample.with_values(self._values.copy())

    def redraw(self, dag: np.ndarray, curved: bool, sweeps: int, deadline: float) -> None:
        """Stochastic EM: fit the graph's conditionals, draw each blank given its Markov blanket, and repeat."""
        variables = [np.append(child, np.flatnonzero(dag[:, child])) for child in range(len(dag))]
        blocks = blocks_of(self._sample.with_values(self._values), curved)
        for _ in range(sweeps):
            if time.time() > deadline:
                return
            models = [self._fit(each, blocks) for each in variables]
            for node in topological_order(dag) or ():
                children = np.flatnonzero(dag[node])
                pieces = 1 + len(self._blanks[node]) * _PROPOSALS * blocks[node].width // _CELLS_AT_ONCE
                for rows in np.array_split(self._blanks[node], pieces) if len(self._blanks[node]) else ():
                    # Proposals come from the parents and are weighed by the children. The present value competes.
                    tiled = np.tile(rows, _PROPOSALS if len(children) else 1)
                    proposals = models[node].draw(self._values[np.ix_(variables[node], tiled)], self._rng)
                    if len(children):
                        proposals[: len(rows)] = self._values[node, rows]
                    weights = np.zeros(len(tiled))
                    for child in children:
                        cells = self._values[np.ix_(variables[child], tiled)]
                        cells[variables[child] == node] = proposals
                        weights += models[child].log_density(cells)
                    chosen = _pick(weights.reshape(-1, len(rows)), self._rng)
                    self._values[node, rows] = proposals[chosen * len(rows) + np.arange(len(rows))]

    def _fit(self, variables: np.ndarray, blocks: list[Numbers | Classes]) -> _Regression | _Table:
        """`variables` is a child, and then its parents."""
        values, continuous = self._values[variables], self._sample.continuous[variables]
        if not continuous.any() and self._sample.levels[variables].prod(dtype=float) < _CELLS_PER_ROW * self._rows:
            return _Table(values, self._rows / self._sample.rows)
        if continuous[0]:
            values = values[:, :: 1 + values.shape[1] // _ROWS_FOR_FITTING]
        return _Regression(values, [blocks[parent] for parent in variables[1:]], not continuous[0])
