"""A warm process that can be killed. Foreign code can exit, hang or crash, so it runs nowhere else."""

import atexit
import concurrent.futures as futures
import logging
import os
import re
import threading
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from tetradauto.errors import InternalError, TetradautoError, TooSlowError, traceback_of
from tetradauto.processes import Child, ChildDiedError
from tetradauto.resources import WORKER_MEMORY_VARIABLE, address_limit_advice, worker_memory
from tetradauto.search.problem import Problem
from tetradauto.workers import resident
from tetradauto.workers.job import Job, Outcome, Timing

_log = logging.getLogger(__name__)
_FOLDERS = re.compile(r"(?<![\w.:/])(?:[A-Za-z]:\\|/)(?:[^\s/\\'\"]+[/\\])+")
"""Of a path in a library's message. The reason goes into the run's folder, which people share."""
_NO_ROOM = re.compile(r"memory|failed to map|allocate|can't start new thread", re.I)
_LAST_CHANCE = 0.25
"""Seconds for a job to end by itself after a stop. A killed worker takes longer than that to replace."""
_SOFT_SHARE = 0.85
"""A job that can stop early is asked to, at this share of its limit."""


@dataclass
class Shipment:
    problem: Problem
    key: str = field(default_factory=lambda: uuid.uuid4().hex)


class Worker:
    """One process. It is replaced when it dies or is killed."""

    def __init__(self, memory: int) -> None:
        self._memory = memory
        self._executor: Child | None = None
        self._lock = threading.Lock()

    @property
    def warm(self) -> bool:
        return self._executor is not None

    def submit(self, function: Callable[..., Any], *arguments: Any) -> futures.Future[Any]:
        with self._lock:
            if self._executor is None:
                self._executor = Child({WORKER_MEMORY_VARIABLE: str(self._memory)})
            return self._executor.submit(function, *arguments)

    def kill(self) -> None:
        with self._lock:
            executor, self._executor = self._executor, None
        if executor:
            executor.kill()

    def forget(self) -> None:
        if self.warm:
            self.submit(resident.hold, "", None)

    def run[T](self, shipment: Shipment, job: Job[T], timing: Timing, stop: threading.Event) -> Outcome[T]:
        """A failure is an outcome, unless it is a fault in our own code."""
        begun = time.time()

        def wait(deadline: float, function: Callable[..., Any], *arguments: Any) -> Any:
            if stop.is_set():
                raise futures.CancelledError
            future = self.submit(function, *arguments)
            while not futures.wait([future], min(0.05, max(0, deadline - time.time()))).done:
                if stop.is_set():
                    deadline = min(deadline, time.time() + _LAST_CHANCE)
                if time.time() >= deadline:
                    self.kill()
                    raise futures.CancelledError
            return future.result()

        try:
            try:
                key, surveyed = wait(timing.deadline, resident.prepare, job.warm_up)
            except ChildDiedError:  # It died while idle, which is not this job's fault.
                self.kill()
                key, surveyed = wait(timing.deadline, resident.prepare, job.warm_up)
            if key != shipment.key:
                wait(timing.deadline, resident.hold, shipment.key, shipment.problem)
            elif shipment.problem.survey and not surveyed:
                wait(timing.deadline, resident.adopt, shipment.problem.survey)
            begun = time.time()
            limit = min(timing.limit, timing.deadline - begun)
            value = wait(begun + limit, resident.call, job, begun + min(timing.soft_limit, _SOFT_SHARE * limit))
            return Outcome("ok", value, seconds=time.time() - begun)
        except futures.CancelledError:
            if stop.is_set() or time.time() >= timing.deadline:
                return Outcome("stopped", None, "the search ended first", time.time() - begun)
            return Outcome("timeout", None, f"ran past its limit of {timing.limit:g} s", time.time() - begun)
        except TooSlowError as error:
            return Outcome("timeout", None, str(error), time.time() - begun)
        except (ChildDiedError, TetradautoError, MemoryError, OSError) as error:
            if isinstance(error, InternalError) and not _NO_ROOM.search(str(error)):
                raise
            if isinstance(error, ChildDiedError) or "OutOfMemoryError" in str(error):
                self.kill()
            _log.debug("%s failed.\n%s", type(job).__name__, traceback_of(error))
            return Outcome("failed", None, _reason(error), time.time() - begun, traceback_of(error))


def _reason(error: Exception) -> str:
    if isinstance(error, ChildDiedError):
        return "its worker process died" + address_limit_advice()
    text = str(error) if isinstance(error, TetradautoError) else f"{type(error).__name__}: {error}"
    reason = _FOLDERS.sub("", " ".join(text.split()))[:500]
    return reason + address_limit_advice() * bool(_NO_ROOM.search(reason))


_idle: list[Worker] = []
"""Workers stay warm between calls, the most recently used last."""
_idle_lock = threading.Lock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)


def take_worker(among: int) -> Worker:
    with _idle_lock:
        return _idle.pop() if _idle else Worker(worker_memory(among))


def return_worker(worker: Worker) -> None:
    with _idle_lock:
        _idle.append(worker)


@atexit.register
def end_idle_workers() -> None:
    """R, which exits without letting Python clean up, calls this itself."""
    while _idle:
        _idle.pop().kill()
