"""How an algorithm is described. The search space, the help, the errors and the docs all derive from these records."""

import importlib.util
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from tetradauto.data.sample import DataKind, Sample
from tetradauto.errors import InputError, listing, suggestion
from tetradauto.graph.model import Graph, GraphKind

Value = bool | int | float | str
Settings = Mapping[str, Any]

CONTINUOUS: tuple[DataKind, ...] = ("continuous",)
DISCRETE: tuple[DataKind, ...] = ("discrete",)
MIXED: tuple[DataKind, ...] = ("mixed",)
ANY_DATA: tuple[DataKind, ...] = ("continuous", "discrete", "mixed")


def accepts(kinds: tuple[DataKind, ...], sample: Sample) -> bool:
    return sample.kind in kinds or ("continuous" in kinds and sample.numeric)


@dataclass(frozen=True)
class Option:
    """One value of a parameter, such as a score, that suits some data and brings parameters of its own."""

    name: str
    kinds: tuple[DataKind, ...] = ANY_DATA
    parameters: tuple[Parameter, ...] = ()
    tuned_for: tuple[DataKind, ...] = ()
    caveat: str = ""
    needs_rows: bool = False


@dataclass(frozen=True)
class Parameter:
    name: str
    default: Value
    """Its type is the parameter's type. With options, the default is the first that is tuned for the data."""
    help: str
    tuned: tuple[Any, ...] = ()
    """The ends of a number's range in a search, or the values to try. Empty for a parameter that stays put."""
    log: bool = False
    limits: tuple[float, float] = (0, math.inf)
    options: tuple[Option, ...] = ()

    def tuned_options(self, sample: Sample) -> list[Option]:
        usable = [option for option in self.options if not (option.needs_rows and sample.moments_only)]
        natural = [option for option in usable if sample.kind in option.tuned_for]
        ratings = sample.numeric and any(kind == "ordinal" for kind in sample.types)
        as_numbers = [option for option in self.options if option.tuned_for == CONTINUOUS and option not in natural]
        return natural + as_numbers if ratings or not natural else natural

    def parse(self, given: object, algorithm: str) -> Value:
        kind, text = type(self.default), str(given).strip()
        problem = f"{algorithm}: {self.name} cannot be '{given}'."
        if kind is str:
            names = [option.name for option in self.options]
            for name in (text.lower(), f"{text.lower()}-score", f"{text.lower()}-test"):
                if name in names:
                    return name
            raise InputError(f"{problem} {suggestion(text, names)}")
        if kind is bool:
            if text.lower() not in ("true", "false"):
                raise InputError(f"{problem} Give true or false.")
            return text.lower() == "true"
        low, high = self.limits
        try:
            number = float(text)
            if math.isfinite(number) and low <= number <= min(high, 2**31 - 1) and kind(number) == number:
                return kind(number)
        except ValueError:
            pass
        span = f"of at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
        raise InputError(f"{problem} Give a {'whole ' if kind is int else ''}number {span}.")


def choice(name: str, meaning: str, *values: str) -> Parameter:
    """A parameter that is one of some words, the first by default, and is not tuned."""
    return Parameter(name, values[0], meaning, options=tuple(map(Option, values)))


