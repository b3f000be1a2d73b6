"""What the likeliest family leaves of a number, given its parents."""

from dataclasses import replace

import numpy as np

from tetradauto.evidence.families import conditional_gaussian, skewed_root
from tetradauto.evidence.families.family import Family
from tetradauto.evidence.families.registry import families_for, only
from tetradauto.evidence.model import Evidence
from tetradauto.evidence.noise import last_residuals
from tetradauto.evidence.prior import Prior
from tetradauto.evidence.transforms import normalised


def likeliest_family(evidence: Evidence, child: int, parents: list[int]) -> Family:
    def share(family: Family) -> float:
        factors = evidence.log_factors(family, child, parents) + np.log(np.add(family.weights(evidence.prior), 1e-300))
        return np.nan_to_num(factors, nan=-np.inf).max()

    return max(families_for("number"), key=share)


def residuals_of(evidence: Evidence, child: int, parents: list[int]) -> np.ndarray:
    """[kept row], scaled to variance 1. The child is a number without piles."""
    family, prior = likeliest_family(evidence, child, parents), evidence.prior
    if family is conditional_gaussian.FAMILY:
        return _within_cells(evidence, child, parents)
    if family is skewed_root.FAMILY:
        values = normalised(evidence.sample.select([child]))[0].values[0, evidence.kept_rows]
        return (values - values.mean()) / values.std()
    # Every other family works out its residuals, as long as it has shapes of noise to weigh.
    evidence.reweigh(only(family, replace(prior, noise_shapes=Prior().noise_shapes)))
    evidence.local(child, parents)
    evidence.reweigh(prior)
    return last_residuals(evidence.mixture.shared.noise)


def _within_cells(evidence: Evidence, child: int, parents: list[int]) -> np.ndarray:
    design, continuous = evidence.design, evidence.sample.continuous
    left = design.columns[design.start[child]].astype(float)
    terms = np.vstack([np.ones(len(left)), design.columns[design.start[[j for j in parents if continuous[j]]]]]).T
    cells = np.unique(design.classes[[j for j in parents if not continuous[j]]], axis=1, return_inverse=True)[1].ravel()
    for rows in (cells == cell for cell in range(cells.max() + 1)):
        left[rows] -= terms[rows] @ np.linalg.lstsq(terms[rows], left[rows])[0]
        left[rows] /= left[rows].std() + 1e-9
    return left
