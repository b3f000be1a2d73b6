"""A category has probabilities of its own in each combination of its parents, with a Dirichlet prior.

The variants differ in that prior. Centred ones expect each combination to resemble the child's overall shares. Uniform
ones favour no class, and the weaker of them expect one class to take nearly all.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from tetradauto.data.sample import Sample
from tetradauto.evidence.design import Design
from tetradauto.evidence.families.family import HOPELESS, Family, Shared
from tetradauto.evidence.jit import inline, kernel

CENTRED, UNIFORM = (0.1, 0.5, 2.0, 8.0), (0.02, 0.1, 0.5, 3.0)
"""Each variant's prior count for a class, on average. Steps of about 5 span nearly determined to barely moved."""
_CENTRED_VARIANTS, _VARIANTS = len(CENTRED), len(CENTRED) + len(UNIFORM)
_TABULATED = 32
"""Log gamma is looked up for counts below this. From here on, Stirling's series is good to 1e-7."""
_HALF_LOG_2PI = 0.5 * math.log(2 * math.pi)
_MOST_CELLS = 1 << 23
"""Of one table, whose counts then take 32 MB."""
_BINS = 4
"""A numeric parent is cut at its quartiles, which shows a U shape and keeps the table small."""


class Tables(NamedTuple):
    """A child has an entry for each of its classes, and then one for their total."""

    codes: np.ndarray
    """[variable, row]"""
    levels: np.ndarray
    """[variable]"""
    first_entry: np.ndarray
    """[child]"""
    prior: np.ndarray
    """[entry, variant]: the prior count."""
    log_gamma_prior: np.ndarray
    """[entry, variant]"""
    rising: np.ndarray
    """[entry, count, variant]: lgamma(prior + count) - lgamma(prior)."""
    alone: np.ndarray
    """[child, variant]: the log likelihood without parents."""
    row_weight: float
    combination: np.ndarray
    """[row]: scratch space."""
    counts: np.ndarray
    """Scratch space, which is all zeros between calls."""
    totals: np.ndarray
    """[combination]: scratch space."""
    tally: np.ndarray
    """[total]: scratch space, for how many combinations have it."""
    information: np.ndarray
    """[variant]: scratch space."""


def levels_of(sample: Sample) -> np.ndarray:
    """By how much each variable, as a parent, multiplies the size of a table."""
    return np.where(sample.continuous, _BINS, sample.levels).astype(np.int64)


def _prepare(sample: Sample, design: Design) -> Tables:
    rows, row_weight = 0 if sample.continuous.all() else sample.rows, sample.effective_rows / sample.rows
    codes = np.zeros((sample.columns, rows), np.uint16)
    first_entry, alone = np.zeros(sample.columns, np.int64), np.zeros((sample.columns, _VARIANTS))
    priors = [np.ones((1, _VARIANTS))]
    for j, values in enumerate(sample.values if rows else ()):
        if sample.continuous[j]:
            codes[j] = np.searchsorted(np.quantile(values, np.arange(1, _BINS) / _BINS), values)
            continue
        codes[j] = sample.codes(j)
        counts = np.bincount(codes[j]) * row_weight
        k, total = len(counts), counts.sum()
        centre = (counts + 0.5) / (total + 0.5 * k)
        prior = np.hstack([np.outer(k * centre, CENTRED), np.outer(np.ones(k), UNIFORM)])
        first_entry[j] = sum(map(len, priors))
        priors.append(np.vstack([prior, prior.sum(axis=0)]))
        alone[j, :_CENTRED_VARIANTS] = counts @ np.log(centre)
        # The best symmetric prior, or a table too sparse to say anything would beat an even marginal.
        a = np.geomspace(0.1, 1000, 9)
        alone[j, _CENTRED_VARIANTS:] = np.max(
            (gammaln(counts[:, None] + a) - gammaln(a)).sum(axis=0) - gammaln(total + k * a) + gammaln(k * a)
        )
    prior, levels = np.vstack(priors), levels_of(sample)
    return Tables(
        codes=codes,
        levels=levels,
        first_entry=first_entry,
        prior=prior,
        log_gamma_prior=gammaln(prior),
        rising=gammaln(prior[:, None] + row_weight * np.arange(_TABULATED)[:, None]) - gammaln(prior[:, None]),
        alone=alone,
        row_weight=float(row_weight),
        combination=np.zeros(rows, np.uint32),
        counts=np.zeros(min(_MOST_CELLS, rows * int(levels.max())), np.uint32),
        totals=np.zeros(rows, np.uint32),
        tally=np.zeros(_TABULATED),
        information=np.zeros(_VARIANTS),
    )


