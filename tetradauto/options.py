"""How an option is declared. Python's signatures, the command line, R's help and the docs all follow from that.

The declarations themselves are in `data/options.py` and `runs/options.py`. None of these three loads a library.
"""

import dataclasses
import inspect
import textwrap
from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple, Self

from tetradauto.checks import true_or_false
from tetradauto.errors import InputError, suggestion

Form = Literal["flag", "whole", "text", "texts", "path", "paths", "none"]
"""What it takes at the command line. The plural ones may repeat, and "none" is not offered there."""


class Option(NamedTuple):
    default: Any
    help: str
    """In words that hold for all three front ends."""
    accepts: str
    """Its types in Python, as numpydoc writes them."""
    form: Form
    check: Callable[[Any, str], Any] | None = None
    """From the value and the option's name to the value to use, or an InputError. A default of None skips it."""
    metavar: str | None = None
    opposite: str | None = None
    """The flag that turns it off, where that is not --no-NAME."""


def option(default: Any, help: str, accepts: str, form: Form, **details: Any) -> Any:
    """A field of an `Options` record."""
    return dataclasses.field(default=default, metadata={Option: Option(default, help, accepts, form, **details)})


def flag(default: bool, help: str, **details: Any) -> Any:
    return option(default, help, "bool", "flag", check=true_or_false, **details)


@dataclasses.dataclass(frozen=True, kw_only=True)
class Options:
    """A record whose fields are options. Making one checks them."""

    def __post_init__(self) -> None:
        for name, declared in declared_in(type(self)).items():
            value = getattr(self, name)
            if declared.check and not (value is None and declared.default is None):
                object.__setattr__(self, name, declared.check(value, name))

    @classmethod
    def among(cls, given: Mapping[str, Any]) -> Self:
        """From those of the given options that are its own."""
        return cls(**{name: given[name] for name in declared_in(cls) if name in given})


def declared_in(*records: type[Options]) -> dict[str, Option]:
    fields = (field for record in records for field in dataclasses.fields(record))
    return {field.name: field.metadata[Option] for field in fields if Option in field.metadata}


def refuse_unknown(given: Mapping[str, Any], declared: Mapping[str, Option]) -> None:
    for name in given:
        if name not in declared:
            raise InputError(f"There is no option '{name}'. {suggestion(name, declared)}")


def as_numpydoc(declared: Mapping[str, Option]) -> str:
    """To replace the line "{options}" in a docstring's parameters."""
    lines = []
    for name, each in declared.items():
        lines.append(
            f"{name} : {each.accepts}, " + ("optional" if each.default in (None, ()) else f"default {each.default!r}")
        )
        lines += textwrap.wrap(each.help, 100, initial_indent="    ", subsequent_indent="    ")
    return "\n".join(lines)


def takes[F: Callable[..., Any]](declared: Mapping[str, Option], *, and_more: bool = False) -> Callable[[F], F]:
    """Spells out a function's `**options` in its signature and its docstring. With `and_more`, it takes others too."""

    def spell_out(function: F) -> F:
        signature = inspect.signature(function)
        *own, rest = signature.parameters.values()
        options = [inspect.Parameter(name, rest.KEYWORD_ONLY, default=each.default) for name, each in declared.items()]
        function.__signature__ = signature.replace(parameters=[*own, *options, *[rest] * and_more])  # type: ignore[attr-defined]
        function.__doc__ = inspect.cleandoc(function.__doc__ or "").replace("{options}", as_numpydoc(declared))
        return function

    return spell_out
