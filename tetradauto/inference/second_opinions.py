"""Other scores to sample under, where the evidence's own view of a direction is not to be trusted alone."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tetradauto.evidence.model import Evidence
from tetradauto.evidence.weights import Weights
from tetradauto.graph.equivalence import rows_as_sets
from tetradauto.knowledge.constraints import Constraints
from tetradauto.learners.order.search import Landscape

_PLAUSIBLE = 0.05
_LENIENCY = 0.6
_MOST_ROWS = 100_000
_FAINT, _CLEAR, _GRANTED = 3.0, 5.0, 0.9999


def _among(known: Constraints, presence: np.ndarray) -> Constraints:
    return replace(known, forbidden=known.forbidden | (presence < _PLAUSIBLE))


def lenient(landscape: Landscape, presence: np.ndarray) -> Iterator[Landscape]:
    """Between a number and a category, the Gaussian likelihood ratio is the same both ways. The logistic one is not."""
    evidence, known = landscape.evidence, landscape.constraints
    weights = replace(evidence.weights, leniency=_LENIENCY)
    # It gets a say in directions only, since it would buy its leaning with edges that are not there.
    yield Landscape(Evidence(evidence.sample, weights, known.probable), _among(known, presence))


def plain(
    landscape: Landscape, presence: np.ndarray, best: np.ndarray, rng: np.random.Generator
) -> Iterator[Landscape]:
    """A linear Gaussian score, on one bootstrap sample after another. It reads nothing into the shape of the noise."""
    evidence, known, linear = landscape.evidence, landscape.constraints, Weights.linear()
    curved = replace(evidence.weights, shapes=linear.shapes, leniency=1.0, copies=1)
    straight = replace(curved, forms=np.array([linear.forms[0], curved.forms[1]]))
    rows = evidence.sample.rows // evidence.weights.copies
    sample = evidence.sample.take(rng.permutation(rows)[:_MOST_ROWS])
    scores, probable = [Evidence(sample, each, known.probable) for each in (straight, curved)], known.probable.copy()
    for child, parents in enumerate(rows_as_sets(best.T)):
        for parent in parents:
            by_line, by_curve = (each.local(child, parents) - each.local(child, parents - {parent}) for each in scores)
            if by_line < _FAINT and by_curve > _CLEAR:  # An edge that no line can see is granted.
                probable[parent, child] = probable[child, parent] = _GRANTED
    bent = (probable == np.float32(_GRANTED)).any(axis=0)
    allowed = _among(known, np.where(bent | bent[:, None], presence, 1))  # Lines would mimic a curve with more edges.
    while True:
        resample = sample.take(rng.integers(sample.rows, size=sample.rows))
        yield Landscape(Evidence(resample, straight, probable), allowed)
