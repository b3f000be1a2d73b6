"""Knowledge checked against a table's columns and turned into matrices."""

import fnmatch
import graphlib
import hashlib
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tetradauto.errors import InputError
from tetradauto.knowledge.model import Claim, Knowledge, Tier
from tetradauto.names import find


@dataclass(frozen=True, eq=False)
class Constraints:
    """Each matrix is indexed [cause, effect]."""

    forbidden: np.ndarray
    """Everything ruled out: by name, by the tiers, or as the reverse of a required edge."""
    required: np.ndarray
    probable: np.ndarray
    """Prior probabilities of single arrows, and NaN where none was given."""
    tiers: np.ndarray
    """Each variable's tier in the first source that has tiers, counted from 0, or -1."""

    @classmethod
    def none(cls, size: int) -> "Constraints":
        nothing = np.zeros((size, size), bool)
        return cls(nothing, nothing.copy(), np.full((size, size), np.nan, np.float32), np.full(size, -1))

    def among(self, keep: Sequence[int]) -> "Constraints":
        grid = np.ix_(keep, keep)
        return Constraints(self.forbidden[grid], self.required[grid], self.probable[grid], self.tiers[list(keep)])

    @property
    def known_arrows(self) -> np.ndarray:
        """Edges that, if present, can only point this way."""
        return self.forbidden.T

    def beyond_tiers(self) -> tuple[list[int], np.ndarray]:
        """The tiers that have no edges inside, and the bans that neither tiers nor required edges imply."""
        tiers, closed = self.tiers, []
        forbidden = self.forbidden & ~self.required.T & ~((tiers[:, None] > tiers) & (tiers >= 0))
        for tier in np.unique(tiers[tiers >= 0]).tolist():
            within = np.ix_(tiers == tier, tiers == tier)
            if (size := (tiers == tier).sum()) > 1 and forbidden[within].sum() == size * (size - 1):
                closed.append(tier)
                forbidden[within] = False
        return closed, forbidden

    @property
    def digest(self) -> str:
        return hashlib.sha256(
            b"".join(part.tobytes() for part in (self.forbidden, self.required, self.probable))
        ).hexdigest()

    @property
    def restricts(self) -> bool:
        return bool(self.forbidden.any())


def bind(knowledge: Knowledge, columns: Sequence[str]) -> Constraints:
    """Raises an InputError for an unknown name or a contradiction."""
    bound = Constraints.none(len(columns))
    layerings = [_place(layering, columns) for layering in knowledge.layerings]
    for layering in layerings:
        bound.forbidden[:] |= _tier_bans(layering)
    if layerings:
        bound.tiers[:] = _ranks(layerings[0])
    stated: dict[tuple[int, int], Claim] = {}
    for claim in knowledge.claims:
        for pair in _pairs(claim, columns):
            if (earlier := stated.setdefault(pair, claim)).probability != claim.probability:
                raise InputError(
                    f"{earlier.where} and {claim.where} disagree about {_arrow(pair, columns)}. Remove one."
                )
    for (a, b), claim in stated.items():
        if claim.probability > 0 and bound.forbidden[a, b]:
            layering = next(layering for layering in layerings if _tier_bans(layering)[a, b])
            lines = " and ".join(dict.fromkeys(tier.where for tier in (layering[a], layering[b]) if tier))
            raise InputError(
                f"{claim.where} asks for {_arrow((a, b), columns)}, which the tiers forbid ({lines}). "
                "Remove the edge or change the tiers."
            )
        bound.forbidden[a, b] |= claim.probability == 0
        bound.required[a, b] = claim.probability == 1
        if 0 < claim.probability < 1:
            bound.probable[a, b] = claim.probability
    _refuse_cycles({pair: claim for pair, claim in stated.items() if claim.probability == 1}, columns)
    bound.forbidden[:] |= bound.required.T
    return bound


def _arrow(pair: tuple[int, int], columns: Sequence[str]) -> str:
    return f"{columns[pair[0]]} -> {columns[pair[1]]}"


def _matches(names: Sequence[str], columns: Sequence[str], where: str) -> list[int]:
    """A star is a wildcard, unless a column has that very name."""
    found: list[int] = []
    for name in names:
        if "*" in name and name.casefold() not in map(str.casefold, columns):
            pattern = name.casefold().replace("[", "[[]").replace("?", "[?]")
            fits = [j for j, column in enumerate(columns) if fnmatch.fnmatchcase(column.casefold(), pattern)]
            if not fits:
                raise InputError(f"{where}: no column fits the pattern '{name}'. Correct it or remove it.")
            found += fits
        else:
            found.append(find(name, columns, where))
    return found


def _pairs(claim: Claim, columns: Sequence[str]) -> Iterator[tuple[int, int]]:
    causes, effects = _matches(claim.causes, columns, claim.where), _matches(claim.effects, columns, claim.where)
    if claim.probability > 0 and len({*causes, *effects}) == 1:
        raise InputError(f"{claim.where}: '{columns[causes[0]]}' cannot cause itself. Remove this edge.")
    return ((a, b) for a in causes for b in effects if a != b)


def _place(layering: Sequence[Tier], columns: Sequence[str]) -> list[Tier | None]:
    """Each column's tier. A mark on any line of a tier holds for the whole tier."""
    closed = {tier.number for tier in layering if tier.closed}
    next_only = {tier.number for tier in layering if tier.next_only}
    placed: list[Tier | None] = [None] * len(columns)
    for tier in layering:
        for j in _matches(tier.names, columns, tier.where):
            if (other := placed[j]) and other.number != tier.number:
                raise InputError(f"'{columns[j]}' is in two tiers ({other.where} and {tier.where}). Keep it in one.")
            placed[j] = tier._replace(closed=tier.number in closed, next_only=tier.number in next_only)
    return placed


def _ranks(placed: Sequence[Tier | None]) -> np.ndarray:
    numbers = sorted({tier.number for tier in placed if tier})
    return np.array([numbers.index(tier.number) if tier else -1 for tier in placed])


def _tier_bans(placed: Sequence[Tier | None]) -> np.ndarray:
    rank = _ranks(placed)
    ahead = rank[None, :] - rank[:, None]
    closed = np.array([[bool(tier and tier.closed)] for tier in placed])
    next_only = np.array([[bool(tier and tier.next_only)] for tier in placed])
    bans = (ahead < 0) | (closed & (ahead == 0)) | (next_only & (ahead > 1))
    return bans & np.outer(rank >= 0, rank >= 0) & ~np.eye(len(rank), dtype=bool)


def _refuse_cycles(required: dict[tuple[int, int], Claim], columns: Sequence[str]) -> None:
    sorter: graphlib.TopologicalSorter[int] = graphlib.TopologicalSorter()
    for cause, effect in required:
        sorter.add(effect, cause)
    try:
        sorter.prepare()
    except graphlib.CycleError as error:
        cycle = error.args[1]
        steps = "; ".join(f"{_arrow(pair, columns)} ({required[pair].where})" for pair in itertools.pairwise(cycle))
        raise InputError(f"The required edges form a cycle: {steps}. Remove one of them.") from None
