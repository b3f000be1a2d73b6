"""Warm worker processes that can be killed. Foreign code can exit, hang or crash, so it runs nowhere else."""

import atexit
import concurrent.futures as futures
import math
import os
import re
import threading
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self

from tetradauto.errors import TetradautoError, TooSlowError
from tetradauto.processes import Child, ChildDiedError
from tetradauto.resources import WORKER_MEMORY_VARIABLE, address_limit_advice, default_workers, worker_memory
from tetradauto.workers import resident

if TYPE_CHECKING:
    from tetradauto.learners.problem import Problem

_FOLDERS = re.compile(r"(?<![\w.:/])(?:[A-Za-z]:\\|/)(?:[^\s/\\'\"]+[/\\])+")
"""Of a path in a library's message. The reason goes into the run's folder, which people share."""
_NO_ROOM = re.compile(r"memory|failed to map|allocate", re.I)
_MOST_ELSEWHERE = 1024
"""Jobs at a time, for a pool without workers of its own."""
_LAST_CHANCE = 0.25
"""Seconds for a job to end by itself after a stop. A killed worker takes longer than that to replace."""
_SOFT_SHARE = 0.85
"""A job that can stop early is asked to, at this share of its limit."""


class Job(NamedTuple):
    function: str
    """module:name. It is called with the problem, the arguments, and the time by which it should stop."""
    arguments: tuple[Any, ...] = ()
    limit: float = math.inf
    """Seconds, counted once the worker is ready."""
    deadline: float = math.inf
    warm_ups: tuple[str, ...] = ()
    soft_limit: float = math.inf
    """Seconds after which it is asked to stop, if that is sooner than usual."""


class Outcome(NamedTuple):
    status: Literal["ok", "failed", "timeout", "stopped"]
    value: Any = None
    reason: str = ""
    seconds: float = 0.0


@dataclass
class Shipment:
    problem: "Problem"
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

    def run(self, shipment: Shipment, job: Job, stop: threading.Event) -> Outcome:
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
                key, surveyed = wait(job.deadline, resident.prepare, job.warm_ups)
            except ChildDiedError:  # It died while idle, which is not this job's fault.
                self.kill()
                key, surveyed = wait(job.deadline, resident.prepare, job.warm_ups)
            if key != shipment.key:
                wait(job.deadline, resident.hold, shipment.key, shipment.problem)
            elif shipment.problem.survey and not surveyed:
                wait(job.deadline, resident.adopt, shipment.problem.survey)
            begun = time.time()
            limit = min(job.limit, job.deadline - begun)
            soft_deadline = begun + min(job.soft_limit, _SOFT_SHARE * limit)
            value = wait(begun + limit, resident.call, job.function, *job.arguments, soft_deadline)
            return Outcome("ok", value, seconds=time.time() - begun)
        except futures.CancelledError:
            if stop.is_set() or time.time() >= job.deadline:
                return Outcome("stopped", None, "the search ended first", time.time() - begun)
            return Outcome("timeout", None, f"ran past its limit of {job.limit:g} s", time.time() - begun)
        except TooSlowError as error:
            return Outcome("timeout", None, str(error), time.time() - begun)
        except ChildDiedError:
            self.kill()
            return Outcome("failed", None, "its worker process died" + address_limit_advice(), time.time() - begun)
        except Exception as error:
            reason = str(error) if isinstance(error, TetradautoError) else f"{type(error).__name__}: {error}"
            if "OutOfMemoryError" in reason:
                self.kill()
            reason = _FOLDERS.sub("", " ".join(reason.split()))[:500]
            return Outcome(
                "failed", None, reason + address_limit_advice() * bool(_NO_ROOM.search(reason)), time.time() - begun
            )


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


def open_pool(workers: int | None, cluster: Any = None) -> "Pool":
    if cluster is None:
        return Pool(workers)
    from tetradauto.workers.cluster import ClusterPool

    return ClusterPool(cluster)


class Pool:
    """Runs jobs on one problem, a few at a time."""

    def __init__(self, workers: int | None) -> None:
        """None is as many as the cores and the memory allow."""
        self._chosen, self._size = workers is not None, default_workers() if workers is None else workers
        self._threads = futures.ThreadPoolExecutor(self._size or _MOST_ELSEWHERE)
        self._free = [take_worker(self._size) for _ in range(self._size)][::-1]
        self._stop = threading.Event()
        self._running: set[futures.Future[Any]] = set()
        self._shipment: Shipment

    @property
    def size(self) -> int:
        return self._size

    def warm_up(self, *warm_ups: str) -> None:
        """Starts the workers without waiting for them. The one that is used first gets the first warm-up."""
        for place, worker in enumerate(reversed(self._free)):
            worker.submit(resident.prepare, (warm_ups[min(place, len(warm_ups) - 1)],))

    def load(self, problem: "Problem") -> None:
        self._shipment = Shipment(problem)
        if not self._chosen and (fitting := default_workers(problem.sample.values.nbytes)) < self._size:
            self._size, self._threads = fitting, futures.ThreadPoolExecutor(fitting)
            while len(self._free) > fitting:
                self._free.pop(0).kill()

    def submit(self, job: Job, then: Callable[[Outcome], Any] = lambda outcome: outcome) -> futures.Future[Any]:
        """The future holds what `then` makes of the outcome."""
        stop = self._stop
        future = self._threads.submit(lambda: then(self._run(job, stop)))
        self._running.add(future)
        future.add_done_callback(self._running.discard)
        return future

    def _run(self, job: Job, stop: threading.Event) -> Outcome:
        worker = self._free.pop()
        outcome = worker.run(self._shipment, job, stop)
        self._free.insert(len(self._free) if worker.warm else 0, worker)
        return outcome

    def stop(self) -> None:
        """Ends every job that is running or waiting. The pool can be used again."""
        self._stop.set()
        futures.wait(self._running.copy())
        self._stop = threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._threads.shutdown()
        for worker in self._free:
            worker.forget()
            return_worker(worker)
