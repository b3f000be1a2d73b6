"""Knowledge checked against a table's columns and turned into matrices."""

import fnmatch
import graphlib
import hashlib
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tetradauto.errors import InputError
from tetradauto.graph.ancestral import ancestors
from tetradauto.graph.paths import reachable
from tetradauto.knowledge.model import Claim, Knowledge, Root, Tier
from tetradauto.names import find


@dataclass(frozen=True, eq=False)
class Constraints:
    """Each matrix is indexed [cause, effect]."""

    forbidden: np.ndarray
    """Everything ruled out: by name, by the tiers, into a root, or against a required edge or `before`."""
    required: np.ndarray
    probable: np.ndarray
    """Prior probabilities of single arrows, and NaN where none was given."""
    tiers: np.ndarray
    """Each variable's tier in the first source that has tiers, counted from 0, or -1."""
    before: np.ndarray
    """[a, b]: a comes before b in the causal order. It is transitively closed, also through required edges."""
    randomised: np.ndarray
    """For each variable, whether it has no hidden cause, as well as none in the table."""

    @classmethod
    def none(cls, size: int) -> Constraints:
        nothing = np.zeros((size, size), bool)
        return cls(
            nothing,
            nothing.copy(),
            np.full((size, size), np.nan, np.float32),
            np.full(size, -1),
            nothing.copy(),
            np.zeros(size, bool),
        )

    def among(self, keep: Sequence[int]) -> Constraints:
        grid = np.ix_(keep, keep)
        return Constraints(
            self.forbidden[grid],
            self.required[grid],
            self.probable[grid],
            self.tiers[list(keep)],
            self.before[grid],
            self.randomised[list(keep)],
        )

    @property
    def known_arrows(self) -> np.ndarray:
        """Edges that, if present, can only point this way."""
        return self.forbidden.T

    @property
    def precedes(self) -> np.ndarray:
        """Pairs that every causal order has this way round."""
        return self.before | self.required

    @property
    def exogenous(self) -> np.ndarray:
        """Variables that nothing in the table may cause, though something outside it may."""
        return (self.forbidden | np.eye(len(self.forbidden), dtype=bool)).all(axis=0) & ~self.randomised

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
        """Runs resume by it, so a part that older ones lack counts only where it is used."""
        parts = self.forbidden, self.required, self.probable, *filter(np.any, (self.before, self.randomised))
        return hashlib.sha256(b"".join(part.tobytes() for part in parts)).hexdigest()

    @property
    def restricts(self) -> bool:
        return bool(self.forbidden.any())


_Steps = dict[tuple[int, int], str]
"""Pairs whose first comes before their second, each with the place that says so."""


class _Columns:
    def __init__(self, names: Sequence[str], stand_ins: Mapping[str, str]) -> None:
        self.names = names
        self._meant = {names.index(name): names.index(other) for name, other in stand_ins.items()}

    def matching(self, names: Sequence[str], where: str) -> list[int]:
        """A star is a wildcard, unless a column has that very name."""
        found: list[int] = []
        for name in names:
            if "*" in name and name.casefold() not in map(str.casefold, self.names):
                pattern = name.casefold().replace("[", "[[]").replace("?", "[?]")
                fits = [j for j, column in enumerate(self.names) if fnmatch.fnmatchcase(column.casefold(), pattern)]
                if not fits:
                    raise InputError(f"{where}: no column fits the pattern '{name}'. Correct it or remove it.")
                found += fits
            else:
                found.append(find(name, self.names, where))
        return [self._meant.get(j, j) for j in found]

    def arrow(self, pair: tuple[int, int]) -> str:
        return f"{self.names[pair[0]]} -> {self.names[pair[1]]}"


def bind(knowledge: Knowledge, names: Sequence[str], stand_ins: Mapping[str, str] | None = None) -> Constraints:
    """Raises an InputError for an unknown name or a contradiction.

    What is said of a column that has a stand-in holds for that instead.
    """
    bound, columns = Constraints.none(len(names)), _Columns(names, stand_ins or {})
    layerings = [_place(layering, columns) for layering in knowledge.layerings]
    for layering in layerings:
        bound.forbidden[:] |= _tier_bans(layering)
    if layerings:
        bound.tiers[:] = _ranks(layerings[0])
    stated: dict[tuple[int, int], Claim] = {}
    for claim in knowledge.claims:
        for pair in _pairs(claim, columns):
            if (earlier := stated.setdefault(pair, claim)).probability != claim.probability:
                raise InputError(f"{earlier.where} and {claim.where} disagree about {columns.arrow(pair)}. Remove one.")
    for (a, b), claim in stated.items():
        if claim.probability > 0 and bound.forbidden[a, b]:
            layering = next(layering for layering in layerings if _tier_bans(layering)[a, b])
            raise InputError(
                f"{claim.where} asks for {columns.arrow((a, b))}, which the tiers forbid ({_lines(layering, a, b)}). "
                "Remove the edge or change the tiers."
            )
        bound.forbidden[a, b] |= claim.probability == 0
        bound.required[a, b] = claim.probability == 1
        if 0 < claim.probability < 1:
            bound.probable[a, b] = claim.probability
    required = {pair: claim.where for pair, claim in stated.items() if claim.probability == 1}
    precedences = _precedences(knowledge, columns)
    _refuse_cycles(required, precedences, columns)
    if precedences:
        bound.before[:] = _closed(precedences, bound.required)
        _refuse_against_order(bound, layerings, stated, required | precedences, columns)
    for root in knowledge.roots:
        _add_root(bound, root, stated, columns)
    bound.forbidden[:] |= bound.required.T | bound.before.T
    return bound


