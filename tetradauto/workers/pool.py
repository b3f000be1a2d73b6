"""Running jobs on the workers of this machine."""

import concurrent.futures as futures
import threading
from collections.abc import Callable
from typing import Any, Self, TypeVar

from tetradauto.resources import default_workers
from tetradauto.search.problem import Problem
from tetradauto.workers import resident
from tetradauto.workers.job import UNTIMED, Job, Outcome, T, Timing
from tetradauto.workers.worker import Shipment, return_worker, take_worker

U = TypeVar("U")

_MOST_ELSEWHERE = 1024
"""Jobs at a time, for a pool without workers of its own. Each has a thread here that waits for it."""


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

    def warm_up(self, *warm_ups: Callable[[], None]) -> None:
        """Starts the workers without waiting for them. The one that is used first gets the first warm-up."""
        for place, worker in enumerate(reversed(self._free) if warm_ups else ()):
            worker.submit(resident.prepare, warm_ups[min(place, len(warm_ups) - 1)])

    def load(self, problem: Problem) -> None:
        self._shipment = Shipment(problem)
        if not self._chosen and (fitting := default_workers(problem.sample.values.nbytes)) < self._size:
            self._size, self._threads = fitting, futures.ThreadPoolExecutor(fitting)
            while len(self._free) > fitting:
                self._free.pop(0).kill()

    def run(self, job: Job[T], timing: Timing = UNTIMED) -> Outcome[T]:
        return self.submit(job, timing).result()

    def submit(self, job: Job[T], timing: Timing = UNTIMED) -> futures.Future[Outcome[T]]:
        return self.submit_then(job, timing, lambda outcome: outcome)

    def submit_then(self, job: Job[T], timing: Timing, then: Callable[[Outcome[T]], U]) -> futures.Future[U]:
        """The future holds what `then` makes of the outcome. It is called the moment that the job ends."""
        stop = self._stop
        future = self._threads.submit(lambda: then(self._run(job, timing, stop)))
        self._running.add(future)
        future.add_done_callback(self._running.discard)
        return future

    def _run(self, job: Job[T], timing: Timing, stop: threading.Event) -> Outcome[T]:
        worker = self._free.pop()
        try:
            return worker.run(self._shipment, job, timing, stop)
        finally:
            self._free.insert(len(self._free) if worker.warm else 0, worker)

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
