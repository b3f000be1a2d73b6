"""Wild cells, such as slips of the decimal point. A real extreme passes on to other variables, and a slip does not."""

from statistics import NormalDist

import numpy as np

from tetradauto.data.sample import Sample

_WILD = 4.5
"""Robust standard deviations. A normal variable goes further out once in 150,000 rows."""
_MOST_WILD = 0.06
"""The share of a column's cells. More than that is the column's own shape."""
_BY_CHANCE = 3e-4
"""The share of wild cells that tails a little heavier than normal give."""
_LEAST_CASES = 8
"""Fewer wild cells cannot show what holds as a rule."""
_LEAST_PREDICTABLE = 0.1
"""The R² from the other columns below which not even a real extreme would be seen in them."""
_MOST_ECHOED = 0.2
"""The share of wild cells that other columns may echo by chance. Real extremes are echoed over half the time."""
_DECILES_APART = 2 * NormalDist().inv_cdf(0.9)
"""Standard deviations from a normal variable's 10th percentile to its 90th."""
_ROWS_FOR_DECILES = 20_000
"""Enough to know the spread to within a percent."""


def wild_cells(sample: Sample) -> np.ndarray | None:
    """A mask, if the table's extreme cells are as a rule not echoed by the variables that they correlate with."""
    numbers = np.flatnonzero(sample.continuous)
    if len(numbers) < 2:
        return None
    z = _robust_scores(sample.values[numbers])
    wild = np.abs(z) > _WILD
    wild[wild.mean(axis=1) > _MOST_WILD] = False
    if wild.sum() < _LEAST_CASES + _BY_CHANCE * wild.size:
        return None
    # A ridge regression of each column on all the others, without the wild cells.
    calm = np.where(wild, 0, z)
    scatter = (calm @ calm.T / sample.rows).astype(float)
    precision = np.linalg.inv(scatter + (0.01 + 2 * len(z) / sample.rows) * np.eye(len(z)))
    noise_precision = np.diag(precision)[:, None]
    slopes = (np.eye(len(z)) - precision / noise_precision).astype(np.float32)
    explained = np.einsum("ij,ij->i", slopes, scatter)[:, None] / (np.diag(scatter)[:, None] + 1e-9)
    # The others predict a share R² of a real extreme, and none of a slip.
    echoed = ((slopes @ z) / np.where(wild, z, 1) > explained / 2)[wild & (explained > _LEAST_PREDICTABLE)]
    if len(echoed) < _LEAST_CASES or echoed.mean() > _MOST_ECHOED:
        return None
    # Slips that stay within a column's range show against what the rest of their row predicts.
    surprise = np.abs(calm - slopes @ calm) * np.sqrt(noise_precision) * ~wild.any(axis=0)
    mask = np.zeros(sample.values.shape, bool)
    mask[numbers] = wild | ((surprise > _WILD) & (surprise == surprise.max(axis=0)))
    return mask


def _robust_scores(values: np.ndarray) -> np.ndarray:
    """Distances from the median, in standard deviations as the deciles imply them. A blank gets 0."""
    some = values[:, :: 1 + values.shape[1] // _ROWS_FOR_DECILES]
    low, middle, high = np.nanquantile(some, [0.1, 0.5, 0.9], axis=1, keepdims=True)
    spread = np.where(high > low, (high - low) / _DECILES_APART, np.inf)
    return np.nan_to_num((values - middle) / spread).astype(np.float32)
