"""Running jobs on a Dask cluster. A Dask worker keeps processes that it can kill, as the local pool does."""

import multiprocessing
import threading
import time
import uuid
from typing import Any

import distributed

from tetradauto.errors import InputError
from tetradauto.learners.problem import Problem
from tetradauto.workers.pool import Job, Outcome, Pool, Shipment, return_worker, take_worker

_CONNECT_SECONDS = 10
_held: dict[str, Shipment] = {}
"""On a Dask worker: the last few problems."""


def _run_there(key: str, surveyed: bool, problem: Problem | None, job: Job, seconds: float, stop: str) -> Outcome | str:
    """Returns its own address if it needs the table first, which is then sent this once."""
    if problem is not None:
        _held[key] = Shipment(problem, key)
        while len(_held) > 2:
            del _held[next(iter(_held))]
    here = distributed.get_worker()
    if key not in _held or (surveyed and not _held[key].problem.survey):
        return here.address
    multiprocessing.current_process().daemon = False  # A daemon may have no children; ours end with their parent.
    worker = take_worker(here.state.nthreads)
    try:
        # Clocks differ between machines, so a deadline travels as a duration.
        return worker.run(_held[key], job._replace(deadline=time.time() + seconds), distributed.Event(stop))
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
            self._client.wait_for_workers(1, timeout=6 * _CONNECT_SECONDS)
        except (OSError, ValueError, TypeError) as error:
            raise InputError(
                f"Cannot use the Dask cluster {cluster} ({error}). Start its scheduler and workers first."
            ) from None
        super().__init__(sum(self._client.nthreads().values()), local=False)

    def _run(self, job: Job, stop: threading.Event) -> Outcome:
        shipment, begun, name = self._shipment, time.time(), uuid.uuid4().hex
        found: Outcome | str | None = None
        try:
            while not isinstance(found, Outcome):
                if stop.is_set() or time.time() > job.deadline:
                    return Outcome("stopped", None, "the search ended first")
                arguments = shipment.key, bool(shipment.problem.survey), shipment.problem if found else None, job
                where = {"workers": [found], "allow_other_workers": True} if found else {}
                seconds = job.deadline - time.time()
                future = self._client.submit(_run_there, *arguments, seconds, name, pure=False, **where)
                found = self._awaited(future, stop, job.deadline + 1)
                if found is None:
                    distributed.Event(name, self._client).set()
                    future.cancel()
                    return Outcome("stopped", None, "the search ended first", time.time() - begun)
        except Exception as error:
            return Outcome(
                "failed", None, f"on the cluster: {type(error).__name__}: {error}"[:500], time.time() - begun
            )
        return found

    @staticmethod
    def _awaited(future: Any, stop: threading.Event, deadline: float) -> Outcome | str | None:
        done = threading.Event()
        future.add_done_callback(lambda _: done.set())
        while not done.wait(0.05):
            if stop.is_set() or time.time() > deadline:
                return None
        return future.result()

    def __exit__(self, *details: object) -> None:
        super().__exit__(*details)
        if self._own:
            self._client.close()
