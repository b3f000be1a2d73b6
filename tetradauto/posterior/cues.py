"""Cues to which columns come early. None is proof, and `weights.py` says what each has been worth on real tables."""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtr, chdtrc, entr, ndtri

from tetradauto.data.sample import ColumnType, Sample
from tetradauto.deadlines import is_past
from tetradauto.diagnostics.ranks import basis_of, ranks, shared_variance
from tetradauto.evidence.blocks import normal_scores

_ROWS, _ROWS_FOR_COUNTS = 4000, 200_000
"""A cue gains little from more. Equal counts show only in all the rows, and so get far more."""
_LEAST_ROWS = 10
"""In which both of a pair are seen. With fewer, no curve can be fitted."""
_LEAST_PRESENCE = 0.1
"""Pairs that are less likely to be joined are not read for cues."""


class ColumnCues(NamedTuple):
    """Those from `unique_share` on are 0 for a category."""

    blanks: float
    two_valued: float
    distinct_values: float
    evenness: float
    """How near its values are to being equally common."""
    could_be_drawn_evenly: float
    """As a randomised treatment is."""
    balanced: float
    """Its counts are more equal than chance would make them, as in a design."""
    unique_share: float
    """Of the rows outside its commonest value, which may be a pile."""
    range: float
    """Against a normal column's. A cause has been set or chosen within limits, and an effect trails off."""
    non_normality: float
    heaping: float
    """How much the counts of neighbouring values differ."""


class ContextCues(NamedTuple):
    """Each has a value for every column."""

    association: np.ndarray
    """With the other columns, on average."""
    independent_share: np.ndarray
    orthogonal: np.ndarray
    """Whether it is more nearly independent of some column than chance would make it, as in a design."""
    net_arrows: np.ndarray
    """The evidence's arrows out of it less those into it, as a share."""


class PairCues(NamedTuple):
    """Each changes sign with the direction. The first four compare the curves fitted each way between two numbers."""

    error: float = 0.0
    error_over_range: float = 0.0
    """As in RECI (Blöbaum and others, 2018)."""
    error_of_normal_scores: float = 0.0
    uneven_spread: float = 0.0
    evidence_for_numbers: float = 0.0
    """The evidence's own direction, which is worth more for some types of pair than for others."""
    evidence_for_mixed: float = 0.0
    evidence_for_categories: float = 0.0


NAMES = (*ColumnCues._fields, *ContextCues._fields, *PairCues._fields)


