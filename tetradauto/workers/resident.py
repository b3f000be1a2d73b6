"""The worker's side: it holds one problem, and runs jobs on it."""

import contextlib
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from tetradauto.errors import InternalError, SearchError, TetradautoError, traceback_of
from tetradauto.search.problem import Problem, Survey
from tetradauto.workers.job import Job


@dataclass
class _Held:
    key: str = ""
    problem: Problem | None = None


_held = _Held()


@contextlib.contextmanager
def errors_as(kind: type[TetradautoError]) -> Iterator[None]:
    """Gives an error its traceback as a note, and makes it a `kind` unless it is ours already.

    A foreign exception would make the caller import its library, or fail to unpickle.
    """
    try:
        yield
    except (Exception, SystemExit) as error:
        ours = error if isinstance(error, TetradautoError) else kind(f"{type(error).__name__}: {error}")
        if not traceback_of(ours):
            ours.add_note(traceback.format_exc().rstrip())
        raise ours from None


def prepare(warm_up: Callable[[], None]) -> tuple[str, bool]:
    """Returns which problem is held, and whether with its survey."""
    with errors_as(SearchError):
        warm_up()
    return _held.key, bool(_held.problem and _held.problem.survey)


def hold(key: str, problem: Problem | None) -> None:
    _held.key, _held.problem = key, problem


def adopt(survey: Survey) -> None:
    assert _held.problem
    _held.problem.adopt(survey)


def call[T](job: Job[T], deadline: float) -> T:
    assert _held.problem
    with errors_as(InternalError):
        return job.run(_held.problem, deadline)
