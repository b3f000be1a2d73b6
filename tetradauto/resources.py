"""The cores and memory that this process may really use, which in a container are not the machine's."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

import psutil

WORKER_MEMORY_VARIABLE = "TETRADAUTO_WORKER_BYTES"
_SMALLEST_WORKER = 2**30
"""Bytes: room for Java, Numba and a small table together."""
_LARGEST_WORKER = 4 * 2**30
"""Bytes. Java takes half of a worker's share, and a larger heap only hides a search that has run away."""
_COPIES = 4
"""Of the table, in each process."""
_GROUPS, _OWN_GROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")


def _limit_files() -> Iterator[Path]:
    """A container's limit is on the top control group. Under SLURM or systemd it is on one further down."""
    for line in _OWN_GROUPS.read_text().splitlines() if _OWN_GROUPS.exists() else ():
        _, controllers, group = line.split(":", 2)
        if controllers in ("", "memory"):
            name, own = "memory.limit_in_bytes" if controllers else "memory.max", Path(group.lstrip("/"))
            yield from (_GROUPS / controllers / each / name for each in (own, *own.parents))


def memory() -> int:
    limits = [psutil.virtual_memory().total]
    for file in _limit_files():
        with contextlib.suppress(OSError, ValueError):
            limits.append(int(file.read_text()))
    return min(*limits, address_limit() or limits[0])


def address_limit() -> int | None:
    """What ulimit -v allows each process to reserve, used or not."""
    cap = psutil.Process().rlimit(psutil.RLIMIT_AS)[0] if hasattr(psutil, "RLIMIT_AS") else 0
    return cap if cap > 0 else None


def address_limit_advice() -> str:
    """The end of a message about a failure that such a limit can explain."""
    cap = address_limit()
    return f". Each process is limited to {cap / 1e9:.2g} GB by ulimit -v. Raise that limit" if cap else ""


def default_workers(table_bytes: int = 0) -> int:
    import loky

    return max(1, min(loky.cpu_count(), memory() // (_SMALLEST_WORKER + _COPIES * table_bytes) - 1, 8))


def worker_memory(workers: int = 1) -> int:
    share = min(_LARGEST_WORKER, max(_SMALLEST_WORKER, memory() // (workers + 1)))
    return int(os.environ.get(WORKER_MEMORY_VARIABLE, share))