def cues_of(given: Sample, completed: Sample, arrows: np.ndarray, deadline: float) -> np.ndarray:
    """[variable, cue]. `arrows` are the evidence's probabilities. Pairs that the time does not reach give no cue."""
    counted = given.values[:, :: 1 + (given.rows - 1) // _ROWS_FOR_COUNTS]
    own = [_column_cues(values, kind) for values, kind in zip(counted, given.types, strict=True)]
    return np.hstack([own, _context_cues(_thinned(completed), arrows), _by_column(_thinned(given), arrows, deadline)])


def _thinned(sample: Sample) -> Sample:
    return sample.take(slice(None, None, 1 + (sample.rows - 1) // _ROWS))


def _column_cues(column: np.ndarray, kind: ColumnType) -> ColumnCues:
    values = column[column == column]
    counts = np.unique(values, return_counts=True)[1]
    levels, each = max(2, len(counts)), len(values) / len(counts)
    unevenness = np.square(counts - each).sum() / each
    is_number = kind != "categorical" and levels > 2
    few = values[:: 1 + (len(values) - 1) // _ROWS]
    few_counts = np.unique(few, return_counts=True)[1]
    steps = np.square(np.diff(few_counts)) / (few_counts[1:] + few_counts[:-1])
    shape = (0.0, 0.0, 0.0, 0.0)
    if is_number and len(few_counts) > 1:
        shape = (
            len(few_counts) / (len(few) - few_counts.max() + 1),
            np.log(np.ptp(few) / few.std() / (2 * ndtri(1 - 0.5 / len(few)))),
            np.sqrt(max(0, 1 - np.corrcoef(few, normal_scores(few))[0, 1] ** 2)),
            np.log(max(1, steps.mean())),
        )
    return ColumnCues(
        np.sqrt(1 - len(values) / len(column)),
        levels == 2,
        np.log(max(2, len(few_counts))),
        (each >= 2) * (entr(counts / len(values)).sum() / np.log(levels)) ** 4,
        each >= 3 and chdtrc(levels - 1, unevenness) > 0.05,
        each >= 2 and chdtr(levels - 1, unevenness) < 0.02,
        *shape,
    )


def _context_cues(sample: Sample, arrows: np.ndarray) -> np.ndarray:
    columns = zip(sample.values, sample.types, strict=True)
    shared, freedom = shared_variance(
        [basis_of(values, 2, unordered=kind == "categorical") for values, kind in columns]
    )
    others, widths = ~np.eye(sample.columns, dtype=bool), np.sqrt(freedom.diagonal())
    p_values = chdtrc(freedom, shared * sample.rows) * others
    strength = np.sqrt((shared - freedom / sample.rows).clip(0) / np.minimum.outer(widths, widths)) * others
    leaving, entering = arrows.sum(axis=1), arrows.sum(axis=0)
    return np.column_stack(
        ContextCues(
            association=strength.sum(axis=1) / (sample.columns - 1),
            independent_share=(p_values > 0.01).sum(axis=1) / (sample.columns - 1),
            orthogonal=(p_values > 0.995).any(axis=1),
            net_arrows=(leaving - entering) / (1 + leaving + entering),
        )
    )


def _by_column(sample: Sample, arrows: np.ndarray, deadline: float) -> np.ndarray:
    """The column values whose differences come closest to the pairs' cues, which then cannot favour a cycle."""
    presence = (arrows + arrows.T) * (arrows + arrows.T >= _LEAST_PRESENCE)
    pulls = np.zeros((sample.columns, len(PairCues._fields)))
    for a, b in np.argwhere(np.triu(presence)):
        if is_past(deadline):
            break
        pull = presence[a, b] * np.array(_pair_cues(sample, a, b, arrows[a, b] - arrows[b, a]))
        pulls[a], pulls[b] = pulls[a] + pull, pulls[b] - pull
    return np.linalg.solve(np.diag(presence.sum(axis=1) + 1e-3) - presence, pulls)


def _pair_cues(sample: Sample, a: int, b: int, lead: float) -> PairCues:
    by_type = lead * (sample.continuous[[a, b]].sum() == np.array([2, 1, 0]))
    x, y = sample.values[[a, b]][:, ~np.isnan(sample.values[[a, b]]).any(axis=0)]
    unordered = "categorical" in (sample.types[a], sample.types[b])
    if unordered or len(x) < _LEAST_ROWS or min(len(np.unique(x)), len(np.unique(y))) < 3:
        return PairCues(0, 0, 0, 0, *by_type)
    return PairCues(*np.tanh(2 * (_curve_fit(x, y) - _curve_fit(y, x))), *by_type)


def _curve_fit(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The first four of `PairCues`, for y as a curve in x."""
    basis, targets = basis_of(x, 4), np.array([y, normal_scores(y)])
    targets = (targets - targets.mean(axis=1, keepdims=True)) / targets.std(axis=1, keepdims=True)
    left = targets - targets @ basis @ basis.T
    error, of_scores = np.log(left.var(axis=1) + 1e-4)
    stretch = (ranks(x) * int(np.clip(np.sqrt(len(x) / 6), 2, 12))).astype(int)
    # Each stretch's variance is shrunk towards the whole one's, by three rows.
    variances = (np.bincount(stretch, np.square(left[0])) + 3 * np.exp(error)) / (np.bincount(stretch) + 3)
    unevenness = np.sqrt(max(0, error - np.log(variances[stretch]).mean()))
    return np.array([np.arcsinh(5 * error), error - 2 * np.log(np.ptp(targets[0])), of_scores, unevenness])
