"""The cores and memory that this process may really use, which in a container are not the machine's."""

import contextlib
import os
from pathlib import Path

import psutil

WORKER_MEMORY_VARIABLE = "TETRADAUTO_WORKER_BYTES"
_SMALLEST_WORKER = 2**30
_LARGEST_WORKER = 4 * 2**30


def memory() -> int:
    limits = [psutil.virtual_memory().total]
    for file in ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"):
        with contextlib.suppress(OSError, ValueError):
            limits.append(int(Path(file).read_text()))
    if hasattr(psutil, "RLIMIT_AS") and (cap := psutil.Process().rlimit(psutil.RLIMIT_AS)[0]) > 0:
        limits.append(cap)
    return min(limits)


def default_workers() -> int:
    import loky

    return max(1, min(loky.cpu_count(), memory() // _SMALLEST_WORKER - 1, 8))


def worker_memory(workers: int = 1) -> int:
    share = min(_LARGEST_WORKER, max(_SMALLEST_WORKER, memory() // (workers + 1)))
    return int(os.environ.get(WORKER_MEMORY_VARIABLE, share))
