"""Letting the data weigh the families: what suits most variables of a table is expected of the rest."""

from dataclasses import replace
from typing import get_args

import numpy as np

from tetradauto.data.sample import Sample
from tetradauto.evidence.families.family import ChildType
from tetradauto.evidence.families.registry import FAMILIES, families_for, linear_gaussian, only
from tetradauto.evidence.hints import hinted_parents
from tetradauto.evidence.local import UNFIT
from tetradauto.evidence.model import Evidence
from tetradauto.evidence.prior import EFFECT_SIZES, GAUSSIAN_NOISE, NOISE_SHAPES, Prior
from tetradauto.graph.paths import reachable

_MOST_VARIABLES = 150
"""So many pin a weight down to about 0.04, and more would only take time."""
_WORTH_KEEPING = 6.0
"""The log Bayes factor, over the whole graph, at which something slow stays. It is odds of 400 to 1."""
_MOST_EDGE_ODDS = 0.4
"""Even in a small, dense graph, an edge has to earn its place."""
_ROWS_PER_CELL = 5
"""Cochran's rule (1954). With fewer, a table of one category against another is too sparse to show a weak link."""
_LEAST_EDGES = 5
"""Fewer say too little about the sizes of effects to narrow their prior."""
_PRIOR_VARIABLES = 2
"""The starting weights count as so many variables, which keeps every weight above zero."""
_EM_STEPS = 30
"""Of `mixture_weights`. Weights that are still moving by then belong to components that fit alike."""

ParentSets = dict[int, set[int]]


def weigh(evidence: Evidence, dag: np.ndarray, forbidden: np.ndarray) -> Prior:
    """Fits the prior to a provisional graph, and leaves the evidence using it. Every family gets a fresh hearing."""
    size, edges = len(dag), dag.sum()
    chosen = np.linspace(0, size - 1, min(size, _MOST_VARIABLES)).astype(int).tolist()
    prior = replace(first_prior(evidence.sample), edge_odds=_edge_odds(evidence, edges))
    evidence.reweigh(prior)
    parent_sets = {child: _with_hints(evidence, dag, child, forbidden) for child in chosen}
    # Without parents, only a number has a score of its own.
    informative: dict[ChildType, ParentSets] = {
        kind: {
            child: parents
            for child, parents in parent_sets.items()
            if evidence.children(kind)[child] and (parents or kind == "number")
        }
        for kind in get_args(ChildType)
    }
    if informative["number"] and not prior.gaussian:
        prior = _with_noise_shapes(evidence, prior, informative["number"])
    for family in (family for family in FAMILIES if family.slow and family.is_used(prior)):
        without = prior.with_families(family.all_variants_at(0.0))
        prior = prior if _is_worth_keeping(evidence, prior, without, informative[family.child]) else without
    for kind, group in informative.items():
        prior = _with_family_weights(evidence, prior, kind, group) if group else prior
    if edges >= _LEAST_EDGES:
        prior = _with_effect_sizes(evidence, prior, parent_sets)
    evidence.reweigh(prior)
    return prior


def first_prior(sample: Sample) -> Prior:
    """With every family that can read this sample, and about two parents expected for each variable."""
    prior = Prior(edge_odds=min(1.0, 4 / sample.columns))
    return linear_gaussian(prior) if sample.moments_only else prior


def _with_hints(evidence: Evidence, dag: np.ndarray, child: int, forbidden: np.ndarray) -> set[int]:
    """Its parents, and those that its residuals point to and the evidence accepts."""
    parents = set(np.flatnonzero(dag[:, child]).tolist())
    allowed = ~(reachable(dag, child) | dag[:, child] | forbidden[:, child])
    for other in hinted_parents(evidence.design, child, parents, allowed):
        if evidence.local(child, parents | {other}) > evidence.local(child, parents):
            parents.add(other)
    return parents


def mixture_weights(log_likelihoods: np.ndarray, start: np.ndarray) -> np.ndarray:
    """The likeliest weights for log_likelihoods[variable, component], by EM (Dempster, Laird and Rubin, 1977)."""
    weights = start
    likelihoods = np.exp(log_likelihoods - log_likelihoods.max(axis=1, keepdims=True))
    for _ in range(_EM_STEPS):
        shares = likelihoods * weights + 1e-300
        counts = (shares / shares.sum(axis=1, keepdims=True)).sum(axis=0)
        weights = (counts + _PRIOR_VARIABLES * start) / (len(shares) + _PRIOR_VARIABLES)
    return weights


def _edge_odds(evidence: Evidence, seen: int) -> float:
    """From the edges seen and those that could not be: up to one for a category, as its tables become too sparse."""
    sample = evidence.sample
    unseen = np.minimum(1, _ROWS_PER_CELL * sample.levels.astype(float) ** 2 / evidence.rows).sum()
    pairs = sample.columns * (sample.columns - 1) / 2
    return min(_MOST_EDGE_ODDS, float(seen + unseen + 1) / (pairs - seen + 1))


def _scores(evidence: Evidence, prior: Prior, group: ParentSets) -> np.ndarray:
    evidence.reweigh(prior)
    return np.array([evidence.local(child, parents) for child, parents in group.items()])


def _is_worth_keeping(evidence: Evidence, prior: Prior, simpler: Prior, group: ParentSets) -> bool:
    return _scores(evidence, prior, group).sum() - _scores(evidence, simpler, group).sum() > _WORTH_KEEPING


def _with_noise_shapes(evidence: Evidence, prior: Prior, group: ParentSets) -> Prior:
    gaussian = replace(prior, noise_shapes=GAUSSIAN_NOISE)
    if not _is_worth_keeping(evidence, prior, gaussian, group):
        return gaussian
    each = [_scores(evidence, replace(prior, noise_shapes=alone), group) for alone in np.eye(NOISE_SHAPES)]
    return replace(prior, noise_shapes=mixture_weights(np.column_stack(each), Prior().noise_shapes))


def _with_family_weights(evidence: Evidence, prior: Prior, kind: ChildType, group: ParentSets) -> Prior:
    families = [family for family in families_for(kind) if family.is_used(prior)]
    factors: dict[str, np.ndarray] = {}
    for family in families:
        evidence.reweigh(only(family, prior))
        own = np.array([evidence.log_factors(family, child, parents) for child, parents in group.items()])
        factors[family.name] = np.where(np.isnan(own), factors.get(family.reduces_to, UNFIT), own).clip(UNFIT)
    start = np.concatenate([family.prior for family in families])
    weights = mixture_weights(np.hstack(list(factors.values())), start / start.sum())
    parts = np.split(weights, np.cumsum([len(family.prior) for family in families])[:-1])
    return prior.with_families({name: tuple(part.tolist()) for name, part in zip(factors, parts, strict=True)})


def _with_effect_sizes(evidence: Evidence, prior: Prior, group: ParentSets) -> Prior:
    """The best of some bell curves over the sizes. Each has a floor, so that no size is ruled out."""
    sizes = np.arange(len(EFFECT_SIZES))
    bells = [np.exp(-0.5 * ((sizes - middle) / width) ** 2) + 0.02 for middle in sizes[1:-1] for width in (1.0, 2.0)]
    priors = [replace(prior, effect_sizes=bell / bell.sum()) for bell in bells]
    return max(priors, key=lambda each: _scores(evidence, each, group).sum())
