"""Every family. They are scored in this order, so a slow one that can give up early goes after its rivals."""

import importlib
from dataclasses import replace

from tetradauto.evidence.families.family import ChildType, Family
from tetradauto.evidence.prior import GAUSSIAN_NOISE, Prior

_MODULES = [
    "linear",
    "curved",
    "skewed_root",
    "flexible",
    "conditional_gaussian",
    "pooled",
    "two_part",
    "table",
    "logistic",
    "curved_logistic",
]
FAMILIES: tuple[Family, ...] = tuple(importlib.import_module(f"{__package__}.{name}").FAMILY for name in _MODULES)


def families_for(child: ChildType) -> list[Family]:
    return [family for family in FAMILIES if family.child == child]


def only(chosen: Family, prior: Prior) -> Prior:
    """With no other family for that type of child."""
    for family in families_for(chosen.child):
        prior = prior.with_families(family.all_variants_at(1.0 if family is chosen else 0.0))
    return prior


def linear_gaussian(prior: Prior | None = None) -> Prior:
    """With numbers linear in their parents, and Gaussian noise. Equivalent DAGs then score nearly alike."""
    linear = next(family for family in FAMILIES if family.name == "linear")
    return only(linear, replace(prior or Prior(), noise_shapes=GAUSSIAN_NOISE))