@kernel
def _number_combinations(own: Tables, parents: np.ndarray, classes: int) -> int:
    """Fills combination[row] with the parents' codes as digits. Returns their range, or 0 if that is too large."""
    combination, rows, size = own.combination, len(own.combination), 1
    combination[:] = 0
    for parent in parents:
        codes, levels = own.codes[parent], np.uint32(own.levels[parent])
        if size * levels > len(own.counts):
            return 0
        for i in range(rows):
            combination[i] = combination[i] * levels + codes[i]
        size *= own.levels[parent]
        if size > rows:
            # Only those that occur keep a number.
            seen = own.counts
            occurring = 0
            for i in range(rows):
                if seen[combination[i]] == 0:
                    occurring += 1
                    seen[combination[i]] = occurring
                combination[i] = seen[combination[i]] - 1
            seen[:size] = 0
            size = occurring
    return size if size * classes <= len(own.counts) else 0


@inline
def _add_count(own: Tables, entry: int, count: int, times: float, sums: np.ndarray) -> None:
    """sums[variant] += times * (lgamma(prior + count) - lgamma(prior))"""
    if count < _TABULATED:
        for v in range(_VARIANTS):
            sums[v] += times * own.rising[entry, count, v]
    else:
        for v in range(_VARIANTS):
            x = own.prior[entry, v] + count * own.row_weight
            stirling = (x - 0.5) * math.log(x) - x + _HALF_LOG_2PI + 1 / (12 * x)
            sums[v] += times * (stirling - own.log_gamma_prior[entry, v])


@kernel
def _add_totals(own: Tables, entry: int, total: int, times: float, sums: np.ndarray) -> None:
    """For so many combinations with this total: their denominators, and how many rows they tell about the centre."""
    _add_count(own, entry, total, -times, sums)
    for v in range(_CENTRED_VARIANTS):
        strength, rows = own.prior[entry, v], total * own.row_weight
        own.information[v] += times * rows * (strength + 1) / (rows + strength)


@kernel
def _kernel(
    own: Tables, shared: Shared, child: int, parents: np.ndarray, to_beat: float, log_factors: np.ndarray
) -> None:
    """The Dirichlet-multinomial likelihood (Heckerman, Geiger and Chickering, 1995), against that without parents.

    A combination with counts n[k] and prior counts a[k] adds
    sum_k (lgamma(a[k] + n[k]) - lgamma(a[k])) - (lgamma(sum(a) + sum(n)) - lgamma(sum(a))).
    """
    classes, first, counts, codes = own.levels[child], own.first_entry[child], own.counts, own.codes[child]
    size = _number_combinations(own, parents, classes)
    if size == 0:
        log_factors[:] = HOPELESS
        return
    for i in range(len(codes)):
        counts[own.combination[i] * np.uint32(classes) + codes[i]] += 1
    log_factors[:], own.information[:], own.tally[:] = 0, 0, 0
    totals = own.totals
    totals[:size] = 0
    if size * classes > len(codes):  # Most cells are empty, so it is quicker to go by the rows.
        for i in range(len(codes)):
            cell = np.int64(own.combination[i]) * classes + codes[i]
            totals[own.combination[i]] += 1
            _add_count(own, first + codes[i], counts[cell], 1.0, log_factors)
            counts[cell] = 0
    else:
        for combination in range(size):
            for level in range(classes):
                cell = combination * classes + level
                totals[combination] += counts[cell]
                _add_count(own, first + level, counts[cell], 1.0, log_factors)
                counts[cell] = 0
    for total in totals[:size]:
        if total < _TABULATED:
            own.tally[total] += 1
        else:
            _add_totals(own, first + classes, np.int64(total), 1.0, log_factors)
    for total in range(1, _TABULATED):
        if own.tally[total]:
            _add_totals(own, first + classes, total, own.tally[total], log_factors)
    for v in range(_VARIANTS):
        log_factors[v] -= own.alone[child, v]
        if v < _CENTRED_VARIANTS:
            # Both models learn the centre from the data, and this one pins it down less.
            log_factors[v] += (classes - 1) / 2 * math.log(shared.rows / own.information[v])


FAMILY = Family(name="table", child="category", prior=(0.6 / _VARIANTS,) * _VARIANTS, kernel=_kernel, prepare=_prepare)
