"""The worker's side: it holds one problem, and runs jobs on it."""

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from tetradauto.errors import SearchError, TetradautoError

if TYPE_CHECKING:
    from tetradauto.learners.problem import Problem, Survey


@dataclass
class _Held:
    key: str = ""
    problem: "Problem | None" = None


_held = _Held()


def resolve(name: str) -> Callable[..., Any]:
    """Functions travel as module:name, so that the parent need not import Numba, JPype or torch."""
    module, function = name.split(":")
    return getattr(importlib.import_module(module), function)


def prepare(warm_ups: tuple[str, ...]) -> tuple[str, bool]:
    """Does what no trial should be timed for. Returns which problem is held, and whether with its survey."""
    for name in warm_ups:
        resolve(name)()
    return _held.key, bool(_held.problem and _held.problem.survey)


def hold(key: str, problem: "Problem | None") -> None:
    _held.key, _held.problem = key, problem


def adopt(survey: "Survey") -> None:
    assert _held.problem
    _held.problem.adopt(survey)


def call(function: str, *arguments: Any) -> Any:
    try:
        return resolve(function)(_held.problem, *arguments)
    except TetradautoError:
        raise
    except (Exception, SystemExit) as error:
        # A foreign exception would make the parent import its library, or fail to unpickle.
        raise SearchError(f"{type(error).__name__}: {error}") from None
