"""Wild cells, such as slips of the decimal point. A real extreme passes on to other variables, and a slip does not."""

import numpy as np

from tetradauto.data.sample import Sample

_WILD = 4.5
"""Robust standard deviations."""
_MOST_WILD = 0.06
"""The share of a column's cells. More than that is the column's own shape."""
_LEAST_CASES = 8
_BY_CHANCE = 3e-4
_FOLLOWED = 0.2


def wild_cells(sample: Sample) -> np.ndarray | None:
    """A mask, if the table's extreme cells are as a rule not echoed by the variables that they correlate with."""
    numbers = np.flatnonzero(sample.continuous)
    if len(numbers) < 2:
        return None
    low, middle, high = np.nanquantile(sample.values[numbers, :: 1 + sample.rows // 20_000], [0.1, 0.5, 0.9], axis=1)[
        ..., None
    ]
    z = np.nan_to_num((sample.values[numbers] - middle) / np.where(high > low, (high - low) / 2.563, np.inf)).astype(
        np.float32
    )
    wild = np.abs(z) > _WILD
    wild[wild.mean(axis=1) > _MOST_WILD] = False
    if wild.sum() < _LEAST_CASES + _BY_CHANCE * wild.size:
        return None
    calm = np.where(wild, 0, z)
    scatter = (calm @ calm.T / sample.rows).astype(float)
    precision = np.linalg.inv(scatter + (0.01 + 2 * len(z) / sample.rows) * np.eye(len(z)))
    own = np.diag(precision)[:, None]
    weights = (np.eye(len(z)) - precision / own).astype(np.float32)
    explained = np.einsum("ij,ij->i", weights, scatter)[:, None] / (np.diag(scatter)[:, None] + 1e-9)
    followed = ((weights @ z) / np.where(wild, z, 1) > explained / 2)[wild & (explained > 0.1)]
    if len(followed) < _LEAST_CASES or followed.mean() > _FOLLOWED:
        return None
    # Slips that stay within a column's range show against what the rest of their row predicts.
    surprise = np.abs(calm - weights @ calm) * np.sqrt(own) * ~wild.any(axis=0)
    mask = np.zeros(sample.values.shape, bool)
    mask[numbers] = wild | ((surprise > _WILD) & (surprise == surprise.max(axis=0)))
    return mask
