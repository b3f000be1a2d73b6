"""The errors that tetradauto raises on purpose."""

import difflib
from collections.abc import Iterable


class TetradautoError(Exception):
    """The base class. The message is complete without a traceback."""


class InputError(TetradautoError, ValueError):
    """The data, the knowledge or an option is wrong. The command line exits with status 2."""


class SearchError(TetradautoError, RuntimeError):
    """No algorithm gave a graph. The command line exits with status 1."""


class TooSlowError(SearchError):
    """A trial gave up, on seeing that it could not end within its limit."""


class InternalError(TetradautoError, RuntimeError):
    """A fault in tetradauto's own code, met in a worker. Its traceback is in `__notes__`."""


def traceback_of(error: BaseException) -> str:
    """That of the worker which the error came from, if it did."""
    return "\n".join(getattr(error, "__notes__", ()))


def listing(items: Iterable[object], most: int = 12) -> str:
    texts = [str(item) for item in items]
    return ", ".join(texts[:most]) + (f" and {len(texts) - most} more" if len(texts) > most else "")


def suggestion(name: str, choices: Iterable[str]) -> str:
    """The end of a message about an unknown name."""
    by_case = {choice.casefold(): choice for choice in choices}
    close = difflib.get_close_matches(name.casefold(), by_case, n=1)
    return f"Did you mean '{by_case[close[0]]}'?" if close else f"Choose from: {listing(by_case.values(), 30)}."
