"""Finding parents that matter only together, which adding one at a time never reaches."""

import numpy as np

from tetradauto.evidence.handle import Handle
from tetradauto.evidence.jit import entry
from tetradauto.learners.order.families import Memory, position, set_evidence

LARGEST = 5
_KEPT = 150


@entry
def _extend(
    evidence: Handle, m: Memory, child: int, sets: np.ndarray, candidates: np.ndarray, scores: np.ndarray
) -> None:
    for row in range(len(sets)):
        for column in range(len(candidates)):
            parent = np.int64(candidates[column])
            if position(sets[row], np.int32(sets.shape[1]), parent) < 0:
                scores[row, column] = set_evidence(evidence, m, child, sets[row], np.int32(sets.shape[1]), parent)


def joint_sets(
    evidence: Handle, m: Memory, child: int, levels: np.ndarray, effort: int
) -> tuple[np.ndarray, np.ndarray]:
    """A beam search by size, with about `effort` scores for each. Keeps the sets that beat all the subsets seen."""
    candidates = np.flatnonzero(~m.locked[child])
    sets = np.flatnonzero(m.required[child]).astype(np.int32)[None]
    scores = np.array([set_evidence(evidence, m, child, sets[0], np.int32(sets.shape[1]), -1)])
    ceilings = scores.copy()
    found_sets, found_scores = [np.zeros((0, LARGEST), np.int32)], [np.zeros(0)]
    while sets.shape[1] < LARGEST and len(candidates) and len(sets):
        grown = np.full((len(sets), len(candidates)), -np.inf)
        _extend(evidence, m, child, sets, candidates, grown)
        rows, columns = np.nonzero(np.isfinite(grown))
        larger = np.column_stack([sets[rows], candidates[columns]]).astype(np.int32)
        _, first, same = np.unique(
            np.bitwise_xor.reduce(m.tokens[1][larger], axis=1), return_index=True, return_inverse=True
        )
        below = np.full(len(first), -np.inf)
        np.maximum.at(below, same, ceilings[rows])
        sets, scores = larger[first], grown[rows, columns][first]
        if sets.shape[1] > 1:
            good = scores > below
            found_sets.append(np.pad(sets[good], ((0, 0), (0, LARGEST - sets.shape[1])), constant_values=-1))
            found_scores.append(scores[good])
        # Half the beam goes to the best sets, and half to small tables, which can hide a further parent.
        width = max(2, effort // len(candidates))
        promise = np.minimum(
            (-scores).argsort().argsort(), np.log(levels[sets]).sum(axis=1).argsort(kind="stable").argsort()
        )
        beam = promise.argsort(kind="stable")[: width if sets.shape[1] < 3 else max(2, width // 4)]
        sets, ceilings = sets[beam], np.maximum(scores, below)[beam]
    members, values = np.vstack(found_sets), np.concatenate(found_scores)
    best = (-values).argsort(kind="stable")[:_KEPT]
    return members[best], values[best]
