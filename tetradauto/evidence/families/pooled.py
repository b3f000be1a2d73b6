"""A number has a level of its own in each of many groups, partly pooled: a random intercept (Henderson, 1975).

In the first variant the groups are the classes of its largest categorical parent, however many. In the second they are
the cells of all its categorical parents. The other parents add straight lines and steps.
"""

import math
from typing import NamedTuple

import numpy as np

from tetradauto.data.sample import Sample
from tetradauto.evidence.design import Design
from tetradauto.evidence.families.family import DOES_NOT_APPLY, Family, Shared
from tetradauto.evidence.jit import inline, kernel, log_add
from tetradauto.evidence.noise import shape_factor
from tetradauto.evidence.regression import FIRST_COLUMN, choose_blocks, fit_blocks, occam_factor

_VARIANCES = (0.02, 0.08, 0.3, 1.2, 5.0, 25.0, 200.0)
"""Of the groups' levels, relative to the noise. Steps of about 4 span faint to nearly exact."""
_UNPOOLED = 1e3
"""A variance so large that each group has its own mean, which leaves only what varies within the groups."""
_FEWEST_GROUPS = 12
"""With fewer, a step for each group is as good."""
_MOST_GROUPS, _MOST_INPUTS = 1 << 14, 40
"""The groups' sums then take 5 MB."""


class Groups(NamedTuple):
    """Term 0 is the child, and the others are the columns of the parents that do not form the groups."""

    codes: np.ndarray
    """[variable, row]"""
    levels: np.ndarray
    """[variable]: 0 for a number."""
    within: Design
    """Its Gram matrix is scratch space, for that of the terms once the groups' levels are integrated out."""
    group: np.ndarray
    """[row]: scratch space, as are the rest."""
    others: np.ndarray
    columns: np.ndarray
    """[term]: its column in the design."""
    counts: np.ndarray
    """[group]"""
    sums: np.ndarray
    """[term, group]"""
    shrunk: np.ndarray
    """[group]"""
    slopes: np.ndarray
    """[term]"""


def _prepare(sample: Sample, design: Design) -> Groups:
    rows, terms = 0 if sample.continuous.all() else sample.rows, _MOST_INPUTS + 1
    codes = np.zeros((sample.columns, rows), np.uint16)
    for j in np.flatnonzero(~sample.continuous).tolist():
        codes[j] = sample.codes(j)
    return Groups(
        codes=codes,
        levels=sample.levels.astype(np.int64),
        within=design._replace(gram=np.zeros((terms, terms)), start=np.zeros_like(design.start)),
        group=np.zeros(rows, np.uint32),
        others=np.zeros(sample.columns, np.int32),
        columns=np.zeros(terms, np.int64),
        counts=np.zeros(_MOST_GROUPS),
        sums=np.zeros((terms, _MOST_GROUPS)),
        shrunk=np.zeros(_MOST_GROUPS),
        slopes=np.zeros(terms),
    )


@kernel
def _kernel(
    own: Groups, shared: Shared, child: int, parents: np.ndarray, to_beat: float, log_factors: np.ndarray
) -> None:
    """`_factor`, for each way to form the groups."""
    most = categories = 0
    for parent in parents:
        most, categories = max(most, own.levels[parent]), categories + (own.levels[parent] > 0)
    log_factors[:] = DOES_NOT_APPLY
    for variant in range(min(2, categories)):
        groups, others = np.int64(1), 0
        own.group[:] = 0
        for parent in parents:
            levels = own.levels[parent]
            if not (levels > 0 if variant else levels == most and groups == 1):
                own.others[others] = parent
                others += 1
            elif groups <= _MOST_GROUPS:
                groups *= levels
                for i in range(len(own.group)):
                    own.group[i] = own.group[i] * np.uint32(levels) + own.codes[parent, i]
        if _FEWEST_GROUPS <= groups <= min(_MOST_GROUPS, 2 * shared.rows):
            log_factors[variant] = _factor(own, shared, child, own.others[:others], groups)


