"""The table families: a Dirichlet-multinomial for a categorical child, in each combination of its parents."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from tetradauto.data.sample import Sample
from tetradauto.evidence.jit import kernel, log_add
from tetradauto.evidence.weights import CENTRED, STRENGTHS, UNIFORM

_CENTRED_COUNT = len(CENTRED)
_TABULATED = 32
_MAX_CELLS = 1 << 23
_BINS = 4


class Tables(NamedTuple):
    codes: np.ndarray
    """[variable, row]. A continuous parent is cut at its quartiles."""
    levels: np.ndarray
    first: np.ndarray
    """Where a child's entries start in the next three: one for each category, then one for their total."""
    prior: np.ndarray
    log_gamma_prior: np.ndarray
    rising: np.ndarray
    """[entry, count, strength] is log Gamma(prior + count) - log Gamma(prior)."""
    alone: np.ndarray
    """[child, strength] is the log likelihood without parents."""
    row_weight: float
    combination: np.ndarray
    counts: np.ndarray
    sums: np.ndarray


def build_tables(sample: Sample, row_weight: float) -> Tables:
    rows = 0 if sample.continuous.all() else sample.rows
    codes = np.zeros((sample.columns, rows), np.uint16)
    first, alone = np.zeros(sample.columns, np.int64), np.zeros((sample.columns, STRENGTHS))
    priors = [np.ones((1, STRENGTHS))]
    for j, values in enumerate(sample.values if rows else ()):
        if sample.continuous[j]:
            codes[j] = np.searchsorted(np.quantile(values, np.arange(1, _BINS) / _BINS), values)
            continue
        codes[j] = sample.codes(j)
        counts = np.bincount(codes[j]) * row_weight
        k, total = len(counts), counts.sum()
        centre = (counts + 0.5) / (total + 0.5 * k)
        prior = np.hstack([np.outer(k * centre, CENTRED), np.outer(np.ones(k), UNIFORM)])
        first[j] = sum(map(len, priors))
        priors.append(np.vstack([prior, prior.sum(axis=0)]))
        alone[j, :_CENTRED_COUNT] = counts @ np.log(centre)
        # The best symmetric prior, or a table too sparse to say anything would beat an even marginal.
        a = np.geomspace(0.1, 1000, 9)
        alone[j, _CENTRED_COUNT:] = np.max(
            (gammaln(counts[:, None] + a) - gammaln(a)).sum(axis=0) - gammaln(total + k * a) + gammaln(k * a)
        )
    prior = np.vstack(priors)
    rising = gammaln(prior[:, None] + row_weight * np.arange(_TABULATED)[:, None]) - gammaln(prior[:, None])
    levels = np.where(sample.continuous, _BINS, sample.levels).astype(np.int64)
    cells = min(_MAX_CELLS, rows * int(levels.max()))
    scratch = np.zeros(rows, np.uint32), np.zeros(cells, np.uint32), np.zeros((2, STRENGTHS))
    return Tables(codes, levels, first, prior, gammaln(prior), rising, alone, float(row_weight), *scratch)


@kernel
def _combine(t: Tables, parents: np.ndarray, count: int, k: int) -> int:
    """Numbers each row's combination of parents. Returns how many numbers there are, or 0 for too many."""
    combination, rows, size = t.combination, len(t.combination), 1
    combination[:] = 0
    for place in range(count):
        codes, levels = t.codes[parents[place]], np.uint32(t.levels[parents[place]])
        if size * levels > len(t.counts):
            return 0
        for i in range(rows):
            combination[i] = combination[i] * levels + codes[i]
        size *= t.levels[parents[place]]
        if size > rows:
            # Only those that occur keep a number.
            seen = t.counts
            occurring = 0
            for i in range(rows):
                if seen[combination[i]] == 0:
                    occurring += 1
                    seen[combination[i]] = occurring
                combination[i] = seen[combination[i]] - 1
            seen[:size] = 0
            size = occurring
    return size if size * k <= len(t.counts) else 0


@kernel
def table_evidence(t: Tables, log_weights: np.ndarray, child: int, parents: np.ndarray, count: int) -> float:
    """The log Bayes factor against no parents, averaged over the strengths."""
    k, first, counts, codes = t.levels[child], t.first[child], t.counts, t.codes[child]
    size = _combine(t, parents, count, k)
    if size == 0:
        return -np.inf
    for i in range(len(codes)):
        counts[t.combination[i] * np.uint32(k) + codes[i]] += 1
    likelihood, information = t.sums[0], t.sums[1]
    t.sums[:] = 0
    for combination in range(size):
        total = 0
        for level in range(k + 1):
            seen, sign, entry = total, -1.0, first + level
            if level < k:
                seen, sign = counts[combination * k + level], 1.0
                counts[combination * k + level] = 0
                total += seen
            if seen >= _TABULATED:
                for s in range(STRENGTHS):
                    x = t.prior[entry, s] + seen * t.row_weight
                    stirling = (x - 0.5) * math.log(x) - x + 0.9189385332046727 + 1 / (12 * x)
                    likelihood[s] += sign * (stirling - t.log_gamma_prior[entry, s])
            elif seen:
                for s in range(STRENGTHS):
                    likelihood[s] += sign * t.rising[entry, seen, s]
        for s in range(STRENGTHS):
            strength, rows = t.prior[first + k, s], total * t.row_weight
            information[s] += rows * (strength + 1) / (rows + strength)
    result = -np.inf
    for s in range(STRENGTHS):
        factor = likelihood[s] - t.alone[child, s]
        if s < _CENTRED_COUNT:
            # Both models learn the centre from the data, and this one pins it down less.
            factor += (k - 1) / 2 * math.log(len(codes) * t.row_weight / information[s])
        result = log_add(result, log_weights[s] + factor)
    return result
