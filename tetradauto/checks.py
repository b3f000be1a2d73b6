"""Checks of the values that users give. Each error names the option, the value and the fix."""

import math
import numbers
import os
import re
from collections.abc import Callable, Collection, Iterable
from pathlib import Path

from tetradauto.errors import InputError, suggestion

Duration = float | str

_UNITS = {"ms": 0.001, "": 1, "s": 1, "sec": 1, "m": 60, "min": 60, "h": 3600}


def seconds(value: Duration, option: str) -> float:
    match = re.fullmatch(r"([0-9]*\.?[0-9]+(?:e[-+]?[0-9]+)?)\s*([a-z]*)", str(value).strip().lower())
    if not match or match[2] not in _UNITS or not 0 < float(match[1]) < math.inf:
        raise InputError(f"{option} cannot be '{value}'. Give a time above zero, such as 30s, 5m or 1h.")
    return float(match[1]) * _UNITS[match[2]]


def whole(value: object, option: str, low: int, high: int = 2**31 - 1) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or not low <= float(value) <= high or value % 1:
        raise InputError(f"{option} cannot be {value!r}. Give a whole number from {low} to {high:,}.")
    return int(float(value))


def items(value: str | Iterable[str] | None, option: str) -> tuple[str, ...]:
    """Text is a list with commas."""
    texts = [value] if isinstance(value, str) else value or []
    if not isinstance(texts, Iterable):
        raise InputError(f"{option} cannot be {value!r}. Give a name, or a list of names.")
    return tuple(part.strip() for text in texts for part in str(text).split(",") if part.strip())


def one_of(value: str, option: str, choices: Collection[str]) -> str:
    if str(value).lower() not in choices:
        raise InputError(f"{option} cannot be '{value}'. {suggestion(str(value), choices)}")
    return value.lower()


def true_or_false(value: object, option: str) -> bool:
    """Text is refused, since "False" would count as true."""
    if isinstance(value, str) or value not in (True, False, None):
        raise InputError(f"{option} cannot be {value!r}. Give true or false, and not as text.")
    return bool(value)


def a_path(value: object, option: str) -> str | os.PathLike[str]:
    if not isinstance(value, str | os.PathLike):
        raise InputError(f"{option} cannot be {value!r}. Give a path.")
    return value


def one_or_more(value: object, option: str) -> object:
    """A number by itself is taken as text, as it is in a list."""
    return () if value is None else value if isinstance(value, Iterable) else str(value)


def between(low: int, high: int = 2**31 - 1) -> Callable[[object, str], int]:
    return lambda value, option: whole(value, option, low, high)


def among(choices: Collection[str]) -> Callable[[str, str], str]:
    return lambda value, option: one_of(value, option, choices)


def new_file(path: str | os.PathLike[str], overwrite: bool, inputs: Iterable[object] = ()) -> Path:
    spare_inputs([Path(path)], inputs)
    if not true_or_false(overwrite, "overwrite") and Path(path).exists():
        raise InputError(f"{path} exists. Choose another name, or replace it with the option overwrite.")
    return Path(path)


def spare_inputs(outputs: Iterable[Path], inputs: Iterable[object]) -> None:
    """No option lets a command replace what it reads, under any name. Inputs that are not paths are passed over."""
    outputs = list(outputs)
    for given in inputs:
        if isinstance(given, list | tuple):
            spare_inputs(outputs, given)
        elif isinstance(given, str | os.PathLike) and Path(given).exists():
            for output in outputs:
                if output.exists() and output.samefile(given):
                    raise InputError(f"{output} is an input, and is never written over. Choose another place.")
