"""The local score of a child with its parents, which averages over the families:

log(sum_f weight[f] * bayes_factor[f]) + log(prod_parent edge_odds[parent] / (k + 1))

The edge odds are for a parent that comes before its child, and 1 / (k + 1) is the chance that all k do in a random
order. Equivalent DAGs have the same sizes of parent sets, so this prior favours no direction among them.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numba import typeof
from numba.core import types

from tetradauto.evidence.design import CHILD_TYPES, class_count
from tetradauto.evidence.families.family import DOES_NOT_APPLY, Shared
from tetradauto.evidence.families.registry import FAMILIES
from tetradauto.evidence.handle import Handle
from tetradauto.evidence.jit import addressed_entry, counted_entry, inline, kernel, log_add

UNFIT = -1e7
"""For each parent of a set that no family can hold. It is finite, so that dropping a parent is an improvement."""

_ENDS = np.cumsum([len(family.prior) for family in FAMILIES]).tolist()
VARIANTS = {family.name: slice(end - len(family.prior), end) for family, end in zip(FAMILIES, _ENDS, strict=True)}
"""Where each family's variants are, in the arrays of a `Mixture`."""


class Mixture(NamedTuple):
    own: tuple[Any, ...]
    """[family]: what its `prepare` built."""
    shared: Shared
    log_family_weights: np.ndarray
    """[family]"""
    log_weights: np.ndarray
    """[variant]"""
    log_factors: np.ndarray
    """[variant]: from the last call."""
    log_edge_odds: np.ndarray
    """[child, parent]"""
    saturation: np.ndarray
    """[child]: the log likelihood ratio past which gains are discounted. It is infinite unless the model is doubted."""


_STEP = """
    log_weight = mixture.log_family_weights[{place}]
    if child_type == {child_type} and log_weight > -np.inf:
        begin, end, fallback = np.int64({begin}), np.int64({end}), np.int64({fallback})
        factors = mixture.log_factors
        {name}(mixture.own[{place}], mixture.shared, child, parents, total - log_weight, factors[begin:end])
        total, unused = _add_variants(mixture.log_weights, factors, begin, end, fallback, total, unused)
"""


def _sum_over_families() -> Callable[..., tuple[float, float]]:
    """A kernel for log sum(weight * bayes_factor), and the weight of the variants that did not apply.

    Numba cannot loop over functions, so `_STEP` is written out for each. Nested kernels took twice as long to compile.
    """
    source = "def sum_over_families(mixture, child, parents, child_type):\n    total, unused = -np.inf, 0.0"
    names: dict[str, Any] = {"__name__": __name__, "np": np, "_add_variants": _add_variants}
    for place, family in enumerate(FAMILIES):
        names[name := f"family_{place}"] = family.kernel
        source += _STEP.format(
            name=name,
            place=place,
            child_type=CHILD_TYPES.index(family.child),
            begin=VARIANTS[family.name].start,
            end=VARIANTS[family.name].stop,
            fallback=VARIANTS[family.reduces_to].start if family.reduces_to else -1,
        )
    exec(source + "    return total, unused", names)
    return inline(names["sum_over_families"])


@kernel
def _add_variants(
    log_weights: np.ndarray, log_factors: np.ndarray, begin: int, end: int, fallback: int, total: float, unused: float
) -> tuple[float, float]:
    """Adds variants `begin` to `end` to both sums. One that does not apply takes the factor of any `fallback`."""
    for variant in range(begin, end):
        factor = log_factors[variant]
        if math.isnan(factor) and fallback >= 0:
            factor = log_factors[fallback]
        if math.isnan(factor):
            unused += math.exp(log_weights[variant])
        else:
            total = log_add(total, log_weights[variant] + factor)
    return total, unused


_sum_over_all = _sum_over_families()


@kernel
def _discount(log_factor: float, parents: int, saturation: float, rows: float) -> float:
    """Past saturation, a gain counts by the variance that it removes, and no longer by its share of what is left.

    The parents' cost, taken as Schwarz's, is not discounted.
    """
    excess = max(0.0, log_factor + parents * math.log(rows) / 2 - saturation)
    return excess + rows / 2 * math.expm1(-2 * excess / rows) if excess else 0.0


@kernel
def _local_score(mixture: Mixture, child: int, parents: np.ndarray) -> float:
    """The formula at the top of this file, with the weights of the families that apply scaled to sum to 1."""
    design = mixture.shared.design
    if class_count(design, child) and len(parents) == 0:
        return 0.0
    mixture.log_factors[:] = DOES_NOT_APPLY
    total, unused = _sum_over_all(mixture, child, parents, design.child_type[child])
    score = total - math.log1p(-unused) if total > -np.inf else total
    score -= _discount(score, len(parents), mixture.saturation[child], mixture.shared.rows)
    score -= math.log1p(len(parents))
    for parent in parents:
        score += mixture.log_edge_odds[child, parent]
    return max(score, UNFIT * max(1, len(parents)))


def handle_of(mixture: Mixture) -> Handle:
    """Numba compiles a function again into each of its callers, unless they call it by its address."""
    inner = _new_handle(mixture, 0)
    arguments = typeof(inner), types.int64, types.int32[::1], types.int64
    _by_address.compile(arguments)
    return _new_handle(inner, types.CompileResultWAP(_by_address.overloads[arguments]))


@counted_entry
def _new_handle(held: Any, score: Any) -> Handle:
    """A handle can only be made in compiled code."""
    return Handle(held, score)


@addressed_entry
def _by_address(inner: Handle, child: int, parents: np.ndarray, count: int) -> float:
    """What the outer handle points to."""
    return _local_score(inner.held, child, parents[:count])


@counted_entry
def local_score(evidence: Handle, child: int, parents: np.ndarray, count: int) -> float:
    """Of the child with parents[:count], which are sorted."""
    return evidence.score(evidence.held, child, parents, count)
