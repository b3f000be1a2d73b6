"""How well a graph's model is seen to fit. `posterior/weights.py` turns these signs into trust in its directions."""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, ndtri

from tetradauto.diagnostics.ranks import basis_of, orthonormal, shared_variance
from tetradauto.diagnostics.residuals import residuals_of
from tetradauto.evidence.blocks import normal_scores
from tetradauto.evidence.hints import residual_of
from tetradauto.evidence.model import Evidence
from tetradauto.evidence.noise import shares_below

_MOST_VARIABLES, _MOST_ROWS = 60, 5000
"""Enough to judge the model. More would only take time."""
_BINS = 12
"""Of equal probability, in which the residuals' shape is compared with the best of the noise's own."""
_TOLERATED = 0.01
"""A dependence that explains less is no misfit, however many rows show it. No spline is exact."""
_BLUR = 0.2
"""Standard deviations. At a sharp edge of the noise, the error in a fitted slope would else pass for dependence."""
_CLOSE = 0.02
"""The chi-square for each row at which a shape begins to misfit: its bins are then about 15% off."""
_FULL_ROWS = 1500
"""A test that is passed counts in proportion to its rows, up to so many."""
_FAINT = 6.0
"""Nats. Where many edges gain less, effects taper off, and no sparse graph is the true one."""


class Misfit(NamedTuple):
    """Each but the last two is near 0 where the model is true, and grows as it fails."""

    dependent_noise: float
    """How much the numbers' residuals still depend on their parents."""
    dependent_share: float
    """The share of the numbers for which that is beyond doubt."""
    noise_shape: float
    """How far the numbers' residuals are from every shape of noise."""
    root_shape: float
    """The same, for just those without parents."""
    piled_share: float
    """The share of the numbers that no density fits."""
    left_over: float
    """The mean z of the dependence that is left between variables which the graph keeps apart."""
    faint_share: float
    density: float
    """The share of pairs that are joined. A full graph implies nothing, and so cannot be seen to fit."""
    shapes_passed: float
    """The log of the count of such tests that were passed, as is the next."""
    independences_passed: float


def misfit_of(evidence: Evidence, dag: np.ndarray, forbidden: np.ndarray, rng: np.random.Generator) -> Misfit:
    size, rows = len(dag), _rows_of(evidence)
    chosen = np.linspace(0, size - 1, min(size, _MOST_VARIABLES)).astype(int)
    cases = min(len(rows), evidence.rows)
    numbers, piled = evidence.children("number")[chosen], evidence.children("piled number")[chosen]
    shapes, roots, dependences = [], [], []
    for child in chosen[numbers | piled].tolist():
        parents = np.flatnonzero(dag[:, child]).tolist()
        if evidence.children("number")[child]:
            left = _unrounded(evidence, child, parents, rows, rng)
            shapes.append(_off_shape(left, cases))
            roots += [] if parents else shapes[-1:]
            blurred = left + _BLUR * rng.standard_normal(len(left))
            dependences += [_dependence(blurred, _basis(evidence, parents, rows), 1.0)] if parents else []
        elif parents:
            dependences.append(_dependence_outside_piles(evidence, child, parents, rows))
    shared, freedom = np.reshape(dependences, (-1, 2)).T
    z = -ndtri(chdtrc(freedom, (shared - _TOLERATED).clip(0) * cases).clip(1e-9))
    p_values = _left_between(evidence, dag, forbidden, chosen, rows, cases)
    gains, power = _gains(evidence, dag, chosen), min(cases, _FULL_ROWS) / (_FULL_ROWS / 3)
    # The constants in the denominators keep one or two tests from saying much.
    return Misfit(
        dependent_noise=np.sqrt((shared - 2 * freedom / cases).clip(0)).sum() / (len(shared) + 0.5),
        dependent_share=((z - 1.5) / 2).clip(0, 1).sum() / (len(z) + 1),
        noise_shape=np.sqrt(shapes).sum() / (len(shapes) + 0.5),
        root_shape=np.sqrt(roots).sum() / (len(roots) + 0.5),
        piled_share=piled.sum() / (piled.sum() + numbers.sum() + 1),
        left_over=-ndtri(p_values.clip(1e-4, 0.999)).sum() / (len(p_values) + 10),
        faint_share=(gains < _FAINT).sum() / (len(gains) + 2),
        density=2 * dag.sum() / (size * (size - 1) + 6),
        shapes_passed=np.log1p(power * np.exp(-np.array(shapes) / _CLOSE).sum()),
        independences_passed=np.log1p(power * (p_values > 0.05).sum()),
    )