def _pairs(claim: Claim, columns: _Columns) -> Iterator[tuple[int, int]]:
    causes, effects = columns.matching(claim.causes, claim.where), columns.matching(claim.effects, claim.where)
    if claim.probability > 0 and len({*causes, *effects}) == 1:
        raise InputError(f"{claim.where}: '{columns.names[causes[0]]}' cannot cause itself. Remove this edge.")
    return ((a, b) for a in causes for b in effects if a != b)


def _place(layering: Sequence[Tier], columns: _Columns) -> list[Tier | None]:
    """Each column's tier. A mark on any line of a tier holds for the whole tier."""
    closed = {tier.number for tier in layering if tier.closed}
    next_only = {tier.number for tier in layering if tier.next_only}
    placed: list[Tier | None] = [None] * len(columns.names)
    for tier in layering:
        for j in columns.matching(tier.names, tier.where):
            if (other := placed[j]) and other.number != tier.number:
                raise InputError(
                    f"'{columns.names[j]}' is in two tiers ({other.where} and {tier.where}). Keep it in one."
                )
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


def _lines(placed: Sequence[Tier | None], a: int, b: int) -> str:
    return " and ".join(dict.fromkeys(tier.where for tier in (placed[a], placed[b]) if tier))


def _add_root(bound: Constraints, root: Root, stated: Mapping[tuple[int, int], Claim], columns: _Columns) -> None:
    """In a time series, an exogenous variable may still follow its own past."""
    for j in columns.matching(root.names, root.where):
        itself = re.compile(re.escape(columns.names[j]) + r"(:\d+)?")
        own = np.array([bool(itself.fullmatch(name)) for name in columns.names])
        banned = np.arange(len(own)) != j if root.randomised else ~own
        for cause in np.flatnonzero(banned & (bound.required[:, j] | (bound.probable[:, j] > 0))).tolist():
            raise InputError(
                f"{stated[cause, j].where} asks for {columns.arrow((cause, j))}, but nothing causes "
                f"{columns.names[j]} ({root.where}). Remove one of them."
            )
        bound.forbidden[:, j] |= banned
        bound.randomised[own] |= root.randomised


def _precedences(knowledge: Knowledge, columns: _Columns) -> _Steps:
    """With wildcards, a column that fits both sides is on the side that fits fewer, so that (age, *) reads as meant."""
    steps: _Steps = {}
    for first, second, where in knowledge.precedences:
        earlier, later = (set(columns.matching([name], where)) for name in (first, second))
        if earlier == later:
            raise InputError(f"{where}: '{columns.names[min(earlier)]}' cannot come before itself. Remove this pair.")
        earlier, later = (earlier - later, later) if len(later) < len(earlier) else (earlier, later - earlier)
        steps |= dict.fromkeys(itertools.product(sorted(earlier), sorted(later)), where)
    return steps


def _closed(precedences: _Steps, required: np.ndarray) -> np.ndarray:
    """The ends of each path of precedences and required edges that has at least one precedence."""
    direct = np.zeros_like(required)
    direct[tuple(np.transpose(list(precedences)))] = True
    above, starts = ancestors(direct | required), np.flatnonzero(direct.any(axis=1))
    onward = np.array([above[direct[start]].any(axis=0) for start in starts])
    return above[:, starts].astype(np.float32) @ onward.astype(np.float32) > 0


def _refuse_against_order(
    bound: Constraints,
    layerings: Sequence[Sequence[Tier | None]],
    stated: Mapping[tuple[int, int], Claim],
    steps: _Steps,
    columns: _Columns,
) -> None:
    def why(a: int, b: int) -> str:
        links = bound.before | bound.required
        between = reachable(links, a) & reachable(links.T, b)
        places = dict.fromkeys(where for (u, v), where in steps.items() if between[u] and between[v])
        return f"{columns.names[a]} comes before {columns.names[b]} ({'; '.join(places)})"

    for layering in layerings:
        rank = _ranks(layering)
        for a, b in np.argwhere(bound.before & (rank[:, None] > rank) & (rank >= 0))[:1].tolist():
            raise InputError(f"{why(a, b)}, but is in a later tier ({_lines(layering, a, b)}). Change one of them.")
    for a, b in np.argwhere(bound.before & (bound.probable.T > 0))[:1].tolist():
        raise InputError(f"{stated[b, a].where} asks for {columns.arrow((b, a))}, but {why(a, b)}. Remove one of them.")


def _refuse_cycles(required: _Steps, precedences: _Steps, columns: _Columns) -> None:
    sorter: graphlib.TopologicalSorter[int] = graphlib.TopologicalSorter()
    for earlier, later in itertools.chain(required, precedences):
        sorter.add(later, earlier)
    try:
        sorter.prepare()
    except graphlib.CycleError as error:
        cycle = list(itertools.pairwise(error.args[1]))
        steps = "; ".join(
            f"{columns.arrow((a, b))} ({required[a, b]})"
            if (a, b) in required
            else f"{columns.names[a]} before {columns.names[b]} ({precedences[a, b]})"
            for a, b in cycle
        )
        what = "The required edges form" if required.keys() >= set(cycle) else "What comes before what forms"
        raise InputError(f"{what} a cycle: {steps}. Remove one of them.") from None
