"""Other scores to sample under, where the evidence's own view of a direction is not to be trusted alone."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tetradauto.evidence.families.registry import linear_gaussian
from tetradauto.evidence.model import Evidence
from tetradauto.evidence.prior import GAUSSIAN_NOISE
from tetradauto.graph.equivalence import rows_as_sets
from tetradauto.knowledge.constraints import Constraints
from tetradauto.search.landscape import Landscape

_PLAUSIBLE = 0.05
"""The presence below which the evidence has ruled an edge out, so that a rougher score may not bring it back."""
_MOST_ROWS = 100_000
"""Of a bootstrap sample. Each is encoded afresh, and with more rows that would take the sampler's time."""
_FAINT, _CLEAR = 3.0, 5.0
"""Log Bayes factors. An edge below the first for a line and above the second for a curve is one that no line sees."""
_GRANTED = 0.9999
"""The prior probability that such an edge gets, which outweighs its cost without fixing its direction."""
_HEDGE = 0.5
"""How far a direction's probability is moved towards a half. docs/benchmarks.md has the real tables behind this."""


def _among(known: Constraints, presence: np.ndarray) -> Constraints:
    return replace(known, forbidden=known.forbidden | (presence < _PLAUSIBLE))


def linear_bootstraps(
    landscape: Landscape, presence: np.ndarray, best: np.ndarray, rng: np.random.Generator
) -> Iterator[Landscape]:
    """A linear Gaussian score, on one bootstrap sample after another. It reads nothing into the shape of the noise."""
    evidence, known = landscape.evidence, landscape.constraints
    curved = replace(evidence.prior, noise_shapes=GAUSSIAN_NOISE, leniency=1.0)
    straight, sample = linear_gaussian(curved), evidence.sample.one_imputation()
    if sample.rows > _MOST_ROWS:
        sample = sample.take(sample.resample(rng, _MOST_ROWS, with_replacement=False))
    scores, probable = [Evidence(sample, each, known.probable) for each in (straight, curved)], known.probable.copy()
    bent = np.zeros(landscape.size, bool)
    for child, parents in enumerate(rows_as_sets(best.T)):
        for parent in parents:
            by_line, by_curve = (each.local(child, parents) - each.local(child, parents - {parent}) for each in scores)
            if by_line < _FAINT and by_curve > _CLEAR:
                probable[parent, child] = probable[child, parent] = _GRANTED
                bent[[parent, child]] = True
    allowed = _among(known, np.where(bent | bent[:, None], presence, 1))  # Lines would mimic a curve with more edges.
    while True:
        yield Landscape(Evidence(sample.take(sample.resample(rng, with_replacement=True)), straight, probable), allowed)


def hedged(arrows: np.ndarray, constraints: Constraints) -> np.ndarray:
    """On real tables with uneven noise, directions that every score agrees on are still often backwards."""
    settled = constraints.forbidden | constraints.forbidden.T
    return np.where(settled, arrows, (1 - _HEDGE) * arrows + _HEDGE * (arrows + arrows.T) / 2)
