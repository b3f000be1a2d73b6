"""Finding parents that matter only together, as in an exclusive or. Adding one at a time never reaches them."""

import numpy as np

from tetradauto.deadlines import is_past
from tetradauto.evidence.families.table import levels_of
from tetradauto.evidence.handle import Handle
from tetradauto.evidence.jit import entry
from tetradauto.search.cache import NO_VARIABLE, ScoreCache, toggled_score
from tetradauto.search.landscape import Landscape
from tetradauto.search.parent_sets import AS_PARENT, position
from tetradauto.search.problem import JointSets

_LARGEST = 5
"""Parents in a joint set. A larger table is nearly empty at the sizes where this search is affordable."""
_MOST_KEPT = 150
"""Sets for each child. Every move reads through them, so a longer list slows the search."""


def find_joint_sets(landscape: Landscape, effort: int, deadline: float) -> JointSets:
    """For each category, a beam search by size with about `effort` scores for each size."""
    sample = landscape.evidence.sample
    levels, none = levels_of(sample), (np.zeros((0, _LARGEST), np.int32), np.zeros(0))
    found = [
        none if sample.continuous[child] or is_past(deadline) else _beam_search(landscape, child, levels, effort)
        for child in range(landscape.size)
    ]
    return JointSets(
        start=np.cumsum([0, *(len(scores) for _, scores in found)]),
        members=np.ascontiguousarray(np.vstack([members for members, _ in found])),
        scores=np.concatenate([scores for _, scores in found]),
    )


@entry
def _extend(
    evidence: Handle, cache: ScoreCache, child: int, sets: np.ndarray, candidates: np.ndarray, scores: np.ndarray
) -> None:
    """scores[set, candidate] = the evidence for sets[set] with that candidate added, where it is not yet a member."""
    size = np.int32(sets.shape[1])
    for row in range(len(sets)):
        for column in range(len(candidates)):
            parent = np.int64(candidates[column])
            if position(sets[row], size, parent) < 0:
                scores[row, column] = toggled_score(evidence, cache, child, sets[row], size, parent)


def _beam_search(landscape: Landscape, child: int, levels: np.ndarray, effort: int) -> tuple[np.ndarray, np.ndarray]:
    """The members and scores of the sets that beat every subset of theirs that was seen."""
    evidence, cache = landscape.evidence.handle, landscape.cache
    candidates = np.flatnonzero(~cache.locked[child])
    sets = np.flatnonzero(landscape.rules.required[child]).astype(np.int32)[None]
    scores = np.array([toggled_score(evidence, cache, child, sets[0], np.int32(sets.shape[1]), NO_VARIABLE)])
    best_within = scores.copy()
    found_sets, found_scores = [np.zeros((0, _LARGEST), np.int32)], [np.zeros(0)]
    while sets.shape[1] < _LARGEST and len(candidates) and len(sets):
        grown = np.full((len(sets), len(candidates)), -np.inf)
        _extend(evidence, cache, child, sets, candidates, grown)
        rows, columns = np.nonzero(np.isfinite(grown))
        larger = np.column_stack([sets[rows], candidates[columns]]).astype(np.int32)
        keys = np.bitwise_xor.reduce(cache.tokens[AS_PARENT][larger], axis=1)
        _, first, same = np.unique(keys, return_index=True, return_inverse=True)
        best_subset = np.full(len(first), -np.inf)
        np.maximum.at(best_subset, same, best_within[rows])
        sets, scores = larger[first], grown[rows, columns][first]
        if sets.shape[1] > 1:
            good = scores > best_subset
            found_sets.append(np.pad(sets[good], ((0, 0), (0, _LARGEST - sets.shape[1])), constant_values=NO_VARIABLE))
            found_scores.append(scores[good])
        # Half the beam goes to the best sets, and half to small tables, which can hide a further parent.
        by_score = (-scores).argsort().argsort()
        by_smallness = np.log(levels[sets]).sum(axis=1).argsort(kind="stable").argsort()
        width = max(2, effort // len(candidates))
        width = width if sets.shape[1] < 3 else max(2, width // 4)
        beam = np.minimum(by_score, by_smallness).argsort(kind="stable")[:width]
        sets, best_within = sets[beam], np.maximum(scores, best_subset)[beam]
    members, values = np.vstack(found_sets), np.concatenate(found_scores)
    best = (-values).argsort(kind="stable")[:_MOST_KEPT]
    return members[best], values[best]