@kernel
def _factor(own: Groups, shared: Shared, child: int, others: np.ndarray, groups: int) -> float:
    """The mean over the variances of the regression's factor within the groups, with what other noise gains."""
    design, work, rows = shared.design, shared.regression, shared.rows
    terms = np.int64(1)
    own.columns[0] = design.start[child]
    for parent in others:
        for column in range(design.plain_width[parent]):
            if terms > min(_MOST_INPUTS, rows / 4):
                return DOES_NOT_APPLY
            own.columns[terms] = design.start[parent] + column
            terms += 1
    _sum_by_group(own, design, terms, groups, rows / len(own.group))
    total, alone, best, likeliest = -np.inf, -np.inf, -np.inf, 0.0
    for variance in _VARIANCES:
        factor, spread = _integrate_levels(own, design, terms, groups, rows, variance)
        alone = log_add(alone, factor)
        gain, width = _regress(own, shared, child, others)
        factor += gain
        total = log_add(total, factor)
        if factor > best:
            best, likeliest = factor, variance
            for a in range(width):
                own.slopes[work.inputs[a]] = -work.coefficients[0, a] * spread / work.residual_whitener[0, 0]
        elif factor < best - 10 and factor - gain < alone - 10:  # Each has one peak.
            break
    if len(others):
        # A parent that merely shares the groups' levels would help to predict them. It must show within the groups.
        _integrate_levels(own, design, terms, groups, rows, _UNPOOLED)
        total = min(total, alone + _regress(own, shared, child, others)[0])
    if shared.noise.log_weights[0] < 0:
        _fill_residuals(own, design, terms, groups, likeliest, shared.noise.residuals)
        total += shape_factor(shared.noise)
    return total - math.log(len(_VARIANCES))


@kernel
def _regress(own: Groups, shared: Shared, child: int, others: np.ndarray) -> tuple[float, int]:
    """After `_integrate_levels`, the log Bayes factor of the other parents, and how many inputs they are."""
    work, one, first = shared.regression, np.int64(1), 1
    width, blocks = choose_blocks(shared.design, work, others, np.bool_(False))
    for block in range(blocks):
        work.blocks[block, FIRST_COLUMN] = first
        first += shared.design.plain_width[others[block]]
    ratio = fit_blocks(own.within, work, shared.rows, child, one, width, blocks)
    return ratio - occam_factor(shared.effect_prior, work, shared.rows, one, width, blocks, 1.0), width


@inline
def _sum_by_group(own: Groups, design: Design, terms: int, groups: int, row_weight: float) -> None:
    """Fills in `counts` and `sums`."""
    own.counts[:groups] = 0
    for group in own.group:
        own.counts[group] += row_weight
    for term in range(terms):
        sums, column = own.sums[term], design.columns[own.columns[term]]
        sums[:groups] = 0
        for i in range(len(column)):
            sums[own.group[i]] += row_weight * column[i]


@kernel
def _integrate_levels(
    own: Groups, design: Design, terms: int, groups: int, rows: float, v: float
) -> tuple[float, float]:
    """gram -= sum_g v / (1 + v * n[g]) * sums[g] sums[g]' / rows, and the child is then scaled back to variance 1.

    Returns the log Bayes factor of the groups alone, and the standard deviation that they leave the child.
    """
    gram, log_determinant, product = own.within.gram, 0.0, 1.0
    for group in range(groups):
        own.shrunk[group] = v / (1 + v * own.counts[group]) / rows
        product *= 1 + v * own.counts[group]
        if product > 1e200:  # One logarithm for many groups.
            log_determinant, product = log_determinant + math.log(product), 1.0
    for a in range(terms):
        for b in range(a + 1):
            first, second, between = own.sums[a], own.sums[b], 0.0
            for group in range(groups):
                between += own.shrunk[group] * first[group] * second[group]
            gram[a, b] = gram[b, a] = design.gram[own.columns[a], own.columns[b]] - between
    spread = math.sqrt(max(gram[0, 0], 1e-9))
    for a in range(terms):
        gram[0, a] /= spread
    # Centring the child took out the mean level, whose variance the determinant would otherwise charge for.
    log_determinant += math.log(product) - math.log1p(v * rows / groups)
    return -(rows - 1) * math.log(spread) - log_determinant / 2, spread


@inline
def _fill_residuals(own: Groups, design: Design, terms: int, groups: int, v: float, result: np.ndarray) -> None:
    """The child, less its slopes and less each group's posterior mean level."""
    own.slopes[0], own.shrunk[:groups], result[:] = 1, 0, 0
    for term in range(terms):
        column, slope = design.columns[own.columns[term]], np.float32(own.slopes[term])
        for i in range(len(result)):
            result[i] += slope * column[i]
        for group in range(groups):
            own.shrunk[group] += slope * own.sums[term, group] * v / (1 + v * own.counts[group])
    for i in range(len(result)):
        result[i] -= own.shrunk[own.group[i]]


FAMILY = Family(name="pooled", child="number", prior=(0.05, 0.05), kernel=_kernel, prepare=_prepare, slow=True)