def _rows_of(evidence: Evidence) -> np.ndarray:
    """Places among the design's rows. Each case is there once, where the sample stacks several imputations."""
    kept = evidence.kept_rows
    imputations = evidence.sample.imputations
    once = np.arange(len(kept)) if imputations is None else np.flatnonzero(imputations[kept] == 0)
    return once[:: 1 + (len(once) - 1) // _MOST_ROWS]


def _unrounded(
    evidence: Evidence, child: int, parents: list[int], rows: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """The residuals, with tied values spread over their step. Rounding is no fault of the model."""
    values = evidence.design.columns[evidence.design.start[child], rows]
    distinct, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    steps = (np.gradient(distinct) * (counts > 1))[places] if len(distinct) > 1 else 0
    spread = residual_of(evidence.design, child, set(parents), rows).std() + 1e-6
    left = residuals_of(evidence, child, parents)[rows] + steps * rng.uniform(-0.5, 0.5, len(rows)) / spread
    return (left - left.mean()) / (left.std() + 1e-9)


def _off_shape(left: np.ndarray, cases: float) -> float:
    """Pearson's chi-square for each row, less what chance gives 19 times in 20."""
    counts = np.bincount((shares_below(left) * _BINS).astype(int).clip(0, _BINS - 1), minlength=_BINS)
    return max(0.0, np.square(counts * _BINS / len(left) - 1).mean() - (_BINS + 2 * np.sqrt(2 * _BINS) - 2) / cases)


def _basis(evidence: Evidence, parents: list[int], rows: np.ndarray) -> np.ndarray:
    sample, own = evidence.sample, evidence.kept_rows[rows]
    bases = [basis_of(sample.values[j, own], 3, unordered=sample.types[j] == "categorical") for j in parents]
    return orthonormal(np.hstack(bases) * np.sqrt(len(rows)))


def _dependence(left: np.ndarray, parents: np.ndarray, share_of_rows: float) -> tuple[float, int]:
    """The variance that their bases share, and its degrees of freedom."""
    own = basis_of(left, 3)
    return share_of_rows * np.square(parents.T @ own).sum(), max(1, parents.shape[1] * own.shape[1])


def _dependence_outside_piles(
    evidence: Evidence, child: int, parents: list[int], rows: np.ndarray
) -> tuple[float, int]:
    outside = rows[evidence.design.classes[evidence.design.pile[child], rows] == 0]
    if not len(outside):
        return 0.0, 1
    basis, scores = _basis(evidence, parents, outside), normal_scores(evidence.sample.values[child, outside])
    return _dependence(scores - basis @ (basis.T @ scores), basis, len(outside) / len(rows))


def _left_between(
    evidence: Evidence, dag: np.ndarray, forbidden: np.ndarray, chosen: np.ndarray, rows: np.ndarray, cases: float
) -> np.ndarray:
    """A p-value for the residuals of each pair that the graph could have joined, and did not."""
    lefts = (residual_of(evidence.design, j, set(np.flatnonzero(dag[:, j]).tolist()), rows) for j in chosen)
    shared, freedom = shared_variance([orthonormal(left[:6].T) for left in lefts])
    apart = np.triu(~(dag | dag.T | (forbidden & forbidden.T))[np.ix_(chosen, chosen)], 1)
    return chdtrc(freedom[apart], shared[apart] * cases)


def _gains(evidence: Evidence, dag: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """What each edge adds to the score."""
    gains = []
    for child in chosen:
        parents = set(np.flatnonzero(dag[:, child]).tolist())
        whole = evidence.local(child, parents)
        gains += [whole - evidence.local(child, parents - {parent}) for parent in parents]
    return np.array(gains)
