"""Letting the data weigh the model families: what suits most variables of a table is expected of the rest."""

from dataclasses import replace
from typing import Any

import numpy as np

from tetradauto.evidence.model import Evidence
from tetradauto.evidence.weights import CELLS, CURVED, EFFECTS, FORMS, SHAPES, Weights
from tetradauto.graph.equivalence import rows_as_sets

_MOST_VARIABLES = 150
_WORTH_KEEPING = 6.0
"""The log Bayes factor, over the whole graph, at which a costly family stays."""


def _mixture(log_likelihoods: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """EM for the weights of the columns, with the prior counting as two rows."""
    weights = prior
    likelihoods = np.exp(log_likelihoods - log_likelihoods.max(axis=1, keepdims=True))
    for _ in range(30):
        shares = likelihoods * weights + 1e-300
        weights = ((shares / shares.sum(axis=1, keepdims=True)).sum(axis=0) + 2 * prior) / (len(shares) + 2)
    return weights * (prior > 0)


def weigh(evidence: Evidence, dag: np.ndarray) -> Weights:
    """Fits the prior to a provisional graph, and leaves the evidence using it."""
    size, categorical = len(dag), evidence.families.categorical
    parents = rows_as_sets(dag.T)
    children = np.linspace(0, size - 1, min(size, _MOST_VARIABLES)).astype(int)
    numbers, classes = (
        children[~categorical[children]],
        children[categorical[children] & (dag.sum(axis=0)[children] > 0)],
    )
    even, pairs = Weights(), size * (size - 1) / 2
    weights = replace(evidence.weights, edge_odds=min(0.4, (dag.sum() + 1) / (pairs - dag.sum() + 1)))

    def scores(group: np.ndarray, **changes: Any) -> np.ndarray:
        evidence.reweigh(replace(weights, **changes))
        return np.array([evidence.local(child, parents[child]) for child in group])

    def with_form(side: int, row: np.ndarray) -> np.ndarray:
        forms = weights.forms.copy()
        forms[side] = row
        return forms

    def worth_keeping(**simpler: np.ndarray) -> bool:
        return scores(numbers).sum() - scores(numbers, **simpler).sum() > _WORTH_KEEPING

    if len(numbers) and weights.shapes[0] < 1:
        each = np.column_stack([scores(numbers, shapes=alone) for alone in np.eye(SHAPES)])
        gaussian = np.eye(SHAPES)[0]
        weights = replace(weights, shapes=_mixture(each, even.shapes) if worth_keeping(shapes=gaussian) else gaussian)
    for form in (CURVED, CELLS):
        without = weights.forms[0] * (np.arange(FORMS) != form)
        if weights.forms[0, form] and not worth_keeping(forms=with_form(0, without / without.sum())):
            weights = replace(weights, forms=with_form(0, without / without.sum()))
    for side, group in enumerate((numbers, classes)):
        prior = even.forms[side] * (weights.forms[side] > 0)
        if len(group) and np.count_nonzero(prior) > 1:
            each = np.full((len(group), FORMS), -np.inf)
            for form in np.flatnonzero(prior).tolist():
                each[:, form] = scores(group, forms=with_form(side, np.eye(FORMS)[form]))
            weights = replace(weights, forms=with_form(side, _mixture(each, prior / prior.sum())))
    sizes = np.arange(len(EFFECTS))
    bumps = [np.exp(-0.5 * ((sizes - middle) / width) ** 2) + 0.02 for middle in sizes[1:-1] for width in (1.0, 2.0)]
    profiles = [bump / bump.sum() for bump in bumps]
    if dag.sum() >= 5:
        weights = replace(weights, effects=max(profiles, key=lambda effects: scores(children, effects=effects).sum()))
    evidence.reweigh(weights)
    return weights
