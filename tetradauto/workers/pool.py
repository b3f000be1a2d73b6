"""Running jobs a few at a time, and doing so on the workers of this machine."""

import concurrent.futures as futures
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Self

from tetradauto.resources import default_workers
from tetradauto.search.problem import Problem
from tetradauto.workers import resident
from tetradauto.workers.job import UNTIMED, Job, Outcome, Timing
from tetradauto.workers.worker import Shipment, return_worker, take_worker


class Pool(ABC):
    """Runs jobs on one problem. Each has a thread here, which waits for its worker."""

    def __init__(self, threads: int) -> None:
        self._threads = futures.ThreadPoolExecutor(threads)
        self._stop = threading.Event()
        self._running: set[futures.Future[Any]] = set()
        self._shipment: Shipment

    @property
    @abstractmethod
    def size(self) -> int:
        """How many jobs run at once."""

    @abstractmethod
    def _run[T](self, job: Job[T], timing: Timing, stop: threading.Event) -> Outcome[T]:
        """Called on the job's own thread."""

    def load(self, problem: Problem) -> None:
        self._shipment = Shipment(problem)

    def run[T](self, job: Job[T], timing: Timing = UNTIMED) -> Outcome[T]:
        return self.submit(job, timing).result()

    def submit[T](self, job: Job[T], timing: Timing = UNTIMED) -> futures.Future[Outcome[T]]:
        return self.submit_then(job, timing, lambda outcome: outcome)

    def submit_then[T, U](self, job: Job[T], timing: Timing, then: Callable[[Outcome[T]], U]) -> futures.Future[U]:
        """The future holds what `then` makes of the outcome. It is called the moment that the job ends."""
        stop = self._stop
        future = self._threads.submit(lambda: then(self._run(job, timing, stop)))
        self._running.add(future)
        future.add_done_callback(self._running.discard)
        return future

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


class LocalPool(Pool):
    def __init__(self, workers: int | None, warm_ups: Sequence[Callable[[], None]] = ()) -> None:
        """None is as many as the cores and the memory allow. The worker that is used first gets the first warm-up."""
        self._chosen, self._size = workers is not None, default_workers() if workers is None else workers
        super().__init__(self._size)
        self._free = [take_worker(self._size) for _ in range(self._size)][::-1]
        for place, worker in enumerate(reversed(self._free) if warm_ups else ()):
            worker.submit(resident.prepare, warm_ups[min(place, len(warm_ups) - 1)])

    @property
    def size(self) -> int:
        return self._size

    def load(self, problem: Problem) -> None:
        super().load(problem)
        if not self._chosen and (fitting := default_workers(problem.sample.values.nbytes)) < self._size:
            self._size, self._threads = fitting, futures.ThreadPoolExecutor(fitting)
            while len(self._free) > fitting:
                self._free.pop(0).kill()

    def _run[T](self, job: Job[T], timing: Timing, stop: threading.Event) -> Outcome[T]:
        worker = self._free.pop()
        try:
            return worker.run(self._shipment, job, timing, stop)
        finally:
            self._free.insert(len(self._free) if worker.warm else 0, worker)

    def __exit__(self, *details: object) -> None:
        super().__exit__(*details)
        for worker in self._free:
            worker.forget()
            return_worker(worker)
