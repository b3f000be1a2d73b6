"""Knowledge as the user states it, by name and before it meets a table."""

from collections.abc import Iterable, Mapping, Sized
from dataclasses import dataclass
from typing import NamedTuple

from tetradauto.errors import InputError

Pair = tuple[str, str]


class Tier(NamedTuple):
    """Variables that later tiers cannot cause."""

    number: int
    names: tuple[str, ...]
    where: str
    closed: bool = False
    """No edges within the tier."""
    next_only: bool = False
    """No edges that skip the next tier."""


class Claim(NamedTuple):
    """The probability of each arrow from a cause to an effect: 1 requires it and 0 forbids it."""

    causes: tuple[str, ...]
    effects: tuple[str, ...]
    probability: float
    where: str


class Root(NamedTuple):
    """Variables that nothing in the table causes."""

    names: tuple[str, ...]
    randomised: bool
    """Nothing hidden causes them either."""
    where: str


class Precedence(NamedTuple):
    """The later variable is no cause of the earlier, directly or through others."""

    earlier: str
    later: str
    where: str


@dataclass(frozen=True, init=False)
class Knowledge:
    """What is known before the search.

    Knowledge from several sources adds up with `+`.

    Parameters
    ----------
    tiers : list of lists of str
        From earliest to latest. No variable causes one in an earlier tier.
    forbidden_within : list of int
        The tiers, counted from 1, that have no edges inside.
    forbidden, required : list of (cause, effect)
        Arrows that are absent, and arrows that are present.
    probable : dict of (cause, effect) to float
        Prior probabilities of single arrows.
    exogenous : list of str
        Nothing in the table causes these.
    randomised : list of str
        Nothing causes these, in the table or hidden.
    before : list of (earlier, later)
        The later is no cause of the earlier, directly or through others.

    Examples
    --------
    >>> import tetradauto
    >>> known = tetradauto.Knowledge(tiers=[["X1", "X2"], ["X3"]], required=[("X1", "X3")])
    >>> result = tetradauto.fit(tetradauto.simulate(nodes=3).data, "boss", knowledge=known)
    >>> [(edge.source, edge.target) for edge in result.edges if edge.assumed]
    [('X1', 'X3')]
    """

    layerings: tuple[tuple[Tier, ...], ...]
    """One list of tiers for each source, since their numbers are unrelated."""
    claims: tuple[Claim, ...]
    roots: tuple[Root, ...] = ()
    precedences: tuple[Precedence, ...] = ()

    def __init__(
        self,
        *,
        tiers: Iterable[Iterable[str] | str] = (),
        forbidden_within: Iterable[int] = (),
        forbidden: Iterable[Pair] = (),
        required: Iterable[Pair] = (),
        probable: Mapping[Pair, float] | None = None,
        exogenous: Iterable[str] | str = (),
        randomised: Iterable[str] | str = (),
        before: Iterable[Pair] = (),
    ) -> None:
        closed = set(forbidden_within)
        layering = tuple(
            Tier(number, _names(names), f"tier {number}", number in closed) for number, names in enumerate(tiers, 1)
        )
        if unknown := closed - {tier.number for tier in layering}:
            raise InputError(f"forbidden_within names tier {unknown.pop()}, but the tiers are 1 to {len(layering)}.")
        claims = (
            *(_pair_claim(pair, 0, "forbidden") for pair in forbidden),
            *(_pair_claim(pair, 1, "required") for pair in required),
            *(_pair_claim(pair, chance, "probable") for pair, chance in (probable or {}).items()),
        )
        roots = (
            *(Root((name,), False, f"exogenous {name}") for name in _names(exogenous)),
            *(Root((name,), True, f"randomised {name}") for name in _names(randomised)),
        )
        pairs = (_pair(pair, "before", "earlier, later") for pair in before)
        precedences = tuple(Precedence(a, b, f"before ({a}, {b})") for a, b in pairs)
        vars(self).update(
            layerings=(layering,) if layering else (), claims=claims, roots=roots, precedences=precedences
        )

    @classmethod
    def of(
        cls,
        layerings: Iterable[tuple[Tier, ...]],
        claims: Iterable[Claim],
        roots: Iterable[Root] = (),
        precedences: Iterable[Precedence] = (),
    ) -> Knowledge:
        knowledge = cls()
        vars(knowledge).update(
            layerings=tuple(filter(None, layerings)),
            claims=tuple(claims),
            roots=tuple(roots),
            precedences=tuple(precedences),
        )
        return knowledge

    def __add__(self, other: Knowledge) -> Knowledge:
        return Knowledge.of(
            self.layerings + other.layerings,
            self.claims + other.claims,
            self.roots + other.roots,
            self.precedences + other.precedences,
        )


def probability(value: float | str, where: str) -> float:
    try:
        if 0 <= float(value) <= 1:
            return float(value)
    except TypeError, ValueError:
        pass
    raise InputError(f"{where}: the probability is '{value}'. Give a number from 0 (forbidden) to 1 (required).")


def _names(names: Iterable[str] | str) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(map(str, names))


def _pair(pair: Pair, argument: str, roles: str) -> Pair:
    if isinstance(pair, str) or not isinstance(pair, Sized) or len(pair) != 2:
        raise InputError(f"{argument} holds {pair!r}. Give a list of ({roles}) pairs, such as [('age', 'bp')].")
    return str(pair[0]), str(pair[1])


def _pair_claim(pair: Pair, chance: float, argument: str) -> Claim:
    cause, effect = _pair(pair, argument, "cause, effect")
    where = f"{argument} edge {cause} -> {effect}"
    return Claim((cause,), (effect,), probability(chance, where), where)
