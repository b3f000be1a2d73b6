"""Child processes that stay quiet and never outlive their parent."""

import os
import signal
import threading
import time
from collections.abc import Mapping
from typing import Any

import loky
import psutil

_IDLE_SECONDS = 600
_ENVIRONMENT = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"), "1"),
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e15",  # A JVM and the score caches grow on purpose.
}


def child_process(environment: Mapping[str, str]) -> Any:
    """An executor with one spawned process. loky does not import the main script, which so needs no guard."""
    return loky.ProcessPoolExecutor(
        1, timeout=_IDLE_SECONDS, initializer=_start, initargs=(os.getpid(),), env={**_ENVIRONMENT, **environment}
    )


def _start(parent: int) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):  # A terminal or SLURM signals us all, and the parent handles it.
        signal.signal(number, signal.SIG_IGN)
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    os.dup2(nowhere, 2)
    threading.Thread(target=_follow, args=(parent,), daemon=True).start()


def _follow(parent: int) -> None:
    """A parent that is killed outright cannot end its children."""
    first = os.getppid()
    while os.getppid() == first and psutil.pid_exists(parent):
        time.sleep(0.3)
    os._exit(1)
