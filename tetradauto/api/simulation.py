"""Tables drawn from a known graph."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tetradauto.errors import InputError, suggestion
from tetradauto.graph.model import Graph

# Each has mean 0 and variance 1.
NOISES: dict[str, Callable[[np.random.Generator, int], np.ndarray]] = {
    "gaussian": lambda rng, n: rng.standard_normal(n),
    "uniform": lambda rng, n: rng.uniform(-(3**0.5), 3**0.5, n),
    "skewed": lambda rng, n: (rng.gamma(2, size=n) - 2) / 2**0.5,
    "heavy": lambda rng, n: rng.standard_t(4, n) / 2**0.5,
}
_CURVES: tuple[Callable[[np.ndarray], np.ndarray], ...] = (
    lambda x: np.tanh(2 * x),
    lambda x: np.sin(1.5 * x),
    lambda x: np.abs(x),
    lambda x: np.logaddexp(0, 3 * x),
    lambda x: np.exp(-(x**2)),
)
_CHOICES = {
    "data": ("continuous", "discrete", "mixed"),
    "graph": ("random", "scale-free"),
    "link": ("linear", "nonlinear"),
    "noise": tuple(NOISES),
    "missing": ("completely-at-random", "at-random"),
}
_BURN_IN = 100
"""Steps of a time series that are thrown away, so that its start is forgotten."""
_MAX_CELLS = 500_000_000
"""They take 4 GB."""


@dataclass(frozen=True, eq=False)
class Simulation:
    data: pd.DataFrame
    graph: Graph
    """The true DAG. Hidden causes are L1, L2 and so on; X1 two steps back is "X1:2"."""


def simulate(
    *,
    nodes: int = 10,
    rows: int = 1000,
    degree: float = 2,
    data: str = "continuous",
    graph: str = "random",
    link: str = "linear",
    noise: str = "gaussian",
    weakest: float = 0.2,
    categories: int = 20,
    hidden: int = 0,
    lags: int = 0,
    blanks: float = 0,
    missing: str = "completely-at-random",
    seed: int = 0,
) -> Simulation:
    """Draw a graph, and a table from it. docs/simulation.md describes each mechanism.

    Parameters
    ----------
    nodes, rows : int
        The table's size.
    degree : float
        The mean number of edges at a variable.
    data : {"continuous", "discrete", "mixed"}
        The columns' types.
    graph : {"random", "scale-free"}
        How the edges are spread.
    link : {"linear", "nonlinear"}
        How a number follows its causes.
    noise : {"gaussian", "uniform", "skewed", "heavy"}
        The shape of a number's noise.
    weakest : float
        Effects are uniform in size from this to 1.
    categories : int
        A category has from 2 to this many levels.
    hidden : int
        Hidden common causes.
    lags : int
        Makes a time series that looks this far back.
    blanks : float
        The share of cells left blank.
    missing : {"completely-at-random", "at-random"}
        How those are chosen.
    seed : int
        Fixes the graph and the table.

    Returns
    -------
    Simulation
        Its `data` and its true `graph`.

    Examples
    --------
    >>> simulate(nodes=5, rows=200, data="mixed").data.shape
    (200, 5)
    """
    for option, value in {"data": data, "graph": graph, "link": link, "noise": noise, "missing": missing}.items():
        if value not in _CHOICES[option]:
            raise InputError(f"{option} cannot be '{value}'. {suggestion(value, _CHOICES[option])}")
    ranges = {
        "nodes": (nodes, 2, 5000),
        "rows": (rows, 2, _MAX_CELLS // max(1, nodes)),
        "degree": (degree, 0, nodes - 1),
        "weakest": (weakest, 0, 1),
        "categories": (categories, 2, 1000),
        "hidden": (hidden, 0, nodes),
        "lags": (lags, 0, 20),
        "blanks": (blanks, 0, 0.9),
        "seed": (seed, 0, 2**63),
    }
    for option, (number, low, high) in ranges.items():
        if not low <= number <= high:
            raise InputError(f"{option} is {number}, but must be from {low} to {high:,}.")
    if lags and data != "continuous":
        raise InputError("Series with lags are continuous. Leave out the option data, or the option lags.")

    rng = np.random.default_rng(seed)
    dag = _with_hidden_causes(_draw_dag(rng, nodes, degree, graph), hidden, rng)
    size = len(dag)
    levels = rng.integers(2, categories + 1, size) * (data != "continuous")
    if data == "mixed":
        levels[rng.permutation(size)[: size // 2]] = 0
    mechanisms = _Mechanisms(rng, NOISES[noise], link == "nonlinear", weakest)
    if lags:
        values, lagged = _draw_series(dag, hidden, rows, lags, mechanisms)
    else:
        values, lagged = np.zeros((size, rows)), np.zeros((0, size), bool)
        for child in range(size):
            parents = np.flatnonzero(dag[:, child])
            draw = mechanisms.from_table if data == "discrete" else mechanisms.additive
            values[child] = draw(values[parents], levels[parents], levels[child])

    shuffled = hidden + rng.permutation(nodes)
    names = [f"L{j + 1}" for j in range(size)]
    for place, j in enumerate(shuffled, 1):
        names[j] = f"X{place}"
    gaps = _draw_blanks(values[shuffled], blanks, missing == "at-random", rng)
    frame = pd.DataFrame({names[j]: _column(values[j], levels[j], gap) for j, gap in zip(shuffled, gaps, strict=True)})
    past = [f"{name}:{lag}" for lag in range(1, lags + 1) for name in names]
    arrows = np.pad(np.vstack([dag, lagged]), ((0, 0), (0, len(past))))
    truth = Graph.from_adjacency(names + past, arrows, "dag")
    return Simulation(frame, truth.over([*frame.columns, *names[:hidden], *(n for n in past if n[0] == "X")]))


def _draw_dag(rng: np.random.Generator, nodes: int, degree: float, shape: str) -> np.ndarray:
    """In causal order."""
    dag = np.zeros((nodes, nodes), bool)
    edges = round(nodes * degree / 2)
    if shape == "random":
        causes, effects = np.triu_indices(nodes, 1)
        chosen = rng.choice(len(causes), edges, replace=False)
        dag[causes[chosen], effects[chosen]] = True
        return dag
    links = np.ones(nodes)
    for child in range(1, nodes):
        count = min(child, math.ceil(edges / (nodes - child)))
        parents = rng.choice(child, count, replace=False, p=links[:child] / links[:child].sum())
        dag[parents, child] = True
        links[parents] += 1
        edges -= count
    return dag


def _with_hidden_causes(dag: np.ndarray, hidden: int, rng: np.random.Generator) -> np.ndarray:
    whole = np.pad(dag, ((hidden, 0), (hidden, 0)))
    for cause in range(hidden):
        whole[cause, hidden + rng.choice(len(dag), min(len(dag), int(rng.integers(2, 4))), replace=False)] = True
    return whole


def _standard(x: np.ndarray) -> np.ndarray:
    return (x - x.mean()) / (x.std() or 1)


@dataclass
class _Mechanisms:
    rng: np.random.Generator
    noise: Callable[[np.random.Generator, int], np.ndarray]
    nonlinear: bool
    weakest: float

    def strengths(self, *shape: int) -> np.ndarray:
        return self.rng.uniform(self.weakest, 1, shape) * self.rng.choice([-1, 1], shape)

    def additive(self, parents: np.ndarray, parent_levels: np.ndarray, levels: int) -> np.ndarray:
        """A regression, or a multinomial logit for a categorical child. Numbers come out standardised."""
        rows = parents.shape[1]
        total = np.zeros((max(1, levels), rows))
        for parent, count, strength in zip(parents, parent_levels, self.strengths(len(parents)), strict=True):
            if count:
                effect = self.rng.standard_normal((len(total), count))[:, parent.astype(int)]
            else:
                shaped = _CURVES[self.rng.integers(len(_CURVES))](parent) if self.nonlinear else parent
                effect = self.rng.standard_normal((len(total), 1)) * shaped
            effect -= effect.mean(axis=1, keepdims=True)
            total += strength * _standard(effect - effect.mean(axis=0) if levels else effect)
        if levels:
            return (total + self.rng.gumbel(size=total.shape)).argmax(axis=0)
        return _standard(total[0] + self.noise(self.rng, rows))

    def from_table(self, parents: np.ndarray, parent_levels: np.ndarray, levels: int) -> np.ndarray:
        """Each row of the probability table is uniform, then normalised. Only the rows that occur are drawn."""
        cell = np.zeros(parents.shape[1], int)
        for parent, count in zip(parents, parent_levels, strict=True):
            cell = np.unique(cell * count + parent.astype(int), return_inverse=True)[1]
        cumulative = self.rng.uniform(size=(cell.max() + 1, levels)).cumsum(axis=1)[cell]
        return (self.rng.uniform(size=(len(cell), 1)) * cumulative[:, -1:] > cumulative).sum(axis=1)


def _draw_series(
    dag: np.ndarray, hidden: int, rows: int, lags: int, mechanisms: _Mechanisms
) -> tuple[np.ndarray, np.ndarray]:
    """A stationary series, and its arrows from the past with one block of rows for each lag."""
    rng, size = mechanisms.rng, len(dag)
    lagged = np.zeros((lags * size, size), bool)
    for child in range(hidden, size):
        lagged[child, child] = True
        lagged[rng.integers(lags) * size + rng.integers(hidden, size), child] = True
    now = dag * mechanisms.strengths(size, size)
    before = lagged * mechanisms.strengths(*lagged.shape) * 0.6
    spread = np.linalg.inv(np.eye(size) - now)
    shift = np.eye(lags * size, (lags - 1) * size)
    while np.abs(np.linalg.eigvals(np.hstack([before @ spread, shift]))).max() > 0.9:
        before *= 0.9
    series = np.array([mechanisms.noise(rng, rows + _BURN_IN) for _ in range(size)]).T
    for t in range(lags, len(series)):
        past = series[t - lags : t][::-1].ravel()
        series[t] = (series[t] + (np.tanh(past) if mechanisms.nonlinear else past) @ before) @ spread
    return np.array([_standard(column) for column in series[_BURN_IN:].T]), lagged


def _draw_blanks(values: np.ndarray, share: float, at_random: bool, rng: np.random.Generator) -> np.ndarray:
    """At random, a third of the columns stay complete, and each other one goes blank more where one of them is high."""
    if not share:
        return np.zeros(values.shape, bool)
    chance = np.full(values.shape, share)
    if at_random:
        complete = max(1, len(values) // 3)
        chance[:complete] = 0
        for row in chance[complete:]:
            rank = values[rng.integers(complete)].argsort(kind="stable").argsort() / len(row)
            row += (2 * rank - 1) * min(share, 1 - share)
    return rng.uniform(size=values.shape) < chance


def _column(values: np.ndarray, levels: int, gaps: np.ndarray) -> pd.Categorical | np.ndarray:
    if levels:
        return pd.Categorical.from_codes(np.where(gaps, -1, values).astype(int), [f"c{k}" for k in range(levels)])
    return np.where(gaps, np.nan, values)
