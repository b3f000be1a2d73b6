"""Child processes that stay quiet and never outlive their parent.

They are plain subprocesses. Those of multiprocessing and loky cannot start inside a pool's worker, keep it from
exiting, and leave semaphores behind when the host is R.
"""

import contextlib
import logging
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from typing import Any, Self

import cloudpickle
import psutil

_log = logging.getLogger(__name__)
_IDLE_SECONDS = 600
"""An idle process then gives its memory back. Someone who works at a prompt seldom pauses for longer."""
_LAST_LINES, _LONGEST_LINE = 60, 2000
"""Of what a process printed, kept to explain its death. They hold a crash report of Java's."""
_ENVIRONMENT = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"), "1"),
    "MALLOC_ARENA_MAX": "2",  # Each further arena takes 64 MB of what ulimit -v allows.
}

_Call = tuple[Future[Any], Callable[..., Any], tuple[Any, ...]]


class ChildDiedError(Exception):
    """The process ended, or was killed, before it answered. Its last lines are in `__notes__`."""


class Child:
    """Runs calls in one process, in turn. The process starts when it is needed, and ends when it has long been idle."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        self._environment = {**_ENVIRONMENT, "PYTHONPATH": os.pathsep.join(map(str, sys.path)), **environment}
        self._calls: queue.SimpleQueue[_Call | None] = queue.SimpleQueue()
        self._lock = threading.Lock()
        self._killed = False
        self._process: subprocess.Popen[bytes] | None = None
        self._printed: deque[str] = deque(maxlen=_LAST_LINES)
        self._listener = threading.Thread()
        threading.Thread(target=self._relay, daemon=True).start()

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        future: Future[Any] = Future()
        with self._lock:
            if self._killed:
                future.set_exception(ChildDiedError())
            else:
                self._calls.put((future, function, arguments))
        return future

    def kill(self) -> None:
        with self._lock:
            self._killed = True
            self._calls.put(None)
        self._end_process()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def _relay(self) -> None:
        while True:
            try:
                call = self._calls.get(timeout=_IDLE_SECONDS)
            except queue.Empty:
                self._end_process()
                continue
            if call is None:
                return
            try:
                call[0].set_result(self._answer(*call[1:]))
            except Exception as error:
                call[0].set_exception(error)
            del call  # It may hold a table.

    def _answer(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        process = self._started()
        assert process.stdin and process.stdout
        try:
            cloudpickle.dump((function, arguments), process.stdin)
            process.stdin.flush()
            value, error = pickle.load(process.stdout)
        except OSError, EOFError, ValueError, pickle.UnpicklingError:
            self.kill()
            self._listener.join(1)
            died = ChildDiedError()
            died.add_note("\n".join([f"The process ended with status {process.returncode}.", *self._printed.copy()]))
            raise died from None
        if error:
            raise error
        return value

    def _started(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._killed:
                raise ChildDiedError
            if self._process is None:
                heard, said = os.pipe()
                with os.fdopen(said, "wb") as errors:
                    self._listener = threading.Thread(target=self._listen, args=(heard,), daemon=True)
                    self._listener.start()
                    self._process = subprocess.Popen(
                        [sys.executable, "-P", "-c", f"from {__name__} import serve; serve({os.getpid()})"],
                        stdin=subprocess.PIPE,
                        stdout=subprocess.PIPE,
                        stderr=errors,
                        env={**os.environ, **self._environment},
                    )
            return self._process

    def _listen(self, pipe: int) -> None:
        with os.fdopen(pipe, errors="replace") as printed:
            while line := printed.readline(_LONGEST_LINE):
                self._printed.append(line.rstrip())
                _log.debug("A worker printed: %s", line.rstrip())

    def _end_process(self) -> None:
        with self._lock:
            process, self._process = self._process, None
        if process:
            with contextlib.suppress(OSError), process:
                process.kill()


def serve(parent: int) -> None:
    """The child's whole life. It moves its pipes aside, so that what a library prints goes to the log."""
    for number in (signal.SIGINT, signal.SIGTERM):  # A terminal or SLURM signals us all, and the parent handles it.
        signal.signal(number, signal.SIG_IGN)
    calls, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    threading.Thread(target=_follow, args=(parent,), daemon=True).start()
    try:
        while True:
            answers.write(_pickled_answer(*pickle.load(calls)))
            answers.flush()
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(1)


def _pickled_answer(function: Callable[..., Any], arguments: tuple[Any, ...]) -> bytes:
    try:
        return cloudpickle.dumps((function(*arguments), None))
    except Exception as error:
        return cloudpickle.dumps((None, error))


def _follow(parent: int) -> None:
    """A parent that is killed outright cannot end its children."""
    first = os.getppid()
    while os.getppid() == first and psutil.pid_exists(parent):
        time.sleep(0.3)
    os._exit(1)
