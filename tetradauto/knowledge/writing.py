"""Knowledge in Tetrad's format."""

from collections.abc import Sequence

import numpy as np

from tetradauto.knowledge.constraints import bind
from tetradauto.knowledge.model import Knowledge
from tetradauto.names import tetrad_aliases


def to_tetrad(knowledge: Knowledge, columns: Sequence[str]) -> str:
    """Wildcards, groups and further sets of tiers are spelled out as single edges, which Tetrad reads reliably.

    So are `exogenous`, `randomised` and `before`. Tetrad has no words for a ban on a path or on a hidden cause.
    """
    bound, aliases = bind(knowledge, columns), tetrad_aliases(columns)
    names = np.array([aliases.get(name, name) for name in columns])
    closed, forbidden = bound.beyond_tiers()
    tiers = (
        f"{tier + 1}{'*' * (tier in closed)} {' '.join(names[bound.tiers == tier])}"
        for tier in range(bound.tiers.max() + 1)
    )
    forbids, requires = (map(" ".join, names[np.argwhere(edges)]) for edges in (forbidden, bound.required))
    return "\n".join(
        ["/knowledge", "addtemporal", *tiers, "", "forbiddirect", *forbids, "", "requiredirect", *requires, ""]
    )
