"""Ctrl-C and SIGTERM, which end a search with its best result. Handlers that a host has set are left alone."""

import contextlib
import signal
import threading
from collections.abc import Iterator
from typing import Any


@contextlib.contextmanager
def _handled(number: signal.Signals, expected: tuple[Any, ...], handler: Any) -> Iterator[None]:
    previous = signal.getsignal(number)
    if threading.current_thread() is not threading.main_thread() or previous not in expected:
        yield
        return
    signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, previous)


_terminated = threading.Event()


def _terminate(*_: object) -> None:
    _terminated.set()
    raise KeyboardInterrupt


@contextlib.contextmanager
def terminated_late() -> Iterator[None]:
    """SIGTERM acts as Ctrl-C inside, and ends the program on the way out, once the result has been written."""
    try:
        with _handled(signal.SIGTERM, (signal.SIG_DFL,), _terminate):
            yield
    finally:
        if _terminated.is_set() and threading.current_thread() is threading.main_thread():
            signal.raise_signal(signal.SIGTERM)


@contextlib.contextmanager
def uninterrupted() -> Iterator[None]:
    """For a short step that saves the work, and so does what an interruption asks for."""
    with (
        _handled(signal.SIGINT, (signal.default_int_handler,), lambda *_: None),
        _handled(signal.SIGTERM, (signal.default_int_handler,), lambda *_: None),
        _handled(signal.SIGTERM, (_terminate,), lambda *_: _terminated.set()),
    ):
        yield
