"""Running jobs on a Dask cluster. A Dask worker keeps processes that it can kill, as the local pool does."""

import contextlib
import threading
import time
import uuid
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import distributed

from tetradauto.errors import InputError, InternalError, TetradautoError
from tetradauto.search.problem import Problem, Survey
from tetradauto.workers.job import Job, Outcome, Timing
from tetradauto.workers.pool import Pool
from tetradauto.workers.worker import Shipment, return_worker, take_worker

_CONNECT_SECONDS, _WORKER_SECONDS, _RECOUNT_SECONDS = 10, 60, 2
"""To wait for the scheduler, to wait for its first worker, and between counts of its workers."""
_MOST_WAITING = 1024
"""Jobs at a time. Each has a thread here that waits for it."""
_MOST_HELD = 4
"""Tables on one Dask worker. A killed run cannot withdraw its own, so the oldest go."""

_held: dict[str, Shipment] = {}
"""On a Dask worker: the problems of the runs in progress, and of a few that were killed."""
_stops: dict[str, threading.Event] = {}
"""On a Dask worker: one for each stage of a run. Asking the scheduler instead would cost a busy worker's time."""


def _lacking(key: str, surveyed: bool) -> str:
    return "table" if key not in _held else "survey" if surveyed and not _held[key].problem.survey else ""


def _stop(stage: str) -> None:
    _stops.setdefault(stage, threading.Event()).set()


def _hold(key: str, problem: Problem) -> None:
    _held[key] = Shipment(problem, key)
    for stale in list(_held)[:-_MOST_HELD]:
        del _held[stale]


def _adopt(key: str, survey: Survey) -> None:
    _held[key].problem.adopt(survey)


def _release(key: str, stages: list[str]) -> None:
    _held.pop(key, None)
    for stage in stages:
        _stops.pop(stage, None)


def _run_there[T](
    key: str, surveyed: bool, job: Job[T], timing: Timing, seconds: float, stage: str
) -> Outcome[T] | str:
    """Returns its own address if it needs something first."""
    here = distributed.get_worker()
    if _lacking(key, surveyed):
        return here.address
    stop = _stops.setdefault(stage, threading.Event())
    worker = take_worker(here.state.nthreads)
    try:
        # Clocks differ between machines, so a deadline travels as a duration.
        return worker.run(_held[key], job, timing._replace(deadline=time.time() + seconds), stop)
    finally:
        return_worker(worker)


class ClusterPool(Pool):
    def __init__(self, cluster: Any) -> None:
        """`cluster` is a Client, or a scheduler's address."""
        self._own = not isinstance(cluster, distributed.Client)
        try:
            self._client = (
                distributed.Client(cluster, timeout=_CONNECT_SECONDS, set_as_default=False) if self._own else cluster
            )
            self._client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise InputError(
                f"Cannot use the Dask cluster {cluster} ({error}). Start its scheduler and workers first."
            ) from None
        super().__init__(_MOST_WAITING)
        self._size, self._counted, self._stages = 0, 0.0, [uuid.uuid4().hex]
        self._next, self._turns, self._busy = threading.Lock(), threading.Condition(), 0
        self._supplying: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    @property
    def size(self) -> int:
        """A batch system's workers come and go."""
        if time.time() > self._counted + _RECOUNT_SECONDS and self._client.status == "running":
            with contextlib.suppress(OSError):
                self._size, self._counted = sum(self._client.nthreads().values()), time.time()
        return max(1, self._size)

    def _run[T](self, job: Job[T], timing: Timing, stop: threading.Event) -> Outcome[T]:
        """Jobs wait here, in turn. Dask would deal them out at once, and leave a worker idle while another has two."""
        with self._next, self._turns:  # Only the next in line watches for room.
            while not stop.is_set() and time.time() < timing.deadline and self._busy >= self.size:
                self._turns.wait(0.1)
            self._busy += 1
        try:
            return self._run_now(job, timing, stop)
        finally:
            with self._turns:
                self._busy -= 1
                self._turns.notify_all()

    def _run_now[T](self, job: Job[T], timing: Timing, stop: threading.Event) -> Outcome[T]:
        shipment, begun, stage = self._shipment, time.time(), self._stages[-1]
        found: Outcome[T] | str | None = None
        try:
            while not isinstance(found, Outcome):
                if stop.is_set() or time.time() > timing.deadline:
                    return Outcome("stopped", None, "the search ended first")
                where = {"workers": [found], "allow_other_workers": True} if found and self._supply(found) else {}
                arguments = (
                    shipment.key,
                    bool(shipment.problem.survey),
                    job,
                    timing,
                    timing.deadline - time.time(),
                    stage,
                )
                future = self._client.submit(_run_there, *arguments, pure=False, **where)
                found = self._awaited(future, stop, timing.deadline + 1)
                if found is None:
                    future.cancel()
                    return Outcome("stopped", None, "the search ended first")
        except distributed.KilledWorker:
            return Outcome("failed", None, "each Dask worker that took it died", time.time() - begun)
        except InternalError:
            raise
        except Exception as error:  # A trial's own faults come back as outcomes, so this one would hit every trial.
            raise TetradautoError(
                f"The Dask cluster failed ({type(error).__name__}: {str(error)[:200]}). Check that it is running and "
                "that its workers have this tetradauto. A run with a folder can then go on, by the option resume."
            ) from None
        return found

    def _supply(self, address: str) -> bool:
        """However many of a worker's threads ask, each part travels once. Returns whether the worker is still there."""
        key, problem = self._shipment.key, self._shipment.problem
        with self._supplying[address]:
            try:
                if part := self._client.run(_lacking, key, bool(problem.survey), workers=[address])[address]:
                    function, sent = (_hold, problem) if part == "table" else (_adopt, problem.survey)
                    self._client.run(function, key, sent, workers=[address])
            except OSError, KeyError:
                return False
        return True

    @staticmethod
    def _awaited(future: Any, stop: threading.Event, deadline: float) -> Outcome[Any] | str | None:
        done = threading.Event()
        future.add_done_callback(lambda _: done.set())
        while not done.wait(0.05) and not future.done():
            if stop.is_set() or time.time() > deadline:
                return None
        return future.result()

    def stop(self) -> None:
        busy = bool(self._running)
        super().stop()
        if busy:
            self._tell_all(_stop, self._stages[-1])
            self._stages.append(uuid.uuid4().hex)

    def _tell_all(self, function: Callable[..., None], *arguments: object) -> None:
        if self._supplying and self._client.status == "running":
            with contextlib.suppress(OSError):
                self._client.run(function, *arguments, on_error="ignore")

    def __exit__(self, *details: object) -> None:
        super().__exit__(*details)
        if self._supplying:
            self._tell_all(_release, self._shipment.key, self._stages)
        if self._own:
            self._client.close()