class Fit(NamedTuple):
    graph: Graph
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Algorithm:
    name: str
    title: str
    backend: Literal["tetrad", "tetradauto", "gcastle", "bnlearn"]
    adapter: str
    """A module that only workers import. It has `warm_up()` and `run(problem, configuration, seed, deadline)`."""
    kinds: tuple[DataKind, ...]
    output: GraphKind
    citation: str
    parameters: tuple[Parameter, ...]
    seconds: Callable[[int, int], float]
    """A rough cost from rows and columns. It is declared, not timed, so that a seed repeats."""
    takes_knowledge: bool = True
    starts: Mapping[DataKind, tuple[Settings, ...]] = field(default_factory=dict)
    """Strong settings, which a search tries first."""
    caveat: str = ""
    """Why it runs only when named."""
    needs_rows: bool = False
    """Whether a covariance matrix is not enough."""
    needs: tuple[str, ...] = ()
    """Modules from an optional extra."""
    rows: Literal["cases", "time series", "data sets"] = "cases"
    """What it takes the table for. The options lags and subject make the last two."""
    finds_latents: bool = False
    """Whether its graph has variables that the table lacks."""
    optimises_evidence: bool = False
    """Whether it climbs the default loss itself. Refinement does too, so it runs only beside such an algorithm."""

    @property
    def only_in_fit(self) -> str:
        """Why no loss can judge it, if none can."""
        if self.output == "skeleton":
            return "gives no directions"
        if self.finds_latents:
            return "adds unmeasured variables"
        return "" if self.rows == "cases" else f"takes the table as {self.rows}"

    @property
    def only_when_named(self) -> bool:
        return bool(self.caveat or self.only_in_fit)

    @property
    def installed(self) -> bool:
        return all(importlib.util.find_spec(module) for module in self.needs)

    def configure(self, given: Settings, sample: Sample) -> Configuration:
        """Checks the settings against the data, and fills in every other one."""
        if not accepts(self.kinds, sample):
            raise InputError(f"{self.name} needs {listing(self.kinds)} data, but the table is {sample.kind}.")
        _check_rows(self, sample)
        left = {name.lower(): (name, value) for name, value in given.items()}
        settings: dict[str, Value] = {}
        pending = list(self.parameters)
        for parameter in pending:
            if parameter.name.lower() in left:
                value = parameter.parse(left.pop(parameter.name.lower())[1], self.name)
            else:
                value = next((option.name for option in parameter.tuned_options(sample)), parameter.default)
            settings.setdefault(parameter.name, value)
            for option in (option for option in parameter.options if option.name == value):
                if not accepts(option.kinds, sample):
                    fitting = listing(other.name for other in parameter.options if accepts(other.kinds, sample))
                    raise InputError(f"{self.name}: {value} does not fit {sample.kind} data. Choose from: {fitting}.")
                _check_rows(option, sample)
                pending += [extra for extra in option.parameters if extra.name not in settings]
        for name, _ in left.values():
            chosen = "".join(f" with {settings[each.name]}" for each in self.parameters if each.options)
            raise InputError(f"{self.name}{chosen} has no parameter '{name}'. {suggestion(name, settings)}")
        return Configuration(self.name, tuple(settings.items()))

    def defaults(self, configuration: Configuration) -> dict[str, Value]:
        """Of the parameters that the configuration's choices bring. A choice that follows the data has none."""
        chosen, active = configuration.settings, list(self.parameters)
        for parameter in active:
            active += [
                extra for each in parameter.options if each.name == chosen[parameter.name] for extra in each.parameters
            ]
        return {
            each.name: each.default for each in active if sum(bool(option.tuned_for) for option in each.options) < 2
        }


def _check_rows(part: Algorithm | Option, sample: Sample) -> None:
    if part.needs_rows and sample.moments_only:
        raise InputError(f"{part.name} needs the rows of a table, and a covariance matrix is not enough.")


class Configuration(NamedTuple):
    """An algorithm with every one of its settings."""

    algorithm: str
    items: tuple[tuple[str, Value], ...]

    @property
    def settings(self) -> dict[str, Any]:
        return dict(self.items)

    def __str__(self) -> str:
        return f"{self.algorithm} {words(self.settings)}".strip()


def words(settings: Settings) -> str:
    return " ".join(
        f"{name}={str(value).lower() if isinstance(value, bool) else value}" for name, value in settings.items()
    )


def parse_words(items: list[str]) -> dict[str, str]:
    if wrong := [item for item in items if "=" not in item]:
        raise InputError(f"'{wrong[0]}' is not a setting. Write it as name=value, such as penaltyDiscount=2.")
    return dict(item.split("=", 1) for item in items)
