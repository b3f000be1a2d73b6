"""Testing the independences that a graph implies."""

import itertools
import math
import time
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from tetradauto.data.sample import Sample
from tetradauto.graph.ancestral import among_measured
from tetradauto.graph.equivalence import topological_order
from tetradauto.graph.model import Graph
from tetradauto.graph.paths import reachable

LEVEL = 0.05
"""For the whole graph, after the correction."""
_SHOWN = 5
"""Violations. The worst few point to the misfit, and the rest mostly repeat it."""
_MOST_CELLS, _MOST_WORK = 1_000_000, 50_000_000
"""Cells that are used, and cells that are read over all tests. They keep a large table's check to seconds."""
_ROWS_FOR_CURVES = 200
"""With fewer, a few parents' splines would use up the rows."""


class Violation(NamedTuple):
    first: str
    second: str
    given: str
    p_value: float
    """Corrected for the number of tests."""


@dataclass(frozen=True, repr=False)
class ModelCheck:
    tests: int
    rows: int
    """0 if the time ran out before the first test."""
    p_value: float
    """Of the worst test, corrected for their number."""
    violations: tuple[Violation, ...]
    """The worst few of those below 0.05."""

    def __str__(self) -> str:
        if not self.rows:
            return "There was no time for it. The command check tests a graph by itself."
        if not self.tests:
            return "The graph implies no independence that could be tested."
        if not self.violations:
            return f"The data agree with the {self.tests:,} independence(s) tested (p = {self.p_value:.2g})."
        lines = (
            f"  {a} and {b} are dependent{given and ' given ' + given} (p = {p:.2g})"
            for a, b, given, p in self.violations
        )
        return "\n".join(
            ["The graph does NOT fit the data. It implies independences that fail; the worst are:", *lines]
        )

    __repr__ = __str__


def check_model(graph: Graph, sample: Sample, fixed: np.ndarray, deadline: float = math.inf) -> ModelCheck:
    """Each variable against each earlier one, given its parents (Richardson's ordered local Markov property, 2003).

    The sample's variables are the graph's measured nodes, with no blanks. Those that are `fixed`, such as the past or
    the exogenous, are not modelled. At the deadline it stops, with the tests that it has made.
    """
    from scipy.special import fdtrc

    from tetradauto.evidence.blocks import blocks_of

    if time.time() > deadline:
        return ModelCheck(0, 0, 1.0, ())
    rng = np.random.default_rng(0)
    if not sample.moments_only:
        sample = sample.take(
            sample.resample(rng, min(sample.rows, max(1000, _MOST_CELLS // sample.columns)), with_replacement=False)
        )
    blocks = blocks_of(sample, curved=sample.rows >= _ROWS_FOR_CURVES and not sample.moments_only)
    whole = [block.encode(values) for block, values in zip(blocks, sample.values, strict=True)]
    plain = [columns[: block.plain_width] for block, columns in zip(blocks, whole, strict=True)]
    arrows, confounded = among_measured(graph)
    order = sorted(topological_order(arrows) or (), key=lambda node: not fixed[node] or arrows[:, node].any())
    most = max(1, _MOST_WORK // sample.values.size)
    found: list[tuple[float, float, int, int, list[int]]] = []
    with threadpool_limits(1):  # On a busy machine, BLAS's threads wait for each other far longer than they work.
        for place, node in enumerate(order):
            if time.time() > deadline:
                break
            given = _conditioning_set(arrows, confounded, node, order[:place])
            others = [other for other in order[:place] if other not in given]
            if fixed[node] or not others or (basis := _basis(sample, whole, given)).shape[1] > sample.rows / 2:
                continue
            own, room = _directions(plain[node], basis), sample.rows - basis.shape[1]
            chosen = sorted(rng.permutation(others)[:most].tolist(), key=lambda other: len(plain[other]))
            for _, group in itertools.groupby(chosen, key=lambda other: len(plain[other])):
                alike = list(group)
                traces, widths = _pillai_traces(own, np.stack([plain[other] for other in alike]), basis)
                for other, trace, width in zip(alike, traces.tolist(), widths.tolist(), strict=True):
                    if (rank := min(len(own), width)) and room > 2 * (wide := max(len(own), width)):
                        trace = min(trace, rank - 1e-12)  # With its F approximation.
                        p = fdtrc(rank * wide, rank * (room - wide), trace / (rank - trace) * (room - wide) / wide)
                        found.append((float(p), -trace, other, node, given))
    if time.time() > deadline and not found:
        return ModelCheck(0, 0, 1.0, ())
    found.sort()
    worst = [
        Violation(
            graph.nodes[a],
            graph.nodes[b],
            ", ".join(graph.nodes[j] for j in given),
            1 - (1 - p) ** len(found) if p > 1e-10 else p * len(found),
        )
        for p, _, a, b, given in found[:_SHOWN]
    ]
    return ModelCheck(
        len(found), sample.rows, worst[0].p_value if worst else 1.0, tuple(v for v in worst if v.p_value < LEVEL)
    )


def _pillai_traces(own: np.ndarray, others: np.ndarray, basis: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For `others` of shape (variables, width, rows): each one's trace, and how many directions the basis leaves it."""
    flat, shape = others.reshape(-1, others.shape[2]), (*others.shape[:2], -1)
    explained, shared = (flat @ basis).reshape(shape), (flat @ own.T).reshape(*shape[:2], len(own))
    # Each block's columns are orthogonal, with variance 1, unless the variable is constant in these rows.
    gram = np.einsum("vwr,vwr->vw", others, others)[:, :, None] * np.eye(shape[1])
    sizes, turns = np.linalg.eigh(gram - explained @ explained.mT)
    keep = sizes > 1e-9 * others.shape[2]
    squares = np.square(turns.mT @ shared).sum(axis=2)
    return (squares / np.where(keep, sizes, np.inf)).sum(axis=1), keep.sum(axis=1)


def _conditioning_set(arrows: np.ndarray, confounded: np.ndarray, node: int, earlier: list[int]) -> list[int]:
    """Its parents and, with hidden causes, the earlier variables that it is confounded with, and their parents."""
    district = np.flatnonzero(reachable(confounded, node, np.isin(np.arange(len(arrows)), earlier))).tolist()
    return sorted({*district, *np.flatnonzero(arrows[:, district].any(axis=1)).tolist()} - {node})


def _basis(sample: Sample, whole: list[np.ndarray], given: list[int]) -> np.ndarray:
    """Orthonormal columns for the conditioning set: curves for numbers, and each cell of the categories."""
    terms = [np.ones((1, sample.rows)), *(whole[j] for j in given)]
    if len(categories := [j for j in given if not sample.continuous[j]]) > 1:
        cells = np.unique(sample.values[categories], axis=1, return_inverse=True)[1].ravel()
        if cells.max() < min(300, sample.rows / 3):
            terms.append(np.eye(cells.max() + 1)[:, cells])
    return _directions(np.vstack(terms), np.zeros((sample.rows, 0))).T


def _directions(columns: np.ndarray, basis: np.ndarray) -> np.ndarray:
    """Orthonormal rows that span what the basis leaves of them."""
    left = columns - columns @ basis @ basis.T
    sizes, turns = np.linalg.eigh(left @ left.T)
    keep = sizes > 1e-9 * left.shape[1]
    return (turns[:, keep] / np.sqrt(sizes[keep])).T @ left
